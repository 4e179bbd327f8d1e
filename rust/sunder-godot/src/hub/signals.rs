//! Signals run the game's handlers, which may hit again or free any node.

use godot::prelude::*;
use sunder_core::space::Aabb;

use super::Hub;
use crate::twin::Handle;

/// Hits and flushes inside each other's signals.
const MOST_NESTED: u32 = 64;

pub(super) type Announcement = Box<dyn FnOnce(&Hub)>;

/// Counts one level of nesting until it is dropped.
pub(super) struct Nested<'a>(&'a Hub);

impl Drop for Nested<'_> {
    fn drop(&mut self) {
        self.0.depth.set(self.0.depth.get() - 1);
    }
}

/// Does nothing if the object has been freed.
pub(super) fn emit(object: &impl Handle, signal: &str, arguments: &[Variant]) {
    if let Ok(mut object) = object.object() {
        let _busy = crate::busy::mark(object.instance_id());
        object.emit_signal(signal, arguments);
    }
}

impl Hub {
    pub(super) fn nested(&self) -> Result<Nested<'_>, String> {
        if self.depth.get() >= MOST_NESTED {
            return Err(format!(
                "hits are nested in their own signals over the limit of {MOST_NESTED} deep. Use call_deferred()"
            ));
        }
        self.depth.set(self.depth.get() + 1);
        Ok(Nested(self))
    }

    /// Queues code that emits signals, for when nothing is half done.
    pub(super) fn announce(&self, announcement: impl FnOnce(&Self) + 'static) {
        self.announcements.borrow_mut().push_back(Box::new(announcement));
    }

    pub(super) fn make_announcements(&self) {
        let next = || self.announcements.borrow_mut().pop_front();
        std::iter::from_fn(next).for_each(|announcement| announcement(self));
    }

    pub(super) fn announce_geometry(&self, changed: Aabb) {
        self.announce(move |hub| emit(&hub.node(), "geometry_changed", &[hub.dimension.bounds(changed)]));
    }
}
