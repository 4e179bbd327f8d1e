// The default look of glass. Start from a copy for your own.
shader_type spatial;

#include "res://addons/sunder/shaders/voxel.gdshaderinc"

// Glass neither bends nor filters light here, so without this the clearest could not be seen.
const float LEAST_OPACITY = 0.15;

void vertex() {
	VOXEL_VERTEX
}

void fragment() {
	VOXEL_FRAGMENT
	float grazing = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 5.0);
	ALPHA = mix(max(voxel_color.a, LEAST_OPACITY), 1.0, grazing);
}
