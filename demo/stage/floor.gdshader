// A paved square in a meadow.
shader_type spatial;

uniform vec3 paving : source_color = vec3(0.53, 0.53, 0.51);
uniform vec3 meadow : source_color = vec3(0.4, 0.52, 0.29);
uniform vec2 square_reach = vec2(24.0, 12.0);

varying vec2 place;

float shade_of(vec2 tile) {
	return fract(sin(dot(floor(tile), vec2(12.9898, 78.233))) * 43758.5453) - 0.5;
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 tile = place / vec2(0.6, 0.4);
	tile.x += 0.5 * floor(tile.y);
	// Tiles smaller than a pixel would shimmer.
	float detail = 1.0 - smoothstep(0.1, 0.5, length(fwidth(place)));
	bool is_paved = all(lessThan(abs(place), square_reach));
	float shade = 0.2 * shade_of(tile) + 0.05 * shade_of(place / 2.4);
	ALBEDO = (is_paved ? paving : meadow) * (1.0 + detail * shade);
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
