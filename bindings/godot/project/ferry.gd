extends VBoxContainer
## You are Bram. The world is the project's own, in res://ferry, with a table and some AIML.

@onready var world: ParlourWorld = $World


func _ready() -> void:
	world.happened.connect(show_event)
	if not world.start():
		return
	world.set_player("Bram", true)
	offer("Ask for passage", func() -> void: world.perform("ask_passage", "Bram", "Nell"))
	offer("Bail out the boat", func() -> void: world.raise_event("helped", "Bram", "Nell"))
	offer("Ask about the river", func() -> void: world.say("Bram", "Nell", "How is the river?"))
	offer("Wait", func() -> void: world.step())


func offer(text: String, act: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.pressed.connect(act)
	$Choices.add_child(button)


func show_event(event: Dictionary) -> void:
	if event.kind in ["exchange", "raised"]:
		$Story.add_text(event.text + "\n")
	for line: Dictionary in event.get("lines", []):
		$Story.add_text("    %s: %s\n" % [line.speaker, line.text])
