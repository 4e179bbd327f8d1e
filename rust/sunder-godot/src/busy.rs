//! Keeps an object alive while a script runs inside its Rust code or its signal. gdext ends the process
//! when a bound object is freed, and Godot writes to an emitter after each handler.

use std::cell::RefCell;

use godot::classes::notify::ObjectNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

thread_local! {
    static BUSY: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

/// The node is busy until the result is dropped.
#[must_use]
pub fn mark(node: InstanceId) -> impl Drop {
    BUSY.with_borrow_mut(|busy| busy.push(node));
    scopeguard::guard((), |()| _ = BUSY.with_borrow_mut(Vec::pop))
}

/// For each notification. A busy node that is freed leaves the tree at once, and goes with the frame.
pub fn put_off_freeing<T: WithBaseField + Inherits<Node>>(node: &T, notification: impl Into<i32>) {
    if notification.into() != i32::from(ObjectNotification::PREDELETE) {
        return;
    }
    let mut node = node.to_gd().upcast::<Node>();
    if BUSY.with_borrow(|busy| busy.contains(&node.instance_id())) {
        node.cancel_free();
        node.queue_free();
    }
}

/// Runs handlers of a bound resource. If one drops it, maybe as its last user, it lasts out the frame.
pub fn outlast(resource: Gd<Resource>, emit: impl FnOnce()) {
    let users = resource.get_reference_count();
    emit();
    if resource.get_reference_count() < users {
        Callable::from_fn("release", move |_| _ = resource.instance_id()).call_deferred(&[]);
    }
}
