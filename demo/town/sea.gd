class_name Sea
extends MeshInstance3D
## Water that is only a look. It pales over the island's shallows.


func surround(island: Island, waterline: float) -> void:
	position.y = waterline
	var bed := island.heights.duplicate() as Image
	bed.convert(Image.FORMAT_R8)
	bed.resize(bed.get_width() / 3, bed.get_height() / 3, Image.INTERPOLATE_TRILINEAR)
	var water := material_override as ShaderMaterial
	water.set_shader_parameter("bed", ImageTexture.create_from_image(bed))
	water.set_shader_parameter("bed_corner", Island.BOUNDS.position)
	water.set_shader_parameter("bed_size", Island.BOUNDS.size)
