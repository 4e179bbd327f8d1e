@tool
extends RefCounted
## Changes to the edited scene that can be undone.


## Adds new nodes in one action, and selects them. [param parents] has the parent of each.
static func add_nodes(action: String, parents: Dictionary) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, scene)
	for node: Node in parents:
		history.add_do_method(parents[node], "add_child", node, true)
		history.add_do_method(node, "set_owner", scene)
		history.add_do_reference(node)
		history.add_undo_method(parents[node], "remove_child", node)
	history.commit_action()
	var selection := EditorInterface.get_selection()
	selection.clear()
	parents.keys().map(selection.add_node)


## The nodes of a class in the edited scene.
static func nodes_of(type: String) -> Array[Node]:
	var scene := EditorInterface.get_edited_scene_root()
	var nodes := scene.find_children("*", type, true, false)
	if scene.is_class(type):
		nodes.push_front(scene)
	return nodes
