//! Reads `.parlour` text into the model. A faulty line is reported, and reading goes on with the next.

mod bodies;
mod chapters;
mod clock;
mod conditions;
mod declarations;
mod entities;
mod gatherings;
mod institution;
mod knowledge;
mod learning;
mod lessons;
mod life;
mod lives;
mod measures;
mod mind;
mod nouns;
mod opinions;
pub(crate) mod parameters;
mod phrases;
mod plans;
mod population;
mod promises;
mod replies;
mod rules;
mod scenarios;
mod scenes;
mod schemes;
mod settings;
mod stages;
mod surroundings;
mod sweep;
mod tables;
mod telling;
mod template;
mod triggers;

/// After a comma, these end a list of names that are being declared.
pub(crate) const AFTER_NAMES: [&str; 2] = ["usually", "lasts"];

use parlour_model::{Clock, Name, Problem, Span, Text, World};
use rustc_hash::FxHashSet;

pub(crate) use self::clock::USUAL_CLOCK;
pub(crate) use self::conditions::Grammar;
pub(crate) use self::declarations::{REACHES, SORTS};
pub(crate) use self::measures::parse_observations;
pub(crate) use self::nouns::Nouns;
pub(crate) use self::parameters::unknown_parameter;
pub(crate) use self::plans::order;
#[cfg(feature = "compiler")]
pub(crate) use self::rules::is_leaning;
pub(crate) use self::settings::SWITCHES;
pub use self::sweep::parse_sweep;
pub(crate) use self::template::{FORMS, TagSort, VERBS, tag_sort};
use crate::syntax::{Block, Cursor, Kind, Notes, Parsed, lex, unescape};

#[rustfmt::skip]
const KEYWORDS: [&str; 69] = [
    "world", "trait", "status", "relationship", "score", "label", "directed", "personal", "mutual", "category", "thing",
    "pronouns", "phrase", "character", "at start", "consider", "theory", "exchange", "trigger", "goal", "test",
    "names", "template", "household", "group", "generate", "renamed", "dimension", "prospect", "display",
    "scale", "topic", "source", "item", "opinions", "table",
    "map", "place", "need", "object", "action", "role", "scene", "norm", "feature", "ancestor", "body", "never",
    "temperament", "habits", "knowledge", "story", "taught", "parameter", "guise", "ending", "epilogue",
    "scheme", "gathering", "chapter", "director", "use", "pack", "extend", "replace", "remove", "voice", "wording",
    "lives",
];

/// What reading some files gave.
#[derive(Default)]
pub(crate) struct Draft {
    pub world: World,
    /// The names of rules that had a faulty line. They are checked for other problems, and then left out.
    pub faulty: FxHashSet<Span>,
    pub tables: Vec<crate::table::Table>,
    /// The file that the map is to come from.
    pub tiled: Option<crate::map::Tiled>,
}

struct Parser<'a> {
    grammar: Grammar<'a>,
    problems: &'a mut Vec<Problem>,
    draft: Draft,
    world_block: Option<Span>,
    /// Their names. In a gathering, an exchange looks like an effect.
    exchanges: FxHashSet<String>,
}

/// `parameters` are those that have been written in, and the problems that came of that.
pub(crate) fn parse_blocks(
    all: &[Block],
    (parameters, unresolved): (Vec<Name>, Vec<Problem>),
    fallback: Option<Clock>,
    notes: Option<&Notes>,
    problems: &mut Vec<Problem>,
) -> Draft {
    // Whether a name is a character or a role depends on the whole cast, wherever it is declared.
    let named = |keyword| -> FxHashSet<_> {
        let declarations = all.iter().filter(|block| block.tokens[0].is(keyword));
        declarations.filter_map(|block| Some(unescape(block.tokens.get(1)?.text))).collect()
    };
    let cast = named("character");
    let with_years = |clock| Clock { days_a_year: lives::days_a_year(all), ..clock };
    let (clock, nouns) = (clock::find(all, problems).map(with_years), Nouns::in_source(all));
    let mut parser = Parser {
        grammar: Grammar::new(&cast, &nouns, clock.or_else(|| clock::find_calendar(all).map(with_years)).or(fallback))
            .noting(notes),
        problems,
        draft: Draft::default(),
        world_block: None,
        exchanges: named("exchange"),
    };
    clock.into_iter().for_each(|clock| clock::adopt(clock, &mut parser.draft.world));
    parser.each_block(all, Parser::top_level);
    let mut draft = parser.draft;
    draft.world.parameters = parameters;
    draft.world.entity_roles = nouns.roles.iter().cloned().collect();
    draft.world.entity_roles.sort_unstable();
    // A use of an unknown parameter is also a slip of syntax, which need not be said twice.
    let places: FxHashSet<_> = unresolved.iter().map(|own| own.span).collect();
    problems.retain(|problem| !places.contains(&problem.span));
    problems.extend(unresolved);
    draft
}

/// Reads an exchange between named characters, such as `insult(Mara, Tom)`.
pub fn parse_move(text: &str) -> Result<parlour_model::Move, Problem> {
    parse_fragment(text, (&FxHashSet::default(), &Nouns::default()), None, |_, cursor| scenarios::named_move(cursor))
}

pub(crate) fn parse_fragment<T>(
    text: &str,
    (cast, nouns): (&FxHashSet<String>, &Nouns),
    clock: Option<Clock>,
    read: impl Fn(Grammar, &mut Cursor) -> Parsed<T>,
) -> Parsed<T> {
    let (tokens, _) = lex(text, Span::NOWHERE.file, 0);
    let mut cursor = Cursor::new(&tokens, Span::NOWHERE);
    cursor.clock = clock;
    let mut nouns = std::borrow::Cow::Borrowed(nouns);
    if Nouns::brings_in_roles(&tokens) {
        nouns.to_mut().note_roles(&tokens);
    }
    let read = read(Grammar::new(cast, &nouns, clock), &mut cursor)?;
    cursor.finish().map(|()| read)
}

/// Whether a statement has dealt with the lines indented under it.
#[derive(PartialEq)]
enum Took {
    Line,
    Block,
}

impl Parser<'_> {
    /// Reads each block with `read`, and reports what it leaves unread.
    fn each_block(&mut self, blocks: &[Block], mut read: impl FnMut(&mut Self, &mut Cursor, &Block) -> Parsed<Took>) {
        for block in blocks {
            let mut cursor = block.cursor();
            (cursor.clock, cursor.notes) = (self.grammar.clock, self.grammar.notes);
            match read(self, &mut cursor, block).and_then(|took| cursor.finish().map(|()| took)) {
                Err(problem) => self.problems.push(problem),
                Ok(Took::Line) if !block.children.is_empty() => self.problems.push(
                    Problem::error(block.children[0].span(), "this line is indented under one that takes no lines")
                        .help(
                            "line it up with the one above; to carry a list on to the next line, end it with a comma",
                        ),
                ),
                Ok(_) => {}
            }
        }
    }

    /// Like `each_block`, for lines that have none under them.
    fn each_line(&mut self, parent: &Block, mut read: impl FnMut(&mut Self, &mut Cursor) -> Parsed<()>) {
        self.each_block(&parent.children, |parser, cursor, _| read(parser, cursor).map(|()| Took::Line));
    }

    /// Reports a fault in the rest of a block's first line, so that the lines under it are still read.
    fn rest_of_line(&mut self, cursor: &mut Cursor, read: impl FnOnce(&mut Self, &mut Cursor) -> Parsed<()>) {
        if let Err(problem) = read(self, cursor).and_then(|()| cursor.finish()) {
            self.problems.push(problem);
        }
        while cursor.advance().is_some() {}
    }

    /// Reads a rule's lines, and notes the rule as faulty if any of them is.
    fn guarded<T>(&mut self, name: Span, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.problems.len();
        let read = read(self);
        if self.problems.len() > before {
            self.draft.faulty.insert(name);
        }
        read
    }

    fn text(&self, cursor: &mut Cursor) -> Parsed<Text> {
        let token = cursor.take(Kind::Quoted, "some text in \"double quotes\"")?;
        Ok(Text::new(self.grammar.template(token.text, token.span.file, token.text_start)?, token.span))
    }

    fn top_level(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let keyword = cursor.peek(0).filter(|token| token.kind == Kind::Word).map_or("", |token| token.text);
        let read = match keyword {
            "trait" | "status" | "relationship" | "score" | "label" | "directed" | "personal" | "mutual" => {
                return self.facts(cursor, block);
            }
            "at" => return self.moment(cursor, block),
            _ if cursor.is_kind(0, Kind::Number) => return self.moment(cursor, block),
            "world" => Self::world,
            "category" => Self::category,
            "thing" => Self::things,
            "pronouns" => Self::pronouns,
            "phrase" => Self::shared_phrase,
            "voice" => Self::voice,
            "wording" => Self::wording,
            "character" => Self::character,
            "consider" => Self::lone_consideration,
            "theory" => Self::theory,
            "exchange" => Self::exchange,
            "trigger" => Self::trigger,
            "ending" => Self::story_ending,
            "epilogue" => Self::epilogue,
            "scheme" => Self::scheme,
            "gathering" => Self::gathering,
            "chapter" => Self::chapter,
            "director" => Self::director,
            "names" => Self::name_list,
            "template" => Self::archetype,
            "household" => Self::household,
            "group" if cursor.is(2, "of") => Self::group,
            "group" => Self::named_groups,
            "guise" => Self::guise,
            "generate" => Self::generate,
            "renamed" => Self::rename,
            "dimension" => Self::dimension,
            "prospect" => Self::prospect,
            "display" => Self::display,
            "scale" => Self::scale,
            "topic" => Self::topics,
            "source" => Self::source,
            "item" => Self::item,
            "opinions" => Self::opinions,
            "table" => Self::table,
            "temperament" => Self::temperament,
            "habits" => Self::raised,
            "knowledge" => Self::knowledge,
            "lives" => Self::lives,
            "taught" => Self::lesson,
            "story" => Self::story,
            "map" => Self::map,
            "place" => Self::places,
            "need" => Self::needs,
            "object" => Self::objects,
            "action" => Self::action,
            "role" => Self::roles,
            "scene" => Self::place_scene,
            "norm" => Self::norm,
            "feature" => Self::feature,
            "ancestor" => Self::ancestor,
            "body" => Self::body,
            "never" => Self::taboo,
            "goal" if cursor.is(2, "(") => Self::goal,
            "goal" => Self::story_goal,
            "test" => Self::scenario,
            _ => {
                let help = "a line at the margin starts with a word such as `trait`, `character`, `consider`, `exchange` \
                            or `trigger`, and the lines that belong to it are indented";
                return Err(cursor.suggesting(cursor.expected("a declaration").help(help), &KEYWORDS));
            }
        };
        cursor.advance();
        read(self, cursor, block)
    }
}
