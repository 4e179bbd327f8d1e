//! Applying what the solver has decided.

use crate::scene::support::doubts::Doubt;
use crate::scene::{BodyId, Report, Scene};
use crate::voxels::Grid;

/// A crack through some voxels, or the end of their contact with another body.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub body: BodyId,
    pub cells: Grid,
    /// `None` for a crack, which turns the voxels to dust.
    pub parts_from: Option<BodyId>,
}

impl Scene {
    pub(crate) fn fail(&mut self, failures: &[Failure]) -> Report {
        let mut report = Report::default();
        let failures: Vec<_> = failures.iter().filter(|failure| self.body(failure.body).is_some()).collect();
        self.confirm(&failures.iter().map(|failure| failure.body).collect::<Vec<_>>());
        let mut dust = Vec::new();
        for &Failure { body: id, ref cells, parts_from } in failures {
            let voxels = self.at(id).grid().among(cells);
            match parts_from {
                Some(other) => self.part_joint(id, &voxels, other),
                None => dust.extend(self.cut_out(id, voxels, &mut report).map(|voxels| (id, voxels))),
            }
        }
        self.collapse(&mut report);
        dust.iter().for_each(|(id, voxels)| self.scatter(*id, voxels, None, &mut report));
        report
    }

    fn part_joint(&mut self, id: BodyId, cells: &Grid, other: BodyId) {
        let (lost, kept): (Vec<_>, Vec<_>) =
            self.unlink_cells(id, cells).into_iter().partition(|pair| pair.other.0 == other);
        self.link(&kept);
        self.pending
            .doubts
            .push(Doubt::about(id, lost.iter().flat_map(|pair| [pair.own, pair.other]).collect()));
        self.note_slack_cables(id, &Grid::default(), &lost);
        self.pending.shaken_groups.insert(self.at(id).group);
    }
}
