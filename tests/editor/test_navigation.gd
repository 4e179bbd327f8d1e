@tool
extends "res://editor_case.gd"


## As the scene dock shows them.
func warnings_of(node: Node) -> String:
	node.update_configuration_warnings()
	await frames(4)
	var texts := ""
	for tree: Tree in EditorInterface.get_base_control().find_children("*", "Tree", true, false):
		var item := tree.get_root() if tree.get_parent().is_class("SceneTreeEditor") else null
		while item:
			if item.get_text(0) == node.name:
				for button in item.get_button_count(0):
					texts += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return " ".join(texts.replace("\n", " ").split(" ", false))


func warns(node: Node, text: String) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	var texts := await warnings_of(node)
	while text not in texts and Time.get_ticks_msec() < deadline:
		var pause := Time.get_ticks_msec() + 700
		await until(func(): return Time.get_ticks_msec() > pause, "the dock's delay")
		texts = await warnings_of(node)
	check(text in texts, "`%s` in `%s`" % [text, texts])


func test_navigation_warns_of_what_would_go_wrong_and_bakes_nothing() -> void:
	await new_scene()
	var mesh := NavigationMesh.new()
	var region := add(NavigationRegion3D.new(), {"name": "Yard", "navigation_mesh": mesh})
	var navigation := add(DestructionNavigation.new(), {"name": "Keeper"})
	await warns(navigation, "a region of its own beside `Yard`")
	navigation.region = region
	mesh.agent_radius = 100
	add(DestructionNavigation.new(), {}, region)
	await warns(navigation, "Another DestructionNavigation keeps the same region")
	await warns(navigation, "It cannot bake: `agent_radius` is 100")
	check_eq(region.navigation_mesh, mesh)
	check('region = NodePath("../Yard")' in save_scene())
