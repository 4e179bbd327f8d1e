//! Art is often not connected as drawn. Such parts hang on what they touch by an edge or a corner,
//! or else are tied to the nearest part, so that an intact model never falls apart.

use glam::IVec3;

use super::graph::Node;
use super::links::{LinkKind, Pair};
use crate::Set;
use crate::scene::{BodyId, Scene};
use crate::voxels::{Components, Grid};

fn center(cell: IVec3) -> glam::Vec3 {
    cell.as_vec3() + 0.5
}

/// A voxel of each grid, as near to each other as going back and forth finds.
fn nearest_pair(part: &Grid, held: &Grid) -> Option<[IVec3; 2]> {
    let own = part.nearest(center(held.nearest(part.bounds().center())?))?;
    Some([own, held.nearest(center(own))?])
}

impl Scene {
    /// Hangs the voxels that nothing supports on the rest of their body. If that is all of them, the
    /// largest part carries the others.
    pub(crate) fn hang(&mut self, id: BodyId, mut unsupported: Grid) {
        let mut held = self.at(id).solid().clone();
        held.take_all(&unsupported);
        if held.is_empty() {
            let parts = Components::of(&unsupported);
            let Some(largest) = (0..parts.count()).max_by_key(|&label| parts.sizes[label]) else { return };
            let sorted =
                parts.sorted_into(&unsupported, 2, |label| Some(usize::from(label as usize != largest)));
            let Ok([main, rest]) = <[Grid; 2]>::try_from(sorted) else { return };
            (held, unsupported) = (main, rest);
        }
        if unsupported.is_empty() {
            return;
        }
        self.at_mut(id).hanging = self.alike.grid(unsupported.clone());

        let nodes: Vec<_> = self.at(id).nodes_among(&unsupported).collect();
        let hanging: Set<Node> = nodes.iter().copied().collect();
        let (mut seen, mut floating) = (Set::default(), Vec::new());
        for node in nodes {
            let mut touches_held = false;
            let set = self.flood(node, |next| {
                touches_held |= next.body == id && !hanging.contains(&next);
                hanging.contains(&next) && seen.insert(next)
            });
            for part in self.voxels_of(set).into_values() {
                if touches_held { held.paint_all(&part) } else { floating.push(part) }
            }
        }
        // The nearest go first, so that those beyond can hang on them.
        floating.sort_by_cached_key(|part| {
            nearest_pair(part, &held).map(|[own, other]| own.distance_squared(other))
        });
        for part in floating {
            if let Some([own, other]) = nearest_pair(&part, &held) {
                self.link(&[Pair { own: (id, own), other: (id, other), kind: LinkKind::HangsOn }]);
            }
            held.paint_all(&part);
        }
    }

    /// Moves the ends of a tie out of a hole, to its rim: a part stays while what it hangs on does.
    pub(crate) fn tie_again(&mut self, tie: Pair, taken: &Grid) {
        let id = tie.own.0;
        let solid = self.at(id).solid();
        let moved = |cell: IVec3| match taken.get(cell) {
            0 => Some(cell),
            _ => solid.among(&taken.run_at(cell).grown(true)).nearest(center(cell)),
        };
        if let (Some(own), Some(other)) = (moved(tie.own.1), moved(tie.other.1)) {
            self.link(&[Pair { own: (id, own), other: (id, other), ..tie }]);
        }
    }
}
