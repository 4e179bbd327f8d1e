//! The counters of `get_stats()` in the debugger's monitors, summed over all worlds.

use std::cell::RefCell;

use godot::classes::{Engine, Performance};
use godot::prelude::*;

use super::{HUBS, Hub};

#[derive(Default)]
struct Monitors {
    ids: Vec<StringName>,
    /// Counting walks all bodies, so the monitors of one frame share a count.
    counted: Option<(u64, Vec<VarDictionary>)>,
}

thread_local! {
    static MONITORS: RefCell<Monitors> = RefCell::default();
}

fn sum_of(counter: &str) -> i64 {
    let frame = Engine::singleton().get_process_frames();
    MONITORS.with_borrow_mut(|monitors| {
        monitors.counted.take_if(|(counted_in, _)| *counted_in != frame);
        let count = || (frame, HUBS.with_borrow(|hubs| hubs.iter().map(|hub| hub.stats()).collect()));
        let (_, all) = monitors.counted.get_or_insert_with(count);
        all.iter().filter_map(|stats| stats.get(counter)?.try_to::<i64>().ok()).sum()
    })
}

/// The first hub adds them, for good.
pub(super) fn add(hub: &Hub) {
    if !MONITORS.with_borrow(|monitors| monitors.ids.is_empty()) {
        return;
    }
    for counter in hub.stats().keys_array().iter_shared().map(|key| key.to_string()) {
        let id = StringName::from(&format!("Sunder/{}", GString::from(&counter).capitalize()));
        Performance::singleton()
            .add_custom_monitor(&id, &Callable::from_fn("sum", move |_| sum_of(&counter)));
        MONITORS.with_borrow_mut(|monitors| monitors.ids.push(id));
    }
}

/// Their callables must not outlive the library.
pub(super) fn remove() {
    for id in MONITORS.take().ids.iter().filter(|id| Performance::singleton().has_custom_monitor(*id)) {
        Performance::singleton().remove_custom_monitor(id);
    }
}
