//! Walks a whole scene, and checks all that is otherwise kept up a step at a time.

use super::{Body, Scene};
use crate::geometry::Look;
use crate::mass::Moments;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

impl Scene {
    /// Names the first fault.
    pub fn validate(&self) -> Result<(), String> {
        let ids = self.body_ids();
        let (ledger, in_bodies) =
            (self.ledger, ids.iter().map(|&id| self.at(id).grid().count()).sum::<u64>());
        require!(ledger.in_bodies == in_bodies, "{ledger:?}, but the bodies hold {in_bodies} voxels");
        require!(
            ledger.entered == in_bodies + ledger.dust + ledger.retired,
            "voxels are not conserved: {ledger:?}"
        );
        for &id in &ids {
            self.validate_body(self.at(id)).map_err(|fault| format!("{id:?}: {fault}"))?;
        }
        if self.settings.collapse_enabled && !self.is_unsettled() {
            let floating = self.find_unsupported(ids.iter().copied());
            require!(floating.is_empty(), "{:?} stands without support", floating[0]);
            for &id in ids.iter().filter(|&&id| self.at(id).is_free && self.at(id).carrier.is_none()) {
                let nodes: Vec<_> = self.whole_of(id).flat_map(|member| self.at(member).nodes()).collect();
                require!(self.connected_sets(&nodes).len() <= 1, "the whole of {id:?} is not connected");
            }
        }
        Ok(())
    }

    fn validate_body(&self, body: &Body) -> Result<(), String> {
        let (id, grid) = (body.id, body.grid());
        require!(
            grid.count() == grid.chunks().map(|(_, chunk)| u64::from(chunk.mask().count())).sum::<u64>(),
            "a wrong count"
        );
        require!(
            grid.is_empty() || body.bounds().union(grid.bounds()) == body.bounds(),
            "voxels outside the bounds"
        );
        require!(
            grid.is_empty() || self.overlapping(body.world_bounds()).contains(&id),
            "not in the broad phase"
        );
        require!(
            grid.among(body.tangible()).count() == body.tangible().count(),
            "a layer has voxels that are gone"
        );
        require!(body.anchor_count() == body.anchors_among(body.solid()), "a wrong count of anchors");
        require!(!body.is_free || body.anchor_count() == 0, "free, yet anchored");
        let weight = Moments::of(grid, &body.traits.materials).weight();
        require!((body.moments().weight() - weight).abs() <= 1e-6 * weight, "a wrong mass");
        require!(
            body.carrier.is_none_or(|carrier| self.body(carrier).is_some_and(|it| it.riders.contains(&id))),
            "not carried"
        );
        require!(
            body.riders.iter().all(|&rider| self.body(rider).is_some_and(|it| it.carrier == Some(id))),
            "a stray rider"
        );
        let Look { shades, cracks, .. } = body.wear.look();
        for marks in [shades, cracks, &body.wear.damaged(), body.wear.burning()] {
            require!(grid.among(marks).count() == marks.count(), "damage or fire in an empty cell");
        }
        require!(
            body.wear.burning().chunks().all(|(key, _)| self.fire.hearths.contains_key(&body.hearth(key))),
            "a fire that is never visited"
        );
        require!((0.0..=1.0).contains(&body.health()), "a health of {}", body.health());
        for pair in body.links.pairs(id) {
            let other = self.body(pair.other.0).ok_or("a link to a removed body")?;
            require!(grid.get(pair.own.1) > 0, "a link from an empty cell");
            require!(body.is_free == other.is_free, "a link between the free and the standing");
            require!(
                !body.is_free || self.whole_of(id).next() == self.whole_of(other.id).next(),
                "a link between wholes"
            );
        }
        for other in body.links.others() {
            let count = |from: &Body, to| from.links.pairs(from.id).filter(|pair| pair.other.0 == to).count();
            require!(count(body, other) == count(self.at(other), id), "links with {other:?} go one way");
        }
        Ok(())
    }
}
