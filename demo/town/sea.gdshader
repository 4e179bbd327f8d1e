shader_type spatial;

uniform vec3 deep : source_color = vec3(0.08, 0.36, 0.45);
uniform vec3 shallow : source_color = vec3(0.2, 0.6, 0.58);
// Heights, as shares of the box from bed_corner.
uniform sampler2D bed : filter_linear, repeat_disable;
uniform vec3 bed_corner;
uniform vec3 bed_size;

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	vec2 slope = vec2(0.0);
	vec2 way = vec2(0.5, 1.4);
	for (int wave = 0; wave < 6; wave++) {
		slope += normalize(way) * sin(dot(place.xz + 0.5 * slope, way) + TIME * sqrt(length(way)));
		way = mat2(vec2(-1.05, 0.96), vec2(-0.96, -1.05)) * way;
	}
	// Ripples smaller than a pixel would shimmer.
	slope *= 0.014 / (1.0 + 3.0 * length(fwidth(place.xz)));
	NORMAL = normalize((VIEW_MATRIX * vec4(slope.x, 1.0, slope.y, 0.0)).xyz);

	vec2 uv = (place.xz - bed_corner.xz) / bed_size.xz;
	float is_near = step(max(abs(uv.x - 0.5), abs(uv.y - 0.5)), 0.5);
	float depth = place.y - bed_corner.y - texture(bed, uv).r * bed_size.y * is_near;
	float foam = smoothstep(0.3, 0.1, depth + 2.0 * slope.x);
	ALBEDO = mix(mix(deep, shallow, smoothstep(1.5, 0.2, depth)), vec3(0.8), 0.6 * foam);
	SPECULAR = 1.0;
	METALLIC = 0.35 * (1.0 - foam);
	ROUGHNESS = 0.06 + 0.5 * foam;
}
