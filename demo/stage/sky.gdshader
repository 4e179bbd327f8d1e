// A late afternoon with clouds and far hills. Nothing moves, so its light is worked out once.
shader_type sky;

uniform vec3 zenith : source_color = vec3(0.24, 0.52, 0.86);
uniform vec3 horizon : source_color = vec3(0.94, 0.93, 0.9);
uniform vec3 glow : source_color = vec3(1.0, 0.8, 0.55);
uniform vec3 cloud_shade : source_color = vec3(0.76, 0.8, 0.9);
uniform vec3 hills : source_color = vec3(0.42, 0.56, 0.68);
uniform vec3 ground : source_color = vec3(0.5, 0.46, 0.4);
uniform sampler2D billows : repeat_enable, filter_linear;

void sky() {
	float height = max(EYEDIR.y, 0.0);
	float sunward = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	COLOR = mix(mix(horizon, glow, sunward * sunward), zenith, 1.0 - pow(1.0 - height, 5.0));
	COLOR += glow * (0.3 * pow(sunward, 24.0) + (AT_CUBEMAP_PASS ? 0.0 : 12.0 * smoothstep(0.9995, 0.9997, sunward)));

	vec2 overhead = EYEDIR.xz / (height + 0.22) * 0.11;
	float cloud = texture(billows, overhead).r;
	float lit = smoothstep(-0.05, 0.06, cloud - texture(billows, overhead * 0.985 + LIGHT0_DIRECTION.xz * 0.006).r);
	float cover = smoothstep(0.54, 0.68, cloud) * smoothstep(0.02, 0.14, height);
	COLOR = mix(COLOR, mix(cloud_shade, vec3(1.6, 1.42, 1.2), lit), 0.9 * cover);

	vec2 around = normalize(EYEDIR.xz + 1e-6);
	for (int ridge = 0; ridge < 2; ridge++) {
		float near = float(ridge);
		float top = (texture(billows, around * 0.2 + near * 0.37).r - 0.33) * (0.16 - 0.07 * near);
		COLOR = mix(COLOR, hills, smoothstep(top + 0.001, top, EYEDIR.y) * (0.45 + 0.3 * near) * smoothstep(-0.004, 0.02, EYEDIR.y));
	}
	if (AT_CUBEMAP_PASS) {
		COLOR = mix(COLOR, ground, smoothstep(0.0, -0.2, EYEDIR.y));
	}
}
