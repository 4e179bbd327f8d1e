@tool
extends Node3D
## The base of every test. Each check returns whether it held, and the test goes on either way.

## Precedes each event that `cargo xtask test` reads.
const EVENT_MARKER := "@sunder-test "
const HARNESS := [
	"res://test_case.gd", "res://suite.gd", "res://runner.gd", "res://editor_runner.gd"
]

var _has_checked := false
var _pending_waits := 0


static func report_event(event: String, fields := {}) -> void:
	print(EVENT_MARKER, JSON.stringify(fields.merged({"event": event})))


## Asks the running engine, since the project setting depends on a feature tag.
static func is_jolt_world(world: World3D) -> bool:
	return world.direct_space_state.get_class().begins_with("Jolt")


func check(condition: bool, what := "") -> bool:
	_has_checked = true
	if not condition:
		_report_failure(what, "" if what else "check failed")
	return condition


func check_eq(actual: Variant, expected: Variant, what := "") -> bool:
	_has_checked = true
	if _comparable_type(actual) == _comparable_type(expected) and actual == expected:
		return true
	_report_failure(what, "expected %s, got %s" % [_describe(expected), _describe(actual)])
	return false


## Compares two numbers, or two Vector3 by their distance.
func check_near(actual: Variant, expected: Variant, tolerance: float, what := "") -> bool:
	_has_checked = true
	if _distance(actual, expected) <= tolerance:
		return true
	var values := [_describe(expected), tolerance, _describe(actual)]
	_report_failure(what, "expected %s within %s, got %s" % values)
	return false


## Announces exactly one error that contains [param text], within this test.
func expect_error(text: String) -> void:
	_has_checked = true
	report_event("expect", {"severity": "error", "text": text})


## Announces exactly one warning that contains [param text], within this test.
func expect_warning(text: String) -> void:
	_has_checked = true
	report_event("expect", {"severity": "warning", "text": text})


## Marks the test as skipped. Return after the call.
func skip(reason: String) -> void:
	_has_checked = true
	report_event("skip", {"reason": reason})


## Waits for [param count] physics frames.
func ticks(count: int) -> void:
	_pending_waits += 1
	for tick in count:
		await get_tree().physics_frame
	_pending_waits -= 1


func on_jolt() -> bool:
	return is_jolt_world(get_world_3d())


## Sets [param properties] on a new object and returns it.
func configured(object: Object, properties: Dictionary) -> Object:
	for key in properties:
		assert(key in object, "no property %s" % key)
		object.set(key, properties[key])
	return object


## Runs after each test, also after one that failed.
func tear_down() -> void:
	pass


## For the runner: why a test that has returned proves nothing, or an empty string.
func get_flaw() -> String:
	if _pending_waits > 0:
		return "the test returned during ticks(): something was called without await"
	return "" if _has_checked else "the test checks nothing"


func _report_failure(what: String, detail: String) -> void:
	var places := PackedStringArray()
	for frame: Dictionary in get_stack():
		if frame.source not in HARNESS:
			places.append("%s:%d" % [frame.source.replace("res://", "tests/"), frame.line])
	var parts := [" from ".join(places), what, detail].filter(func(part: String): return part != "")
	report_event("fail", {"message": ": ".join(parts)})


## Comparing values of unrelated types is a script error.
static func _comparable_type(value: Variant) -> int:
	match typeof(value):
		TYPE_INT:
			return TYPE_FLOAT
		TYPE_STRING_NAME:
			return TYPE_STRING
		TYPE_NIL:
			return TYPE_OBJECT
	return typeof(value)


## NAN, which is within no tolerance, for values that have no distance.
static func _distance(a: Variant, b: Variant) -> float:
	if a is Vector3 and b is Vector3:
		return a.distance_to(b)
	if _comparable_type(a) == TYPE_FLOAT and _comparable_type(b) == TYPE_FLOAT:
		return absf(a - b)
	return NAN


static func _describe(value: Variant) -> String:
	return '"%s"' % value if value is String else str(value)
