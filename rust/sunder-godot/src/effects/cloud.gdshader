// Dust and smoke. puff.gdshaderinc follows.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, specular_disabled, shadows_disabled, diffuse_lambert_wrap;

const float SWIRL = 0.7;

vec4 shade(vec4 color, float density, float billows, float age) {
	float fade = smoothstep(0.0, 0.04, age) * pow(1.0 - age, 1.5);
	return vec4(color.rgb * (0.8 + 0.3 * billows), color.a * density * fade * 1.6);
}
