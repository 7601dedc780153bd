@tool
extends EditorExportPlugin
## Puts all of a world's files into an exported game, as soon as any of its source is exported.

const Worlds := preload("worlds.gd")

var worlds := {}
## The files that are in this export as they are on disk.
var stored := {}


func _get_name() -> String:
	return "Parlour"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	worlds.clear()
	stored.clear()
	# Before 4.3, Godot does not tell a plugin of the imported files that it exports.
	if Engine.get_version_info().hex < 0x040300:
		for world in Worlds.under(EditorInterface.get_resource_filesystem().get_filesystem()):
			add_world(world)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if Worlds.is_source(path):
		add_world(ParlourSource.world_of(path))
	elif Worlds.importer_of(path) in ["", "keep"]:
		# Godot stores such a file itself, and once is enough.
		if stored.has(path):
			skip()
		stored[path] = true


func add_world(world: String) -> void:
	if worlds.has(world):
		return
	worlds[world] = true
	for problem: Dictionary in ParlourSource.problems_in(world):
		if problem.severity == "error":
			push_error(Worlds.describe(problem, world))
	for file in ParlourSource.files_in(world):
		if not stored.has(file):
			stored[file] = true
			add_file(file, FileAccess.get_file_as_bytes(file), false)
