extends SceneTree
## Run in the folder that bindings/check prepares. With an argument after `--`, it times a step instead.

var failures := 0


func equal(actual: Variant, expected: Variant) -> void:
	if actual != expected:
		failures += 1
		push_error("expected %s, but got %s" % [expected, actual])


func world_of(source: String) -> ParlourWorld:
	var world := ParlourWorld.new()
	world.source = source
	root.add_child(world)
	return world


func milliseconds(method: StringName) -> float:
	var village := world_of("village")
	village.start()
	var start := Time.get_ticks_usec()
	for step in 1000:
		village.call(method)
	return (Time.get_ticks_usec() - start) / 1000.0


func in_the_hosts_space(world: ParlourWorld, again: ParlourWorld) -> void:
	var hob: int = world.person_handle("Hob")
	var wren: int = world.person_handle("Wren")
	world.start_recording()
	world.build([Vector2i(7, 3)], "water")
	equal(world.map().rows[3][7], "~")
	world.take_space()
	world.locate(["Hob", "Wren"], ["quay", "quay"], [], [4, 4], [Vector2(0.5, 1), Vector2(2, 1)])
	world.move_people([hob, wren], [Vector2(-900.5, 4), Vector2(-899, 4)])
	equal(world.positions()[0], Vector2(-901, 4))
	world.set_facts("liking(Wren, Hob) = 0.25")
	equal(world.read_fact(world.fact_handle("liking"), wren, hob), 0.25)
	var quarter := world.prepare("liking(x, y) = 0.25")
	equal([world.test(quarter, wren, hob), world.test(quarter, hob, wren)], [true, false])
	var first: int = world.state().next_event
	var rows := PackedInt64Array()
	for step in 30:
		rows += world.tick()
	var full: Array = world.events(first)
	equal([rows.size(), rows[2]], [7 * full.size(), world.name_code(full[0].kind)])
	world.skip(0, 1.5)
	again.replay(world.recording())
	equal(again.state().hash, world.state().hash)
	world.free()
	again.free()


func with_particulars(world: ParlourWorld) -> void:
	var theft: Dictionary = world.raise_event("stole", "Finn", "Bess", ["Hob"], "", "", ["loot", "locket"])[0]
	equal([theft.roles.loot, theft.get("when")], ["locket", null])
	equal(world.recall("Hob", "locket").size(), 1)
	world.free()


func _initialize() -> void:
	var village := world_of("village")
	village.start()
	if OS.get_cmdline_user_args():
		print(milliseconds("step"), " ", milliseconds("tick"))
		return quit()

	var faulty := world_of("res://faulty")
	faulty.failed.connect(func(error: Dictionary) -> void: print(error.message))
	equal(faulty.start(), false)

	for step in 200:
		village.step()
	FileAccess.open("res://own.save", FileAccess.WRITE).store_buffer(village.save())
	var restored := world_of("village")
	equal(restored.restore(FileAccess.get_file_as_bytes("res://native.save")), true)
	print(restored.state().hash)

	in_the_hosts_space(village.fork(), village.fork())
	with_particulars(village.fork())
	var world := village.fork()
	var heard := []
	world.spoke.connect(func(speaker: String, _text: String) -> void: heard.append(speaker))
	world.failed.connect(func(error: Dictionary) -> void: heard.append(error.error))
	# A handler may ask the world in its turn.
	world.happened.connect(func(event: Dictionary) -> void: equal(world.why(event.id).id, event.id))
	world.say("Hob", "Wren", "Who are you?")
	world.remove("Pip")
	equal(world.feelings("Pip"), null)
	equal(heard, ["Hob", "Wren", "request"])
	var offer: Dictionary = world.remarks("Hob", "Wren")[0]
	equal(world.converse("Hob", "Wren", offer.remark).back().lines[0].text, offer.text)
	world.express("Wren", {"joy": 0.5})
	equal(world.feelings("Wren").shown[0].intensity, 0.5)
	equal(world.discuss("railway", ["Wren", "Hob"], 2)[0].discussion.start.size(), 2)
	world.place("Hob", 7, 3)
	equal(world.positions()[0], Vector2(7, 3))
	world.free()

	var scene: Node2D = load("res://village.tscn").instantiate()
	root.add_child(scene)
	await process_frame
	for link: Dictionary in scene.world.spoke.get_connections():
		scene.world.spoke.disconnect(link.callable)
	var before: PackedVector2Array = scene.world.positions()
	for frame in 100 * scene.FRAMES_A_STEP:
		await physics_frame
	var after: PackedVector2Array = scene.world.positions()
	equal(range(after.size()).filter(func(at: int) -> bool: return after[at] != before[at]).size() > 20, true)
	equal(scene.world.events(1).any(func(event: Dictionary) -> bool: return event.kind == "exchange" and event.step > 0), true)

	print(village.state().hash)
	quit(failures)
