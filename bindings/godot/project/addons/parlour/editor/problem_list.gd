@tool
extends Tree
## The bottom panel: every world in the project, with what `parlour check` would say of it.

## A world has errors that it did not have before.
signal broke

const Worlds := preload("worlds.gd")

## By each world's path: the `stamp` of its files when it was checked, and its `problems`.
var checked := {}


func _ready() -> void:
	columns = 2
	hide_root = true
	select_mode = SELECT_ROW
	custom_minimum_size.y = 160 * EditorInterface.get_editor_scale()
	set_column_expand_ratio(1, 3)
	item_activated.connect(func() -> void: EditorInterface.select_file(get_selected().get_metadata(0)))
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(refresh, CONNECT_DEFERRED)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(refresh.unbind(1), CONNECT_DEFERRED)
	refresh.call_deferred()


func _notification(what: int) -> void:
	# Godot does not watch AIML or maps, so look again on coming back from another editor.
	if what == NOTIFICATION_APPLICATION_FOCUS_IN:
		refresh.call_deferred()


func refresh() -> void:
	var project := EditorInterface.get_resource_filesystem()
	if project.is_scanning() or not project.get_filesystem():
		return
	clear()
	var top := create_item()
	for world in Worlds.under(project.get_filesystem()):
		var problems := problems_in(world)
		add_row(top, world, world, "" if problems else "No problems.", "Folder" if problems else "StatusSuccess")
		for problem: Dictionary in problems:
			var place := Worlds.place_of(problem, world)
			var label := place.trim_prefix(world) + (", line %d" % problem.line if problem.get("line") else "")
			var icon := "StatusError" if problem.severity == "error" else "StatusWarning"
			var row := add_row(top.get_child(-1), place, label, Worlds.wording_of(problem), icon)
			row.set_tooltip_text(1, "".join(problem.excerpt) if problem.get("excerpt") else "")


func add_row(parent: TreeItem, path: String, label: String, text: String, icon: String) -> TreeItem:
	var row := create_item(parent)
	row.set_metadata(0, path)
	row.set_icon(0, get_theme_icon(icon, "EditorIcons"))
	row.set_text(0, label)
	row.set_text(1, text)
	row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
	return row


func problems_in(world: String) -> Array:
	var files := ParlourSource.files_in(world)
	var stamp := [files, Array(files).map(func(file: String) -> String: return FileAccess.get_md5(file))]
	var before: Dictionary = checked.get(world, {"stamp": [], "problems": []})
	if before.stamp == stamp:
		return before.problems
	for table in Worlds.keep_tables(files):
		EditorInterface.get_resource_filesystem().update_file(table)
	var problems: Array = ParlourSource.problems_in(world)
	checked[world] = {"stamp": stamp, "problems": problems}
	for problem: Dictionary in problems:
		if problem.severity == "error" and problem not in before.problems:
			push_error(Worlds.describe(problem, world))
			broke.emit()
	return problems
