extends Resource
## Tells when it has been made, which no save or packet may bring about.


func _init() -> void:
	Engine.set_meta("has_run", true)
