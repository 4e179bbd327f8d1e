extends DestructionCaller

var alarms: int = 0


func _ready() -> void:
	targets_found.connect(_on_targets_found)


func _on_targets_found(bodies: Array[DestructibleVoxel], _request: DestructionRequest) -> void:
	for body: DestructibleVoxel in bodies:
		if body.custom_data.get("tag") == "vault":
			alarms += 1
