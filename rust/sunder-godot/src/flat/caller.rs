//! Makes hits in 2D.

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{CapsuleShape2D, CircleShape2D, INode2D, RectangleShape2D, Shape2D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::request::request_like;
use super::{DestructibleSprite, DestructionRequest2D, DestructionResult2D};
use crate::advice::{Warnings, hide_unused};
use crate::convert::{List, nodes_hint};
use crate::nodes::caller_methods;
use crate::resources::FragSettings;

const SHAPE_COLOR: Color = Color::from_rgba(1.0, 0.5, 0.2, 0.35);

/// Makes hits: cuts its shape out of every [DestructibleSprite] that it reaches.
///
/// A pixel is in the cut when its center is inside the shape. The signals come in the same order as
/// those of [DestructionCaller].
#[derive(GodotClass)]
#[class(base = Node2D, init, tool)]
pub struct DestructionCaller2D {
    /// One of the `SHAPE_` constants.
    #[export(enum = (Circle, Rectangle, Capsule))]
    shape: i32,
    /// Of a circle or a capsule, up to 100,000 pixels.
    #[export(range = (0.0, 500.0, 0.5, or_greater, suffix = "px"))]
    #[init(val = 20.0)]
    radius: f32,
    /// Of a rectangle.
    #[export(range = (0.0, 1000.0, 0.5, or_greater, hide_slider, suffix = "px"))]
    #[init(val = Vector2::splat(40.0))]
    size: Vector2,
    /// Of a capsule, from tip to tip along y.
    #[export(range = (0.0, 1000.0, 0.5, or_greater, suffix = "px"))]
    #[init(val = 80.0)]
    length: f32,

    #[export_group(name = "Effect")]
    /// What each pixel in the shape takes. It breaks when that adds up to its material's
    /// toughness. `INF` takes out every breakable pixel.
    #[export]
    #[init(val = f32::INFINITY)]
    damage: f32,
    /// The share of damage and impulse that is lost from the center to the edge.
    #[export(range = (0.0, 1.0, 0.01))]
    falloff: f32,
    /// Picks the world's multiplier: one of the `DAMAGE_` constants.
    #[export(enum = (Generic, Blast, Bullet, Melee, Impact, Fire))]
    damage_kind: i32,
    /// Whether what lies between the center and a pixel absorbs damage.
    #[export]
    shielding: bool,
    /// The push on each piece and rigid body that the hit reaches. It adds at most 4,000 pixels a
    /// second, and 1,500 with `DAMAGE_BLAST`.
    #[export(range = (0.0, 50000.0, 1.0, or_greater, suffix = "kg·px/s"))]
    impulse: f32,
    /// The way of the push, in the scene. Zero is outward.
    #[export]
    direction: Vector2,
    /// These win over the targets' own. They are in meters of 100 pixels.
    #[export]
    frag_settings: Option<Gd<FragSettings>>,
    /// The same seed gives the same fragments. Zero takes that of the fragment settings, or else
    /// the world's next.
    #[export]
    seed: i64,

    #[export_group(name = "Targets")]
    /// Only sprites on these layers are hit.
    #[export(flags_2d_physics)]
    #[init(val = u32::MAX.into())]
    collision_mask: i64,
    /// The only sprites that are hit, with their pieces. Empty allows all.
    #[var(hint = TYPE_STRING, hint_string = nodes_hint("DestructibleSprite"), usage_flags = [DEFAULT])]
    whitelist: List,
    /// Sprites that are not hit, nor their pieces.
    #[var(hint = TYPE_STRING, hint_string = nodes_hint("DestructibleSprite"), usage_flags = [DEFAULT])]
    blacklist: List,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for DestructionCaller2D {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        crate::busy::put_off_freeing(self, what);
        if what == CanvasItemNotification::DRAW && self.base().is_part_of_edited_scene() {
            self.outline().inspect(|shape| shape.clone().draw(self.base().get_canvas_item(), SHAPE_COLOR));
        }
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        if self.base().is_part_of_edited_scene() {
            self.base_mut().queue_redraw();
        }
        false
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = Warnings::default();
        warnings.add_fault(self.request(|_| 0).bind().to_core());
        warnings.add_if(self.collision_mask == 0, "It hits nothing. Turn on a layer in `collision_mask`.");
        warnings.0
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_rectangle = self.shape == Self::SHAPE_RECTANGLE;
        let unused: [(bool, &[&str]); 3] = [
            (is_rectangle, &["radius"]),
            (!is_rectangle, &["size"]),
            (self.shape != Self::SHAPE_CAPSULE, &["length"]),
        ];
        hide_unused(property, &["shape"], &unused);
    }
}

#[godot_api]
impl DestructionCaller2D {
    /// A circle of `radius`.
    #[constant]
    const SHAPE_CIRCLE: i32 = 0;
    /// A rectangle of `size`.
    #[constant]
    const SHAPE_RECTANGLE: i32 = 1;
    /// A capsule of `radius` and `length`.
    #[constant]
    const SHAPE_CAPSULE: i32 = 2;

    /// First. A handler may change the request.
    #[signal]
    fn destruction_started(request: Gd<DestructionRequest2D>);
    /// Second: the sprites on the mask's layers that have pixels in the shape.
    #[signal]
    fn objects_detected(bodies: Array<Gd<DestructibleSprite>>);
    /// Third: those that the lists let through.
    #[signal]
    fn targets_filtered(bodies: Array<Gd<DestructibleSprite>>);
    /// Fourth: those that can break. The last moment to change the request.
    #[signal]
    fn targets_found(bodies: Array<Gd<DestructibleSprite>>, request: Gd<DestructionRequest2D>);
    /// Fifth, for each sprite that was damaged, before `explode()` returns.
    #[signal]
    fn object_damaged(body: Gd<DestructibleSprite>, request: Gd<DestructionRequest2D>);
    /// For each frame in which fragments land. `progress` ends at one.
    #[signal]
    fn fragment_batch_created(pieces: Array<Gd<DestructibleSprite>>, progress: f32);
    /// All fragments have landed.
    #[signal]
    fn fragments_completed(pieces: Array<Gd<DestructibleSprite>>);
    /// After the fragments: the new pieces that lost their support.
    #[signal]
    fn islands_created(islands: Array<Gd<DestructibleSprite>>, request: Gd<DestructionRequest2D>);
    /// Last.
    #[signal]
    fn destruction_completed(result: Gd<DestructionResult2D>);
}

caller_methods!(
    DestructionCaller2D,
    DestructionRequest2D,
    DestructionResult2D,
    DestructibleSprite,
    Vector2,
    FLAT
);

impl DestructionCaller2D {
    /// `lineage_of` is asked about the entries of the lists.
    fn request(&self, lineage_of: impl Fn(&Variant) -> i64) -> Gd<DestructionRequest2D> {
        let node = self.base();
        Gd::from_object(request_like!(
            self,
            DestructionRequest2D {
                transform: if node.is_inside_tree() {
                    node.get_global_transform()
                } else {
                    node.get_transform()
                },
                radius: self.radius,
                size: self.size,
                length: self.length,
                impulse: self.impulse,
                direction: self.direction,
                whitelist: self.whitelist.lineages(&lineage_of),
                blacklist: self.blacklist.lineages(&lineage_of),
                user_data: Variant::nil(),
            }
        ))
    }

    /// What the editor draws.
    fn outline(&self) -> Option<Gd<Shape2D>> {
        self.request(|_| 0).bind().to_core().ok()?;
        let (mut shape, sizes): (Gd<Shape2D>, _) = match self.shape {
            Self::SHAPE_CIRCLE => (CircleShape2D::new_gd().upcast(), vdict! { "radius" => self.radius }),
            Self::SHAPE_RECTANGLE => (RectangleShape2D::new_gd().upcast(), vdict! { "size" => self.size }),
            _ => {
                let height = self.length.max(2.0 * self.radius);
                (CapsuleShape2D::new_gd().upcast(), vdict! { "radius" => self.radius, "height" => height })
            }
        };
        sizes.iter_shared().for_each(|(name, size)| shape.set(&name.to_string(), &size));
        Some(shape)
    }
}

crate::nodes::damage_constants!(DestructionCaller2D);
