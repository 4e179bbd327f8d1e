//! The node of a body, in either dimension.

use std::rc::Rc;

use glam::{Affine3, Vec3};
use godot::prelude::*;
use sunder_core::scene::{BodyId, Rule, Support, Traits};

use super::Twin::{Flat, Solid};
use super::{Dimension, each, twins};
use crate::convert::{OrReport, Table};
use crate::figure::{ColliderMode, FigureCell, Tiles};
use crate::flat::DestructibleSprite;
use crate::hub::{Hub, Stash};
use crate::nodes::{DestructibleVoxel, Place};
use crate::resources::{DestructibleMaterial, DestructibleModel};

twins!(AnyBody = DestructibleVoxel | DestructibleSprite);

/// Either class of body, or their twin.
pub trait Embodied {
    fn any(&self) -> AnyBody;
}

impl<T: Clone + Into<AnyBody>> Embodied for T {
    fn any(&self) -> AnyBody {
        self.clone().into()
    }
}

/// What both classes have under one name.
macro_rules! shared {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = |$body:ident| $code:expr;)*) => {
        $(pub fn $name(&self $(, $argument: $type)*) -> $result {
            each!(self, |node| {
                let $body = node.bind();
                $code
            })
        })*
    };
}

impl AnyBody {
    pub fn new(dimension: Dimension) -> Self {
        if dimension.is_flat() {
            Flat(DestructibleSprite::new_alloc())
        } else {
            Solid(DestructibleVoxel::new_alloc())
        }
    }

    shared! {
        place() -> Option<Place> = |body| body.place;
        figure() -> Rc<FigureCell> = |body| body.figure.clone();
        is_piece() -> bool = |body| body.is_piece;
        save_key() -> StringName = |body| body.save_key.clone();
        custom_data() -> Table = |body| body.custom_data.clone();
        stashed() -> Option<std::sync::Arc<sunder_core::scene::Body>> = |body| body.stash.as_ref().map(|it| it.body.clone());
        model() -> Option<Gd<DestructibleModel>> = |body| body.model();
        support_mode() -> Support = |body| body.support_mode();
        mass_override() -> Option<f32> = |body| body.mass_override();
        pivot() -> Vec3 = |body| body.pivot();
        frame_about(pivot: Vec3) -> Affine3 = |body| body.frame_about(pivot);
        material_at(index: u8) -> Option<Gd<DestructibleMaterial>> = |body| body.material_at(index);
        usable_traits() -> Traits = |body| body.usable_traits();
    }

    pub fn home(&self) -> Option<(Rc<Hub>, BodyId)> {
        let place = self.place()?;
        let hub = Hub::find(place.world);
        if hub.is_none() {
            crate::tree::ensure_main_thread().or_report(self);
        }
        Some((hub?, place.id))
    }

    pub fn set_place(&mut self, place: Option<Place>) {
        each!(self, |node| node.bind_mut().place = place);
    }

    pub fn mark_as_piece(&mut self) {
        each!(self, |node| node.bind_mut().is_piece = true);
    }

    pub fn forget_last_life(&mut self) {
        each!(self, |node| node.bind_mut().forget_last_life());
    }

    pub fn with_stash<R>(&mut self, use_it: impl FnOnce(&mut Option<Stash>) -> R) -> R {
        each!(self, |node| use_it(&mut node.bind_mut().stash))
    }

    /// Its transform when it last stood, and whether it was top-level then.
    pub fn with_stood<R>(&mut self, use_it: impl FnOnce(&mut Option<(Transform3D, bool)>) -> R) -> R {
        each!(self, |node| use_it(&mut node.bind_mut().stood))
    }

    pub fn collider(&self) -> (ColliderMode, f32) {
        match self {
            Solid(node) => node.bind().collider(),
            Flat(_) => (ColliderMode::Exact, 1.0),
        }
    }

    /// `id_of` and `lineage_of` are asked about the nodes in its lists.
    pub fn traits_and_rule(
        &self,
        mass_scale: f32,
        id_of: impl Fn(&Gd<DestructibleVoxel>) -> Option<BodyId>,
        lineage_of: impl Fn(&Gd<DestructibleVoxel>) -> Option<BodyId>,
    ) -> (Result<Traits, String>, Option<Rule>) {
        match self {
            Solid(node) => (node.bind().traits(mass_scale, lineage_of), node.bind().rule(id_of)),
            Flat(sprite) => (sprite.bind().traits(mass_scale), None),
        }
    }

    /// Takes up a change of its model now, if one waits.
    pub fn follow_model(&self) {
        if let Solid(node) = self {
            DestructibleVoxel::follow_model(node.clone());
        }
    }

    /// Only a kinematic body carries what stands on it.
    pub fn hold_still(&mut self, carries_riders: bool) {
        match self {
            Solid(node) => DestructibleVoxel::hold_still(node, carries_riders),
            Flat(sprite) => DestructibleSprite::hold_still(sprite, carries_riders),
        }
    }

    pub fn let_go(&mut self) {
        match self {
            Solid(node) => DestructibleVoxel::let_go(node),
            Flat(sprite) => DestructibleSprite::freeze_as(sprite, None),
        }
    }

    pub fn show_tiles(&self, figure: &FigureCell, tiles: Tiles) {
        match self {
            Solid(node) => {
                let look = node.bind().look();
                figure.borrow_mut().set_tiles(&mut self.to_node(), tiles, &look);
            }
            Flat(sprite) => {
                let sheet = sprite.bind().sheet();
                figure.borrow_mut().set_flat_tiles(&sprite.clone().upcast(), sheet, tiles);
            }
        }
    }

    /// Outside the tree, its own transform counts as its global one.
    pub fn world_transform(&self) -> Transform3D {
        if self.is_inside_tree() { self.get_global_transform() } else { self.get_transform() }
    }
}

/// Nodes for a script, which gets them in an array of their class.
pub struct Bodies(pub Dimension, pub Vec<AnyBody>);

impl Bodies {
    pub fn typed<T: Inherits<Object>>(&self) -> Array<Gd<T>> {
        self.1.iter().filter(|node| node.is_instance_valid()).map(|node| node.clone().typed()).collect()
    }

    pub fn to_variant(&self) -> Variant {
        match self.0 {
            Solid(()) => self.typed::<DestructibleVoxel>().to_variant(),
            Flat(()) => self.typed::<DestructibleSprite>().to_variant(),
        }
    }
}
