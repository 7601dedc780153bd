//! `parlour publish`: a world, the runtime and a player's view of them, as one page.

mod runtime;

use std::io::Write;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use parlour::{Layer, Options, World, samples, tools};
use serde_json::json;

use crate::arguments::Publish;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{Output, PLAIN};
use crate::report::html::escaped;
use crate::view::problems;

const OPENING: &str = "<!doctype html>\n<!-- A game made with Parlour -->\n";
/// A browser that is too old, or a runtime that refuses the world, would otherwise leave only the title.
const START: &str =
    "import(\"page/main.js\").catch((fault) => document.querySelector(\"main\").append(String(fault)));";
const STYLE_SHEET: &str = "style.css";
const STYLE: &str = include_str!("../../page/style.css");

macro_rules! scripts {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../page/", $name, ".js")))),+] };
}

const SCRIPTS: [(&str, &str); 13] = scripts!(
    "main", "dom", "ending", "engine", "game", "goals", "map", "moves", "notebook", "portrait", "storage", "story",
    "title"
);

pub fn publish(arguments: &Publish, out: &mut Output) -> Outcome {
    let (source, output) = (&arguments.source, &arguments.output);
    if !["html", "htm"].iter().any(|ending| files::has_extension(output, ending)) {
        return Err(Failure::Message(format!("a game is a web page, so {} should end in .html", output.display())));
    } else if output.is_file() && !files::read_up_to(output, World::SAVE_LIMIT)?.starts_with(OPENING.as_bytes()) {
        return Err(Failure::Message(format!(
            "{} is not a published game, so it is left as it is; name another file",
            output.display()
        )));
    }
    let options = arguments.cast.into_iter().fold(source.options(), Options::cast);
    let world = World::load(&files::bundle(&source.world)?, &options)?;
    for problem in world.problems() {
        problems::show(problem);
    }
    let (style, runtime) = (own_style(arguments)?, runtime::find(arguments.runtime.as_deref())?);
    let name = source.world.canonicalize().unwrap_or_else(|_| source.world.clone());
    let name = name.file_stem().unwrap_or_default().to_string_lossy();
    let title = world.title().unwrap_or(&name);
    let settings = json!({"players": players(&world, &arguments.characters)?, "seed": arguments.seed, "cast": arguments.cast, "wishesFirst": !world.uses(Layer::Knowledge)});
    let page = format!(
        "{OPENING}<html lang=\"{language}\"><head><meta charset=\"utf-8\">\n\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1, interactive-widget=resizes-content\">\n\
        <meta name=\"description\" content=\"{about}\"><link rel=\"icon\" href=\"data:,\"><title>{title}</title>\n\
        <style>\n{STYLE}</style>\n<style>\n{style}</style></head>\n\
        <body><div id=\"game\" data-settings=\"{settings}\"><main class=\"title\"><h1>{title}</h1><p class=\"about\">{about}</p></main></div>\n\
        {runtime}<script type=\"application/gzip\" id=\"world\">{program}</script>\n\
        <script type=\"importmap\">{imports}</script>\n<script type=\"module\">{START}</script>\n</body></html>\n",
        language = escaped(&world.language().replace('_', "-")),
        title = escaped(title),
        about = escaped(world.about().unwrap_or_default()),
        settings = escaped(&settings.to_string()),
        program = packed(&compiled(arguments)?),
        imports = import_map(),
    );
    files::replace(output, page.as_bytes())?;
    if out.json {
        out.value(&json!({"file": output, "bytes": page.len()}))
    } else {
        out.say(PLAIN, &format!("Wrote {} ({:.1} MB)", output.display(), page.len() as f64 / 1e6))
    }
}

/// Its files are named from the world's folder, so that the page does not say where its author keeps them.
fn compiled(arguments: &Publish) -> Outcome<Vec<u8>> {
    let world = &arguments.source.world;
    let folder = if world.exists() { parlour_files::folder_of(world) } else { world };
    let name = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let bundle = files::bundle_named(world, name)?;
    match bundle.files().next().filter(|_| files::has_extension(world, "parlourc")) {
        Some((_, program)) => Ok(program.to_vec()),
        None => Ok(tools::compile(&bundle, &arguments.source.options())?),
    }
}

fn packed(bytes: &[u8]) -> String {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let packed = packer.write_all(bytes).and_then(|()| packer.finish());
    BASE64_STANDARD.encode(packed.expect("memory takes any write"))
}

/// A browser loads no modules from disk, so each is named by an address that holds it.
fn import_map() -> serde_json::Value {
    let mut imports = serde_json::Map::new();
    for (name, script) in SCRIPTS {
        let script = BASE64_STANDARD.encode(script.replace("from \"./", "from \"page/"));
        imports.insert(format!("page/{name}.js"), format!("data:text/javascript;base64,{script}").into());
    }
    json!({"imports": imports})
}

/// Those whom the player may be. With none, the page offers whoever is in the cast of that game.
fn players(world: &World, named: &[String]) -> Outcome<Vec<String>> {
    for name in named {
        world.faces(name)?;
    }
    if world.characters().is_empty() {
        return Err(Failure::Message("this world has nobody in it to play".to_owned()));
    }
    let mut players = named.to_vec();
    for player in world.goals()?.into_iter().filter_map(|goal| goal.player).filter(|_| named.is_empty()) {
        if !players.contains(&player) {
            players.push(player);
        }
    }
    Ok(players)
}

/// The style sheet that is named, or else the one in the world's folder or the sample.
fn own_style(arguments: &Publish) -> Outcome<String> {
    let world = &arguments.source.world;
    let beside = parlour_files::folder_of(world).join(STYLE_SHEET);
    let bytes = match &arguments.style {
        Some(named) if !files::has_extension(named, "css") => {
            return Err(Failure::Message(format!("{} is not a style sheet, whose name ends in .css", named.display())));
        }
        Some(named) => files::read(named)?,
        None if world.exists() && beside.is_file() => files::read(&beside)?,
        None => {
            let sample = samples::bundle(&world.to_string_lossy()).filter(|_| !world.exists()).unwrap_or_default();
            sample.files().find(|(name, _)| *name == STYLE_SHEET).map(|(_, bytes)| bytes.to_vec()).unwrap_or_default()
        }
    };
    let style = tools::decode(&bytes);
    for address in style.split("url(").skip(1).map(|rest| rest.trim_start_matches(['"', '\'', ' '])) {
        if !address.starts_with("data:") && !address.starts_with('#') {
            let address = address.split(['"', '\'', ')']).next().unwrap_or_default();
            problems::note(&format!(
                "the page will not hold `{address:.60}`; send that file with it, or write it as a `data:` address"
            ));
        }
    }
    // To CSS these are the same two characters, and in HTML they end nothing.
    Ok(style.replace("</", "<\\/"))
}
