extends DestructionCaller


## A body whose `custom_data` has an "armor" of 0.5 gets a hole of half the radius.
func explode_against_armor() -> void:
	var request: DestructionRequest = build_request()
	var armors: Dictionary[int, float] = {}
	for body: DestructibleVoxel in find_targets(request):
		armors[body.get_lineage_id()] = body.custom_data.get("armor", 0.0)
	for lineage: int in armors:
		var own: DestructionRequest = request.clone()
		own.whitelist = [lineage]
		own.radius *= 1.0 - armors[lineage]
		explode_with(own)
