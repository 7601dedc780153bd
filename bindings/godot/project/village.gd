extends Node2D
## Parlour decides where each villager goes and what they do. Godot finds the way and walks them there.

const CELL := 28.0
const FRAMES_A_STEP := 15

@onready var world: ParlourWorld = $World
var grid := AStarGrid2D.new()
var people := {}


func _ready() -> void:
	world.start()
	world.set_navigation(true)
	world.spoke.connect(func(speaker: String, text: String) -> void: $Talk.add_text("\n%s: %s" % [speaker, text]))
	var rows: Array = world.map().rows
	grid.region = Rect2i(0, 0, rows[0].length(), rows.size())
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	for y in rows.size():
		for x in grid.region.size.x:
			grid.set_point_solid(Vector2i(x, y), rows[y][x] != ".")
	var cells := world.positions()
	for person: Dictionary in world.characters():
		var label := Label.new()
		label.text = person.name
		label.add_theme_font_size_override("font_size", 11)
		label.position = cells[people.size()] * CELL
		people[person.id] = label
		add_child(label)


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % FRAMES_A_STEP == 0:
		world.step()
		for errand: Dictionary in world.errands():
			carry_out(errand)


func carry_out(errand: Dictionary) -> void:
	var label: Label = people[errand.character]
	var here := Vector2i((label.position / CELL).round())
	var there := Vector2i(errand.to[0], errand.to[1]) if errand.get("to") else here
	var path := grid.get_id_path(here, there)
	if path.size() < 2:
		world.report(errand.id, "done" if here == there else "failed")
		return
	var next := path[mini(3, path.size() - 1)]
	create_tween().tween_property(label, "position", next * CELL, (FRAMES_A_STEP - 1) / 60.0)
	world.place(errand.character, next.x, next.y)


func _draw() -> void:
	for y in grid.region.size.y:
		for x in grid.region.size.x:
			if grid.is_point_solid(Vector2i(x, y)):
				draw_rect(Rect2(x * CELL, y * CELL, CELL, CELL), Color.DARK_SLATE_GRAY)
