//! The answers to what an editor asks about one file.

use lsp_server::ErrorCode;
use parlour::tools::editor::{Colour, Coloured, Completion, Heading, Manuscript, Place, Position, Range};
use serde::Deserialize;
use serde_json::{Value, json};

use super::margins::plain;
use super::server::{Server, diagnostic};
use super::worlds::{OpenWorld, name_of};

pub const RUN_TEST: &str = "parlour.runTest";

/// Each colour as one of the protocol's own kinds of token, which every theme knows.
const COLOURS: [(Colour, &str); 8] = [
    (Colour::Comment, "comment"),
    (Colour::Keyword, "keyword"),
    (Colour::Text, "string"),
    (Colour::Number, "number"),
    (Colour::Role, "parameter"),
    (Colour::Character, "class"),
    (Colour::Fact, "function"),
    (Colour::Name, "enumMember"),
];
/// Fixes are looked for, for so many of the problems in a selection.
const MOST_MENDED: usize = 3;

pub struct Refusal(pub ErrorCode, pub String);

impl Refusal {
    pub fn not_open() -> Self {
        Self(ErrorCode::InvalidParams, "that file is not open".to_owned())
    }

    fn because(message: String) -> Self {
        Self(ErrorCode::RequestFailed, message)
    }
}

/// Whichever of these a request has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    position: Position,
    range: Range,
    new_name: String,
}

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {"triggerCharacters": ["{", "(", ".", "$"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "renameProvider": {"prepareProvider": true},
        "codeActionProvider": true,
        "codeLensProvider": {},
        "inlayHintProvider": true,
        "executeCommandProvider": {"commands": [RUN_TEST]},
        "semanticTokensProvider": {"legend": {"tokenTypes": COLOURS.map(|(_, name)| name), "tokenModifiers": []}, "full": true},
    })
}

fn completions(manuscript: &Manuscript, file: &str, at: Position) -> Value {
    let (range, all) = manuscript.completions(file, at);
    let item = |(place, Completion { text, sort }): (usize, &Completion)| {
        // The protocol's kinds are a keyword, a variable, a class, some text and a function.
        let kind = match *sort {
            "keyword" => 14,
            "role" => 6,
            "character" => 7,
            "phrase" => 1,
            _ => 3,
        };
        let edit = json!({"range": range, "newText": text});
        json!({"label": text, "kind": kind, "detail": sort, "filterText": text.trim_matches('"'), "sortText": format!("{place:05}"), "textEdit": edit})
    };
    // More fits once a word has begun.
    json!({"isIncomplete": range.start == range.end, "items": Vec::from_iter(all.iter().enumerate().map(item))})
}

fn hover(world: &OpenWorld, file: &str, at: Position) -> Value {
    let mut parts = Vec::new();
    if let Some((_, what, source)) = world.manuscript.describe(file, at) {
        let fenced = source.lines().map(|line| format!("\n{}", line.replace("```", "` ` `"))).collect::<String>();
        parts.push(if source.is_empty() { plain(&what) } else { format!("{}\n```parlour{fenced}\n```", plain(&what)) });
    }
    parts.extend(world.readings(file, at.line));
    for (_, count) in world.counts(file).iter().filter(|&&(line, _)| line == at.line) {
        parts.push(format!("This rule: {count} {}.", world.run_in_words()));
    }
    if parts.is_empty() {
        Value::Null
    } else {
        json!({"contents": {"kind": "markdown", "value": parts.join("\n\n---\n\n")}})
    }
}

fn symbol(heading: &Heading) -> Value {
    // The protocol's kinds are a class, an event, a property and a function.
    let kind = match &*heading.keyword {
        "character" | "template" => 5,
        "trigger" | "ending" | "test" => 24,
        _ if heading.parts.is_empty() && heading.line == heading.whole => 7,
        _ => 12,
    };
    let children = Vec::from_iter(heading.parts.iter().map(symbol));
    let name = if heading.text.trim().is_empty() { "…" } else { &heading.text };
    json!({"name": name, "kind": kind, "range": heading.whole, "selectionRange": heading.line, "children": children})
}

/// Five numbers for each, with its place counted from the one before.
fn tokens(coloured: &[Coloured]) -> Value {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for &Coloured { range: Range { start, end }, colour } in coloured {
        let across = start.character - if start.line == last.line { last.character } else { 0 };
        let kind = COLOURS.iter().position(|&(own, _)| own == colour).unwrap_or(0) as u32;
        data.extend([start.line - last.line, across, end.character - start.character, kind, 0]);
        last = start;
    }
    json!({"data": data})
}

impl Server {
    pub fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let unknown = || Refusal(ErrorCode::MethodNotFound, format!("Parlour does not answer `{method}`"));
        let question = method.strip_prefix("textDocument/").ok_or_else(unknown)?;
        if question == "rename" {
            // Its edits must fit the files that are not open.
            self.read_files();
        }
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let file = &name_of(uri);
        let root = self.documents.get(file).ok_or_else(Refusal::not_open)?.root.clone();
        let world = self.worlds.get(&root).ok_or_else(Refusal::not_open)?;
        let Params { position: at, range, new_name } =
            Params::deserialize(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))?;
        let manuscript = &world.manuscript;
        let locations = |places: Vec<Place>| {
            places
                .iter()
                .filter_map(|place| Some(json!({"uri": self.uri_of(&place.file)?, "range": place.range})))
                .collect()
        };
        let running = |name: &str| json!({"title": "Run this test", "command": RUN_TEST, "arguments": [uri, name]});
        let is_in_range = |own: Range| own.start.line <= range.end.line && range.start.line <= own.end.line;

        Ok(match question {
            "completion" => completions(manuscript, file, at),
            "hover" => hover(world, file, at),
            "definition" => locations(manuscript.definitions(file, at)),
            "references" => {
                let (mut all, is_whole) =
                    (manuscript.references(file, at), params["context"]["includeDeclaration"] != false);
                let left_out = if is_whole { Vec::new() } else { manuscript.definitions(file, at) };
                all.retain(|place| !left_out.contains(place));
                locations(all)
            }
            "documentSymbol" => manuscript.outline(file).iter().map(symbol).collect(),
            "formatting" => manuscript
                .format(file)
                .iter()
                .map(|edit| json!({"range": edit.place.range, "newText": edit.text}))
                .collect(),
            "semanticTokens/full" => tokens(&manuscript.colours(file)),
            "prepareRename" => {
                let (range, name) = manuscript.name_to_change(file, at).map_err(Refusal::because)?;
                json!({"range": range, "placeholder": name})
            }
            "rename" => {
                let renaming = manuscript.rename(file, at, &new_name).map_err(Refusal::because)?;
                self.next_offer = renaming.for_saves.map(|(file, lines)| (root, file, lines));
                self.workspace_edit(&renaming.edits)
            }
            "codeLens" => manuscript
                .tests(file)
                .iter()
                .map(|(name, lines)| json!({"range": Range { end: lines.start, ..*lines }, "command": running(name)}))
                .collect(),
            "inlayHint" => {
                let counts = world
                    .counts(file)
                    .into_iter()
                    .filter(|(line, _)| (range.start.line..=range.end.line).contains(line));
                let hint = |(line, count): (u32, String)| {
                    let tooltip = format!("{count} {}", world.run_in_words());
                    json!({"position": manuscript.end_of_line(file, line), "label": count, "paddingLeft": true, "tooltip": tooltip})
                };
                counts.map(hint).collect()
            }
            "codeAction" => {
                let draft = if world.is_stale { &world.draft.revised(manuscript.clone()) } else { &world.draft };
                let is_here = |place: &Place| place.file == *file && is_in_range(place.range);
                let mut actions = Vec::new();
                for finding in
                    draft.findings.iter().filter(|own| own.place.as_ref().is_some_and(is_here)).take(MOST_MENDED)
                {
                    for (rank, fix) in manuscript.fixes(finding).into_iter().enumerate() {
                        let (edit, diagnostics) = (self.workspace_edit(&[fix.edit]), [diagnostic(finding)]);
                        actions.push(json!({"title": fix.title, "kind": "quickfix", "isPreferred": rank == 0, "diagnostics": diagnostics, "edit": edit}));
                    }
                }
                let tests = manuscript.tests(file).into_iter().filter(|&(_, lines)| is_in_range(lines));
                actions
                    .extend(tests.map(
                        |(name, _)| json!({"title": format!("Run the test “{name}”"), "command": running(&name)}),
                    ));
                actions.into()
            }
            _ => return Err(unknown()),
        })
    }
}
