//! Breaking a whole body, and cutting one by a plane. Neither loses a voxel.

use fastrand::Rng;
use glam::{Affine3, Mat3, Vec3};

use crate::cut::{Cut, Shape};
use crate::fracture::{Breakage, FragSettings};
use crate::scene::pieces::launch::Launch;
use crate::scene::support::doubts::Doubt;
use crate::scene::support::links::Pair;
use crate::scene::{Body, BodyId, Kick, Report, Scene, Support};
use crate::voxels::Grid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it has no voxels")]
    Empty,
    #[error("`breakable` is off")]
    NotBreakable,
    #[error("all of it is of unbreakable material")]
    Unbreakable,
    #[error("it is a single voxel")]
    SingleVoxel,
    #[error("the plane does not pass through it")]
    PlaneMisses,
    #[error("the plane passes through unbreakable material")]
    PlaneBlocked,
}

pub struct Sliced {
    pub report: Report,
    /// The bodies that it has become on the side of the normal, and on the other.
    pub positive: Vec<BodyId>,
    pub negative: Vec<BodyId>,
}

impl Body {
    /// The voxels on the positive side of a plane in world space.
    fn beyond(&self, normal: Vec3, distance: f32) -> Grid {
        let bounds = self.world_bounds();
        let (reach, height) = (bounds.size().length(), normal.dot(bounds.center()) - distance);
        // A box that is large enough stands in for the half-space.
        let center = bounds.center() + normal * (reach - height.clamp(-reach, reach));
        let (u, v) = normal.any_orthonormal_pair();
        let transform = Affine3::from_mat3_translation(Mat3::from_cols(u, v, normal), center);
        Cut::new(Shape::cuboid(Vec3::splat(2.0 * reach)), &transform, &self.pose).select(self.grid())
    }
}

impl Scene {
    fn breakable_voxels(&self, id: BodyId) -> Result<Grid, Refusal> {
        let body = self.body(id).filter(|body| !body.grid().is_empty()).ok_or(Refusal::Empty)?;
        let voxels = body.breakable_among(body.grid());
        match voxels.count() {
            _ if !body.traits.breakable => Err(Refusal::NotBreakable),
            0 => Err(Refusal::Unbreakable),
            1 => Err(Refusal::SingleVoxel),
            _ => Ok(voxels),
        }
    }

    pub(crate) fn break_up(&mut self, id: BodyId, settings: &FragSettings) -> Result<Report, Refusal> {
        let cells = self.breakable_voxels(id)?;
        self.confirm(&[id]);
        let (was, mut report) = (self.bodies[&id].clone(), Report::default());
        let voxels = self.break_out(id, cells, &mut report).ok_or(Refusal::Empty)?;
        self.collapse(&mut report);

        let mut random = Rng::with_seed(if settings.seed == 0 { self.random.u64(..) } else { settings.seed });
        let mut fracture = self.fracture_of(&was, &voxels, settings, &report);
        fracture.max_fragments = fracture.max_fragments.max(1);
        let launch = Launch::from_point(was.pose.transform_point3(fracture.impact), settings);
        let breakage = fracture.of_whole(voxels, &mut random);
        self.throw_apart(&was, breakage, &launch, &mut random, &mut report);
        Ok(report)
    }

    /// Makes pieces and dust of voxels that have left a body, adding no momentum to them as a whole.
    pub(crate) fn throw_apart(
        &mut self,
        was: &Body,
        breakage: Breakage,
        launch: &Launch,
        random: &mut Rng,
        report: &mut Report,
    ) {
        let mut kicks = Vec::new();
        for fragment in self.pieces_of(was.id, &breakage.fragments) {
            let piece = self.spawn(was.id, fragment, false);
            if !self.at(piece).is_all_solid() {
                // Its solid parts may meet only across decor or cables, which hold nothing.
                self.hang(piece, self.at(piece).solid().clone());
            }
            kicks.push((piece, launch.kick(self.at(piece), random)));
            report.fragments.push(piece);
        }
        self.kick_conserving(was, kicks);
        self.scatter(was.id, &breakage.dust, Some(launch.burst()), report);
    }

    pub(crate) fn cut_in_two(&mut self, id: BodyId, normal: Vec3, distance: f32) -> Result<Sliced, Refusal> {
        self.breakable_voxels(id)?;
        if !(normal.is_normalized() && distance.is_finite()) {
            return Err(Refusal::PlaneMisses);
        }
        let was = self.bodies[&id].clone();
        let mut sides = [was.grid().clone(), was.beyond(normal, distance)];
        let [negative, positive] = &mut sides;
        negative.take_all(positive);
        let [hard_negative, hard_positive] =
            sides.each_ref().map(|side| was.traits.materials.select(side, |material| material.unbreakable));
        if sides.iter().any(Grid::is_empty) {
            return Err(Refusal::PlaneMisses);
        } else if was.solid().among(&hard_negative).touches(&was.solid().among(&hard_positive)) {
            return Err(Refusal::PlaneBlocked);
        }
        self.confirm(&[id]);

        // The body keeps the side that is likelier to stand, or else the larger.
        let claim = |side: &Grid| {
            let is_linked = !was.is_free
                && was.links.pairs(id).any(|pair| pair.other.0 != id && side.get(pair.own.1) > 0);
            let height = was.bounds_of(side.bounds()).center().y;
            (
                was.anchors_among(side) > 0,
                is_linked,
                if is_linked && was.anchor_count() == 0 { -height } else { side.count() as f32 },
            )
        };
        let is_positive_leaving = claim(&sides[0]) >= claim(&sides[1]);
        let mut report = Report::default();
        let piece = self.split_along(&was, &sides[usize::from(is_positive_leaving)], &mut report);

        let mut parts = vec![id, piece];
        parts.extend(
            self.changes
                .births
                .iter()
                .filter(|birth| birth.id > piece && [id, piece].contains(&birth.source))
                .map(|birth| birth.id),
        );
        parts.retain(|&part| !self.at(part).grid().is_empty());
        if was.is_free && was.carrier.is_none() && was.riders.is_empty() {
            self.kick_conserving(&was, parts.iter().map(|&part| (part, Kick::default())).collect());
        }
        let is_positive =
            |&part: &BodyId| self.at(part).grid().first_cell().is_some_and(|cell| sides[1].get(cell) > 0);
        let (positive, negative) = parts.into_iter().partition(is_positive);
        Ok(Sliced { report, positive, negative })
    }

    /// Moves `cells` into a new body that is held as they were, and lets both sides find their support.
    fn split_along(&mut self, was: &Body, cells: &Grid, report: &mut Report) -> BodyId {
        let id = was.id;
        let mut pairs = self.unlink_cells(id, cells);
        let piece = self.part_from(id, cells, &[]);
        // A tie across the plane is cut with the rest.
        pairs.retain(|pair| pair.other.0 != id || cells.get(pair.other.1) > 0);
        let moved = |(body, cell)| (if body == id { piece } else { body }, cell);
        self.link(
            &pairs
                .iter()
                .map(|pair| Pair { own: moved(pair.own), other: moved(pair.other), ..*pair })
                .collect::<Vec<_>>(),
        );
        let body = self.at_mut(piece);
        if was.is_free {
            let carrier = was.carrier.unwrap_or(id);
            body.carrier = Some(carrier);
            self.at_mut(carrier).riders.push(piece);
        } else {
            (body.is_free, body.support) =
                (false, if was.support == Support::Fixed { Support::Fixed } else { Support::Neighbors });
            body.set_anchor_zone(was.anchor_zone().among(cells));
            self.broad_phase.put(&self.bodies[&piece]);
        }
        report.damaged.push(id);
        report.islands.push(piece);
        let sides = [id, piece];
        self.note_all_cables(piece);
        // One doubt must name both sides, as it is each other that they have lost.
        let ends = sides
            .map(|side| self.at(side).solid().first_cell().map(|cell| (side, cell)))
            .into_iter()
            .flatten()
            .collect();
        self.pending.doubts.push(Doubt::about(id, ends));
        sides.into_iter().for_each(|side| self.doubt_all_of(side));
        if was.is_free || self.settings.collapse_enabled {
            self.drop_nodes(Vec::new(), report);
        }
        self.collapse(report);
        report.released.retain(|&released| released != piece);
        piece
    }
}
