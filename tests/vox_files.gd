@tool
extends RefCounted
## Writes small MagicaVoxel files byte by byte, so that tests do not depend on the addon's writer.


static func ints(values: Array) -> PackedByteArray:
	return PackedInt32Array(values).to_byte_array()


static func dict(pairs: Dictionary) -> PackedByteArray:
	var bytes := ints([pairs.size()])
	for key in pairs:
		for text in [key, pairs[key]]:
			var letters := str(text).to_utf8_buffer()
			bytes += ints([letters.size()]) + letters
	return bytes


static func chunk(id: String, content: PackedByteArray) -> PackedByteArray:
	return id.to_ascii_buffer() + ints([content.size(), 0]) + content


## [param voxels] are [x, y, z, palette index] in MagicaVoxel's axes.
static func part(size: Array, voxels: Array) -> PackedByteArray:
	var content := ints([voxels.size()])
	for voxel in voxels:
		content += PackedByteArray(voxel)
	return chunk("SIZE", ints(size)) + chunk("XYZI", content)


static func box(size: Array, index := 1) -> PackedByteArray:
	var voxels := []
	for x in size[0]:
		for y in size[1]:
			voxels += range(size[2]).map(func(z): return [x, y, z, index])
	return part(size, voxels)


static func place(id: int, child: int, frame := {}, own := {}) -> PackedByteArray:
	return chunk("nTRN", ints([id]) + dict(own) + ints([child, -1, -1, 1]) + dict(frame))


static func group(id: int, children: Array) -> PackedByteArray:
	return chunk("nGRP", ints([id, 0, children.size()] + children))


static func shape(id: int, model: int) -> PackedByteArray:
	return chunk("nSHP", ints([id, 0, 1, model, 0]))


static func file(chunks: Array) -> PackedByteArray:
	var content: PackedByteArray = chunks.reduce(func(all, next): return all + next)
	var header := "VOX ".to_ascii_buffer() + ints([200]) + "MAIN".to_ascii_buffer()
	return header + ints([0, content.size()]) + content


## A slab on two posts of one model, [param height] cells high, of which one is in a group.
static func table(height := 4) -> PackedByteArray:
	var post := "%d 0 %d" % [4, height >> 1]
	var chunks := [box([2, 2, height]), box([10, 2, 2], 2), place(0, 1), group(1, [2, 6, 8, 9])]
	chunks += [place(2, 3, {"_t": "-8 0 0"}, {"_name": "west"}), group(3, [4])]
	chunks += [place(4, 5, {"_t": post}, {"_name": "post"}), shape(5, 0)]
	chunks += [place(6, 7, {"_t": "0 0 %d" % (height + 1)}, {"_name": "top/plate"}), shape(7, 1)]
	chunks += [place(8, 5, {"_t": post}), place(9, 5, {"_t": "20 0 2"}, {"_hidden": 1})]
	return file(chunks)
