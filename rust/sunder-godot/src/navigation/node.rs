use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use sunder_core::space;

use super::delivery::Delivery;
use super::keeper::{Keeper, Wishes};
use super::settings::Settings;
use crate::convert::{OrReport, ToCore, alive};
use crate::hub::Hub;
use crate::tree::{ancestors, descendants, listeners};

const REGION: &str = "NavigationRegion3D";

/// Keeps a [NavigationRegion3D] up to date as voxels break, fall and come to rest.
///
/// Add it under the region. The region's [NavigationMesh] gives the agent's size and selects the
/// game's own geometry, as in any bake. Standing voxels and large resting rubble are added to that.
/// Only the tiles that have changed are baked again, off the main thread.
///
/// With no region it makes one, for the default agent and the static colliders under its parent.
#[derive(GodotClass)]
#[class(base = Node, tool, init)]
pub struct DestructionNavigation {
    /// The region to keep up to date. When unset, the nearest one above this node, or else its own.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "NavigationRegion3D")]
    region: Option<Gd<Node3D>>,
    /// The side of a tile, rounded to between 16 and 1,024 cells of the [NavigationMesh]. Smaller
    /// tiles bake sooner, and make more polygons for a path search.
    #[export(range = (4.0, 64.0, 0.25, or_greater, suffix = "m"))]
    #[init(val = 8.0)]
    tile_size: f32,
    /// A loose body is an obstacle if its longest side is at least this, once it has lain still for
    /// a second.
    #[export(range = (0.0, 4.0, 0.05, or_greater, suffix = "m"))]
    #[init(val = sunder_core::debris::LARGE_ISLAND)]
    min_rubble_size: f32,

    keeper: Rc<RefCell<Keeper>>,
    /// The region that the keeper works for.
    kept: Option<InstanceId>,
    delivery: Delivery,
    own_region: Option<Gd<Node3D>>,
    places: Vec<space::Aabb>,
    rereads_scenery: bool,
    now: f64,
    base: Base<Node>,
}

#[godot_api]
impl INode for DestructionNavigation {
    // A user's script would replace `_process` and its kin. Notifications still arrive.
    fn on_notification(&mut self, what: NodeNotification) {
        crate::busy::put_off_freeing(self, what);
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            NodeNotification::ENTER_TREE => self.base_mut().set_process_internal(true),
            NodeNotification::EXIT_TREE => self.let_go(),
            NodeNotification::INTERNAL_PROCESS => {
                self.now += self.base().get_process_delta_time();
                // With nothing bound, since a new mesh runs the game's handlers.
                self.base_mut().call_deferred("_step", &[]);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.advice().iter().map(GString::from).collect()
    }
}

#[godot_api]
impl DestructionNavigation {
    /// The region has been given a new mesh. Godot's map shows it a few physics frames later.
    #[signal]
    fn updated();

    /// Reads the game's own geometry again, after it has been added, moved or freed. That takes the
    /// main thread as long as in any bake. Only the tiles in which it differs are baked.
    #[func]
    fn rebake(&mut self) {
        self.rereads_scenery = true;
    }

    /// Waits until the region's mesh shows the world as it is now, as a loading screen would.
    #[func(gd_self)]
    fn flush(this: Gd<Self>) {
        Self::step(this, true);
    }

    /// Whether a change that it knows of has yet to reach the region.
    #[func]
    fn is_baking(&self) -> bool {
        let is_waiting = self.rereads_scenery || !self.places.is_empty();
        self.base().is_inside_tree()
            && (is_waiting || self.keeper.try_borrow().is_ok_and(|it| it.is_baking()))
    }

    /// The [NavigationRegion3D] that it keeps, which may be its own. Null outside the tree.
    #[func(gd_self)]
    fn get_active_region(mut this: Gd<Self>) -> Option<Gd<Node3D>> {
        if !this.is_inside_tree() || Engine::singleton().is_editor_hint() {
            return None;
        }
        let (given, own) = (this.bind().given_region(), alive(&this.bind().own_region));
        if given.is_some() {
            this.bind_mut().own_region = None;
            own.into_iter().for_each(|mut own| own.queue_free());
            return given;
        }
        own.or_else(|| {
            let own = super::instantiate::<Node3D>(REGION);
            this.bind_mut().own_region = Some(own.clone());
            this.add_child_ex(&own).internal(InternalMode::BACK).done();
            Some(own)
        })
    }

    /// `tiles` with something to walk on, `polygons` in the mesh, and `baked_tiles`: how many bakes
    /// there have been since the settings last changed.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let counts = self.keeper.try_borrow().map(|keeper| keeper.counts()).unwrap_or_default();
        vdict! {
            "tiles" => counts.tiles as i64,
            "polygons" => counts.polygons as i64,
            "baked_tiles" => counts.baked_tiles as i64,
        }
    }

    #[func]
    fn get_region(&self) -> Option<Gd<Node3D>> {
        alive(&self.region)
    }

    #[func]
    fn set_region(&mut self, region: Option<Gd<Node3D>>) {
        let checked = match &region {
            Some(other) if !other.is_class(REGION) => {
                Err(format!("`region` is a {}, but must be a {REGION}", other.get_class()))
            }
            _ => Ok(region),
        };
        if let Some(region) = checked.or_report(&self.to_gd()) {
            self.region = region;
            self.base_mut().update_configuration_warnings();
        }
    }

    #[func(gd_self)]
    fn _step(this: Gd<Self>) {
        if this.is_inside_tree() {
            Self::step(this, false);
        }
    }

    #[func]
    fn _note_change(&mut self, bounds: Aabb) {
        // While it is paused the list must not grow. The survey finds the rest in turn.
        const MOST_PLACES: usize = 16;
        if self.places.len() < MOST_PLACES {
            self.places.push(bounds.core());
        }
    }
}

impl DestructionNavigation {
    fn given_region(&self) -> Option<Gd<Node3D>> {
        alive(&self.region)
            .or_else(|| ancestors(&self.base()).find(|node| node.is_class(REGION))?.try_cast().ok())
    }

    /// Two on one region would undo each other's work for ever, so the later one waits.
    fn has_rival(&self, region: &Gd<Node3D>) -> bool {
        self.kept != Some(region.instance_id())
            && listeners(region, "bake_finished").into_iter().any(|it| it.try_cast::<Self>().is_ok())
    }

    /// Ends the baking. The region keeps its last mesh.
    fn let_go(&mut self) {
        let rebake = self.base().callable("rebake");
        let region = self.kept.take().and_then(|id| Gd::<Object>::try_from_instance_id(id).ok());
        if let Some(mut region) = region.filter(|region| region.is_connected("bake_finished", &rebake)) {
            region.disconnect("bake_finished", &rebake);
        }
        self.keeper = Rc::default();
        self.delivery = Delivery::Unknown;
    }

    fn wishes(&mut self, mut region: Gd<Node3D>, is_flush: bool) -> Wishes {
        if self.kept != Some(region.instance_id()) {
            self.let_go();
            self.kept = Some(region.instance_id());
            // The game's own bake knows nothing of voxels, and writes over the mesh.
            region.connect("bake_finished", &self.base().callable("rebake"));
        }
        let is_own = alive(&self.own_region).as_ref() == Some(&region);
        Wishes {
            root: self.base().get_parent().filter(|_| is_own).unwrap_or_else(|| region.clone().upcast()),
            region,
            tile_size: self.tile_size,
            min_rubble_size: self.min_rubble_size,
            places: std::mem::take(&mut self.places),
            rereads_scenery: std::mem::take(&mut self.rereads_scenery),
            is_flush,
            now: self.now,
        }
    }

    fn step(mut this: Gd<Self>, is_flush: bool) {
        if Hub::of(&this).or_report(&this).is_none() {
            return;
        }
        let region = Self::get_active_region(this.clone())
            .filter(|region| region.is_inside_tree() && !this.bind().has_rival(region));
        let Some((hub, mut region)) = region.and_then(|region| Some((Hub::of(&region).ok()?, region))) else {
            return this.bind_mut().let_go();
        };
        hub.timed(|| {
            let note = this.callable("_note_change");
            if let Some(mut world) = hub.announcer().filter(|it| !it.is_connected("geometry_changed", &note))
            {
                world.connect("geometry_changed", &note);
            }
            let wishes = this.bind_mut().wishes(region.clone(), is_flush);
            this.bind_mut().delivery.follow(&region);
            let keeper = this.bind().keeper.clone();
            let result = keeper.try_borrow_mut().map_or(Ok(None), |mut keeper| keeper.step(&hub, &wishes));
            if let Some(mesh) = result.or_report(&this).flatten().filter(|_| region.is_instance_valid()) {
                this.bind_mut().delivery.begin(&region);
                region.set("navigation_mesh", &mesh.to_variant());
                if this.is_instance_valid() {
                    let _busy = crate::busy::mark(this.instance_id());
                    this.emit_signal("updated", &[]);
                }
            }
        });
    }

    fn advice(&self) -> Vec<String> {
        let Some(region) = self.given_region() else {
            let scene = self.base().get_owner().or_else(|| self.base().get_parent());
            let other = scene.and_then(|scene| {
                descendants(&scene, REGION)
                    .iter_shared()
                    .find(|it| Some(it.instance_id()) != alive(&self.own_region).map(|own| own.instance_id()))
            });
            let advise = |other: Gd<Node>| {
                format!(
                    "It will make a region of its own beside `{}`. Put it under that one, or set `region`.",
                    other.get_name()
                )
            };
            return other.map(advise).into_iter().collect();
        };
        let mut advice = Vec::new();
        let keeps_it = |other: Gd<Node>| {
            let other =
                other.try_cast::<Self>().ok().filter(|it| it.instance_id() != self.base().instance_id());
            other.is_some_and(|other| other.bind().given_region().as_ref() == Some(&region))
        };
        let scene = self.base().get_owner().unwrap_or_else(|| region.clone().upcast());
        if descendants(&scene, "DestructionNavigation").iter_shared().any(keeps_it) {
            advice.push("Another DestructionNavigation keeps the same region. Remove one.".into());
        }
        if let Ok(mesh) = region.get("navigation_mesh").try_to() {
            let settings = Settings::of(&mesh);
            advice.extend(
                settings.recipe(self.tile_size).err().map(|cause| format!("It cannot bake: {cause}.")),
            );
            let map_cell = ProjectSettings::singleton().get_setting("navigation/3d/default_cell_size");
            if map_cell
                .try_to()
                .is_ok_and(|map_cell: f32| settings.get::<f32>("cell_size") < map_cell * 0.999)
            {
                advice.push(format!("The NavigationMesh's `cell_size` is below the map's {map_cell} m. Lower the project setting navigation/3d/default_cell_size to match."));
            }
        }
        advice
    }
}
