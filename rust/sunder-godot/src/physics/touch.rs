//! A point at which a moving body touches something.

use glam::Vec3;
use godot::prelude::*;

use crate::twin::AnyRigid;

#[derive(Clone, Copy, PartialEq)]
pub struct Touch {
    pub other: Option<InstanceId>,
    pub position: Vec3,
    /// Out of the other thing.
    pub normal: Vec3,
}

impl Touch {
    /// `None` if the other thing does not give way.
    pub fn moving_mass(&self) -> Option<f32> {
        let body = AnyRigid::with_id(self.other?)?;
        (!body.is_freeze_enabled()).then(|| body.get_mass())
    }
}

/// The touch that closes fastest, moved to the middle of those like it, and all their points.
pub fn hardest(touches: &[Touch], speed_of: impl Fn(&Touch) -> f32) -> Option<(Touch, Vec<Vec3>)> {
    let speeds: Vec<_> = touches.iter().map(|touch| (speed_of(touch), touch)).collect();
    let &(most, first) = speeds.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_alike = |(speed, touch): &&(f32, &Touch)| {
        touch.other == first.other && touch.normal.dot(first.normal) > 0.9 && *speed >= 0.7 * most
    };
    let points: Vec<_> = speeds.iter().filter(is_alike).map(|(_, touch)| touch.position).collect();
    (!points.is_empty())
        .then(|| (Touch { position: points.iter().sum::<Vec3>() / points.len() as f32, ..*first }, points))
}
