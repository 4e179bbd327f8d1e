// Dust and smoke. puff.gdshaderinc follows.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, specular_disabled, shadows_disabled, diffuse_lambert_wrap;

const float SWIRL = 0.7;

// `body` is 1 in the middle of a puff, and 0 at its edge.
vec4 shade(vec4 color, float body, float billows, float age) {
	float fade = smoothstep(0.0, 0.04, age) * pow(1.0 - age, 1.5);
	float density = smoothstep(0.05, 0.6, body * (0.1 + 2.0 * billows));
	return vec4(color.rgb * (0.8 + 0.4 * billows), color.a * density * fade * 1.6);
}
