//! `show_stress`: draws standing bodies in the colors of their load.

use sunder_core::geometry::Mesh;
use sunder_core::scene::BodyId;
use sunder_core::scene::stress::load_mesh;
use sunder_core::workers::Task;

use crate::figure::upload;
use crate::hub::Hub;

#[derive(Default)]
pub struct Overlays {
    painting: Vec<(BodyId, Task<Mesh>)>,
    painted: Vec<BodyId>,
}

impl Hub {
    pub(in crate::hub) fn show_stress(&self, waits: bool) {
        let views = self.scene.borrow_mut().take_stress_views();
        let (mut stress, is_shown) = (self.overlays.borrow_mut(), self.options.borrow().stress.is_shown);
        for (id, view) in views {
            stress.painting.retain(|(older, _)| *older != id);
            stress.painting.push((id, self.scene.borrow().workers.spawn_urgent(move || load_mesh(&view))));
        }
        let mut overlays = Vec::new();
        stress.painting.retain(|(id, task)| {
            let mesh = if waits { Some(task.wait()) } else { task.poll() };
            mesh.map(|mesh| overlays.push((*id, mesh.ok()))).is_none()
        });
        stress.painted.extend(overlays.iter().map(|(id, _)| *id));
        stress.painted.sort_unstable();
        stress.painted.dedup();
        let has_view = |id| {
            is_shown
                && self.scene.borrow().body(id).is_some_and(|body| !body.is_free && !body.grid().is_empty())
        };
        overlays.extend(stress.painted.extract_if(.., |id| !has_view(*id)).map(|id| (id, None)));
        drop(stress);
        for (avatar, mesh) in overlays.into_iter().filter_map(|(id, mesh)| Some((self.avatar(id)?, mesh))) {
            if let (Some(node), Some(figure)) = (avatar.voxel_node(), avatar.figure()) {
                figure.borrow_mut().set_overlay(&mut node.upcast(), mesh.as_ref().and_then(upload));
            }
        }
    }
}
