extends SceneTree
## Run beside an exported pack. It plays the ferry's scene, and prints the hash of that world after 20 steps.


func _initialize() -> void:
	var scene: Control = load("res://ferry.tscn").instantiate()
	root.add_child(scene)
	await process_frame
	for button: int in [2, 1, 0]:
		scene.get_node("Choices").get_child(button).pressed.emit()
	var story: String = scene.get_node("Story").get_parsed_text()
	# The first is from the AIML, and the people are from the table.
	if "Up two feet" not in story or "Nell let Bram aboard" not in story:
		push_error("the story is " + story)
	if scene.world.call_from_script("fact", ["aboard(Bram)"]) != 1:
		push_error("a script is answered wrongly")

	var by_folder := ParlourWorld.new()
	by_folder.source = "res://ferry"
	by_folder.start()
	by_folder.advance(20)
	print(by_folder.state().hash)
	by_folder.free()

	if ResourceLoader.exists("res://ferry/tavern.parlourc"):
		var compiled := ParlourWorld.new()
		compiled.file = load("res://ferry/tavern.parlourc")
		if not compiled.start() or not compiled.holds("hothead(Mara)"):
			push_error("a compiled program is not a world by itself")
		compiled.free()
	quit()
