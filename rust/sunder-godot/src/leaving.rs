//! Godot lets a node that is removing a child neither add nor remove another, and has no way to ask.
//! So the bodies that are leaving the tree are noted: an area's `body_exited` comes at that moment.

use std::cell::RefCell;

use godot::prelude::*;

thread_local! {
    static LEAVING: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

fn in_tree(id: InstanceId) -> Option<Gd<Node>> {
    Gd::<Node>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree())
}

pub fn note_exit(node: InstanceId) {
    LEAVING.with_borrow_mut(|leaving| {
        leaving.retain(|&id| in_tree(id).is_some());
        leaving.push(node);
    });
}

pub fn note_entry(node: InstanceId) {
    LEAVING.with_borrow_mut(|leaving| leaving.retain(|&id| id != node));
}

/// Whether a node is known to refuse a change of its children now.
pub fn is_blocked(parent: &Node) -> bool {
    let has_leaver = |leaving: &mut Vec<InstanceId>| {
        leaving.retain(|&id| in_tree(id).is_some());
        leaving.iter().filter_map(|&id| in_tree(id)).any(|node| parent.is_ancestor_of(&node))
    };
    !parent.is_node_ready() || LEAVING.with_borrow_mut(has_leaver)
}
