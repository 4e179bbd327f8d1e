
varying flat float life;
varying flat float seed;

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
	float size = MODEL_MATRIX[0].x;
	life = MODEL_MATRIX[1].y - 1.0;
	seed = MODEL_MATRIX[2].z - 1.0;
	vec3 center = (VIEW_MATRIX * MODEL_MATRIX[3]).xyz;
	// Drawn nearer than it is, so that the wall that it came from does not cut it off.
	float nearer = 1.0 - min(0.4 * size / max(length(center), 0.01), 0.5);
	VERTEX = (center + VERTEX * size) * nearer;
	NORMAL = normalize(VIEW_MATRIX[1].xyz + vec3(0.0, 0.0, 0.6));
}

void fragment() {
	vec2 point = UV * 3.5 + seed * 40.0 + vec2(0.0, life * SWIRL);
	float billows = 0.65 * noise(point) + 0.35 * noise(point * 2.3);
	float body = 1.0 - 2.0 * length(UV - 0.5);
	vec4 shaded = shade(COLOR, smoothstep(0.0, 0.6, body) * (0.3 + billows), billows, life);
	ALBEDO = OUTPUT_IS_SRGB ? shaded.rgb : pow(shaded.rgb, vec3(2.2));
	ALPHA = clamp(shaded.a, 0.0, 1.0) * smoothstep(0.2, 1.2, -VERTEX.z);
}
