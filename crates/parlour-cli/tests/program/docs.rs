//! Runs the examples in the manual.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Desk;

fn page(name: &str) -> String {
    fs::read_to_string(format!("{}/../../{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = ["docs", "docs/bindings"].iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|own| own == "md"));
    pages.chain([root.join("README.md")]).collect()
}

/// Each fenced block's label and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn world_of(page: &str) -> String {
    blocks(page).filter(|(label, _)| *label == "parlour").map(|(_, text)| text).collect()
}

#[test]
fn the_language_reference_is_a_world_that_passes_its_test() {
    let (desk, page) = (Desk::new(), page("docs/language.md"));
    let table = page.split("\n## Conditions").nth(1).unwrap().split("\n### ").next().unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split(" | ").next());
    let conditions = cells.flat_map(|cell| cell.split('`').step_by(2));
    let rules: String =
        conditions.map(|text| format!("consider \"c\"\n  when {text}\n  x wants trust(x, y) up: +1\n")).collect();
    assert!(rules.lines().count() > 75);
    desk.write("w.parlour", &(world_of(&page) + &rules));
    assert!(desk.output("check w.parlour").contains("no problems"));
    assert!(desk.output("test w.parlour").contains("1 passed"));
}

#[test]
fn each_template_gives_what_its_table_says() {
    let (desk, page) = (Desk::new(), page("docs/text.md"));
    let rows = page
        .split("## The engine's own words")
        .next()
        .unwrap()
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split_once("` | "));
    let (templates, results): (Vec<_>, Vec<_>) =
        rows.map(|(template, gives)| (template.replace("\\|", "|"), gives.trim_end_matches(" |"))).unzip();
    let lines: String = templates.iter().map(|template| format!("    x: \"{template}\"\n")).collect();
    let exchange = "exchange say(x, y)\n  when x is Mara, y is Tom, z is Wren\n  x prefers +1\n  accepted\n";
    desk.write("w.parlour", &format!("{}{exchange}{lines}", world_of(&page)));
    let said = desk.json("run w.parlour --steps 1").remove(1);
    assert_eq!(
        said["lines"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap()).collect::<Vec<_>>(),
        results
    );
    assert!(results.len() > 15);
}

/// Follows a page as a reader would. A `text` block must be among the output of the commands before it.
fn follow(name: &str) {
    const OWN_FILE: &str = "my-world/mine.parlour";
    let (desk, page, mut output, mut quoted) = (Desk::new(), page(name), String::new(), 0);
    for (label, text) in blocks(&page) {
        match label {
            "parlour add" => desk.write(OWN_FILE, &(desk.read(OWN_FILE) + text)),
            "parlour replace" => desk.write(OWN_FILE, text),
            "parlour" => desk.write("example.parlour", text),
            _ if let Some(file) = label.strip_prefix("csv ") => desk.write(file, text),
            _ if let Some(file) = label.strip_prefix("sweep ") => desk.write(file, text),
            "sh" => {
                output.clear();
                let ours = |line| ["parlour ", "cargo run -- "].iter().find_map(|start| str::strip_prefix(line, start));
                for line in text.lines().filter_map(ours) {
                    let reply = desk.run(line.split(" #").next().unwrap());
                    assert_eq!(reply.code, i32::from(line.ends_with("# fails")), "{name}: {line}: {}", reply.err);
                    output += &(reply.out + &reply.err);
                }
            }
            "text" => {
                for line in text.lines() {
                    // The manual quotes a command as a Unix shell needs it.
                    let is_requoted = cfg!(windows) && line.contains("parlour ");
                    let line = if is_requoted { line.replace('\'', "\"") } else { line.to_owned() };
                    assert!(output.contains(line.trim()), "{name} has `{line}`, but got:\n{output}");
                }
                quoted += 1;
            }
            // The test below runs these.
            "console" => quoted += 1,
            _ => {}
        }
    }
    assert!(quoted > 0);
}

/// A `console` block has commands after `$`, what is typed after `>`, and some of the output, in order.
#[test]
fn each_example_prints_what_its_page_says() {
    let mut count = 0;
    for path in pages() {
        let (desk, page) = (Desk::new(), fs::read_to_string(&path).unwrap());
        desk.write("example.parlour", &world_of(&page));
        for (label, text) in blocks(&page) {
            if let Some((_, file)) = label.split_once(' ').filter(|(_, file)| file.contains('.')) {
                desk.write(file, text);
            }
            for call in text.split("$ parlour ").skip(1).filter(|_| label == "console") {
                let (command, rest) = call.split_once('\n').unwrap();
                let typed: String =
                    rest.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix("> ")?))).collect();
                let reply = desk.typing(command.split(" #").next().unwrap(), &typed);
                assert_eq!(reply.code, i32::from(command.ends_with("# fails")), "{path:?}: {command}: {}", reply.err);
                // The manual is as a Unix shell has it.
                let unix = |text: &str| {
                    if cfg!(windows) { text.replace('\\', "/").replace('\'', "\"") } else { text.to_owned() }
                };
                let output = unix(&(reply.out + &reply.err));
                let mut unread = output.as_str();
                for line in rest.lines().filter(|line| !line.starts_with("> ") && line.trim() != "…") {
                    let after = unread.split_once(&unix(line.trim())).map(|(_, after)| after);
                    unread = after.unwrap_or_else(|| panic!("{path:?} has `{line}`, but got:\n{output}"));
                }
                count += 1;
            }
        }
    }
    assert!(count > 30);
}

#[test]
fn a_city_goes_as_written() {
    follow("docs/city.md");
}

#[test]
fn the_examples_on_the_other_pages_are_sound() {
    for name in ["embedding", "saves", "pace"] {
        let (desk, page) = (Desk::new(), page(&format!("docs/{name}.md")));
        desk.write("w.parlour", &(world_of(&page) + "character Someone"));
        assert!(desk.output("check w.parlour").contains("no problems"), "{name}");
        let commands = blocks(&page).filter(|(label, _)| *label == "sh").flat_map(|(_, text)| text.lines());
        commands.for_each(|line| drop(desk.output(line.split(" #").next().unwrap().trim_start_matches("parlour "))));
    }
}

#[test]
fn the_pages_on_the_layers_are_worlds_that_pass_their_tests() {
    let layers = ["emotion", "opinions", "tables", "life", "institutions", "bodies", "learning", "knowledge"];
    for name in layers.into_iter().chain(["why", "tiled", "shape", "schemes", "gatherings", "packs", "voices", "lives"])
    {
        let (desk, page) = (Desk::new(), page(&format!("docs/{name}.md")));
        desk.write("w.parlour", &world_of(&page));
        for (label, text) in blocks(&page) {
            if let Some(("csv" | "xml", file)) = label.split_once(' ') {
                desk.write(file, text);
            }
        }
        let warnings = if name == "tables" { "1 warning" } else { "no problems" };
        assert!(desk.output("check w.parlour").contains(warnings), "{name}");
        assert!(
            desk.output("test w.parlour").contains(&format!("{} passed", page.matches("\ntest \"").count())),
            "{name}"
        );
    }
}

#[test]
fn the_aiml_in_the_manual_works_in_the_tavern() {
    let (desk, page) = (Desk::new(), page("docs/chat.md"));
    desk.output("new inn");
    desk.write("inn/own.aiml", blocks(&page).find(|own| own.0 == "aiml").unwrap().1);
    desk.write("inn/own.parlour", "at start\n  liking(Mara, Odo) = -0.5\n");
    let replies = desk.typing("chat inn --with Mara --as Odo --json", "Lend me a shilling\r\n").out;
    assert_eq!(replies.trim(), r#"{"reply":"Not likely, Odo."}"#);
}

#[test]
fn the_conversations_in_the_manual_go_as_written() {
    let (desk, page, mut count) = (Desk::new(), page("docs/conversation.md"), 0);
    desk.write("ring.parlour", &world_of(&page));
    assert!(desk.output("check ring.parlour").contains("no problems"));
    for (listener, text) in blocks(&page).filter_map(|(label, text)| Some((label.strip_prefix("chat ")?, text))) {
        let (asked, replies): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("> "));
        let said = desk.typing(&format!("chat ring.parlour --with {listener}"), &asked.join("\n").replace("> ", ""));
        assert_eq!(said.out.lines().collect::<Vec<_>>(), replies);
        count += 1;
    }
    assert_eq!(count, 2);
}

#[test]
fn the_tutorial_works_as_written() {
    follow("docs/tutorial.md");
}

#[test]
fn one_discussion_goes_as_written() {
    follow("docs/tables.md");
}

#[test]
fn claims_and_experiments_go_as_written() {
    follow("docs/testing.md");
    follow("docs/experiments.md");
}

#[test]
fn a_history_goes_as_written() {
    follow("docs/lives.md");
}

#[test]
fn the_readme_works_as_written() {
    follow("README.md");
}

#[test]
fn each_bindings_guide_shows_the_sample_that_is_tested() {
    // The number is of the further examples, which that binding's own tests run.
    let dialogue =
        ["checks/ferry.told", "ink/ferry.ink", "ink/sample.js", "yarn/examples/ferry.yarn", "yarn/examples/ferry.rs"];
    for (guide, samples, further) in [
        ("bevy", &["bevy/examples/village.rs"][..], 0),
        ("c", &["c/sample.c"], 0),
        ("csharp", &["csharp/package/Samples~/Ferry/Ferry.cs", "csharp/Sample/Program.cs"], 0),
        ("dialogue", &dialogue, 0),
        ("godot", &["godot/project/ferry.gd", "godot/project/village.gd"], 0),
        ("javascript", &["js/sample.js"], 1),
        ("python", &["python/sample/village.py"], 1),
    ] {
        let guide = page(&format!("docs/bindings/{guide}.md"));
        let examples: Vec<_> = blocks(&guide).map(|own| own.1).collect();
        assert_eq!(examples.len(), samples.len() + further);
        for (example, sample) in examples.iter().zip(samples) {
            assert_eq!(*example, page(&format!("bindings/{sample}")));
        }
    }
    for (package, sample) in [("js/package", "js/sample.js"), ("python", "python/sample/village.py")] {
        assert!(page(&format!("bindings/{package}/README.md")).contains(&page(&format!("bindings/{sample}"))));
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(|own: char| !own.is_alphanumeric() && !" -_".contains(own), "")
            .replace(' ', "-")
    };
    for from in pages() {
        let (text, is_readme) = (fs::read_to_string(&from).unwrap(), from.ends_with("../README.md"));
        let name = from.file_name().unwrap().to_string_lossy();
        assert!(
            is_readme || name == "SUMMARY.md" || page("docs/SUMMARY.md").contains(&format!("{name})")),
            "the site lacks {name}"
        );
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.starts_with("http"))
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let to = if file.is_empty() { from.clone() } else { from.with_file_name(file) };
            let is_on_the_site =
                to.canonicalize().is_ok_and(|to| is_readme || to.iter().any(|folder| folder == "docs"));
            assert!(is_on_the_site, "{} links to {link}", from.display());
            let is_there = |page: String| {
                page.lines().any(|line| line.starts_with('#') && anchor(line.trim_start_matches('#')) == section)
            };
            assert!(
                section.is_empty() || is_there(fs::read_to_string(to).unwrap()),
                "{} links to {link}",
                from.display()
            );
        }
    }
}
