//! Blasts, and the bodies that set one off when they are destroyed.

use glam::Vec3;

use crate::scene::{Body, BodyId, DamageKind, Hit, MAX_RADIUS, Scene};

/// For each meter of `explosion_radius`. A drum's 4 m then break bare concrete out to 2.7 m.
const DAMAGE_PER_METER: f32 = 60.0;
/// N·s for each point of damage and meter of radius. A drum throws 300 kg that are 2 m off at 3 m/s.
const IMPULSE_PER_DAMAGE_METER: f32 = 2.0;
/// The impulse of greater damage, which may be infinite, is that of this.
const HARDEST_PUSHING_DAMAGE: f32 = 1000.0;

impl Body {
    /// The remains of an explosive, which must not smother its blast.
    pub(crate) fn is_spent(&self) -> bool {
        self.traits.explosion_radius > 0.0 && (self.is_destroyed || self.is_piece())
    }
}

impl Scene {
    /// A hit that falls off, is shielded, pushes, craters and ignites.
    pub fn blast_hit(&self, position: Vec3, radius: f32, damage: f32) -> Hit {
        Hit {
            damage,
            falloff: 1.0,
            kind: DamageKind::Blast,
            shielding: true,
            craters: true,
            ignites: true,
            impulse: IMPULSE_PER_DAMAGE_METER * damage.clamp(0.0, HARDEST_PUSHING_DAMAGE) * radius,
            ..Hit::sphere(position, radius)
        }
    }

    pub(crate) fn take_explosion(&mut self) -> Option<Hit> {
        let (_, position, radius) = self.pending.explosions.pop_front()?;
        Some(self.blast_hit(position, radius, DAMAGE_PER_METER * radius))
    }

    pub fn pending_explosions(&self) -> usize {
        self.pending.explosions.len()
    }

    /// Does nothing the second time.
    pub(crate) fn note_destroyed(&mut self, id: BodyId, center: Vec3) {
        let body = self.at_mut(id);
        if std::mem::replace(&mut body.is_destroyed, true) {
            return;
        }
        let radius = body.traits.explosion_radius;
        if radius > 0.0 && !body.is_piece() {
            self.pending.explosions.push_back((id, center, radius.min(MAX_RADIUS)));
        }
        self.changes.destroyed.push(id);
    }

    /// Takes back a `note_destroyed` that no engine has seen yet.
    pub(crate) fn revive(&mut self, id: BodyId) {
        self.at_mut(id).is_destroyed = false;
        self.changes.destroyed.retain(|&other| other != id);
        self.pending.explosions.retain(|(other, ..)| *other != id);
    }
}
