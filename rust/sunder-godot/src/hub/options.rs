//! A world's settings, and the node that gives them.

use std::time::Duration;

use sunder_core::debris::Limits;
use sunder_core::scene::Settings;
use sunder_core::scene::stress::StressSettings;

use super::Hub;
use super::debris::Removal;
use crate::twin::AnyWorld;
use crate::workers::workers;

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

impl Hub {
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

    pub(super) fn read_options(&self) {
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
}
