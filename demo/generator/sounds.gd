class_name Sounds
## The sounds of the tools and the weather. Those of things that break come with the addon.

const RATE := 16_000


## Noise below `cutoff` Hz with a falling tone under it. It swells for `attack` seconds, and fades.
static func burst(seconds: float, attack: float, cutoff: float, tone := 0.0) -> AudioStreamWAV:
	var samples := _noise(seconds, cutoff)
	for index in samples.size():
		var time := index / float(RATE)
		var left := 1.0 - time / seconds
		var hum := 0.5 * sin(TAU * tone * time * (0.7 + 0.3 * left))
		samples[index] = (samples[index] + hum) * minf(time / attack, 1.0) * left * left * left
	return _stream(samples)


## One wave on a beach, as a loop.
static func surf() -> AudioStreamWAV:
	var samples := _noise(6.0, 500.0)
	for index in samples.size():
		samples[index] *= 0.6 - 0.4 * cos(TAU * sqrt(index / float(samples.size())))
	var stream := _stream(samples)
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = samples.size() - 1
	return stream


static func birdsong() -> AudioStreamWAV:
	var samples := PackedFloat32Array()
	var phase := 0.0
	for index in RATE / 2:
		var chirp := fmod(index * 8.0 / RATE, 1.0)
		phase += TAU * (3800.0 - 1300.0 * chirp) / RATE
		samples.append(sin(phase) * maxf(sin(1.6 * PI * chirp), 0.0) ** 2)
	return _stream(samples)


## With no sound device nothing is heard, and a playback would be reported as a leak at exit.
static func play(player: AudioStreamPlayer) -> void:
	if AudioServer.get_driver_name() != "Dummy":
		player.play()


static func _noise(seconds: float, cutoff: float) -> PackedFloat32Array:
	var samples := PackedFloat32Array()
	var smoothing := 1.0 - exp(-TAU * cutoff / RATE)
	var peak := 0.5 / sqrt(smoothing)
	var level := 0.0
	for index in int(seconds * RATE):
		level = lerpf(level, randf_range(-peak, peak), smoothing)
		samples.append(level)
	return samples


static func _stream(samples: PackedFloat32Array) -> AudioStreamWAV:
	var bytes := PackedByteArray()
	bytes.resize(2 * samples.size())
	for index in samples.size():
		bytes.encode_s16(2 * index, int(clampf(samples[index], -1.0, 1.0) * 32767.0))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = bytes
	return stream
