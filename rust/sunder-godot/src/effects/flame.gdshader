// Flames. puff.gdshaderinc follows.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, unshaded;

const float SWIRL = 3.0;

vec4 shade(vec4 color, float density, float billows, float age) {
	float heat = density * (0.5 + billows) - age * 0.9;
	vec3 glow = mix(vec3(0.85, 0.16, 0.02), vec3(1.0, 0.58, 0.08), smoothstep(0.05, 0.45, heat));
	glow = mix(glow, vec3(1.15, 1.02, 0.6), smoothstep(0.5, 1.0, heat));
	return vec4(color.rgb * glow, smoothstep(0.0, 0.35, heat) * smoothstep(0.0, 0.08, age) * 0.85);
}
