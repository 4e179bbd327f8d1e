//! The analyst's copy of the standing bodies, as they are and as they were authored.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Affine3;

use super::member::{Member, Structure};
use crate::scene::BodyId;
use crate::{Map, Set};

pub struct Update {
    pub id: BodyId,
    /// `None` once the body is gone or free.
    pub member: Option<Member>,
    pub is_provisional: bool,
}

struct Authored {
    /// The same as the standing one, until that changes.
    member: Arc<Member>,
    /// Both ways, though a body has no links to those that entered after it.
    neighbors: BTreeSet<BodyId>,
    /// The batch of updates in which it last entered.
    batch: u64,
    is_provisional: bool,
}

#[derive(Default)]
pub struct Mirror {
    standing: Map<BodyId, Arc<Member>>,
    authored: Map<BodyId, Authored>,
    batch: u64,
}

impl Authored {
    /// Whether `member` is this body entering once more, and not this body damaged.
    fn is_replaced_by(&self, member: &Member, is_provisional: bool) -> bool {
        let is_unharmed = || {
            member.solid().count() == self.member.solid().count()
                && (member.pose != self.member.pose || member.link_count() >= self.member.link_count())
        };
        is_provisional || (self.is_provisional && is_unharmed())
    }
}

impl Mirror {
    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.standing.keys().copied()
    }

    pub fn stands(&self, id: BodyId) -> bool {
        self.standing.contains_key(&id)
    }

    /// Takes changes that were seen together, and adds the bodies that they bear on to `dirty`.
    pub fn update(&mut self, updates: Vec<Update>, dirty: &mut BTreeSet<BodyId>) {
        self.batch += 1;
        let (mut entered, mut gone) = (Vec::new(), Vec::new());
        for Update { id, member, is_provisional } in updates {
            let Some(member) = member.map(Arc::new) else {
                self.standing.remove(&id);
                gone.push(id);
                continue;
            };
            dirty.insert(id);
            match self.authored.get_mut(&id) {
                Some(known) if known.is_replaced_by(&member, is_provisional) => {
                    (known.member, known.is_provisional) = (member.clone(), is_provisional);
                    known.batch = self.batch;
                    entered.push(id);
                }
                Some(known) => known.is_provisional = false,
                None if member.body().is_some_and(|body| body.is_piece()) => {}
                None => {
                    let (member, neighbors) = (member.clone(), BTreeSet::new());
                    self.authored
                        .insert(id, Authored { member, neighbors, batch: self.batch, is_provisional });
                    entered.push(id);
                }
            }
            self.standing.insert(id, member);
        }
        for id in entered {
            for other in self.authored[&id].member.neighbors() {
                if let Some(known) = self.authored.get_mut(&other).filter(|_| other != id) {
                    known.neighbors.insert(id);
                    self.authored.entry(id).and_modify(|known| _ = known.neighbors.insert(other));
                }
            }
        }
        self.forget(gone);
    }

    /// Keeps a body that is gone only while a structure that was authored with it stands.
    fn forget(&mut self, mut gone: Vec<BodyId>) {
        let mut seen = Set::default();
        while let Some(id) = gone.pop() {
            let Some(known) = self.authored.get(&id) else { continue };
            let mut set = vec![id];
            if known.neighbors.iter().any(|other| self.authored[other].batch >= known.batch) {
                if seen.contains(&id) {
                    continue;
                }
                set = self.authored_around([id]).into_keys().collect();
                seen.extend(set.iter().copied());
                let stands = |id| self.standing.get(id).is_some_and(|member| member.body().is_some());
                if known.member.body().is_none() || set.iter().any(stands) {
                    continue;
                }
                set.retain(|other| *other == id || self.authored[other].member.body().is_some());
            }
            for id in set.into_iter().filter(|id| !self.standing.contains_key(id)) {
                for other in self.authored.remove(&id).into_iter().flat_map(|known| known.neighbors) {
                    self.authored.entry(other).and_modify(|known| _ = known.neighbors.remove(&id));
                    gone.extend((!self.standing.contains_key(&other)).then_some(other));
                }
            }
        }
    }

    /// `None` for bulk, and for a body that does not stand.
    pub fn structure_of(&self, id: BodyId) -> Option<Structure> {
        self.standing.get(&id)?.body()?;
        let (mut structure, mut waiting) = (Structure::new(), vec![id]);
        while let Some(id) = waiting.pop() {
            if let Some(member) = self.standing.get(&id).filter(|_| !structure.contains_key(&id)) {
                waiting.extend(member.neighbors());
                structure.insert(id, Member::clone(member));
            }
        }
        Some(structure)
    }

    pub fn is_untouched(&self, structure: &Structure) -> bool {
        let counts = |member: &Member| member.body().map(|body| (body.grid().count(), body.anchor_count()));
        structure.iter().filter(|(_, member)| member.body().is_some()).all(|(id, member)| {
            self.authored.get(id).is_some_and(|known| {
                counts(member) == counts(&known.member) && member.link_count() >= known.member.link_count()
            })
        })
    }

    /// The structure with the voxels and neighbors that it was authored with, in today's place and
    /// materials.
    pub fn intact(&self, structure: &Structure) -> Structure {
        self.authored_around(structure.values().filter_map(Member::body).map(|body| body.lineage))
    }

    fn authored_around(&self, ids: impl IntoIterator<Item = BodyId>) -> Structure {
        let mut structure = Structure::new();
        let mut waiting: Vec<_> = ids.into_iter().map(|id| (id, Affine3::IDENTITY)).collect();
        while let Some((id, mut shift)) = waiting.pop() {
            let Some(known) = self.authored.get(&id).filter(|_| !structure.contains_key(&id)) else {
                continue;
            };
            let mut member = Member::clone(&known.member);
            match self.standing.get(&id) {
                Some(now) => {
                    let has_moved = now.pose != member.pose;
                    shift = if has_moved { now.pose * member.pose.inverse() } else { Affine3::IDENTITY };
                    (member.pose, member.traits) = (now.pose, now.traits.clone());
                }
                // A body that is gone moves with its neighbor.
                None => member.pose = shift * member.pose,
            }
            if member.body().is_some() {
                waiting.extend(known.neighbors.iter().map(|&other| (other, shift)));
            }
            structure.insert(id, member);
        }
        structure
    }
}
