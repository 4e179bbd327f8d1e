//! Names by which a game's own bodies are found again in another run, where their ids may differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Map;
use crate::scene::BodyId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name {
    pub key: String,
    /// Tells apart the bodies that have one key, in the order in which they entered.
    pub number: u32,
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            0 => write!(formatter, "\"{}\"", self.key),
            number => write!(formatter, "\"{}\" (number {})", self.key, u64::from(number) + 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// It is stored as a difference from its model, which has this digest.
    Required(u64),
    /// It is stored whole, so a stand-in will do. With the digest of its model, unless that was changed.
    Optional(Option<u64>),
    /// It has left the world, and may have left pieces.
    Gone,
    Destroyed,
}

/// Says whose a lineage is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub id: BodyId,
    pub name: Name,
    pub presence: Presence,
}

impl Label {
    pub fn is_present(&self) -> bool {
        matches!(self.presence, Presence::Required(_) | Presence::Optional(_))
    }
}

#[derive(Default)]
struct Numbers {
    count: u32,
    free: BTreeSet<u32>,
}

#[derive(Default)]
pub struct Roster {
    names: BTreeMap<BodyId, Name>,
    holders: Map<Name, BodyId>,
    numbers: Map<String, Numbers>,
    /// Bodies that left the world damaged, until another takes their name.
    departed: BTreeMap<Name, Label>,
    /// The latest to leave, which may be coming straight back.
    last_left: Option<(BodyId, Name)>,
}

impl Roster {
    /// Does nothing for a body that has this key already.
    pub fn enter(&mut self, id: BodyId, key: String) {
        if self.names.get(&id).is_some_and(|name| name.key == key) {
            return;
        }
        self.leave(id, None);
        let numbers = self.numbers.entry(key.clone()).or_default();
        let own = self.last_left.take().filter(|(last, name)| *last == id && name.key == key);
        let number =
            own.and_then(|(_, name)| numbers.free.take(&name.number)).or_else(|| numbers.free.pop_first());
        let name = Name { key, number: number.unwrap_or(numbers.count) };
        numbers.count = numbers.count.max(name.number + 1);
        if id.is_shared() {
            self.departed.remove(&name);
        }
        self.holders.insert(name.clone(), id);
        self.names.insert(id, name);
    }

    /// `trace` is what saves are to say of it from now on.
    pub fn leave(&mut self, id: BodyId, trace: Option<Presence>) {
        let Some(name) = self.names.remove(&id) else { return };
        self.holders.remove(&name);
        let is_last = self.numbers.get_mut(&name.key).is_some_and(|numbers| {
            numbers.free.insert(name.number);
            numbers.free.len() == numbers.count as usize
        });
        if is_last {
            self.numbers.remove(&name.key);
        }
        if let Some(presence) = trace.filter(|_| id.is_shared()) {
            self.departed.insert(name.clone(), Label { id, name: name.clone(), presence });
        }
        self.last_left = Some((id, name));
    }

    /// Gives bodies other ids, all at once.
    pub fn renumber(&mut self, changes: &[(BodyId, BodyId)]) {
        let moved: Vec<_> =
            changes.iter().filter_map(|(old, new)| Some((*new, self.names.remove(old)?))).collect();
        for (id, name) in moved {
            self.holders.insert(name.clone(), id);
            self.names.insert(id, name);
        }
    }

    pub fn holder(&self, name: &Name) -> Option<BodyId> {
        self.holders.get(name).copied()
    }

    pub fn name_of(&self, id: BodyId) -> Option<&Name> {
        self.names.get(&id)
    }

    pub fn departed(&self) -> impl Iterator<Item = &Label> {
        self.departed.values()
    }

    pub fn set_departed(&mut self, labels: impl Iterator<Item = Label>) {
        self.departed = labels.map(|label| (label.name.clone(), label)).collect();
    }
}
