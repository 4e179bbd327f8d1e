// Flames. puff.gdshaderinc follows.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, unshaded;

const float SWIRL = 2.0;

vec4 shade(vec4 color, float body, float billows, float age) {
	// Color goes by age more than by place, so that puffs melt into one fire.
	float heat = 0.35 * body + 1.5 * billows - 0.25 - 1.25 * age;
	vec3 glow = mix(vec3(0.27, 0.23, 0.21), vec3(1.0, 0.36, 0.07), smoothstep(-0.05, 0.3, heat));
	glow = mix(glow, vec3(1.35, 0.72, 0.15), smoothstep(0.25, 0.6, heat));
	glow = mix(glow, vec3(1.8, 1.35, 0.6), smoothstep(0.6, 1.05, heat));
	float density = smoothstep(0.0, 0.3, body * 2.4 * billows - 0.12 - 0.8 * age);
	return vec4(color.rgb * glow, 0.9 * density * smoothstep(0.0, 0.04, age) * smoothstep(1.0, 0.6, age));
}
