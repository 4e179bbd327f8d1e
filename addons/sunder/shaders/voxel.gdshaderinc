// What a shader needs to draw Sunder's voxels. Call VOXEL_VERTEX in vertex(), and VOXEL_FRAGMENT or
// the functions below in fragment().

/** How dark the corners between voxels are. */
uniform float ambient_occlusion : hint_range(0.0, 1.0) = 0.6;
/** How much the brightness varies from voxel to voxel. */
uniform float color_variation : hint_range(0.0, 1.0) = 0.06;

// The palette index, or 0 on a chip.
varying flat int voxel_index;
// The color with any damage, as ALBEDO takes it, and the opacity.
varying flat vec4 voxel_color;
// Roughness, metallic, and emission in multiples of the color.
varying flat vec3 voxel_finish;
// The place on the face, in cells.
varying vec2 voxel_uv;
// The first and the last cell of the quad.
varying flat ivec4 voxel_span;
// The voxels in front of the quad on the lines before and after it: two rows, then two columns.
varying flat ivec4 voxel_rim;
// The steps of a voxel's number along the face, and the number at its zero.
varying flat ivec3 voxel_numbering;

ivec4 voxel_bytes(uint word) {
	return ivec4((uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & uvec4(255u));
}

// The bits of the finish, the outline, the rows and the columns. Bit 30 of each only keeps it an
// ordinary float, so that of the last two travels in the sign of the first two.
uvec4 voxel_read_words(vec4 custom) {
	uvec4 words = floatBitsToUint(custom) & uvec4(0xbfffffffu);
	return uvec4(words.xy & uvec2(0x3fffffffu), words.zw | ((words.xy >> 31u) << 30u));
}

vec4 voxel_read_color(vec4 color, bool is_chip, bool wants_srgb) {
	vec3 linear = mix(pow((color.rgb + 0.055) / 1.055, vec3(2.4)), color.rgb / 12.92, lessThan(color.rgb, vec3(0.04045)));
	return vec4(wants_srgb ? color.rgb : linear, is_chip ? 1.0 : color.a);
}

vec3 voxel_read_finish(ivec4 bytes, float alpha, bool is_chip) {
	int chip = 255 - int(alpha * 255.0 + 0.5);
	vec3 of_chip = vec3(0.9 - float(chip & 3) * 0.25, float((chip >> 2) & 3) / 3.0, float(chip >> 4) / 15.0);
	vec3 finish = is_chip ? of_chip : vec3(bytes.ywz) / vec3(255.0, 63.0, 255.0);
	return vec3(finish.xy, finish.z * finish.z * 16.0);
}

// The first cell, turned so that x is across the face; and the axis.
ivec4 voxel_read_cell(ivec4 outline) {
	ivec3 cell = ivec3(outline.x, outline.x >> 4, outline.y) & ivec3(15);
	int axis = (outline.z >> 5) & 3;
	return ivec4(axis == 0 ? cell : (axis == 1 ? cell.yzx : cell.zxy), axis);
}

ivec4 voxel_read_span(ivec4 outline) {
	ivec2 first = voxel_read_cell(outline).yz;
	return ivec4(first, first + ivec2(outline.y >> 4, outline.z & 15));
}

vec2 voxel_read_uv(ivec4 outline, int vertex) {
	ivec4 span = voxel_read_span(outline);
	ivec2 corner = (ivec2(vertex + 1, vertex) >> 1) & ivec2(1);
	return vec2(span.xy + (span.zw - span.xy + 1) * ((outline.z & 16) == 0 ? corner : corner.yx));
}

// Each line grows by a bit at either end, which for a row may be a cell past the chunk's corner.
ivec4 voxel_read_rim(ivec4 outline, ivec4 rows, ivec4 columns) {
	ivec4 span = voxel_read_span(outline);
	ivec4 lines = (ivec4(rows.xz, columns.xz) | (ivec4(rows.yw, columns.yw) << 8)) << 1;
	int corners = (outline.z >> 7) | (outline.w << 1);
	ivec2 ends = ivec2(span.y == 0 ? corners : 0, span.w == 15 ? corners >> 2 : 0);
	return lines | ivec4((ends & ivec2(1)) | ((ends & ivec2(2)) << 16), 0, 0);
}

ivec3 voxel_read_numbering(ivec4 outline) {
	ivec4 cell = voxel_read_cell(outline);
	ivec3 steps = cell.w == 0 ? ivec3(1, 16, 256) : (cell.w == 1 ? ivec3(16, 256, 1) : ivec3(256, 1, 16));
	return ivec3(steps.yz, cell.x * steps.x + (outline.w >> 3) * 4096);
}

// From 0 in the open to 1 in a full corner.
float voxel_occlusion(vec2 uv, ivec4 span, ivec4 rim) {
	ivec2 cell = clamp(ivec2(uv), span.xy, span.zw);
	// For each edge of the quad that this cell lies on, the three voxels along it.
	ivec4 near = ((rim >> cell.xxyy) & ivec4(7)) * ivec4(equal(cell.yyxx, span.ywxz));
	ivec4 sides = (near >> 1) & ivec4(1);
	ivec4 diagonals = ((near.xxyy >> ivec4(0, 2, 0, 2)) | (near.zwzw >> ivec4(0, 0, 2, 2))) & ivec4(1);
	vec4 corners = vec4(sides.xxyy + sides.zwzw + (diagonals | (sides.xxyy & sides.zwzw))) / 3.0;
	vec2 within = clamp(uv - vec2(cell), 0.0, 1.0);
	return mix(mix(corners.x, corners.y, within.x), mix(corners.z, corners.w, within.x), within.y);
}

// From -1 to 1: the same on all faces of a voxel, and on the piece that it ends up in.
float voxel_noise(vec2 uv, ivec4 span, ivec3 numbering) {
	ivec2 cell = clamp(ivec2(uv), span.xy, span.zw);
	uint bits = uint(cell.x * numbering.x + cell.y * numbering.y + numbering.z + 1) * 747796405u;
	bits = (bits ^ (bits >> 15u)) * 277803737u;
	return float((bits ^ (bits >> 13u)) * 747796405u >> 24u) / 127.5 - 1.0;
}

// A factor on light, for a renderer that may take its colors in sRGB.
float voxel_gain(float gain, bool wants_srgb) {
	return wants_srgb ? pow(gain, 0.4545) : gain;
}

#define VOXEL_VERTEX { \
	uvec4 voxel_words = voxel_read_words(CUSTOM0); \
	ivec4 voxel_outline = voxel_bytes(voxel_words.y); \
	bool voxel_is_chip = voxel_words.x == 0u; \
	voxel_index = voxel_bytes(voxel_words.x).x; \
	voxel_color = voxel_read_color(COLOR, voxel_is_chip, OUTPUT_IS_SRGB); \
	voxel_finish = voxel_read_finish(voxel_bytes(voxel_words.x), COLOR.a, voxel_is_chip); \
	voxel_uv = voxel_read_uv(voxel_outline, VERTEX_ID); \
	voxel_span = voxel_read_span(voxel_outline); \
	voxel_rim = voxel_read_rim(voxel_outline, voxel_bytes(voxel_words.z), voxel_bytes(voxel_words.w)); \
	voxel_numbering = voxel_read_numbering(voxel_outline); \
}

#define VOXEL_OCCLUSION voxel_occlusion(voxel_uv, voxel_span, voxel_rim)
// It fades where voxels are smaller than pixels, and would shimmer.
#define VOXEL_NOISE (voxel_noise(voxel_uv, voxel_span, voxel_numbering) * clamp(1.5 - length(fwidth(voxel_uv)), 0.0, 1.0))

#define VOXEL_FRAGMENT { \
	float voxel_tint = 1.0 + color_variation * VOXEL_NOISE; \
	float voxel_light = 1.0 - ambient_occlusion * VOXEL_OCCLUSION; \
	ALBEDO = min(voxel_color.rgb * voxel_gain(voxel_tint * voxel_light * voxel_light, OUTPUT_IS_SRGB), 1.0); \
	ROUGHNESS = voxel_finish.x; \
	METALLIC = voxel_finish.y; \
	EMISSION = voxel_color.rgb * voxel_gain(voxel_finish.z, OUTPUT_IS_SRGB); \
}
