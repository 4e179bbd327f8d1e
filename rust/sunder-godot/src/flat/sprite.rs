//! The properties and signals of a sprite, and its way in and out of a world.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_2d::BodyState;
use godot::classes::rigid_body_2d::FreezeMode;
use godot::classes::{IRigidBody2D, PhysicsServer2D, RigidBody2D, Texture2D};
use godot::prelude::*;

use super::DestructionRequest2D;
use crate::convert::{OrReport, Table, alive, choice, within};
use crate::figure::FigureCell;
use crate::hub::{self, Hub, Stash};
use crate::nodes::{BREAK_MODES, Place, SUPPORTS};
use crate::resources::sheet::Sheet;
use crate::resources::{DestructibleMaterial, FragSettings};
use crate::twin::AnyBody;

/// A picture that hits carve, and whose parts fall when they lose their support.
///
/// Give it a `texture` and add it to the scene. Each opaque pixel is a cell, and it needs no collision
/// shape. The pieces that break off are nodes of this class too.
///
/// Materials take 100 pixels for a meter, and a sprite to be 10 pixels deep. The addon owns `freeze`
/// and `freeze_mode`, and `mass`, which `mass_override` scales.
#[derive(GodotClass)]
#[class(base = RigidBody2D, init, tool)]
pub struct DestructibleSprite {
    /// The picture. Hits never change it, so many sprites can share one. Setting another makes the
    /// sprite whole again.
    #[export]
    #[var(set)]
    pub(super) texture: Option<Gd<Texture2D>>,
    /// The side of one of the texture's pixels in the scene.
    #[export(range = (0.1, 16.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 1.0)]
    pub(super) pixel_size: f32,
    /// Which of its pixels are anchors: one of the `SUPPORT_` constants.
    #[export(enum = (Auto, Bottom, Deep, Fixed, Neighbors, None))]
    #[var(set)]
    pub(super) support: i32,
    /// Saves and replicas match it by this. Empty takes its path in the scene tree.
    #[export]
    pub(crate) save_key: StringName,

    #[export_group(name = "Layout")]
    /// Whether its origin is the middle of the texture, or its upper left corner. A change of
    /// anything in this group makes the sprite whole again.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) centered: bool,
    /// Moves the texture, in its own pixels.
    #[export]
    #[var(set)]
    pub(super) offset: Vector2,
    /// Mirrors the texture from left to right.
    #[export]
    #[var(set)]
    pub(super) flip_h: bool,
    /// Turns the texture upside down.
    #[export]
    #[var(set)]
    pub(super) flip_v: bool,
    /// Only pixels with more alpha than this are cells. The others are neither drawn nor felt.
    #[export(range = (0.0, 0.99, 0.01))]
    #[var(set)]
    #[init(val = 0.1)]
    pub(super) alpha_threshold: f32,

    #[export_group(name = "Breaking")]
    /// When off, hits take no pixels out of it. It still falls.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) breakable: bool,
    /// Whether hits take pixels out of it, or wear down its health: one of the `BREAK_` constants.
    #[export(enum = (Carve, Shatter))]
    #[var(set)]
    pub(super) break_mode: i32,
    /// The health of a sprite that shatters. Zero takes its toughness for each 100,000 square pixels.
    #[export(range = (0.0, 1000.0, 0.1, or_greater))]
    pub(super) max_health: f32,
    /// How far the blast reaches that it sets off when it is destroyed. Zero is none.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "px"))]
    #[var(set)]
    pub(super) explosion_radius: f32,
    /// It shatters in a collision at this speed. Zero is off.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "px/s"))]
    pub(super) impact_break_speed: f32,
    /// It shatters in a collision with this impulse. Zero is off.
    #[export(range = (0.0, 500000.0, 1.0, or_greater, suffix = "kg·px/s"))]
    pub(super) impact_break_impulse: f32,
    /// How it breaks into fragments, in meters of 100 pixels. Without any, they are 6 pixels or more across.
    #[export]
    pub(super) frag_settings: Option<Gd<FragSettings>>,
    /// The share of its pixels at which a carved sprite emits `destroyed`.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.25)]
    pub(super) destroyed_below: f32,

    #[export_group(name = "Matter")]
    /// What it is made of. Concrete if unset.
    #[export]
    #[var(set)]
    pub(super) voxel_material: Option<Gd<DestructibleMaterial>>,
    /// The mass of the whole sprite, in place of that of its material. Pieces get their share.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "kg"))]
    #[var(set)]
    pub(super) mass_override: f32,
    /// When off, it is held by other sprites but holds none.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) structural: bool,

    #[export_group(name = "Pieces")]
    /// The parent of its pieces. If unset, they are its siblings.
    #[export]
    #[var(get)]
    pub(crate) piece_parent: Option<Gd<Node>>,
    /// The game's own data. Each piece gets a deep copy.
    #[var(usage_flags = [DEFAULT])]
    pub(crate) custom_data: Table,

    /// Cut when it is first needed, as a scene may be loaded on any thread.
    pub(super) sheet: OnceCell<Result<Option<Rc<Sheet>>, String>>,
    pub(crate) place: Option<Place>,
    pub(crate) stash: Option<Stash>,
    pub(crate) figure: Rc<FigureCell>,
    pub(crate) is_piece: bool,
    pub(crate) stood: Option<(Transform3D, bool)>,
    /// Whether it is to be frozen, and how, once physics allows it.
    wanted_freeze: Option<Option<FreezeMode>>,
    base: Base<RigidBody2D>,
}

#[godot_api]
impl IRigidBody2D for DestructibleSprite {
    // A user's script would replace `_enter_tree` and its kin. Notifications still arrive.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        crate::busy::put_off_freeing(self, what);
        match what {
            CanvasItemNotification::ENTER_TREE => {
                crate::leaving::note_entry(self.base().instance_id());
                if self.place.is_none() {
                    self.report_fault();
                    self.unbound(hub::enter);
                }
            }
            CanvasItemNotification::EXIT_TREE => self.unbound(hub::leave),
            CanvasItemNotification::WORLD_2D_CHANGED => self.unbound(|node| hub::rebuild(node, true)),
            CanvasItemNotification::DRAW => self.follow_look(),
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED => self.note_moved(),
            CanvasItemNotification::VISIBILITY_CHANGED => {
                self.place.inspect(|it| _ = Hub::find(it.world).inspect(|hub| hub.note_visibility(it.id)));
                self.note_moved();
            }
            CanvasItemNotification::TRANSFORM_CHANGED => {
                if let Ok(figure) = self.figure.try_borrow() {
                    figure
                        .flat
                        .iter()
                        .for_each(|flat| flat.collider.follow_transform(self.base().get_global_transform()));
                }
                self.note_moved();
            }
            _ => {}
        }
    }

    // It alone comes before `tree_exiting`.
    fn exit_tree(&mut self) {
        crate::leaving::note_exit(self.base().instance_id());
    }

    /// Godot changes these without a notification.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        if property == "freeze" && !value.booleanize() {
            self.unbound(|node| hub::let_fall(node));
        }
        if ["self_modulate", "light_mask", "visibility_layer"].iter().any(|&name| property == name) {
            self.base_mut().queue_redraw();
        }
        false
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

#[godot_api]
impl DestructibleSprite {
    /// A hit has damaged it. Emitted before `explode()` returns.
    #[signal]
    fn hit(request: Gd<DestructionRequest2D>);
    /// All fragments and islands that one break made of it are in the scene.
    #[signal]
    fn fragments_created(pieces: Array<Gd<DestructibleSprite>>);
    /// `get_state()` has changed.
    #[signal]
    fn state_changed(state: i32);
    /// Its health has fallen to `destroyed_below`, or to zero if it shatters. Emitted once.
    #[signal]
    fn destroyed();
    /// It has struck something, or been struck, at 200 pixels a second or more.
    #[signal]
    fn impacted(position: Vector2, speed: f32);
    /// This piece is about to be freed or pooled, with its children. Take away what should stay.
    #[signal]
    fn retiring();

    /// What `get_configuration_warnings()` tells the editor: why it has no cells, or cannot break.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    #[func]
    fn set_texture(&mut self, texture: Option<Gd<Texture2D>>) {
        if texture != self.texture {
            let listener = self.base().callable("_follow_texture");
            if let Some(mut old) = self.texture.clone().filter(|old| old.is_connected("changed", &listener)) {
                old.disconnect("changed", &listener);
            }
            texture
                .clone()
                .iter_mut()
                .for_each(|new| _ = new.connect_flags("changed", &listener, ConnectFlags::DEFERRED));
            self.lay_out(|it| &mut it.texture, texture);
        }
    }

    #[func]
    fn set_pixel_size(&mut self, size: f32) {
        if let Some(size) = within(0.1..=1000.0, "pixel_size", size).or_report(&self.to_gd()) {
            self.pixel_size = size;
            self.unbound(|node| hub::rebuild(node, true));
        }
    }

    #[func]
    fn set_support(&mut self, support: i32) {
        if support != self.support && choice(&SUPPORTS, "support", support).or_report(&self.to_gd()).is_some()
        {
            self.support = support;
            self.unbound(hub::refresh_support);
        }
    }

    #[func]
    fn set_centered(&mut self, is_centered: bool) {
        self.lay_out(|it| &mut it.centered, is_centered);
    }

    #[func]
    fn set_offset(&mut self, offset: Vector2) {
        let pivot = sunder_core::checks::pivot("offset", glam::Vec3::new(offset.x, offset.y, 0.0));
        if pivot.or_report(&self.to_gd()).is_some() {
            self.lay_out(|it| &mut it.offset, offset);
        }
    }

    #[func]
    fn set_flip_h(&mut self, is_flipped: bool) {
        self.lay_out(|it| &mut it.flip_h, is_flipped);
    }

    #[func]
    fn set_flip_v(&mut self, is_flipped: bool) {
        self.lay_out(|it| &mut it.flip_v, is_flipped);
    }

    #[func]
    fn set_alpha_threshold(&mut self, alpha: f32) {
        if let Some(alpha) = within(0.0..=1.0, "alpha_threshold", alpha).or_report(&self.to_gd()) {
            self.lay_out(|it| &mut it.alpha_threshold, alpha);
        }
    }

    #[func]
    fn set_breakable(&mut self, is_breakable: bool) {
        self.set_trait(|it| &mut it.breakable, Ok(is_breakable));
    }

    #[func]
    fn set_break_mode(&mut self, mode: i32) {
        self.set_trait(|it| &mut it.break_mode, choice(&BREAK_MODES, "break_mode", mode).map(|_| mode));
    }

    #[func]
    fn set_explosion_radius(&mut self, radius: f32) {
        self.set_trait(|it| &mut it.explosion_radius, Ok(radius));
    }

    #[func]
    fn set_destroyed_below(&mut self, share: f32) {
        self.set_trait(|it| &mut it.destroyed_below, within(0.0..=1.0, "destroyed_below", share));
    }

    #[func]
    fn set_voxel_material(&mut self, material: Option<Gd<DestructibleMaterial>>) {
        self.set_trait(|it| &mut it.voxel_material, Ok(material));
    }

    #[func]
    fn set_mass_override(&mut self, mass: f32) {
        self.set_trait(|it| &mut it.mass_override, sunder_core::checks::mass_override(mass));
    }

    #[func]
    fn set_structural(&mut self, is_structural: bool) {
        self.set_trait(|it| &mut it.structural, Ok(is_structural));
    }

    #[func]
    fn get_piece_parent(&self) -> Option<Gd<Node>> {
        alive(&self.piece_parent)
    }

    #[func(gd_self)]
    fn _apply_freeze(mut this: Gd<Self>) {
        let wanted = this.bind().wanted_freeze;
        wanted.into_iter().for_each(|mode| Self::freeze_as(&mut this, mode));
    }

    /// One that has been hit takes only the new colors.
    #[func]
    fn _follow_texture(&mut self) {
        self.sheet.take();
        self.unbound(|node| {
            hub::follow_model(node);
            node.update_configuration_warnings();
        });
        self.follow_look();
    }
}

impl DestructibleSprite {
    /// Runs code that may call back into this node.
    fn unbound(&mut self, run: impl FnOnce(&mut AnyBody)) {
        let mut node = self.to_gd().into();
        let (_busy, _reentrant) = (crate::busy::mark(self.base().instance_id()), self.base_mut());
        run(&mut node);
    }

    fn set_trait<T>(&mut self, field: fn(&mut Self) -> &mut T, value: Result<T, String>) {
        if let Some(value) = value.or_report(&self.to_gd()) {
            *field(self) = value;
            self.unbound(hub::refresh_traits);
        }
    }

    /// Sets a property that decides which cells there are, or where.
    fn lay_out<T: PartialEq>(&mut self, field: fn(&mut Self) -> &mut T, value: T) {
        if *field(self) != value {
            *field(self) = value;
            // Held until the new one is cut, which may be the same.
            let _old = self.sheet.take();
            if self.base().is_inside_tree() {
                self.report_fault();
            }
            self.unbound(|node| {
                hub::rebuild(node, false);
                node.update_configuration_warnings();
            });
        }
    }

    fn report_fault(&self) {
        self.cut_sheet().as_ref().or_report(&self.to_gd());
    }

    fn follow_look(&self) {
        let sheet = self.sheet();
        self.figure
            .try_borrow_mut()
            .iter_mut()
            .for_each(|it| it.of_sprite().canvas.follow(&self.to_gd().upcast(), sheet.clone()));
    }

    fn note_moved(&self) {
        self.place.inspect(|place| _ = Hub::find(place.world).inspect(|hub| hub.note_moved(place.id)));
    }

    pub(crate) fn hold_still(node: &mut Gd<Self>, carries_riders: bool) {
        Self::freeze_as(node, Some(if carries_riders { FreezeMode::KINEMATIC } else { FreezeMode::STATIC }));
    }

    pub(crate) fn freeze_as(node: &mut Gd<Self>, mode: Option<FreezeMode>) {
        // 2D physics refuses a new mode in its own callbacks.
        let must_wait = node.is_inside_tree() && crate::physics::is_in_physics_callback();
        node.bind_mut().wanted_freeze = must_wait.then_some(mode);
        if must_wait {
            node.call_deferred("_apply_freeze", &[]);
            return;
        }
        let Some(mode) = mode else { return node.set_freeze_enabled(false) };
        let was_moving = !node.is_freeze_enabled();
        node.set_freeze_mode(mode);
        node.set_freeze_enabled(true);
        if was_moving && node.is_inside_tree() {
            // The server has dropped the scale of a body that could move.
            let transform = node.get_global_transform().to_variant();
            PhysicsServer2D::singleton().body_set_state(node.get_rid(), BodyState::TRANSFORM, &transform);
        }
    }

    /// Resets what no stored property covers.
    pub(crate) fn forget_last_life(&mut self) {
        (self.stash, self.stood, self.custom_data, self.sheet, self.wanted_freeze) = Default::default();
    }
}
