//! One hub for each `World3D` or `World2D` owns the core's scene, and keeps the engine in step with it.
//!
//! `bodies` tells the core what is in the scene tree. A hit goes through `hits` into the core, and its
//! changes come back out through `landing`. From then on `contacts` finds what the pieces strike,
//! `debris` retires them, and `drawing` shows chips and dust. `steps` has the order of all that.
//!
//! Any call into the engine may run a user's script, which may call back in. So each part of the
//! state has a cell of its own, borrowed briefly, and signals are emitted with nothing borrowed.

mod avatar;
mod bodies;
mod clock;
mod contacts;
mod debris;
mod drawing;
mod hits;
mod landing;
mod monitors;
pub mod obstacles;
mod options;
mod queries;
mod sharing;
mod signals;
mod stats;
mod steps;
mod surroundings;
mod viewports;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::Viewport;
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::debris::Debris;
use sunder_core::scene::{Body, BodyId, Scene};

use crate::effects::{Cue, Stage};
use crate::physics::Space;
use crate::tree::ensure_main_thread;
use crate::twin::{AnyWorld, Bodies, Dimension, SOLID};
use crate::workers::workers;
use avatar::Avatar;

pub use bodies::members::{Stash, enter, leave, rebuild, restore, spec_of};
pub use bodies::properties::{
    follow_model, let_fall, refresh_collider, refresh_look, refresh_support, refresh_traits,
};
pub use debris::Removal;
pub use debris::pool::return_to_pool;
pub use landing::plan::fit_of;
pub use options::Options;
pub use sharing::{Refusal, Tidings};

pub struct Hub {
    /// Its `World3D` or `World2D`.
    key: InstanceId,
    /// The same, held so that its physics space outlasts the hub.
    _world: Option<Gd<Resource>>,
    dimension: Dimension,
    space: Space,
    /// The automatic node, whose notifications drive the hub.
    driver: AnyWorld,
    /// The nodes in the scene. The last gives the settings.
    hosts: RefCell<Vec<AnyWorld>>,
    options: RefCell<Options>,
    /// Changes each time the world starts afresh, when ids start over.
    run: Cell<u64>,
    scene: RefCell<Scene>,
    avatars: RefCell<Map<BodyId, Rc<Avatar>>>,
    poses: RefCell<bodies::poses::Poses>,
    parents: RefCell<bodies::parents::Parents>,
    exceptions: RefCell<bodies::exceptions::Exceptions>,
    loaded_joints: RefCell<Vec<sunder_core::share::Joint>>,
    landings: RefCell<landing::Landings>,
    disturbances: RefCell<landing::waking::Disturbances>,
    announcements: RefCell<VecDeque<signals::Announcement>>,
    debris: RefCell<Debris>,
    leaving: RefCell<debris::Leaving>,
    rubble: RefCell<debris::rubble::Rubble>,
    pool: RefCell<debris::pool::Pool>,
    chips: RefCell<drawing::chips::ChipView>,
    overlays: RefCell<drawing::stress::Overlays>,
    stress: RefCell<contacts::stress::Stress>,
    visitors: RefCell<contacts::visitors::Visitors>,
    impacts: RefCell<contacts::impacts::Waiting>,
    stage: RefCell<Stage>,
    /// Effects that wait for the next frame.
    cues: RefCell<Vec<Cue>>,
    /// Contacts name nodes, and borrowing a node to ask it is slow.
    ids_by_node: RefCell<Map<InstanceId, BodyId>>,
    /// The bodies that are not pieces.
    authored: RefCell<BTreeSet<BodyId>>,
    /// Those of them whose model has changed in this frame.
    stale: RefCell<Vec<BodyId>>,
    /// Bodies with proxies, whose settings are polled in turn.
    proxied: RefCell<BTreeSet<BodyId>>,
    sharing: RefCell<sharing::Sharing>,
    /// It follows another peer or a recording. `sharing` knows more, but cannot always be borrowed.
    is_replica: Cell<bool>,
    /// Nobody looks at it, so it has no meshes, chips or effects.
    is_unseen: Cell<bool>,
    clock: clock::Clock,
    /// A node has left the tree, and may have been the parent-to-be of pieces.
    may_have_orphans: Cell<bool>,
    hit_count: Cell<u64>,
    /// How many hits and flushes are running inside each other's signals.
    depth: Cell<u32>,
}

thread_local! {
    static HUBS: RefCell<Vec<Rc<Hub>>> = const { RefCell::new(Vec::new()) };

}

/// Frees what never reached the tree, before the library is unloaded.
pub fn shut_down() {
    HUBS.take().iter().for_each(|hub| hub.close());
    monitors::remove();
}

fn is_dedicated_server() -> bool {
    godot::classes::Os::singleton().has_feature("dedicated_server")
}

fn next_run() -> u64 {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    RUNS.fetch_add(1, Ordering::Relaxed)
}

impl Hub {
    pub fn find(world: InstanceId) -> Option<Rc<Self>> {
        HUBS.with_borrow(|hubs| hubs.iter().find(|hub| hub.key == world).cloned())
    }

    /// The hub of a node's `World3D`.
    pub fn of<T: Inherits<Node>>(node: &Gd<T>) -> Result<Rc<Self>, String> {
        Self::serving(node, SOLID)
    }

    /// The hub of a node's world, which is made on first use.
    pub fn serving<T: Inherits<Node>>(node: &Gd<T>, dimension: Dimension) -> Result<Rc<Self>, String> {
        ensure_main_thread()?;
        let viewport = node.clone().upcast().get_viewport().ok_or("it is not in the tree. Add it first")?;
        let world = dimension.world_of(&viewport).ok_or("its viewport has no world")?;
        match Self::find(world.0) {
            Some(hub) => Ok(hub),
            None if crate::tree::is_edited(&viewport) => Err("destruction does not run in the editor".into()),
            None => Ok(Self::open(viewport, dimension, world)),
        }
    }

    fn open(
        viewport: Gd<Viewport>,
        dimension: Dimension,
        world @ (key, space): (InstanceId, Rid),
    ) -> Rc<Self> {
        let outward =
            std::iter::successors(Some(viewport.clone()), |inner| inner.get_parent()?.get_viewport());
        let outermost =
            outward.filter(|outer| dimension.world_of(outer) == Some(world)).last().unwrap_or(viewport);
        let mut driver = AnyWorld::driver(dimension, key);
        // Last, so that the hits of this frame's scripts land in this frame.
        driver.set_process_priority(i32::MAX);
        driver.set_physics_process_priority(i32::MAX);
        driver.set_process_internal(true);
        driver.set_physics_process_internal(true);
        driver.call_deferred("_join", &[outermost.instance_id().to_variant()]);
        let options = driver.options();
        let hub = Rc::new(Self {
            key,
            _world: Gd::try_from_instance_id(key).ok(),
            dimension,
            space: Space::new(space, dimension),
            driver,
            hosts: RefCell::default(),
            scene: RefCell::new(Scene::new(workers(options.worker_threads))),
            options: RefCell::new(options),
            run: Cell::new(next_run()),
            avatars: RefCell::default(),
            poses: RefCell::default(),
            parents: RefCell::default(),
            exceptions: RefCell::default(),
            loaded_joints: RefCell::default(),
            landings: RefCell::default(),
            disturbances: RefCell::default(),
            announcements: RefCell::default(),
            debris: RefCell::default(),
            leaving: RefCell::default(),
            rubble: RefCell::default(),
            pool: RefCell::default(),
            chips: RefCell::default(),
            overlays: RefCell::default(),
            stress: RefCell::default(),
            visitors: RefCell::default(),
            impacts: RefCell::default(),
            stage: RefCell::default(),
            cues: RefCell::default(),
            ids_by_node: RefCell::default(),
            authored: RefCell::default(),
            stale: RefCell::default(),
            proxied: RefCell::default(),
            sharing: RefCell::default(),
            is_replica: Cell::new(false),
            is_unseen: Cell::new(is_dedicated_server()),
            clock: clock::Clock::default(),
            may_have_orphans: Cell::new(false),
            hit_count: Cell::new(0),
            depth: Cell::new(0),
        });
        HUBS.with_borrow_mut(|hubs| hubs.push(hub.clone()));
        hub.scene.borrow_mut().reseed(hub.options.borrow().seed);
        monitors::add(&hub);
        HUBS.with_borrow(Vec::clone).iter().for_each(|other| _ = other.follow_viewport());
        hub
    }

    /// For when its viewport has gone.
    pub fn close(&self) {
        HUBS.with_borrow_mut(|hubs| hubs.retain(|hub| hub.key != self.key));
        self.start_afresh();
        self.empty_pool();
        // One that has no world is being freed already.
        if self.driver.is_instance_valid() && self.driver.has_world() {
            let mut driver = self.driver.clone();
            // It may enter the tree again before it is freed, and must not drive the next hub of its world.
            driver.set_world(None);
            if driver.get_parent().is_none() { driver.free() } else { driver.queue_free() }
        }
    }

    /// Forgets all but the settings and the pool.
    fn start_afresh(&self) {
        let mut scene = Scene::new(self.scene.borrow().workers.clone());
        scene.reseed(self.options.borrow().seed);
        self.replace_scene(scene);
        self.start_sharing_afresh();
    }

    fn replace_scene(&self, scene: Scene) {
        self.abandon_landings();
        for avatar in self.avatars.take().into_values() {
            avatar.end();
        }
        self.scene.replace(scene);
        self.run.set(next_run());
        self.hit_count.set(0);
        self.poses.take();
        self.parents.take();
        self.loaded_joints.take();
        self.debris.take();
        self.leaving.take();
        self.rubble.take();
        self.proxied.take();
        self.authored.take();
        self.ids_by_node.take();
        self.overlays.take();
        self.stress.take();
        self.impacts.take();
        self.cues.take();
        self.stage.try_borrow_mut().iter_mut().for_each(|stage| stage.clear());
    }

    pub fn set_unseen(&self, is_unseen: bool) {
        self.is_unseen.set(is_unseen || is_dedicated_server());
    }

    pub fn run(&self) -> u64 {
        self.run.get()
    }

    pub fn next_id(&self) -> u64 {
        self.scene.borrow_mut().next_id()
    }

    pub fn snapshot(&self, id: BodyId) -> Option<Arc<Body>> {
        self.scene.borrow().snapshot(id)
    }

    fn avatar(&self, id: BodyId) -> Option<Rc<Avatar>> {
        self.avatars.borrow().get(&id).cloned()
    }

    fn avatars_of(&self, ids: &[BodyId]) -> Vec<Rc<Avatar>> {
        ids.iter().filter_map(|&id| self.avatar(id)).collect()
    }

    /// The nodes of some bodies. That of a piece that has not landed is made now.
    fn nodes_of(&self, avatars: &[Rc<Avatar>]) -> Bodies {
        Bodies(self.dimension, avatars.iter().filter_map(|avatar| self.node_on_demand(avatar)).collect())
    }

    /// Oldest first.
    fn all_avatars(&self) -> Vec<Rc<Avatar>> {
        self.avatars_of(&self.scene.borrow().body_ids())
    }
}
