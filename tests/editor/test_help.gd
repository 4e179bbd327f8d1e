@tool
extends "res://editor_case.gd"
## Reads the pages that F1 opens.

const NO_HELP := "There is currently no description"


func public_classes() -> Array:
	var is_public := func(title: String) -> bool:
		return (
			ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION
			and not title.begins_with("Sunder")
		)
	return Array(ClassDB.get_class_list()).filter(is_public)


func page_of(title: String) -> String:
	var editor := EditorInterface.get_script_editor()
	EditorInterface.set_main_screen_editor("Script")
	editor.goto_help("class_name:" + title)
	var page: Node = editor.find_children(title, "EditorHelp", true, false).front()
	var label: RichTextLabel = page.find_children("*", "RichTextLabel", false, false).front()
	await until(func(): return title in label.get_parsed_text(), "%s has a page" % title)
	return label.get_parsed_text()


## The line above each place where the editor says that help is missing.
func undescribed(page: String) -> Array:
	var lines := Array(page.split("\n")).filter(func(line): return line.strip_edges() != "")
	var places := range(lines.size()).filter(func(place): return NO_HELP in lines[place])
	return places.map(func(place): return lines[place - 1].strip_edges())


func test_every_class_member_and_signal_has_help() -> void:
	check("DestructibleVoxel" in public_classes(), "the classes are found")
	for title in public_classes():
		var page := await page_of(title)
		check_eq(undescribed(page), [], "%s lacks /// comments" % title)
		check(not "Gd <" in page, "%s shows Godot's types, not Rust's" % title)
		# The editor lists an undescribed constant without remark.
		for constant in ClassDB.class_get_integer_constant_list(title, true):
			var described := RegEx.create_from_string(constant + r"\W=.*\n\s*(?!●)\S.*\.")
			check(described.search(page) != null, "%s.%s has a /// comment" % [title, constant])
	await page_of("DestructibleVoxel")
	await screenshot("help")
