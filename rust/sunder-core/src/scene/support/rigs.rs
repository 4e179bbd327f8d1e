//! Bodies that are held only while their chain of attachments reaches certain others.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::graph::Node;
use crate::Set;
use crate::scene::{BodyId, Report, Scene};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// `None` for a required part that is no longer in the world.
    pub required: Vec<Option<BodyId>>,
    /// Meeting the rule is all the support that the body needs.
    pub is_anchor: bool,
    /// The engine decides, through `take_unasked_rules`, `attachments` and `release_at`.
    pub is_scripted: bool,
}

/// A connected part of a body, and all that its chain of attachments reaches.
pub struct Attachment {
    pub cell: IVec3,
    pub bodies: BTreeSet<BodyId>,
}

/// Where two members of a ragdoll were attached, in world space.
pub struct Hinge {
    pub bodies: [BodyId; 2],
    pub position: Vec3,
}

impl Scene {
    pub(crate) fn change_rule(&mut self, id: BodyId, rule: Option<Rule>) {
        self.pending.shaken_groups.insert(self.at(id).group);
        let is_anchor = |rule: Option<&Rule>| rule.is_some_and(|rule| rule.is_anchor);
        if self.pending.provisional.contains(&id)
            || is_anchor(self.pending.rules.get(&id)) != is_anchor(rule.as_ref())
        {
            self.pending.unsettled.insert(id);
        }
        match rule {
            Some(rule) => self.pending.rules.insert(id, rule),
            None => self.pending.rules.remove(&id),
        };
    }

    /// The body's own nodes in each chain, and the bodies in that chain.
    fn chains(&self, id: BodyId) -> Vec<(Vec<Node>, BTreeSet<BodyId>)> {
        let mut seen = Set::default();
        let chains = self.at(id).nodes().map(|node| self.flood(node, |node| seen.insert(node)));
        let summary = |mut chain: Vec<Node>| {
            let bodies = chain.iter().map(|node| node.body).collect();
            chain.retain(|node| node.body == id);
            (chain, bodies)
        };
        chains.filter(|chain| !chain.is_empty()).map(summary).collect()
    }

    pub(crate) fn nodes_against_rules(&mut self) -> Vec<Node> {
        let groups = std::mem::take(&mut self.pending.shaken_groups);
        let mut released = Vec::new();
        for (&id, rule) in self.pending.rules.iter().filter(|_| !groups.is_empty()) {
            if self.at(id).is_free || !groups.contains(&self.at(id).group) {
                continue;
            }
            if rule.is_scripted {
                self.unasked_rules.insert(id);
                continue;
            }
            for (nodes, bodies) in self.chains(id) {
                if !rule.required.iter().all(|part| part.is_some_and(|part| bodies.contains(&part))) {
                    released.extend(nodes);
                }
            }
        }
        released
    }

    /// The bodies with a scripted rule whose attachments may have changed.
    pub fn take_unasked_rules(&mut self) -> BTreeSet<BodyId> {
        std::mem::take(&mut self.unasked_rules)
    }

    pub fn attachments(&self, id: BodyId) -> Vec<Attachment> {
        let Some(body) = self.body(id).filter(|body| !body.is_free) else { return Vec::new() };
        let attachment = |(nodes, mut bodies): (Vec<Node>, BTreeSet<BodyId>)| {
            bodies.remove(&id);
            Some(Attachment {
                cell: body.part(nodes[0]).to_mask().spots().next()?.cell_in(nodes[0].key),
                bodies,
            })
        };
        self.chains(id).into_iter().filter_map(attachment).collect()
    }

    pub(crate) fn drop_chain_at(&mut self, id: BodyId, cell: IVec3, report: &mut Report) {
        let Some(node) = self.node_at((id, cell)).filter(|_| !self.at(id).is_free) else { return };
        self.confirm(&[id]);
        if let Some((nodes, _)) = self.chains(id).into_iter().find(|(nodes, _)| nodes.contains(&node)) {
            self.drop_nodes(nodes, report);
            self.collapse(report);
        }
    }

    pub(crate) fn free_members(&mut self, group: u64) -> (Report, Vec<Hinge>) {
        let mut members = self.body_ids();
        members.retain(|&id| {
            self.at(id).group == group && !self.at(id).is_free && !self.at(id).grid().is_empty()
        });
        self.confirm(&members);
        let (mut report, mut hinges) = (Report::default(), Vec::new());
        for &id in &members {
            let mut sums = BTreeMap::<BodyId, (Vec3, f32)>::new();
            for pair in self.unlink_bodies(id, |other| other != id) {
                let center = |(id, cell): (BodyId, IVec3)| self.at(id).center_of(cell);
                let (sum, count) = sums.entry(pair.other.0).or_default();
                *sum += center(pair.own).midpoint(center(pair.other));
                *count += 1.0;
            }
            hinges.extend(
                sums.into_iter()
                    .map(|(other, (sum, count))| Hinge { bodies: [id, other], position: sum / count }),
            );
            self.form_whole(vec![id], &mut report);
            self.doubt_all_of(id);
        }
        self.collapse(&mut report);
        (report, hinges)
    }
}
