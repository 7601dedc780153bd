//! Scales, topics, sources and items, the facts about views, and reading and discussing.

use parlour_model::{
    Accord, Audience, Claim, Fact, Item, Link, Manner, Problem, Pursuit, Rating, Review, Scale, Source, Text, Topic,
    Tuning, limits,
};

use super::settings::half_life;
use super::{Grammar, Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

const USUAL_ROUNDS: u32 = 3;
/// Besides the scene's own two.
const USUAL_OTHERS: u32 = 4;

/// Whether a fact of this layer comes next.
pub(super) fn is_view(cursor: &Cursor) -> bool {
    (cursor.is(1, "of") && Link::VIEWS.iter().any(|link| cursor.is(0, link.name())))
        || (cursor.is(1, "subscribes") && cursor.is(2, "to"))
        || (cursor.is(1, "has") && cursor.is(2, "heard") && cursor.is(3, "of"))
}

/// A label, or a number from -1 to 1.
pub(super) fn rating(cursor: &mut Cursor) -> Parsed<Rating> {
    match cursor.peek(0).is_some_and(|token| token.is_name()) {
        true => cursor.name("a label").map(Rating::Label),
        false => cursor.number_from(-1, 1, "a rating").map(Rating::Number),
    }
}

fn review(cursor: &mut Cursor) -> Parsed<Review> {
    let source = cursor.eat("from").then(|| cursor.name("a source")).transpose()?;
    Ok(Review { source, rating: cursor.eat("rated").then(|| rating(cursor)).transpose()? })
}

fn at_most(cursor: &mut Cursor, most: u32) -> Parsed<u32> {
    let count = cursor.count(1)?;
    if count > most { Err(Problem::error(cursor.previous, format!("this may be {most} at most"))) } else { Ok(count) }
}

impl Grammar<'_> {
    /// `attitude of x on bridge`, `x subscribes to Courier` or `x has heard of "…"`, if one comes next.
    pub(super) fn view(self, cursor: &mut Cursor) -> Parsed<Option<Fact>> {
        if !is_view(cursor) {
            return Ok(None);
        } else if let Some(link) = Link::VIEWS.into_iter().find(|link| cursor.eat(&format!("{} of", link.name()))) {
            return self.view_by(link, cursor).map(Some);
        }
        let people = vec![self.who(cursor)?];
        let link = cursor.expect_choice(&[("subscribes to", Link::Subscribes), ("has heard of", Link::Heard)])?;
        Ok(Some(Fact::linked(cursor.name("a name")?, link, people)))
    }

    /// `x on bridge`.
    pub(super) fn view_by(self, link: Link, cursor: &mut Cursor) -> Parsed<Fact> {
        let people = vec![self.who(cursor)?];
        cursor.expect("on")?;
        Ok(Fact::linked(cursor.name("a topic")?, link, people))
    }

    /// `x agrees with y on bridge` or `x belongs to "for" on bridge`, if one comes next.
    pub(super) fn standing_on(self, cursor: &mut Cursor) -> Parsed<Option<Claim>> {
        let accord = Accord::ALL.into_iter().find(|accord| cursor.is(1, accord.verb()) && cursor.is(2, "with"));
        if accord.is_none() && !(cursor.is(1, "belongs") && cursor.is(2, "to")) {
            return Ok(None);
        }
        let who = self.who(cursor)?;
        cursor.advance();
        cursor.advance();
        let on = |cursor: &mut Cursor| cursor.expect("on").and_then(|()| cursor.name("a topic"));
        Ok(Some(match accord {
            Some(accord) => Claim::Accord(who, accord, self.who(cursor)?, on(cursor)?),
            None => Claim::Belongs { who, label: cursor.name("a label of the topic's scale")?, topic: on(cursor)? },
        }))
    }
}

impl Parser<'_> {
    pub(super) fn scale(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the scale")?;
        cursor.expect(":")?;
        let labels = cursor.list(|cursor| cursor.name("a label").map(|label| (label.clone(), Text::naming(&label))))?;
        if !(2..=limits::LABELS).contains(&labels.len()) {
            return Err(Problem::error(block.span(), format!("a scale has from 2 to {} labels", limits::LABELS)));
        }
        self.draft.world.opinions.scales.push(Scale { name, labels });
        Ok(Took::Line)
    }

    pub(super) fn topics(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let names = cursor.list(|cursor| cursor.name("a name for the topic"))?;
        let scale = cursor.eat("on").then(|| cursor.name("a scale")).transpose()?;
        let mut topics: Vec<_> =
            names.into_iter().map(|name| Topic { called: Text::naming(&name), name, scale: scale.clone() }).collect();
        self.called(block, topics.iter_mut().map(|topic| &mut topic.called).collect());
        self.draft.world.opinions.topics.extend(topics);
        Ok(Took::Block)
    }

    pub(super) fn source(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the source")?;
        let mut source = Source { called: Text::naming(&name), name, rating: None };
        self.rest_of_line(cursor, |_, cursor| {
            cursor.eat("rated").then(|| rating(cursor)).transpose().map(|own| source.rating = own)
        });
        self.called(block, vec![&mut source.called]);
        self.draft.world.opinions.sources.push(source);
        Ok(Took::Block)
    }

    pub(super) fn item(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the item")?;
        cursor
            .expect("on")
            .map_err(|problem| problem.help("name its topic, as in `item \"A new bridge?\" on bridge`"))?;
        let mut item = Item { called: Text::naming(&name), name, topic: cursor.name("a topic")?, reviews: Vec::new() };
        let mut line = |parser: &mut Self, cursor: &mut Cursor| {
            if cursor.eat("called") {
                item.called = parser.text(cursor)?;
            } else if cursor.is(0, "from") || cursor.is(0, "rated") {
                item.reviews.push(review(cursor)?);
            } else if !cursor.is_done() {
                return Err(cursor.expected_one_of(&["from", "rated", "called"]));
            }
            Ok(())
        };
        self.rest_of_line(cursor, &mut line);
        self.each_line(block, &mut line);
        self.draft.world.opinions.items.push(item);
        Ok(Took::Block)
    }

    pub(super) fn opinions(&mut self, _: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut tuned = false;
        self.each_line(block, |parser, cursor| {
            let (habits, tuning) = (&mut parser.draft.world.opinions.habits, &mut parser.draft.world.opinions.tuning);
            if cursor.eat("preset") {
                if tuned {
                    return Err(Problem::error(
                        cursor.previous,
                        "a preset sets every parameter, so it comes before them",
                    ));
                }
                *tuning = cursor.expect_choice(&[("default", Tuning::DEFAULT), ("published", Tuning::PUBLISHED)])?;
            } else if cursor.eat("children inherit through") {
                habits.parents = Some(cursor.name("a directed fact, such as `parent`")?);
            } else if cursor.eat("people read only in scenes") {
                habits.reading_turns = None;
            } else if cursor.eat("people read every") {
                habits.reading_turns = Some(cursor.turns(1)?);
            } else if cursor.eat("people take") {
                habits.subscriptions = cursor.count(0)?;
                cursor.expect_choice(&[("sources", ()), ("source", ())])?;
            } else if cursor.eat("subscriptions are") {
                habits.partisan = cursor.expect_choice(&[("partisan", true), ("random", false)])?;
            } else if cursor.eat("pretences halve in") {
                habits.candour_turns = half_life(cursor)?;
            } else if cursor.eat("groups form every") {
                habits.grouping_turns = cursor.turns(1)?;
            } else if let Some(parameter) = cursor.peek(0).and_then(|token| tuning.parameter(token.text)) {
                cursor.advance();
                (*parameter, tuned) = (cursor.number_from(0, 1, "a parameter")?.to_f64(), true);
            } else {
                let habits = [
                    "preset",
                    "children inherit through",
                    "people read every",
                    "people read only in scenes",
                    "people take",
                    "subscriptions are",
                    "pretences halve in",
                    "groups form every",
                ];
                let (known, problem) = (
                    [&habits, Tuning::NAMES].concat(),
                    Problem::error(cursor.here(), "this is not a setting of opinions"),
                );
                return Err(cursor.suggesting(problem.help(format!("the settings are: {}", known.join("; "))), &known));
            }
            Ok(())
        });
        Ok(Took::Block)
    }

    /// `x reads the news`, or `discuss bridge for 3 rounds with up to 4 z when …`, if one comes next.
    pub(super) fn pursuit(&self, cursor: &mut Cursor) -> Parsed<Option<Pursuit>> {
        let start = cursor.here();
        let reader = (cursor.is(1, "reads") && !cursor.is(2, "(") && !cursor.is(0, "label"))
            .then(|| self.grammar.who(cursor))
            .transpose()?;
        if !cursor.eat_keyword(if reader.is_some() { "reads" } else { "discuss" }) {
            return Ok(None);
        }
        let subject = (!cursor.eat("the news")).then(|| cursor.name("a topic, an item or `the news`")).transpose()?;
        let manner = match reader {
            Some(who) => Manner::Read(who),
            None => self.discussion(cursor)?,
        };
        Ok(Some(Pursuit { subject, manner, span: start.to(cursor.previous) }))
    }

    fn discussion(&self, cursor: &mut Cursor) -> Parsed<Manner> {
        let (mut rounds, mut others, mut most) = (USUAL_ROUNDS, None, USUAL_OTHERS);
        if cursor.eat("for") {
            rounds = at_most(cursor, limits::ROUNDS)?;
            cursor.expect_choice(&[("rounds", ()), ("round", ())])?;
        }
        if cursor.eat("with") {
            let stated = cursor.eat("up to").then(|| at_most(cursor, limits::MEETING)).transpose()?;
            let audience = if cursor.eat("others") { Audience::Everyone } else { self.audience(cursor)? };
            most = stated.unwrap_or(if matches!(audience, Audience::Everyone) { limits::MEETING } else { most });
            others = Some(audience);
        }
        Ok(Manner::Discuss { rounds, others, most })
    }
}
