@tool
extends EditorImportPlugin
## Imports each file of source as a ParlourSource.

const Worlds := preload("worlds.gd")


func _get_importer_name() -> String:
	return "parlour.world"


func _get_visible_name() -> String:
	return "Parlour world"


func _get_recognized_extensions() -> PackedStringArray:
	return Worlds.EXTENSIONS


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "ParlourSource"


func _get_priority() -> float:
	return 1.0


## Before Godot's own importers, so that a world's tables are spoken for by the time that they come to them.
func _get_import_order() -> int:
	return IMPORT_ORDER_DEFAULT - 1


func _can_import_threaded() -> bool:
	return false


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _import(file: String, save_path: String, _options: Dictionary, _variants: Array[String], _made: Array[String]) -> Error:
	Worlds.keep_tables(ParlourSource.files_in(ParlourSource.world_of(file)))
	var source := ParlourSource.new()
	# An export of selected scenes takes only what they depend on, which must include the engine.
	source.set_meta("_engine", preload("../parlour.gdextension"))
	# A world with errors is imported too, or every scene that uses it would fail to open.
	return ResourceSaver.save(source, "%s.%s" % [save_path, _get_save_extension()])
