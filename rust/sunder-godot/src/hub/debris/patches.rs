//! Draws the rubble of one area and one look as one mesh.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Affine3, IVec3};
use godot::classes::MeshInstance3D;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use sunder_core::geometry::{Fit, Mesh};
use sunder_core::scene::BodyId;

use crate::convert::ToEngine;
use crate::figure::{Look, upload};
use crate::hub::Hub;
use crate::hub::avatar::Avatar;

/// The side of a patch, in meters. Any change draws all its pieces one by one for a while.
pub(super) const PATCH: f32 = 8.0;
/// Seconds without a change before a patch is merged.
const QUIET_TIME: f32 = 0.5;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PatchKey {
    pub parent: InstanceId,
    pub place: IVec3,
    pub look: Look,
}

#[derive(Default)]
pub(super) struct Patch {
    pub members: BTreeMap<BodyId, Rc<Avatar>>,
    /// The mesh, and the members that it draws.
    pub merged: Option<(Gd<MeshInstance3D>, Vec<Rc<Avatar>>)>,
}

impl Patch {
    pub(super) fn unmerge(&mut self) {
        let Some((mut instance, members)) = self.merged.take() else { return };
        if instance.is_instance_valid() {
            instance.hide();
            instance.queue_free();
        }
        members
            .iter()
            .filter_map(|member| member.figure())
            .for_each(|figure| figure.borrow_mut().view.set_hidden(false));
    }
}

impl Drop for Patch {
    fn drop(&mut self) {
        self.unmerge();
    }
}

impl Hub {
    pub(super) fn merge_a_patch(&self, seconds: f32) {
        let mut rubble = self.rubble.borrow_mut();
        rubble.changed.iter_mut().for_each(|(_, quiet)| *quiet += seconds);
        if let Some(mesh) = rubble.merging.as_ref().and_then(|(_, task)| task.poll()) {
            let key = rubble.merging.take().map(|(key, _)| key);
            drop(rubble);
            return key.zip(mesh.ok()).into_iter().for_each(|(key, mesh)| self.show_patch(&key, &mesh));
        }
        if rubble.merging.is_some() || rubble.changed.first().is_none_or(|(_, quiet)| *quiet < QUIET_TIME) {
            return;
        }
        let (key, _) = rubble.changed.remove(0);
        let Some(patch) = rubble.patches.get(&key).filter(|patch| patch.members.len() > 1) else { return };
        let (scene, to_patch) =
            (self.scene.borrow(), Affine3::from_translation(-key.place.as_vec3() * PATCH));
        let bodies: Vec<_> = patch.members.keys().filter_map(|&id| scene.snapshot(id)).collect();
        let task = scene.workers.spawn_urgent(move || {
            let mut mesh = Mesh::default();
            for body in bodies {
                let job = body.tile_job(Fit::None);
                body.tiling
                    .tiles_of(body.grid())
                    .into_iter()
                    .for_each(|tile| mesh.append(job.build(tile).mesh, &(to_patch * body.pose)));
            }
            mesh
        });
        rubble.merging = Some((key, task));
    }

    fn show_patch(&self, key: &PatchKey, mesh: &Mesh) {
        let (Ok(mut parent), Some(mesh)) = (Gd::<Node>::try_from_instance_id(key.parent), upload(mesh))
        else {
            return;
        };
        let mut instance = MeshInstance3D::new_alloc();
        instance.set_mesh(&mesh);
        instance.set_as_top_level(true);
        instance.set_position((key.place.as_vec3() * PATCH).engine());
        key.look.apply(&mut instance);
        match self.rubble.borrow_mut().patches.get_mut(key) {
            None => return instance.free(),
            Some(patch) => {
                patch.unmerge();
                patch
                    .members
                    .values()
                    .filter_map(|member| member.figure())
                    .for_each(|figure| figure.borrow_mut().view.set_hidden(true));
                patch.merged = Some((instance.clone(), patch.members.values().cloned().collect()));
            }
        }
        parent.add_child_ex(&instance).internal(InternalMode::BACK).done();
    }
}
