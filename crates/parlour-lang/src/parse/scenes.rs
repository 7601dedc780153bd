use parlour_model::{Effect, Fact, Line, Link, Moment, Number, Operation, Problem, Scene};

use super::conditions::{link_at, mental_link};
use super::entities::{is_transfer, link_to_entity};
use super::opinions::is_view;
use super::{Grammar, Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// Scores, each with its factor.
type Terms = Vec<(Fact, Number)>;

impl Parser<'_> {
    pub(super) fn moment(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let turns_ago = cursor.is_kind(0, Kind::Number).then(|| cursor.turns(0)).transpose()?;
        if cursor.eat(if turns_ago.is_some() { "before the end" } else { "at the end" }) {
            return self.fixed_moment(turns_ago.unwrap_or(0), cursor, block);
        }
        cursor.expect(if turns_ago.is_some() { "ago" } else { "at start" })?;
        if turns_ago.is_none() && cursor.eat("when") {
            return self.first_impression(cursor, block);
        }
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
        } else if let Some(passage) = self.grammar.passage(cursor)? {
            scene.passages.push(passage);
        } else if self.grammar.promise(cursor, scene)? {
        } else if cursor.is(1, "becomes") {
            let who = self.grammar.who(cursor)?;
            cursor.advance();
            scene.promotions.push((who, cursor.name("a role")?));
        } else if self.impact_line(cursor, &mut scene.impact)? {
        } else if let Some(pursuit) = self.pursuit(cursor)? {
            scene.pursuits.push(pursuit);
        } else if cursor.is(1, "makes") && !cursor.is(0, "not") && !cursor.is(0, "label") {
            self.grammar.making(cursor, scene)?;
        } else if let Some(disclosure) = self.grammar.disclosure(cursor)? {
            scene.disclosures.push(disclosure);
        } else if cursor.is(0, "not")
            || is_view(cursor)
            || super::surroundings::link_of_life(cursor).is_some()
            || cursor.is(0, "label")
            || link_to_entity(cursor).is_some()
            || is_transfer(cursor)
            || cursor.is(1, "(")
            || link_at(cursor, 1).or(mental_link(cursor)).is_some()
        {
            scene.effects.extend(self.grammar.effects(cursor)?);
        } else {
            let problem = Problem::error(cursor.here(), "expected a line of dialogue or an effect")
                .help("dialogue looks like `x: \"Hello.\"`, and effects like `friends(x, y)` or `trust(y, x) += 10`");
            return Err(cursor.suggesting(
                problem,
                &[
                    "summary",
                    "phrase",
                    "label",
                    "when",
                    "while",
                    "salience",
                    "good for",
                    "bad for",
                    "praiseworthy",
                    "blameworthy",
                    "appealing",
                    "repellent",
                    "seen by",
                    "glimpsed by",
                    "facets",
                    "discuss",
                ],
            ));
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
        let effects = cursor.list(|cursor| {
            if is_transfer(cursor) {
                return self.transfer(cursor);
            }
            labels |= cursor.eat_keyword("label");
            let start = cursor.here();
            let (fact, operation) = if labels && !cursor.is(1, "(") {
                let name = cursor.name("a label")?;
                (
                    Fact { particulars: self.particulars(&name, cursor)?, ..Fact::new(name, Vec::new()) },
                    Operation::START,
                )
            } else if cursor.eat("not") {
                (self.fact(cursor)?, Operation::End)
            } else {
                let (fact, operation, terms) = self.change(cursor)?;
                return Ok(vec![Effect { terms, ..Effect::new(fact, operation, start.to(cursor.previous)) }]);
            };
            Ok(vec![Effect::new(fact, operation, start.to(cursor.previous))])
        })?;
        Ok(effects.concat())
    }

    fn change(self, cursor: &mut Cursor) -> Parsed<(Fact, Operation, Terms)> {
        let mut fact = self.fact(cursor)?;
        if !fact.link.is_some_and(Link::is_emotional) || ["=", "+=", "-="].iter().any(|sign| cursor.is(0, sign)) {
            return self.operation(cursor).map(|(operation, terms)| (fact, operation, terms));
        }
        let intensity = cursor.number_from(0, 1, "an intensity")?;
        if fact.people.len() == 1 {
            fact.people.extend(self.toward(cursor)?);
        }
        Ok((fact, Operation::Stir(intensity), Vec::new()))
    }

    fn operation(self, cursor: &mut Cursor) -> Parsed<(Operation, Terms)> {
        if let Some(sign) = cursor.choose(&[("=", None), ("+=", Some(1)), ("-=", Some(-1))]) {
            let (number, terms) = self.sum(cursor, sign.unwrap_or(1))?;
            return Ok((if sign.is_some() { Operation::Add(number) } else { Operation::Set(number) }, terms));
        } else if cursor.is(0, "+") || cursor.is(0, "-") {
            return Err(cursor.expected_one_of(&["+=", "-=", "="]));
        }
        let lasts = cursor.eat("for").then(|| cursor.turns(1)).transpose()?;
        Ok((Operation::Start { lasts, renews: !cursor.eat("unless already") }, Vec::new()))
    }

    /// Such as `debt(x, y) * 1.5 - purse(x) + 2`, as its number and its scores, all times a sign.
    pub(super) fn sum(self, cursor: &mut Cursor, sign: i64) -> Parsed<(Number, Terms)> {
        let (mut number, mut terms, mut next) = (Number::ZERO, Vec::new(), Some(1));
        while let Some(mut own_sign) = next {
            if cursor.is(0, "-") && cursor.is_kind(1, Kind::Word) && cursor.eat("-") {
                own_sign = -own_sign;
            }
            if cursor.is_kind(0, Kind::Word) && cursor.peek(1).is_some() {
                let (score, factor) = (self.fact(cursor)?, cursor.eat("*").then(|| cursor.weight()).transpose()?);
                terms.push((score, factor.unwrap_or(Number::ONE).times(sign * own_sign)));
            } else {
                let amount = cursor.number()?.times(sign * own_sign);
                if cursor.eat("*") {
                    terms.push((self.fact(cursor)?, amount));
                } else {
                    number += amount;
                }
            }
            next = cursor.choose(&[("+", 1), ("-", -1)]);
        }
        Ok((number, terms))
    }
}

fn tag(cursor: &mut Cursor) -> Parsed<String> {
    let mut words = vec![cursor.name("a tag")?.text];
    while let Ok(word) = cursor.take(Kind::Word, "") {
        words.push(word.text.to_owned());
    }
    Ok(words.join(" "))
}
