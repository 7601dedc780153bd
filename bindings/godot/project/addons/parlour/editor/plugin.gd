@tool
extends EditorPlugin

const Exporter := preload("exporter.gd")
const Importer := preload("importer.gd")
const ProblemList := preload("problem_list.gd")

var exporter: Exporter
var importer: Importer
var problem_list: ProblemList


func _enter_tree() -> void:
	exporter = Exporter.new()
	importer = Importer.new()
	problem_list = ProblemList.new()
	add_export_plugin(exporter)
	add_import_plugin(importer)
	add_control_to_bottom_panel(problem_list, "Parlour")
	problem_list.broke.connect(make_bottom_panel_item_visible.bind(problem_list))


func _exit_tree() -> void:
	remove_export_plugin(exporter)
	remove_import_plugin(importer)
	remove_control_from_bottom_panel(problem_list)
	problem_list.free()
