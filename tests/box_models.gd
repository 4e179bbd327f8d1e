@tool
## Models for the tests of a game and of the editor alike.


## A model of boxes, each given as [first cell, size] or [first cell, size, palette index].
static func of(boxes: Array) -> DestructibleModel:
	var size := Vector3i.ZERO
	for box in boxes:
		size = size.max(box[0] + box[1])
	var model := DestructibleModel.create(size)
	for box in boxes:
		model.fill_box(box[0], box[1], box[2] if box.size() > 2 else 1)
	return model
