// The default look of opaque voxels. Start from a copy for your own.
shader_type spatial;

#include "res://addons/sunder/shaders/voxel.gdshaderinc"

void vertex() {
	VOXEL_VERTEX
}

void fragment() {
	VOXEL_FRAGMENT
}
