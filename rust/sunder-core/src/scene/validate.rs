//! Walks a whole scene, and checks all that is otherwise kept up a step at a time. A scene that is
//! read from outside must pass those checks on which the rules rely.

use super::support::links::Pair;
use super::{Body, BodyId, Scene};
use crate::checks::{Checked, ensure};
use crate::geometry::Look;
use crate::mass::Moments;
use crate::voxels::{digest_of, digest_of_set};

fn pair_digest(Pair { own, other, kind }: Pair) -> u64 {
    let cell = |cell: glam::IVec3| cell.as_u64vec3().dot([1, 1 << 16, 1 << 32].into());
    digest_of([own.0.0, cell(own.1), other.0.0, cell(other.1), kind as u64])
}

impl Body {
    /// What must hold of a body by itself.
    pub(super) fn check(&self) -> Checked {
        let grid = self.grid();
        ensure!(
            grid.is_empty() || self.bounds().union(grid.bounds()) == self.bounds(),
            "voxels outside the bounds"
        );
        ensure!(!self.is_free || self.anchor_count() == 0, "free, yet anchored");
        let Look { shades, cracks, .. } = self.wear.look();
        for marks in [shades, cracks, &self.wear.damaged(), self.wear.burning()] {
            ensure!(grid.among(marks).count() == marks.count(), "damage or fire in an empty cell");
        }
        ensure!((0.0..=1.0).contains(&self.health()), "a health of {}", self.health());
        ensure!(self.links.pairs(self.id).all(|pair| grid.get(pair.own.1) > 0), "a link from an empty cell");
        Ok(())
    }

    fn check_sums(&self) -> Checked {
        let grid = self.grid();
        let counted: u64 = grid.chunks().map(|(_, chunk)| u64::from(chunk.mask().count())).sum();
        ensure!(grid.count() == counted, "a wrong count");
        ensure!(
            grid.among(self.tangible()).count() == self.tangible().count(),
            "a layer has voxels that are gone"
        );
        ensure!(self.anchor_count() == self.anchors_among(self.solid()), "a wrong count of anchors");
        let weight = Moments::of(grid, &self.traits.materials).weight();
        ensure!((self.moments().weight() - weight).abs() <= 1e-6 * weight, "a wrong mass");
        Ok(())
    }
}

impl Scene {
    /// Names the first fault.
    pub fn validate(&self) -> Checked {
        let ids = self.body_ids();
        let (ledger, in_bodies) =
            (self.ledger, ids.iter().map(|&id| self.at(id).grid().count()).sum::<u64>());
        ensure!(ledger.in_bodies == in_bodies, "{ledger:?}, but the bodies hold {in_bodies} voxels");
        ensure!(
            ledger.entered == in_bodies + ledger.dust + ledger.retired,
            "voxels are not conserved: {ledger:?}"
        );
        ensure!(!self.has_stale_digest(), "the hash is out of date");
        for body in ids.iter().map(|&id| self.at(id)) {
            let id = body.id;
            body.check().and_then(|()| body.check_sums()).map_err(|fault| format!("{id:?}: {fault}"))?;
            let is_found = body.grid().is_empty()
                || (self.overlapping(body.world_bounds()).contains(&id)
                    && (body.is_free || self.standing_in(body.world_bounds()).any(|other| other.id == id)));
            ensure!(is_found, "{id:?} is not in the broad phase");
        }
        self.check_references()?;
        if self.settings.collapse_enabled && !self.is_unsettled() {
            let floating = self.find_unsupported(ids.iter().copied().filter(|id| id.is_shared()));
            ensure!(floating.is_empty(), "{:?} stands without support", floating[0]);
            let is_carrier =
                |id: &&BodyId| id.is_shared() && self.at(**id).is_free && self.at(**id).carrier.is_none();
            for &id in ids.iter().filter(is_carrier) {
                let nodes: Vec<_> = self.whole_of(id).flat_map(|member| self.at(member).nodes()).collect();
                ensure!(self.connected_sets(&nodes).len() <= 1, "the whole of {id:?} is not connected");
            }
        }
        Ok(())
    }

    /// What bodies and lists say of other bodies.
    pub(super) fn check_references(&self) -> Checked {
        let listed = [&self.pending.unsettled, &self.pending.provisional, &self.pending.displaced]
            .into_iter()
            .flatten();
        ensure!(
            listed.chain(self.pending.rules.keys()).all(|&id| self.body(id).is_some()),
            "a removed body is still listed"
        );
        for id in self.body_ids() {
            self.check_ties(self.at(id)).map_err(|fault| format!("{id:?}: {fault}"))?;
        }
        let pairs = || self.bodies.values().flat_map(|body| body.links.pairs(body.id));
        let [forth, back] =
            [|pair| pair, Pair::reversed].map(|way| digest_of_set(pairs().map(way).map(pair_digest)));
        ensure!(forth == back, "a link goes one way");
        Ok(())
    }

    fn check_ties(&self, body: &Body) -> Checked {
        let id = body.id;
        let carries_it = |carrier: &Body| carrier.carrier.is_none() && carrier.riders.contains(&id);
        ensure!(body.carrier.is_none_or(|carrier| self.body(carrier).is_some_and(carries_it)), "not carried");
        let mut riders = crate::Set::default();
        let rides = |&rider: &BodyId| {
            riders.insert(rider) && self.body(rider).is_some_and(|it| it.carrier == Some(id))
        };
        ensure!(body.riders.iter().all(rides), "a stray rider");
        ensure!(
            body.is_free || (body.carrier.is_none() && body.riders.is_empty()),
            "standing, yet in a whole"
        );
        let is_visited = |(key, _)| !id.is_shared() || self.fire.hearths.contains_key(&body.hearth(key));
        ensure!(body.wear.burning().chunks().all(is_visited), "a fire that is never visited");
        for (_, link) in body.links.iter() {
            let other = self.body(link.other).ok_or("a link to a removed body")?;
            ensure!(!link.spots.is_empty(), "a link of no voxels");
            ensure!(body.is_free == other.is_free, "a link between the free and the standing");
            let carrier_of = |body: &Body| body.carrier.unwrap_or(body.id);
            ensure!(!body.is_free || carrier_of(body) == carrier_of(other), "a link between wholes");
        }
        Ok(())
    }
}
