
varying flat float life;
varying flat float seed;
varying flat float stretch;
varying flat float size;

// Reading depth is slow on the processors that the Mobile renderer is for.
#if CURRENT_RENDERER != RENDERER_MOBILE
uniform sampler2D depths : hint_depth_texture, filter_nearest;
#endif

float lattice(vec2 corner) {
	return fract(sin(dot(corner, vec2(27.17, 91.43))) * 9731.3);
}

float noise(vec2 point) {
	vec2 corner = floor(point);
	vec2 blend = smoothstep(0.0, 1.0, point - corner);
	float low = mix(lattice(corner), lattice(corner + vec2(1.0, 0.0)), blend.x);
	float high = mix(lattice(corner + vec2(0.0, 1.0)), lattice(corner + vec2(1.0)), blend.x);
	return mix(low, high, blend.y);
}

void vertex() {
	size = MODEL_MATRIX[0].x;
	life = MODEL_MATRIX[1].y - 1.0;
	seed = MODEL_MATRIX[2].z - 1.0;
	stretch = MODEL_MATRIX[1].x;
	vec3 center = (VIEW_MATRIX * MODEL_MATRIX[3]).xyz;
	// Drawn nearer than it is, so that the wall that it came from does not cut it off.
	float nearer = 1.0 - min(0.4 * size / max(length(center), 0.01), 0.5);
	VERTEX.y += stretch * (VERTEX.y + 0.3);
	VERTEX = (center + VERTEX * size) * nearer;
}

void fragment() {
	vec2 outward = (UV - 0.5) * vec2(2.0, -2.0);
	vec2 point = UV * vec2(3.6, 3.6 + stretch) + seed * 40.0 + vec2(0.0, life * SWIRL * (1.0 + 2.0 * stretch));
	float coarse = noise(point);
	float billows = 0.55 * coarse + 0.3 * noise(point * 2.3 + coarse) + 0.15 * noise(point * 5.1);
	// A stretched puff is a tongue, which narrows and wavers toward its tip.
	float tip = stretch * (1.0 - UV.y);
	float body = 1.0 - length(vec2(outward.x * (1.0 + 1.1 * tip) + 1.5 * tip * (coarse - 0.5), outward.y));
	vec4 shaded = shade(COLOR, max(body, 0.0), billows, life);
	ALBEDO = OUTPUT_IS_SRGB ? shaded.rgb : pow(shaded.rgb, vec3(2.2));
	ALPHA = clamp(shaded.a, 0.0, 1.0) * smoothstep(0.2, 1.2, -VERTEX.z);
#if CURRENT_RENDERER != RENDERER_MOBILE
	// It thins out toward what is behind it, so that the ground cuts no line through it.
	vec3 behind = vec3(SCREEN_UV * 2.0 - 1.0, mix(CLIP_SPACE_FAR, 1.0, textureLod(depths, SCREEN_UV, 0.0).r));
	vec4 backdrop = INV_PROJECTION_MATRIX * vec4(behind, 1.0);
	ALPHA *= smoothstep(0.0, 0.35 * size, VERTEX.z - backdrop.z / backdrop.w);
#endif
	// Lit as a lumpy ball, so that a cloud has a bright side and a dark one.
	NORMAL = normalize(vec3(outward * (1.6 - billows), 0.3 + billows) + 0.5 * VIEW_MATRIX[1].xyz);
}
