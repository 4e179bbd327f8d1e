extends RefCounted
## Passes one client's datagrams to a server on this machine and back, late, and loses some.

const DELAY_MSEC := 100
const LOSS := 0.05

var dropped := 0

var _near := PacketPeerUDP.new()
var _far := PacketPeerUDP.new()
var _random := RandomNumberGenerator.new()
var _on_the_way := []


func _init(server_port: int) -> void:
	_random.seed = 1
	_near.bind(0, "127.0.0.1", 1 << 20)
	_far.bind(0, "127.0.0.1", 1 << 20)
	_far.set_dest_address("127.0.0.1", server_port)


func get_port() -> int:
	return _near.get_local_port()


func poll() -> void:
	for ends in [[_near, _far], [_far, _near]]:
		while ends[0].get_available_packet_count() > 0:
			var packet: PackedByteArray = ends[0].get_packet()
			if ends[0] == _near:
				_near.set_dest_address("127.0.0.1", _near.get_packet_port())
			if _random.randf() < LOSS:
				dropped += 1
			else:
				_on_the_way.append([Time.get_ticks_msec() + DELAY_MSEC, ends[1], packet])
	while _on_the_way and _on_the_way[0][0] <= Time.get_ticks_msec():
		var due: Array = _on_the_way.pop_front()
		due[1].put_packet(due[2])
