//! From Godot 4.5 on, a region loses a mesh that it is given while it works on the one before.

use godot::prelude::*;

/// The region's count of finished meshes when it was last given one.
#[derive(Default)]
pub enum Delivery {
    /// It may be at work on the mesh that it entered with.
    #[default]
    Unknown,
    Doubtful(i64),
    Underway(i64),
    Done,
}

fn finished_count(region: &Gd<Node3D>) -> Option<i64> {
    let mut server = super::server().filter(|server| server.has_method("region_get_iteration_id"))?;
    server.call("region_get_iteration_id", &[region.clone().call("get_rid", &[])]).try_to().ok()
}

impl Delivery {
    /// Call it as the region is given a mesh.
    pub fn begin(&mut self, region: &Gd<Node3D>) {
        let kind = if matches!(self, Self::Done) { Self::Underway } else { Self::Doubtful };
        *self = finished_count(region).map_or(Self::Done, kind);
    }

    /// Gives the mesh once more if it may have been lost.
    pub fn follow(&mut self, region: &Gd<Node3D>) {
        let (Self::Doubtful(before) | Self::Underway(before)) = *self else { return };
        let Some(count) = finished_count(region).filter(|&count| count != before) else { return };
        if let (Self::Doubtful(_), Some(mut server)) = (std::mem::replace(self, Self::Done), super::server())
        {
            server.call(
                "region_set_navigation_mesh",
                &[region.clone().call("get_rid", &[]), region.get("navigation_mesh")],
            );
            *self = Self::Underway(count);
        }
    }
}
