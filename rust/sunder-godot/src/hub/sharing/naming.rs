//! The names by which saves and replicas find the game's own bodies.

use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use sunder_core::scene::{Body, BodyId};
use sunder_core::share::{Label, Name, Presence};
use sunder_core::voxels::Grid;

use crate::hub::Hub;
use crate::hub::avatar::Avatar;
use crate::twin::AnyBody;

/// A body that is added during play is stored whole up to this size, so that it can be loaded
/// without its node.
const MOST_PORTABLE_CHUNKS: usize = 27;

/// Its `save_key`, or else its path from its viewport. The names that Godot makes up differ from
/// run to run, so they count as one.
fn key_of(node: &AnyBody) -> String {
    if !node.save_key().is_empty() {
        return node.save_key().to_string();
    }
    let path = node
        .get_viewport()
        .map(|viewport| viewport.get_path_to(&node.to_node()).to_string())
        .unwrap_or_default();
    let names: Vec<_> = path.split('/').map(|name| if name.starts_with('@') { "@" } else { name }).collect();
    let key = names.join("/");
    if !key.ends_with('@') {
        return key;
    }
    // Hashing a large model would slow down the start of every game, also of those that never save.
    match model_of(node) {
        model if model.chunk_count() <= MOST_PORTABLE_CHUNKS => {
            format!("{key} of the model {:x}", model.digest())
        }
        model => format!("{key} of {} voxels", model.count()),
    }
}

fn model_of(node: &AnyBody) -> Grid {
    node.model().map(|model| model.bind().core().grid.clone()).unwrap_or_default()
}

impl Hub {
    pub(in crate::hub) fn enrol(&self, avatar: &Avatar, node: &AnyBody) {
        let (mut sharing, now) = (self.sharing.borrow_mut(), Engine::singleton().get_physics_frames());
        avatar.is_late.set(now > *sharing.first_frame.get_or_insert(now));
        if !avatar.is_piece {
            sharing.roster.enter(avatar.id, key_of(node));
        }
    }

    pub(in crate::hub) fn strike_off(&self, avatar: &Avatar) {
        let (mut sharing, id) = (self.sharing.borrow_mut(), avatar.id);
        let Some(name) = sharing.roster.name_of(id).cloned() else { return };
        // A late joiner must learn that a part of the level is gone.
        let is_missed = avatar.is_altered.get() || !avatar.is_late.get();
        let is_destroyed = self.scene.borrow().body(id).is_some_and(|body| body.is_destroyed);
        let trace =
            if is_destroyed { Some(Presence::Destroyed) } else { is_missed.then_some(Presence::Gone) };
        sharing.roster.leave(id, trace);
        if self.is_replica() && id.is_shared() {
            sharing.unclaimed.insert(name, id);
        }
    }

    /// A node may have been named, or given a key, after it entered.
    pub(super) fn renew_name(&self, id: BodyId) {
        let node = self.avatar(id).filter(|avatar| !avatar.is_piece).and_then(|avatar| avatar.landed_node());
        node.inspect(|node| self.sharing.borrow_mut().roster.enter(id, key_of(node)));
    }

    pub(super) fn renew_names(&self) {
        self.authored.borrow().iter().for_each(|&id| self.renew_name(id));
    }

    /// `None` for a piece.
    pub(super) fn label_of(&self, body: &Body) -> Option<Label> {
        self.renew_name(body.id);
        let (name, avatar) = (self.sharing.borrow().roster.name_of(body.id)?.clone(), self.avatar(body.id)?);
        let digest = Some(model_of(&avatar.node()?).digest()).filter(|&digest| digest == body.model.digest());
        let is_portable = avatar.is_late.get() && body.model.chunk_count() <= MOST_PORTABLE_CHUNKS;
        let presence = digest.filter(|_| !is_portable).map_or(Presence::Optional(digest), Presence::Required);
        Some(Label { id: body.id, name, presence })
    }

    pub(super) fn labels(&self) -> Vec<Label> {
        let ids = self.authored.borrow().clone().into_iter().filter(|id| id.is_shared());
        let mut labels: Vec<_> = ids.filter_map(|id| self.label_of(&*self.snapshot(id)?)).collect();
        let sharing = self.sharing.borrow();
        let is_free = |label: &&Label| {
            self.snapshot(label.id).is_none()
                && sharing.roster.holder(&label.name).is_none_or(|id| !id.is_shared())
        };
        labels.extend(sharing.roster.departed().filter(is_free).cloned());
        labels
    }

    pub(super) fn holder_of(&self, name: &Name) -> Option<std::rc::Rc<Avatar>> {
        let id = self.sharing.borrow().roster.holder(name)?;
        self.avatar(id).filter(|avatar| avatar.landed_node().is_some())
    }

    /// The model of the node that has a name.
    pub(super) fn model_named(&self, name: &Name) -> Option<Arc<Grid>> {
        Some(Arc::new(model_of(&self.holder_of(name)?.node()?)))
    }
}
