//! Passes collision exceptions on to the proxies of large bodies. Nothing announces an exception, so
//! the bodies that may have one are asked in turn.

use std::collections::{BTreeMap, VecDeque};

use godot::classes::{PhysicsBody2D, PhysicsBody3D, PhysicsServer2D, PhysicsServer3D};
use godot::prelude::*;

use crate::hub::Hub;
use crate::twin::{AnyBody, Twin, each};

/// So many characters are asked in a tick, and as many other bodies.
const ASKED_IN_TICK: usize = 8;

type Collider = Twin<Gd<PhysicsBody3D>, Gd<PhysicsBody2D>>;

/// A body that may have been freed.
#[derive(Clone, Copy, PartialEq)]
struct Party {
    id: InstanceId,
    rid: Rid,
}

impl Party {
    fn of(body: &Collider) -> Self {
        Self { id: body.instance_id(), rid: each!(body, |it| it.get_rid()) }
    }
}

struct Holder {
    body: Collider,
    party: Party,
    excepted: Vec<Party>,
    /// Its list names a freed body that we never saw, and Godot logs an error whenever it is read.
    is_unreadable: bool,
}

#[derive(Default)]
pub struct Exceptions {
    holders: BTreeMap<InstanceId, Holder>,
    /// Characters have a turn of their own, so that none waits behind a heap of crates.
    turns: [VecDeque<InstanceId>; 2],
}

impl Exceptions {
    fn has(&self, holder: Party, other: Party) -> bool {
        self.holders.get(&holder.id).is_some_and(|holder| holder.excepted.contains(&other))
    }
}

impl Hub {
    /// Its first turn is in this tick.
    pub(in crate::hub) fn watch_exceptions(&self, node: &Gd<Node>) {
        let Some(body) = Collider::cast(node.clone()).filter(|it| it.dimension() == self.dimension) else {
            return;
        };
        let Exceptions { holders, turns } = &mut *self.exceptions.borrow_mut();
        holders.entry(node.instance_id()).or_insert_with(|| {
            let is_character = node.is_class("CharacterBody3D") || node.is_class("CharacterBody2D");
            turns[usize::from(is_character)].push_front(node.instance_id());
            Holder { party: Party::of(&body), body, excepted: Vec::new(), is_unreadable: false }
        });
    }

    pub fn read_exceptions(&self, node: &Gd<Node>) {
        self.watch_exceptions(node);
        self.ask_holder(node.instance_id());
    }

    pub(in crate::hub) fn poll_exceptions(&self) {
        for kind in 0..2 {
            let count = self.exceptions.borrow().turns[kind].len();
            for _ in 0..count.min(ASKED_IN_TICK) {
                let next = self.exceptions.borrow_mut().turns[kind].pop_front();
                let kept = next.filter(|&id| self.ask_holder(id));
                self.exceptions.borrow_mut().turns[kind].extend(kept);
            }
        }
    }

    /// Ends the exceptions that other bodies have with a node.
    pub(in crate::hub) fn end_exceptions_with(&self, node: &AnyBody) {
        let other = Party { id: node.instance_id(), rid: node.get_rid() };
        let exceptions = self.exceptions.borrow();
        let holders = exceptions.holders.values().filter(|holder| holder.excepted.contains(&other));
        let holders: Vec<_> =
            holders.map(|holder| holder.party).filter(|it| it.id.lookup_validity()).collect();
        drop(exceptions);
        for holder in holders {
            self.end_exception(holder, other);
            self.ask_holder(holder.id);
        }
    }

    fn end_exception(&self, holder: Party, other: Party) {
        if self.dimension.is_flat() {
            PhysicsServer2D::singleton().body_remove_collision_exception(holder.rid, other.rid);
        } else {
            PhysicsServer3D::singleton().body_remove_collision_exception(holder.rid, other.rid);
        }
    }

    /// Returns whether it still exists.
    fn ask_holder(&self, id: InstanceId) -> bool {
        let mut exceptions = self.exceptions.borrow_mut();
        let Some(holder) = exceptions.holders.get_mut(&id) else { return false };
        let (party, old, exists) =
            (holder.party, std::mem::take(&mut holder.excepted), holder.body.is_instance_valid());
        match exists.then_some(&mut holder.body) {
            Some(_) if holder.is_unreadable => holder.excepted = old.clone(),
            Some(body) => {
                // Godot leaves freed bodies on the list, and cannot read it with them.
                old.iter()
                    .filter(|it| !it.id.lookup_validity())
                    .for_each(|&gone| self.end_exception(party, gone));
                let listed = each!(body, |it| it.get_collision_exceptions().upcast_any_array());
                let party_of =
                    |entry: Variant| Some(Party::of(&Collider::cast(entry.try_to::<Gd<Node>>().ok()?)?));
                holder.excepted = listed.iter_shared().filter_map(party_of).collect();
                holder.is_unreadable = holder.excepted.len() < listed.len();
            }
            None => {}
        }
        let new = holder.excepted.clone();
        if !exists {
            exceptions.holders.remove(&id);
        }
        for &other in old.iter().chain(&new).filter(|it| old.contains(it) != new.contains(it)) {
            let is_excepted = new.contains(&other) || exceptions.has(other, party);
            for (own, foreign) in [(party, other), (other, party)] {
                if let Some(figure) = AnyBody::with_id(own.id).map(|node| node.figure()) {
                    figure
                        .try_borrow_mut()
                        .iter_mut()
                        .for_each(|it| it.set_exception(foreign.rid, is_excepted));
                }
            }
        }
        exists
    }
}
