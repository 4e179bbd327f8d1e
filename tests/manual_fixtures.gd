extends "res://game_fixtures.gd"
## Runs the manual's snippets as they stand. A test of xtask fails on a snippet that no test names.

## Stands in for each model that a snippet loads.
const MODEL := "res://addons/sunder/example/gateway.svox"


## The code block under a heading. Give the page's path from the repository's root, and all
## arguments as literals, since that test searches for them.
func snippet(page: String, heading: String, index := 0) -> String:
	var path := ProjectSettings.globalize_path("res://").path_join("..").path_join(page)
	var text := FileAccess.get_file_as_string(path).replace("\r", "")
	var block := text.get_slice("# %s\n" % heading, 1).get_slice("```", 2 * index + 1)
	block = block.substr(block.find("\n") + 1)
	check(not block.is_empty(), "%s has a snippet under %s" % [page, heading])
	return RegEx.create_from_string(r"res://\w+\.vox").sub(block, MODEL, true)


func node_of(source: String, parent: Node = self) -> Node:
	var script := GDScript.new()
	script.source_code = source
	check_eq(script.reload(), OK, source)
	return add_node(script.new(), {}, parent)


## Runs some lines in a new node that has these variables, and returns that node.
func run(lines: String, variables := {}, base := "Node3D") -> Node:
	var source := "extends %s\n" % base
	for variable in variables:
		source += "var %s: %s\n" % [variable, variables[variable].get_class()]
	var node: Node = configured(node_of(source + "func run():\n" + lines.indent("\t")), variables)
	await node.run()
	return node
