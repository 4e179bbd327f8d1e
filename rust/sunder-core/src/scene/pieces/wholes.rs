//! Free bodies that still hold together, and so move as one whole.

use crate::mass::MassProperties;
use crate::scene::{BodyId, Report, Scene};
use crate::voxels::Grid;

impl Scene {
    /// Frees bodies to move as one. The heaviest carries the others.
    pub(crate) fn form_whole(&mut self, mut members: Vec<BodyId>, report: &mut Report) {
        // The bits of a float that is not negative sort as the float does.
        members
            .sort_by_cached_key(|&id| std::cmp::Reverse(self.at(id).mass_properties().mass.abs().to_bits()));
        for &id in &members {
            self.leave_whole(id);
            self.pending.displaced.remove(&id);
            self.stress.changed.insert(id);
            let body = self.at_mut(id);
            if !std::mem::replace(&mut body.is_free, true) {
                body.set_anchor_zone(Grid::default());
                let (bounds, group) = (body.world_bounds(), body.group);
                self.changes.vacated.push(bounds);
                self.pending.shaken_groups.insert(group);
                report.released.push(id);
            }
        }
        self.set_whole(members);
    }

    fn set_whole(&mut self, members: Vec<BodyId>) {
        let Some((&carrier, riders)) = members.split_first() else { return };
        for &id in &members {
            self.at_mut(id).carrier = (id != carrier).then_some(carrier);
            self.changes.touch(id);
        }
        self.at_mut(carrier).riders = riders.to_vec();
    }

    pub(crate) fn leave_whole(&mut self, id: BodyId) {
        let body = self.at_mut(id);
        let (carrier, riders) = (body.carrier.take(), std::mem::take(&mut body.riders));
        if let Some(carrier) = carrier {
            self.at_mut(carrier).riders.retain(|&rider| rider != id);
            self.changes.touch(carrier);
        }
        self.set_whole(riders);
    }

    /// The bodies that move as one with this one, their carrier first.
    pub fn whole_of(&self, id: BodyId) -> impl Iterator<Item = BodyId> + Clone {
        let carrier = self.body(id).map(|body| self.at(body.carrier.unwrap_or(id)));
        carrier
            .into_iter()
            .flat_map(|carrier| std::iter::once(carrier.id).chain(carrier.riders.iter().copied()))
    }

    pub fn whole_mass(&self, id: BodyId) -> MassProperties {
        MassProperties::joined(self.whole_of(id).map(|member| self.at(member).mass_properties()))
    }
}
