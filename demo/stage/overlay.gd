class_name Overlay
extends Control
## What is drawn over a scene: its caption and keys, the tools, the readout and the menu.

const ACCENT := Color("ffc65c")
const CONTROLS := (
	"WASD  Move     F  %s     %s     Right-click  Blast     T  Slow motion     V  Stress"
	+ "     R  Reset     F5, F9  Save, load     Esc  Menu"
)

var _player: Player
var _belt: Toolbelt


func _process(_delta: float) -> void:
	if not _player:
		return
	($Menu as Control).visible = not _player.is_looking
	($Crosshair as Control).visible = _player.is_looking
	($Crosshair as Control).modulate.a = 1.0 if _belt.has_target else 0.3
	for slot: Label in $Bottom/Tools.get_children():
		slot.modulate = ACCENT if slot.get_index() == _belt.selected else Color.WHITE
	var moves := ["Walk", "Q, E  Down, up"] if _player.is_flying else ["Fly", "Space  Jump"]
	var controls := CONTROLS % moves if _player.is_looking else "Click the scene to play."
	($Bottom/Controls as Label).text = controls


func describe(title: String, caption: String, world: Node) -> void:
	($About/Lines/Title as Label).text = title
	($About/Lines/Caption as Label).text = caption
	($Bottom/Readout as Readout).world = world


## Shows the player's tools and keys, and the menu only while the mouse is free.
func follow(player: Player, belt: Toolbelt) -> void:
	_player = player
	_belt = belt
	for title in Toolbelt.TOOLS:
		var slot := Label.new()
		slot.text = "%d  %s" % [$Bottom/Tools.get_child_count() + 1, title]
		slot.theme_type_variation = &"Plate"
		$Bottom/Tools.add_child(slot)
	($Bottom/Controls as Control).show()


func add_action(key: String, label: String, action: Callable) -> void:
	var button := SceneMenu.button("%s    %s" % [key, label], action)
	button.modulate = ACCENT
	$About/Lines/Actions.add_child(button)


func say(message: String) -> void:
	($About/Lines/Message as Label).text = message
	($About/Lines/Message as Label).visible = not message.is_empty()
