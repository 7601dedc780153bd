use parlour_model::{Effect, Fact, Line, Moment, Operation, Problem, Scene};

use super::conditions::link_at;
use super::{Grammar, Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

impl Parser<'_> {
    pub(super) fn moment(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let turns_ago = cursor.is_kind(0, Kind::Number).then(|| cursor.turns(0)).transpose()?;
        cursor.expect(if turns_ago.is_some() { "ago" } else { "at start" })?;
        let mut moment = Moment { turns_ago, scene: Scene::default(), span: block.span() };
        self.each_line(block, |parser, cursor| parser.scene_line(cursor, &mut moment.scene));
        self.draft.world.backstory.push(moment);
        Ok(Took::Block)
    }

    pub(super) fn scene_line(&self, cursor: &mut Cursor, scene: &mut Scene) -> Parsed<()> {
        if cursor.is(1, ":") || (cursor.is(1, "to") && cursor.is(3, ":")) {
            scene.lines.push(self.dialogue(cursor)?);
        } else if cursor.eat_keyword("summary") {
            if scene.summary.replace(self.text(cursor)?).is_some() {
                return Err(Problem::error(cursor.previous, "this scene already has a summary"));
            }
        } else if cursor.eat_keyword("phrase") {
            scene.phrases.push(self.phrase(cursor)?);
        } else if cursor.is(0, "not") || cursor.is(0, "label") || cursor.is(1, "(") || link_at(cursor, 1).is_some() {
            scene.effects.extend(self.grammar.effects(cursor)?);
        } else {
            let problem = Problem::error(cursor.here(), "expected a line of dialogue or an effect")
                .help("dialogue looks like `x: \"Hello.\"`, and effects like `friends(x, y)` or `trust(y, x) += 10`");
            return Err(cursor.suggesting(problem, &["summary", "phrase", "label", "when", "while", "salience"]));
        }
        Ok(())
    }

    fn dialogue(&self, cursor: &mut Cursor) -> Parsed<Line> {
        let speaker = (!cursor.eat("narrator")).then(|| self.grammar.who(cursor)).transpose()?;
        let listener = cursor.eat("to").then(|| self.grammar.who(cursor)).transpose()?;
        cursor.expect(":")?;
        let (text, mut tags) = (self.text(cursor)?, Vec::new());
        if cursor.eat("[") {
            tags = cursor.list(tag)?;
            cursor.expect("]")?;
        }
        cursor.finish().map_err(|problem| problem.help("a quotation mark inside a line is written `\\\"`"))?;
        Ok(Line { speaker, listener, text, tags })
    }
}

impl Grammar<'_> {
    pub fn effects(self, cursor: &mut Cursor) -> Parsed<Vec<Effect>> {
        let mut labels = false;
        cursor.list(|cursor| {
            labels |= cursor.eat_keyword("label");
            let start = cursor.here();
            let (fact, operation) = if labels && !cursor.is(1, "(") {
                (Fact::new(cursor.name("a label")?, Vec::new()), Operation::START)
            } else if cursor.eat("not") {
                (self.fact(cursor)?, Operation::End)
            } else {
                (self.fact(cursor)?, operation(cursor)?)
            };
            Ok(Effect { fact, operation, span: start.to(cursor.previous) })
        })
    }
}

fn tag(cursor: &mut Cursor) -> Parsed<String> {
    let mut words = vec![cursor.name("a tag")?.text];
    while let Ok(word) = cursor.take(Kind::Word, "") {
        words.push(word.text.to_owned());
    }
    Ok(words.join(" "))
}

fn operation(cursor: &mut Cursor) -> Parsed<Operation> {
    Ok(if cursor.eat("=") {
        Operation::Set(cursor.number()?)
    } else if cursor.eat("+=") {
        Operation::Add(cursor.number()?)
    } else if cursor.eat("-=") {
        Operation::Add(-cursor.number()?)
    } else if cursor.is(0, "+") || cursor.is(0, "-") {
        return Err(cursor.expected_one_of(&["+=", "-=", "="]));
    } else {
        let lasts = cursor.eat("for").then(|| cursor.turns(1)).transpose()?;
        Operation::Start { lasts, renews: !cursor.eat("unless already") }
    })
}
