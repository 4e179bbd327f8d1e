//! What a landing is to make of one body.

use std::rc::Rc;

use sunder_core::geometry::{Fit, TileGeometry, Tiling};
use sunder_core::scene::{Body, BodyId, Kick, State};
use sunder_core::space::Motion;
use sunder_core::voxels::Key;

use crate::figure::{ColliderMode, Tile, Tiles};
use crate::hub::avatar::{Avatar, Role};
use crate::twin::AnyBody;

/// What one body is to become, as of the moment when its tiles were asked for.
pub struct Plan {
    pub avatar: Rc<Avatar>,
    pub is_fragment: bool,
    pub is_empty: bool,
    pub geometry: Vec<(Key, TileGeometry)>,
    pub tiles: Tiles,
    pub(super) role: Role,
    pub(super) state: State,
    pub(super) riders: Vec<BodyId>,
    pub kick: Option<Kick>,
    pub(super) motion: Motion,
    pub(super) has_new_tiles: bool,
    /// The boxes that its node has been given ahead of time.
    pub(super) shaped: usize,
}

impl Plan {
    pub fn of(avatar: Rc<Avatar>, body: &Body, kick: Option<Kick>, is_fragment: bool) -> Self {
        let role = match body.carrier {
            Some(carrier) => Role::Rider(carrier),
            None if body.is_free && !body.tangible().is_empty() => Role::Dynamic,
            None => Role::Standing,
        };
        Self {
            avatar,
            is_fragment,
            is_empty: body.grid().is_empty(),
            geometry: Vec::new(),
            tiles: Tiles::new(),
            role,
            state: body.state(),
            riders: body.riders.clone(),
            kick,
            motion: body.motion,
            has_new_tiles: false,
            shaped: 0,
        }
    }

    pub fn show_tiles(&mut self, node: AnyBody) {
        let Some(figure) = self.avatar.figure() else { return };
        let mut blank = figure.borrow_mut().view.blank.take();
        self.tiles
            .extend(self.geometry.drain(..).map(|(key, geometry)| Tile::new(key, geometry, blank.take())));
        self.has_new_tiles |= !self.tiles.is_empty();
        figure.borrow_mut().view.set_intact(!self.avatar.is_altered.get());
        node.show_tiles(&figure, std::mem::take(&mut self.tiles));
    }

    pub fn is_shaped(&self) -> bool {
        self.shaped > 0
    }

    /// Gives an island some more of its boxes while it is outside the tree. Returns whether any are left.
    pub fn shape_ahead(&mut self, is_jolt: bool) -> bool {
        const BOXES_IN_STEP: usize = 48;
        let is_ahead = self.role == Role::Dynamic && self.avatar.role.get() == Role::Unborn;
        let node = self.avatar.voxel_node().filter(|node| is_ahead && !node.is_inside_tree());
        let (Some(node), Some(figure)) = (node, self.avatar.figure()) else { return false };
        let (mode @ (ColliderMode::Smart | ColliderMode::Exact), _) = self.avatar.collider() else {
            return false;
        };
        let mut figure = figure.borrow_mut();
        let mut passenger = figure.collider.as_passenger(self.avatar.id.0, mode, figure.frame());
        let count = passenger.cuboids.len();
        self.shaped = count.min(self.shaped + BOXES_IN_STEP);
        passenger.cuboids.truncate(self.shaped);
        figure.collider.apply_own(&mut node.upcast(), &[passenger], is_jolt);
        self.shaped < count
    }
}

pub fn fit_for(avatar: &Avatar, body: &Body) -> Fit {
    fit_of(avatar.collider(), avatar.is_piece, body)
}

pub fn fit_of(collider: (ColliderMode, f32), is_piece: bool, body: &Body) -> Fit {
    /// A moving body's boxes all lie on one RID, where each costs every step.
    const MOST_MOVING_BOXES: usize = 512;
    const MOST_ON_SMALL_PIECE: usize = 96;
    match collider {
        (ColliderMode::None, _) => Fit::None,
        (ColliderMode::Smart, tightness) if body.is_free => {
            let most_per_tile = match body.tiling {
                Tiling::Whole if is_piece => MOST_ON_SMALL_PIECE,
                Tiling::Whole => MOST_MOVING_BOXES,
                _ => (MOST_MOVING_BOXES * 4 / body.grid().chunk_count().max(4)).max(4),
            };
            Fit::Loose { tightness: if is_piece { tightness } else { 1.0 }, most_per_tile }
        }
        _ => Fit::Exact,
    }
}
