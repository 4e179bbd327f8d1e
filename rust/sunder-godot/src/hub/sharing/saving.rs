//! Saves, and the drafts that recordings and replicas start from.

use godot::global::Error;
use godot::prelude::*;
use sunder_core::scene::BodyId;
use sunder_core::share::{Draft, Fault, Keepsake, Opened, Snapshot};

use super::{Refusal, bytes_of, refusal};
use crate::hub::Hub;
use crate::hub::avatar::{Avatar, Role};

impl Hub {
    fn custom_data_of(&self, avatar: &Avatar) -> Option<AnyDictionary> {
        let inherited = || Some(avatar.origin.borrow().as_ref()?.heritage.custom_data.0.clone());
        avatar.node().map(|node| node.custom_data().0).or_else(inherited)
    }

    fn keepsake_of(&self, avatar: &Avatar, lineage: BodyId) -> Keepsake {
        let source = self.avatar(lineage).filter(|source| !source.is_piece);
        let inherited = source.and_then(|source| self.custom_data_of(&source));
        let own =
            self.custom_data_of(avatar).filter(|data| inherited.map_or(!data.is_empty(), |it| it != *data));
        let is_born_hidden = || avatar.origin.borrow().as_ref().is_some_and(|it| it.heritage.is_hidden);
        let debris = self.debris.borrow();
        Keepsake {
            is_hidden: avatar.node().map_or_else(is_born_hidden, |node| !node.is_visible()),
            id: avatar.id,
            age_in_tenths: (debris.age_of(avatar.id) * 10.0) as u32,
            is_resting: !debris.is_awake(avatar.id) && avatar.role.get() != Role::Fading,
            custom_data: own.map(|data| bytes_of(&data.to_variant())).unwrap_or_default(),
        }
    }

    /// The world as it is now. Pieces that have not landed have the velocity that they will get.
    pub(super) fn draft(&self) -> Draft {
        let labels = self.labels();
        let scene = self.scene.borrow();
        let mut pieces = self.all_avatars();
        pieces.retain(|avatar| avatar.is_piece && avatar.id.is_shared());
        let keepsakes =
            pieces.iter().filter_map(|piece| Some(self.keepsake_of(piece, scene.body(piece.id)?.lineage)));
        let mut draft = Draft::new(&scene, labels, keepsakes.collect());
        draft.joints = self.ragdoll_joints();
        self.pending_kicks().into_iter().for_each(|(id, kick)| draft.kick(id, kick));
        draft
    }

    pub fn state_hash(&self) -> u64 {
        self.catch_up();
        self.scene.borrow_mut().state_hash()
    }

    pub fn save_state(&self) -> Result<Vec<u8>, String> {
        let _timed = self.clock.timed();
        self.catch_up();
        Snapshot::from(self.draft())
            .to_bytes()
            .map_err(|fault| format!("the world cannot be saved, as {fault}"))
    }

    /// Reads a state against the nodes that are here, and changes nothing.
    pub(super) fn open_state(
        &self,
        what: &str,
        open: impl FnOnce(
            &sunder_core::share::Cast,
            std::sync::Arc<sunder_core::workers::Workers>,
        ) -> Result<Opened, Fault>,
    ) -> Result<Opened, Refusal> {
        self.ensure_own_say().map_err(|cause| (Error::ERR_UNAUTHORIZED, cause))?;
        if self.is_landing() {
            return Err((
                Error::ERR_BUSY,
                "pieces are entering the tree just now. Use call_deferred()".into(),
            ));
        }
        self.follow_models();
        self.renew_names();
        let workers = self.scene.borrow().workers.clone();
        let opened = open(&|name| self.model_named(name), workers).map_err(|fault| refusal(what, fault))?;
        let mut bodies = opened.scene.body_ids().into_iter().filter_map(|id| opened.scene.body(id));
        if bodies.any(|body| body.traits.is_flat != self.dimension.is_flat()) {
            return Err((
                Error::ERR_INVALID_DATA,
                format!("the {what} is refused, as it is of the other dimension"),
            ));
        }
        Ok(opened)
    }

    pub fn load_state(&self, bytes: &[u8]) -> Result<(), Refusal> {
        let (_timed, _nested) =
            (self.clock.timed(), self.nested().map_err(|cause| (Error::ERR_BUSY, cause))?);
        self.install(
            self.open_state("save", |cast, workers| Snapshot::from_bytes(bytes)?.open(cast, workers))?,
        );
        Ok(())
    }
}
