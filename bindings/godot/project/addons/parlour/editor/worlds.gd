@tool
## What the importer, the exporter and the list of problems share.

const EXTENSIONS: PackedStringArray = ["parlour", "parlourc"]


static func is_source(file: String) -> bool:
	return file.get_extension().to_lower() in EXTENSIONS


## The path of each world in the project: a folder, or a compiled program.
static func under(folder: EditorFileSystemDirectory, is_in_a_world := false) -> PackedStringArray:
	var worlds := PackedStringArray()
	for index in folder.get_file_count():
		var extension := folder.get_file(index).get_extension().to_lower()
		if extension == "parlourc":
			worlds.append(folder.get_file_path(index))
		elif extension == "parlour" and not is_in_a_world:
			worlds.append(folder.get_path())
			is_in_a_world = true
	for index in folder.get_subdir_count():
		worlds += under(folder.get_subdir(index), is_in_a_world)
	return worlds


## It is empty for a file that is not imported.
static func importer_of(file: String) -> String:
	var settings := ConfigFile.new()
	settings.load(file + ".import")
	return settings.get_value("remap", "importer", "")


## Godot takes any CSV for a translation. This tells it to leave a world's tables as they are, and gives those that it had to tell.
static func keep_tables(files: PackedStringArray) -> PackedStringArray:
	var told := PackedStringArray()
	for file in files:
		if file.get_extension().to_lower() != "csv" or importer_of(file) not in ["", "csv_translation"]:
			continue
		var settings := ConfigFile.new()
		settings.load(file + ".import")
		var in_use: PackedStringArray = ProjectSettings.get_setting("internationalization/locale/translations", [])
		var made := PackedStringArray(settings.get_value("deps", "files", []))
		if Array(made).any(in_use.has):
			continue
		for translation in made:
			DirAccess.remove_absolute(translation)
		settings.clear()
		settings.set_value("remap", "importer", "keep")
		settings.save(file + ".import")
		told.append(file)
	return told


static func place_of(problem: Dictionary, world: String) -> String:
	return world.path_join(problem.file).simplify_path() if problem.get("file") and not is_source(world) else world


static func wording_of(problem: Dictionary) -> String:
	return "%s (%s)" % [problem.message, problem.help] if problem.get("help") else problem.message


## As an editor's output would have it: the file, the line and the cause.
static func describe(problem: Dictionary, world: String) -> String:
	var line := ":%d" % problem.line if problem.get("line") else ""
	return "%s%s: %s" % [place_of(problem, world), line, wording_of(problem)]
