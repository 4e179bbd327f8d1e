@tool
extends Node
## An editor that finds a new extension reads its help on a thread, and aborts if it quits before
## that has ended (godotengine/godot#111048). A project's first headless import does just that.


## The thread has started by the first frame. The inspector needs the help, so it waits for it.
func _process(_delta: float) -> void:
	EditorInterface.inspect_object(Resource.new(), "", true)
	EditorInterface.inspect_object(null, "", true)
	set_process(false)
