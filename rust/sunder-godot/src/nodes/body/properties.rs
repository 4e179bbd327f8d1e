//! The properties and signals of a body.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::classes::{Material, RigidBody3D};
use godot::prelude::*;
use sunder_core::preset::Preset;
use sunder_core::scene::{BodyId, BreakMode, Support};

use super::look::one_of;
use crate::convert::{List, OrReport, Table, alive, choice, nodes_hint, not_negative, within};
use crate::figure::{ColliderMode, FigureCell};
use crate::hub::{self, Stash};
use crate::nodes::DestructionRequest;
use crate::resources::{
    DEFAULT_VOXEL_SIZE, DestructibleMaterial, DestructibleModel, FragSettings, VOXEL_SIZES,
};

pub const SUPPORTS: [Support; 6] =
    [Support::Auto, Support::Bottom, Support::Deep, Support::Fixed, Support::Neighbors, Support::None];
pub(super) const COLLIDER_MODES: [ColliderMode; 5] =
    [ColliderMode::Smart, ColliderMode::Exact, ColliderMode::Convex, ColliderMode::Box, ColliderMode::None];

pub const BREAK_MODES: [BreakMode; 2] = [BreakMode::Carve, BreakMode::Shatter];

/// Each is made when it is first asked for. Most bodies never have one.
#[derive(Default)]
pub(super) struct Lists {
    pub attach_only_to: OnceCell<List>,
    pub required_parts: OnceCell<List>,
    pub followers: OnceCell<List>,
}

/// `None` for an empty list too.
pub(super) fn filled(list: &OnceCell<List>) -> Option<&List> {
    list.get().filter(|list| !list.0.is_empty())
}

fn preset_names() -> GString {
    format!("auto,{}", Preset::ALL.map(|preset| preset.name).join(",")).as_str().into()
}

pub type BodyNode = Gd<DestructibleVoxel>;

/// Which body of which `World3D` a node stands for.
#[derive(Clone, Copy)]
pub struct Place {
    pub world: InstanceId,
    pub id: BodyId,
}

/// A body of voxels that hits carve, and whose parts fall when they lose their support.
///
/// Give it a `model` and add it to the scene. It needs no collision shape and no manager. The
/// pieces that break off are nodes of this class too.
///
/// The addon owns `freeze` and `freeze_mode`, and `mass`, which `mass_override` scales. Turning `freeze`
/// off in a game sets `support` to `SUPPORT_NONE`. A copy made with `duplicate()` starts whole.
#[derive(GodotClass)]
#[class(base = RigidBody3D, init, tool)]
pub struct DestructibleVoxel {
    /// The voxels. Hits never change the model, so many bodies can share one. Setting another
    /// makes the body whole again.
    #[export]
    #[var(set)]
    pub(super) model: Option<Gd<DestructibleModel>>,
    /// The side of a voxel. It follows that of the model until it is set to another.
    #[export(range = (0.001, 2.0, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = DEFAULT_VOXEL_SIZE)]
    pub(super) voxel_size: f32,
    /// Stored for a `voxel_size` of its own that is the default, which a scene would leave out.
    #[var(get = has_own_voxel_size, set = keep_default_voxel_size, usage_flags = [STORAGE, INTERNAL])]
    pub(super) _has_own_voxel_size: bool,
    /// Which of its voxels are anchors: one of the `SUPPORT_` constants.
    #[export(enum = (Auto, Bottom, Deep, Fixed, Neighbors, None))]
    #[var(set)]
    pub(super) support: i32,
    /// Saves and replicas match it by this. Empty takes its path in the scene tree.
    #[export]
    pub(crate) save_key: StringName,

    /// Choosing one calls `apply_preset()`. It is not stored; the properties that it sets are.
    #[var(get, set, hint = ENUM_SUGGESTION, hint_string = preset_names(), usage_flags = [EDITOR])]
    preset: PhantomVar<GString>,

    #[export_group(name = "Breaking")]
    /// When off, hits take nothing out of it. It still falls.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) breakable: bool,
    /// Whether hits take voxels out of it, or wear down its health: one of the `BREAK_` constants.
    #[export(enum = (Carve, Shatter))]
    #[var(set)]
    pub(super) break_mode: i32,
    /// The health of a body that shatters. Zero takes its toughness times its cubic meters.
    #[export(range = (0.0, 1000.0, 0.1, or_greater))]
    pub(super) max_health: f32,
    /// The radius of the blast that it sets off when it is destroyed. Zero is none.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    pub(super) explosion_radius: f32,
    /// A collision at this speed shatters it. Zero is off.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s"))]
    pub(super) impact_break_speed: f32,
    /// A collision with this impulse shatters it. Zero is off.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N·s"))]
    pub(super) impact_break_impulse: f32,
    /// How it breaks into fragments. Without any, the defaults of [FragSettings] apply.
    #[export]
    pub(super) frag_settings: Option<Gd<FragSettings>>,
    /// The share of its voxels at which a carved body emits `destroyed`.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.25)]
    pub(super) destroyed_below: f32,

    #[export_group(name = "Materials")]
    /// What voxels are made of unless the model or an override says otherwise. Concrete if unset.
    #[export]
    #[var(set)]
    pub(super) voxel_material: Option<Gd<DestructibleMaterial>>,
    /// A [DestructibleMaterial] for some palette indices. These win over the model's.
    #[var(set, hint = TYPE_STRING, hint_string = "2:;24/17:DestructibleMaterial", usage_flags = [DEFAULT])]
    pub(super) material_overrides: Table,
    /// The mass of the whole body, in place of that of its materials. Pieces get their share.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "kg"))]
    #[var(set)]
    pub(super) mass_override: f32,

    #[export_group(name = "Attachment")]
    /// When off, it is held by other bodies but holds none.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) structural: bool,
    /// The only bodies that it holds or is held by. Empty allows all.
    #[var(get, set, hint = TYPE_STRING, hint_string = nodes_hint("DestructibleVoxel"), usage_flags = [DEFAULT])]
    attach_only_to: PhantomVar<List>,
    /// It is held only while its chain of attachments reaches all of these bodies.
    #[var(get, set, hint = TYPE_STRING, hint_string = nodes_hint("DestructibleVoxel"), usage_flags = [DEFAULT])]
    required_parts: PhantomVar<List>,
    /// Reaching its required parts is all the support that it needs.
    #[export]
    #[var(set)]
    pub(super) required_as_anchor: bool,
    /// A rule in place of `required_parts`, called as `(source, attached) -> bool` with this body
    /// and the array of bodies that its chain of attachments reaches. `false` drops it.
    #[var(set)]
    #[init(val = Callable::invalid())]
    pub(super) require_check: Callable,

    #[export_group(name = "Pieces")]
    /// The parent of its pieces. If unset, they are its siblings.
    #[export]
    #[var(get)]
    pub(super) piece_parent: Option<Gd<Node>>,
    /// Nodes, such as decals and lights, that move to the piece that holds the voxels under them.
    /// `restore()` brings them back. Voxel bodies are left out: they go by their own support.
    #[var(get, set, hint = TYPE_STRING, hint_string = nodes_hint("Node3D"), usage_flags = [DEFAULT])]
    followers: PhantomVar<List>,
    /// The game's own data. Each piece gets a deep copy.
    #[var(usage_flags = [DEFAULT])]
    pub(crate) custom_data: Table,

    #[export_group(name = "Collider")]
    /// How its collider follows its voxels: one of the `COLLIDER_` constants.
    #[export(enum = (Smart, Exact, Convex, Box, None))]
    #[var(set)]
    pub(super) collider_mode: i32,
    /// In smart mode, how full of voxels each of a piece's boxes must be. One is exact; less gives
    /// fewer boxes and cheaper physics.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.55)]
    pub(super) collider_tightness: f32,

    #[export_group(name = "Rendering")]
    /// Draws all but its glass in place of the default material. A voxel's color is its sRGB vertex
    /// color. A shader gets the palette and the shade in corners from `shaders/voxel.gdshaderinc`.
    #[export]
    #[var(set)]
    pub(super) render_material: Option<Gd<Material>>,
    /// Draws its glass in place of the default material. The opacity is the alpha of the vertex color.
    #[export]
    #[var(set)]
    pub(super) glass_material: Option<Gd<Material>>,
    /// How dark the default materials draw the corners between voxels.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.6)]
    pub(super) ambient_occlusion: f32,
    /// How much the default materials vary the brightness from voxel to voxel.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.06)]
    pub(super) color_variation: f32,
    /// The mesh, CSG node or physics body that it was made from, as "Make breakable" sets it. In
    /// the game that loses its collision, follows this body, and shows until the first damage.
    #[export]
    #[var(get)]
    pub(crate) original: Option<Gd<Node3D>>,
    /// The render layers that it is drawn on.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = 1)]
    pub(super) render_layers: i64,
    /// As in [GeometryInstance3D].
    #[export(enum = (Off, On, DoubleSided, ShadowsOnly))]
    #[var(set)]
    #[init(val = 1)]
    pub(super) cast_shadow: i32,
    /// As in [GeometryInstance3D].
    #[export(enum = (Disabled, Static, Dynamic))]
    #[var(set)]
    #[init(val = 1)]
    pub(super) gi_mode: i32,

    #[export_group(name = "Visibility Range", prefix = "visibility_range_")]
    /// It is drawn from this distance on. Zero is off.
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    pub(super) visibility_range_begin: f32,
    /// As in [GeometryInstance3D].
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    pub(super) visibility_range_begin_margin: f32,
    /// It is drawn up to this distance. Zero is off. A large body goes by cubes of 32 cells.
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    pub(super) visibility_range_end: f32,
    /// As in [GeometryInstance3D].
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    pub(super) visibility_range_end_margin: f32,
    /// As in [GeometryInstance3D].
    #[export(enum = (Disabled, FadeSelf, FadeDependencies))]
    #[var(set)]
    pub(super) visibility_range_fade_mode: i32,

    pub(crate) place: Option<Place>,
    /// What it was when it last left a world.
    pub(crate) stash: Option<Stash>,
    pub(crate) figure: Rc<FigureCell>,
    /// The addon made this node, and may free it.
    pub(crate) is_piece: bool,
    /// Its transform when it last stood, and whether it was top-level then.
    pub(crate) stood: Option<(Transform3D, bool)>,
    /// The model has changed since the body was built.
    pub(super) is_stale: bool,
    pub(super) lists: Lists,
    /// Its own transform as a script or an animation last set it.
    pub(super) authored_transform: Option<Box<Transform3D>>,
    pub(super) base: Base<RigidBody3D>,
}

/// A setter that stores the value and then calls `$apply` with the node.
macro_rules! stored {
    ($self:ident.$field:ident = $value:expr, $apply:expr) => {{
        $self.$field = $value;
        $self.unbound($apply);
    }};
}

#[godot_api]
impl DestructibleVoxel {
    /// Exact where it stands, and simplified by `collider_tightness` on pieces.
    #[constant]
    const COLLIDER_SMART: i32 = 0;
    /// Boxes that fill exactly its voxels.
    #[constant]
    const COLLIDER_EXACT: i32 = 1;
    /// One convex hull.
    #[constant]
    const COLLIDER_CONVEX: i32 = 2;
    /// One box.
    #[constant]
    const COLLIDER_BOX: i32 = 3;
    /// No collider. Hits and `raycast()` still find it.
    #[constant]
    const COLLIDER_NONE: i32 = 4;

    /// A hit has damaged it. Emitted before `explode()` returns.
    #[signal]
    pub fn hit(request: Gd<DestructionRequest>);
    /// All fragments and islands that one break made of it are in the scene.
    #[signal]
    pub fn fragments_created(pieces: Array<Gd<DestructibleVoxel>>);
    /// `get_state()` has changed.
    #[signal]
    pub fn state_changed(state: i32);
    /// Its health has fallen to `destroyed_below`, or to zero if it shatters. Emitted once.
    #[signal]
    pub fn destroyed();
    /// It has struck something, or been struck, at 2 m/s or more.
    #[signal]
    pub fn impacted(position: Vector3, speed: f32);
    /// This piece is about to be freed or pooled, with its children. Take away what should stay.
    #[signal]
    pub fn retiring();

    #[func]
    pub(crate) fn set_model(&mut self, model: Option<Gd<DestructibleModel>>) {
        if model != self.model {
            self.unbound(|node| Self::watch_model(node, false));
            stored!(self.model = model, |node| {
                Self::watch_model(node, node.is_inside_tree());
                node.bind_mut().adopt_voxel_size();
                hub::rebuild(node, false);
                node.update_configuration_warnings();
            });
        }
    }

    #[func]
    fn set_voxel_size(&mut self, size: f32) {
        if let Some(size) = within(VOXEL_SIZES, "voxel_size", size).or_report(&self.to_gd()) {
            self._has_own_voxel_size = Some(size) != self.model_voxel_size();
            stored!(self.voxel_size = size, |node| hub::rebuild(node, true));
        }
    }

    #[func(rename = _has_own_voxel_size)]
    fn has_own_voxel_size(&self) -> bool {
        self._has_own_voxel_size
    }

    #[func(rename = _keep_default_voxel_size)]
    fn keep_default_voxel_size(&mut self, is_kept: bool) {
        if is_kept {
            self.set_voxel_size(DEFAULT_VOXEL_SIZE);
        }
        self._has_own_voxel_size = is_kept;
    }

    #[func]
    fn set_support(&mut self, support: i32) {
        if support != self.support && choice(&SUPPORTS, "support", support).or_report(&self.to_gd()).is_some()
        {
            stored!(self.support = support, hub::refresh_support);
        }
    }

    #[func]
    fn get_preset(&self) -> GString {
        GString::new()
    }

    #[func]
    fn set_preset(&mut self, name: GString) {
        if !name.is_empty() {
            self.unbound(|node| Self::apply_preset(node.clone(), name));
        }
    }

    #[func]
    fn set_breakable(&mut self, is_breakable: bool) {
        stored!(self.breakable = is_breakable, hub::refresh_traits);
    }

    #[func]
    fn set_destroyed_below(&mut self, share: f32) {
        if let Some(share) = within(0.0..=1.0, "destroyed_below", share).or_report(&self.to_gd()) {
            stored!(self.destroyed_below = share, hub::refresh_traits);
        }
    }

    #[func]
    fn set_explosion_radius(&mut self, radius: f32) {
        stored!(self.explosion_radius = radius, hub::refresh_traits);
    }

    #[func]
    fn set_break_mode(&mut self, mode: i32) {
        if choice(&BREAK_MODES, "break_mode", mode).or_report(&self.to_gd()).is_some() {
            stored!(self.break_mode = mode, hub::refresh_traits);
        }
    }

    #[func]
    fn set_voxel_material(&mut self, material: Option<Gd<DestructibleMaterial>>) {
        stored!(self.voxel_material = material, hub::refresh_traits);
    }

    #[func]
    fn set_material_overrides(&mut self, overrides: Table) {
        stored!(self.material_overrides = overrides, hub::refresh_traits);
    }

    #[func]
    fn set_mass_override(&mut self, mass: f32) {
        if let Some(mass) = sunder_core::checks::mass_override(mass).or_report(&self.to_gd()) {
            stored!(self.mass_override = mass, hub::refresh_traits);
        }
    }

    #[func]
    fn set_structural(&mut self, is_structural: bool) {
        stored!(self.structural = is_structural, hub::refresh_traits);
    }

    #[func]
    fn get_piece_parent(&self) -> Option<Gd<Node>> {
        alive(&self.piece_parent)
    }

    #[func]
    pub(crate) fn get_original(&self) -> Option<Gd<Node3D>> {
        alive(&self.original)
    }

    #[func]
    fn get_attach_only_to(&self) -> List {
        self.lend(&self.lists.attach_only_to)
    }

    #[func]
    fn get_required_parts(&self) -> List {
        self.lend(&self.lists.required_parts)
    }

    #[func]
    fn set_attach_only_to(&mut self, bodies: List) {
        self.lists.attach_only_to = bodies.into();
        self.unbound(hub::refresh_traits);
    }

    #[func]
    fn set_required_parts(&mut self, parts: List) {
        self.lists.required_parts = parts.into();
        self.unbound(hub::refresh_traits);
    }

    #[func]
    fn get_followers(&self) -> List {
        self.lists.followers.get_or_init(List::default).clone()
    }

    #[func]
    fn set_followers(&mut self, followers: List) {
        self.lists.followers = followers.into();
    }

    #[func]
    fn set_required_as_anchor(&mut self, is_anchor: bool) {
        stored!(self.required_as_anchor = is_anchor, hub::refresh_traits);
    }

    #[func]
    fn set_require_check(&mut self, check: Callable) {
        stored!(self.require_check = check, hub::refresh_traits);
    }

    #[func]
    fn set_collider_mode(&mut self, mode: i32) {
        if choice(&COLLIDER_MODES, "collider_mode", mode).or_report(&self.to_gd()).is_some() {
            stored!(self.collider_mode = mode, hub::refresh_collider);
        }
    }

    #[func]
    fn set_collider_tightness(&mut self, tightness: f32) {
        if let Some(tightness) = within(0.0..=1.0, "collider_tightness", tightness).or_report(&self.to_gd()) {
            stored!(self.collider_tightness = tightness, hub::refresh_collider);
        }
    }

    #[func]
    fn set_render_material(&mut self, material: Option<Gd<Material>>) {
        self.restyle(Ok(material), |body| &mut body.render_material);
    }

    #[func]
    fn set_glass_material(&mut self, material: Option<Gd<Material>>) {
        self.restyle(Ok(material), |body| &mut body.glass_material);
    }

    #[func]
    fn set_ambient_occlusion(&mut self, strength: f32) {
        self.restyle(within(0.0..=1.0, "ambient_occlusion", strength), |body| &mut body.ambient_occlusion);
    }

    #[func]
    fn set_color_variation(&mut self, share: f32) {
        self.restyle(within(0.0..=1.0, "color_variation", share), |body| &mut body.color_variation);
    }

    #[func]
    fn set_render_layers(&mut self, layers: i64) {
        self.restyle(Ok(layers), |body| &mut body.render_layers);
    }

    #[func]
    fn set_cast_shadow(&mut self, setting: i32) {
        self.restyle(one_of::<ShadowCastingSetting>("cast_shadow", setting), |body| &mut body.cast_shadow);
    }

    #[func]
    fn set_gi_mode(&mut self, mode: i32) {
        self.restyle(one_of::<GiMode>("gi_mode", mode), |body| &mut body.gi_mode);
    }

    #[func]
    fn set_visibility_range_begin(&mut self, distance: f32) {
        self.restyle(not_negative("visibility_range_begin", distance), |body| {
            &mut body.visibility_range_begin
        });
    }

    #[func]
    fn set_visibility_range_begin_margin(&mut self, margin: f32) {
        let margin = not_negative("visibility_range_begin_margin", margin);
        self.restyle(margin, |body| &mut body.visibility_range_begin_margin);
    }

    #[func]
    fn set_visibility_range_end(&mut self, distance: f32) {
        self.restyle(not_negative("visibility_range_end", distance), |body| &mut body.visibility_range_end);
    }

    #[func]
    fn set_visibility_range_end_margin(&mut self, margin: f32) {
        let margin = not_negative("visibility_range_end_margin", margin);
        self.restyle(margin, |body| &mut body.visibility_range_end_margin);
    }

    #[func]
    fn set_visibility_range_fade_mode(&mut self, mode: i32) {
        let mode = one_of::<VisibilityRangeFadeMode>("visibility_range_fade_mode", mode);
        self.restyle(mode, |body| &mut body.visibility_range_fade_mode);
    }

    /// For a body that was made of an ordinary object, when that has left the tree.
    #[func(gd_self)]
    fn _outlive_original(mut this: Gd<Self>, original: InstanceId, goes_too: bool) {
        match Gd::<Node>::try_from_instance_id(original) {
            Ok(_) => {}
            Err(_) if goes_too => this.queue_free(),
            Err(_) => this.bind().figure.borrow_mut().view.stand_behind(Vec::new()),
        }
    }

    /// One rebuild serves all changes of a frame.
    pub(crate) fn note_model_change(&mut self) {
        if !std::mem::replace(&mut self.is_stale, true) {
            match self.home() {
                Some((hub, id)) => hub.note_stale(id),
                None => _ = self.base_mut().call_deferred("_follow_model", &[]),
            }
        }
    }

    #[func(gd_self, rename = _follow_model)]
    pub(crate) fn follow_model(mut this: Gd<Self>) {
        if this.bind().is_stale && godot::init::is_main_thread() {
            this.bind_mut().is_stale = false;
            if this.bind_mut().adopt_voxel_size() {
                hub::rebuild(&mut this, true);
            }
            hub::follow_model(&mut this);
        }
    }
}
