//! One hub for each `World3D` or `World2D` owns the core's scene, and keeps the engine in step with it.
//!
//! A hit goes through `hits` into the core, and its changes through `landing` and `physics` back out.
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
mod queries;
mod sharing;
mod surroundings;
mod viewports;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use godot::classes::Viewport;
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::debris::{Debris, Limits};
use sunder_core::scene::stress::StressSettings;
use sunder_core::scene::{Body, BodyId, Scene, Settings};
use sunder_core::workers::Workers;

use crate::effects::{Cue, Stage};
use crate::physics::Space;
use crate::twin::{AnyWorld, Dimension, Handle, SOLID};
use avatar::Avatar;

pub use bodies::members::spec_of;
pub use bodies::members::{
    Stash, enter, follow_model, leave, let_fall, rebuild, refresh_collider, refresh_look, refresh_support,
    refresh_traits, restore,
};
pub use debris::Removal;
pub use debris::pool::return_to_pool;
pub use landing::embody::fit_of;
pub use sharing::{Refusal, Tidings};

/// A world's settings, checked and scaled by its quality.
#[derive(Clone)]
pub struct Options {
    pub is_enabled: bool,
    pub seed: u64,
    pub scene: Settings,
    pub stress: StressSettings,
    pub limits: Limits,
    pub frame_budget: Duration,
    pub pieces_per_frame: usize,
    pub worker_threads: Option<usize>,
    pub pool_size: usize,
    pub pool_refill: usize,
    pub max_chips: usize,
    pub removal: Removal,
    pub sink_duration: f32,
    pub settle_rubble: bool,
    pub merge_rubble: bool,
    /// The layer and the mask of small pieces, where not zero.
    pub debris_layers: [u32; 2],
}

type Announcement = Box<dyn FnOnce(&Hub)>;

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
    announcements: RefCell<VecDeque<Announcement>>,
    debris: RefCell<Debris>,
    leaving: RefCell<debris::Leaving>,
    rubble: RefCell<debris::rubble::Rubble>,
    pool: RefCell<debris::pool::Pool>,
    chips: RefCell<drawing::chips::ChipView>,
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
    /// Worlds with the same number of threads share them.
    static WORKERS: RefCell<Vec<(usize, Arc<Workers>)>> = const { RefCell::new(Vec::new()) };
}

/// Ends the workers and frees what never reached the tree, before the library is unloaded.
pub fn shut_down() {
    HUBS.take().iter().for_each(|hub| hub.close());
    monitors::remove();
    WORKERS.take();
}

fn workers(count: Option<usize>) -> Arc<Workers> {
    // The main thread waits while workers share a job, so two cores are worth two workers.
    let fitting = || {
        std::thread::available_parallelism()
            .map_or(0, |cores| if cores.get() == 1 { 1 } else { (cores.get() - 1).clamp(2, 8) })
    };
    let count = count.unwrap_or_else(fitting);
    WORKERS.with_borrow_mut(|all| {
        all.retain(|(known, workers)| *known == count || Arc::strong_count(workers) > 1);
        if !all.iter().any(|(known, _)| *known == count) {
            all.push((count, Workers::new(count)));
        }
        all.iter().find(|(known, _)| *known == count).map(|(_, workers)| workers.clone()).unwrap_or_default()
    })
}

/// Other threads work alone, as nothing would end a pool of theirs.
pub fn workers_for_this_thread() -> Arc<Workers> {
    if godot::init::is_main_thread() { workers(None) } else { Arc::default() }
}

pub fn ensure_main_thread() -> Result<(), String> {
    let cause = "destruction must be called from the main thread. Use call_deferred()";
    if godot::init::is_main_thread() { Ok(()) } else { Err(cause.into()) }
}

fn is_dedicated_server() -> bool {
    godot::classes::Os::singleton().has_feature("dedicated_server")
}

fn next_run() -> u64 {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    RUNS.fetch_add(1, Ordering::Relaxed)
}

/// The nearest node of a class above another.
pub fn ancestor<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    std::iter::successors(node.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}

/// Every node of `class` under `node`, those that a script added too.
pub fn descendants(node: &Node, class: &str) -> Array<Gd<Node>> {
    node.find_children_ex("*").type_(class).owned(false).done()
}

/// Does nothing if the object has been freed.
fn emit(object: &impl Handle, signal: &str, arguments: &[Variant]) {
    if let Ok(mut object) = object.object() {
        object.emit_signal(signal, arguments);
    }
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
            None if crate::editor::is_edited(&viewport) => {
                Err("destruction does not run in the editor".into())
            }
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
            space: Space::of(space, dimension),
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
        self.stress.take();
        self.impacts.take();
        self.cues.take();
        self.stage.try_borrow_mut().iter_mut().for_each(|stage| stage.clear());
    }

    pub fn host(&self, node: &mut AnyWorld) {
        node.set_world(Some(self.key));
        self.hosts.borrow_mut().push(node.clone());
    }

    pub fn unhost(&self, node: &mut AnyWorld) {
        node.set_world(None);
        self.hosts.borrow_mut().retain(|host| host != node);
    }

    /// The node that gives the settings and emits the signals.
    pub fn node(&self) -> AnyWorld {
        self.hosts.borrow().last().unwrap_or(&self.driver).clone()
    }

    fn read_options(&self) {
        let Some(new) = Some(self.node()).filter(|it| it.is_instance_valid()).map(|node| node.options())
        else {
            return;
        };
        let (mut scene, old) = (self.scene.borrow_mut(), self.options.replace(new.clone()));
        if new.seed != old.seed {
            scene.reseed(new.seed);
        }
        if new.worker_threads != old.worker_threads {
            scene.workers = workers(new.worker_threads);
        }
        scene.chips.limit = if self.is_unseen.get() { 0 } else { new.max_chips };
        let enabled = new.stress.enabled && !self.is_replica();
        scene.stress.settings = StressSettings { enabled, gravity: self.space.gravity(), ..new.stress };
        if !self.is_replica() {
            scene.change_settings(new.scene);
        }
    }

    pub fn set_unseen(&self, is_unseen: bool) {
        self.is_unseen.set(is_unseen || is_dedicated_server());
    }

    fn options(&self) -> Options {
        self.options.borrow().clone()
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

    /// Queues code that emits signals, for when nothing is half done.
    fn announce(&self, announcement: impl FnOnce(&Self) + 'static) {
        self.announcements.borrow_mut().push_back(Box::new(announcement));
    }

    fn make_announcements(&self) {
        let next = || self.announcements.borrow_mut().pop_front();
        std::iter::from_fn(next).for_each(|announcement| announcement(self));
    }

    /// Once for each physics step, after the game's scripts.
    pub fn tick(&self, seconds: f32) {
        let _timed = self.clock.timed();
        self.read_options();
        self.poll_motion(true);
        self.read_moved();
        self.track_group_motion(seconds);
        if self.is_replica() {
            self.follow_for(seconds);
            self.step_stress();
        } else {
            self.decide(seconds);
        }
        self.tend_rubble(seconds);
        self.wake_vacated();
        self.tend_debris(seconds);
        self.narrate(seconds);
        self.find_chip_floors();
        self.poll_proxies();
        self.hasten_large_hits();
        self.poll_exceptions();
        self.make_loaded_joints();
    }

    /// What a replica is told instead.
    fn decide(&self, seconds: f32) {
        self.settle_in_tick();
        self.find_impacts(seconds);
        self.step_stress();
        self.step_fire(seconds);
        // A chain waits for its own debris, or its landings would pile up.
        self.run_explosions(usize::from(self.pending_landings() <= 2));
    }

    /// Once for each frame drawn, after the game's scripts.
    pub fn frame(&self, seconds: f32) {
        let _timed = self.clock.timed();
        self.note_frame(seconds);
        if self.has_landings() {
            self.land(true);
        } else if self.clock.spent() < self.options.borrow().frame_budget / 4 {
            self.refill_pool();
            self.ready_effects();
        }
        if self.is_unseen.get() {
            return self.cues.borrow_mut().clear();
        }
        let before = self.clock.spent();
        let budget = self.options.borrow().frame_budget;
        let Some(seconds) = self.clock.seconds_to_draw(seconds, budget) else { return };
        self.show_chips(seconds);
        if !self.dimension.is_flat() {
            self.show_effects(seconds);
            self.show_stress(false);
        }
        self.clock.drawing.set(self.clock.spent() - before);
    }
}
