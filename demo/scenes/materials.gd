extends Exhibit
## A material gives voxels their weight, their toughness and the shape of their fragments.

const COLORS: Dictionary[String, Color] = {
	"glass": Color("6aa6c8"),
	"wood": Color("b08650"),
	"brick": Color("a85640"),
	"stone": Color("9a9284"),
	"metal": Color("8b9aa8"),
}

var walls: Dictionary[String, DestructibleVoxel] = {}


func _ready() -> void:
	for title in COLORS:
		var model := DestructibleModel.create(Vector3i(20, 26, 2))
		model.fill_box(Vector3i.ZERO, model.get_size(), 1)
		model.set_color(1, COLORS[title])
		model.set_material(1, DestructibleMaterial.preset(title))
		walls[title] = add_body(model, Vector3(walls.size() * 2.5 - 6.0, 0, 0))
		add_label(title.capitalize(), walls[title].position + Vector3(1, 2.9, 0))
	walls.glass.model.set_transparency(1, 0.6)
	walls.metal.model.set_metallic(1, 0.8)
	walls.metal.model.set_roughness(1, 0.35)
	stage.offer(KEY_X, "Strike each", _strike)


func _strike() -> void:
	for wall: DestructibleVoxel in walls.values():
		world.damage_at(wall.position + Vector3(1, 1.4, 0.2), 0.7, 80.0)
