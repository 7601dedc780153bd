use std::path::Path;

use parlour::{Bundle, Options, World, study, tools};

use crate::arguments::Strings;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{Output, PLAIN, counted, printable};

fn is_locale(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.@".contains(c))
}

/// `pt_BR.UTF-8` names a charset too, which is no part of a file's name.
fn without_charset(locale: &str) -> String {
    let (name, modifier) = locale.split_at(locale.find('@').unwrap_or(locale.len()));
    format!("{}{modifier}", name.split('.').next().unwrap_or(name))
}

fn script(bundle: &Bundle, arguments: &Strings, out: &mut Output) -> Outcome {
    if let Some(file) = arguments.output.as_ref().filter(|file| file.exists() && !files::has_extension(file, "csv")) {
        return Err(Failure::Message(format!(
            "{} already exists and is not a .csv file, so nothing was written",
            file.display()
        )));
    }
    let table = study::voice_script(bundle, &arguments.world.options(), arguments.runs, arguments.steps)?;
    match &arguments.output {
        Some(file) => files::replace(file, &table),
        None => print("csv", &String::from_utf8_lossy(&table), out),
    }
}

fn print(format: &str, text: &str, out: &mut Output) -> Outcome {
    if out.json {
        return out.value(&serde_json::json!({format: text}));
    }
    text.lines()
        .try_for_each(|line| out.raw(&(if out.is_terminal() { printable(line) } else { line.to_owned() } + "\n")))
}

pub fn strings(arguments: &Strings, out: &mut Output) -> Outcome {
    let (path, locale) = (&arguments.world.world, arguments.world.locale.as_deref());
    if let Some(odd) = locale.filter(|locale| !is_locale(locale)) {
        return Err(Failure::Message(format!("`{odd}` is not a locale, such as `fr` or `pt-BR`")));
    }
    let locale = locale.map(without_charset);
    let locale = locale.as_deref();
    // The export names source lines, which must mean the same on the translator's machine.
    let root = if path.is_file() { path.parent().unwrap_or(Path::new("")) } else { path };
    let bundle = files::bundle_named(path, |file| file.strip_prefix(root).unwrap_or(file).to_owned())?;
    if arguments.script {
        return script(&bundle, arguments, out);
    }
    let world = World::load(&bundle, &Options::new().skip_invalid(arguments.world.skip_invalid))?;
    // A new file starts from the one that it takes over from, so that it hides nothing.
    let (own, is_exact) = locale.and_then(|locale| tools::translation(&bundle, locale)).unzip();
    let destination = match (&arguments.output, locale.filter(|_| arguments.update)) {
        (Some(output), _) => output.clone(),
        (None, Some(_)) if !path.exists() => {
            return Err(Failure::Message(
                "a sample cannot be changed; copy it with `parlour new`, or name a file with -o".to_owned(),
            ));
        }
        (None, Some(locale)) => own
            .filter(|_| is_exact == Some(true))
            .map_or(files::locales_folder(path).join(format!("{locale}.po")), |(name, _)| root.join(name)),
        (None, None) => return print("po", &tools::strings(&world, locale, own)?, out),
    };
    let (name, present) =
        (destination.to_string_lossy(), destination.exists().then(|| files::read(&destination)).transpose()?);
    if present.is_some() && !["po", "pot"].iter().any(|extension| files::has_extension(&destination, extension)) {
        return Err(Failure::Message(format!("{name} already exists and is not a .po file, so nothing was written")));
    }
    let text = tools::strings(&world, locale, present.as_deref().map(|bytes| (&*name, bytes)).or(own))?;
    files::replace(&destination, text.as_bytes())?;
    let entries = || text.split("\n\n").filter(|entry| entry.contains("\nmsgctxt ") || entry.starts_with("msgctxt "));
    let (total, to_do) = (
        entries().count(),
        entries().filter(|e| e.trim_end().ends_with("msgstr \"\"") || e.contains("#, fuzzy")).count(),
    );
    if out.json {
        return out.value(&serde_json::json!({"file": name, "texts": total, "untranslated": to_do}));
    }
    out.line(&[(PLAIN, &format!("Wrote {} to {name}, {to_do} of them still to translate.", counted(total, "text")))])
}
