//! Maps, places, needs, objects and actions.

use parlour_model::{
    Action, FactKind, Handling, Name, ObjectKind, PlaceKind, Problem, Reach, Scene, Tenant, Text, Verb, limits, parts,
};

use super::declarations::declared_names;
use super::{Parser, Took};
use crate::map::Sketch;
use crate::syntax::{Block, Cursor, Parsed};

const HOURS_TO_FILL: [(&str, f64); 5] =
    [("hunger", 24.0), ("thirst", 16.0), ("fatigue", 24.0), ("company", 12.0), ("safety", 48.0)];
#[rustfmt::skip]
const VERBS: [(&str, Verb); 10] = [
    ("uses up", Verb::UsesUp), ("uses", Verb::Uses), ("makes", Verb::Makes(1)), ("picks up", Verb::PicksUp),
    ("drops", Verb::Drops), ("stows", Verb::Stows), ("wears", Verb::Wears), ("takes off", Verb::TakesOff),
    ("gets", Verb::Gets), ("gives", Verb::Gives),
];

fn amount(cursor: &mut Cursor) -> Parsed<u32> {
    match cursor.count(1)? {
        count if count as usize <= limits::STORED => Ok(count),
        _ => Err(Problem::error(cursor.previous, format!("this may be {} at most", limits::STORED))),
    }
}

fn alone<'a, T>(declared: &'a mut [T], cursor: &Cursor) -> Parsed<&'a mut T> {
    match declared {
        [only] => Ok(only),
        _ => Err(Problem::error(cursor.here(), "this line needs a declaration of one name alone")),
    }
}

impl Parser<'_> {
    pub(super) fn map(&mut self, _: &mut Cursor, block: &Block) -> Parsed<Took> {
        if self.draft.world.life.map.is_some() {
            return Err(Problem::fatal(block.span(), "there is already a map"));
        }
        let (mut sketch, mut repeats) = (Sketch::default(), None);
        self.each_line(block, |_, cursor| {
            if cursor.eat("repeats for every") {
                repeats = Some(cursor.count(1)?);
                cursor.expect("people")
            } else {
                sketch.read_line(cursor)
            }
        });
        self.draft.tiled = sketch.take_tiled();
        let drawn = sketch.finish(block.span(), self.problems);
        self.draft.world.life.map = Some(parlour_model::Map { repeats, ..drawn });
        Ok(Took::Block)
    }

    pub(super) fn places(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let names = declared_names(cursor, "a name for the place")?;
        let tenant = match cursor.eat("for each") {
            true if cursor.eat("household") => Some(Tenant::Household),
            true => Some(Tenant::Each(cursor.name("a role, or `household`")?)),
            false => None,
        };
        let mut places: Vec<_> = names
            .into_iter()
            .map(|name| PlaceKind { called: Text::naming(&name), name, tenant: tenant.clone() })
            .collect();
        self.called(block, places.iter_mut().map(|place| &mut place.called).collect());
        self.draft.world.life.places.extend(places);
        Ok(Took::Block)
    }

    pub(super) fn needs(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let names = declared_names(cursor, "a name for the need")?;
        let (stated, mut needs) =
            (cursor.eat("fills in").then(|| super::settings::half_life(cursor)).transpose()?, Vec::new());
        for name in names {
            let fills = match (stated, HOURS_TO_FILL.iter().find(|known| known.0 == name.text)) {
                (Some(steps), _) => steps,
                (None, Some((_, hours))) => cursor.minutes(60.0 * hours)?,
                (None, None) => {
                    return Err(
                        Problem::error(name.span, "this does not say how fast it rises").help("add `fills in 8 hours`")
                    );
                }
            };
            needs.push(FactKind { fills: Some(fills), ..FactKind::unit_score(name, Reach::Personal, false) });
        }
        self.called(block, needs.iter_mut().map(|need| &mut need.called).collect());
        self.draft.world.facts.extend(needs);
        Ok(Took::Block)
    }

    pub(super) fn objects(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let object =
            |name| ObjectKind { called: Text::naming(&name), name, uses: None, stocks: Vec::new(), issued: Vec::new() };
        let mut objects: Vec<_> = declared_names(cursor, "a name for the object")?.into_iter().map(object).collect();
        self.each_line(block, |parser, cursor| {
            let object = alone(&mut objects, cursor)?;
            if cursor.eat("wears out after") {
                object.uses = Some(cursor.count(1)?);
                cursor.expect_choice(&[("uses", ()), ("use", ())])?;
            } else if cursor.eat("starts with") {
                let count = amount(cursor)?;
                cursor.expect("in each")?;
                object.stocks.push((count, cursor.name("a place")?));
            } else if let Some(worn) = cursor.choose(&[("carried by each", false), ("worn by each", true)]) {
                object.issued.extend(cursor.list(|cursor| Ok((cursor.name("a role")?, worn)))?);
            } else if cursor.eat("called") {
                object.called = parser.text(cursor)?;
            } else {
                return Err(cursor.expected_one_of(&[
                    "wears out after",
                    "starts with",
                    "carried by each",
                    "worn by each",
                    "called",
                ]));
            }
            Ok(())
        });
        self.draft.world.life.objects.extend(objects);
        Ok(Took::Block)
    }

    /// `name(x)` or `name(x, y)`.
    pub(super) fn signature(&self, cursor: &mut Cursor) -> Parsed<(Name, Vec<Name>)> {
        let name = cursor.name("a name")?;
        cursor.expect("(").map_err(|problem| problem.help("name its roles, as in `sleep(x)`"))?;
        let mut roles = vec![self.grammar.role(cursor)?];
        roles.extend(cursor.eat(",").then(|| self.grammar.role(cursor)).transpose()?);
        cursor.expect(")").map(|()| (name, roles))
    }

    pub(super) fn action(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let (name, roles) = self.signature(cursor)?;
        let mut action = Action {
            called: Text::naming(&name),
            name,
            roles,
            conditions: Vec::new(),
            place: None,
            steps: 0,
            varies: false,
            until: Vec::new(),
            handlings: Vec::new(),
            parts: parts::LEGS | parts::HANDS,
            asleep: false,
            gesture: None,
            scene: Scene::default(),
        };
        self.header_when(cursor, &mut action.conditions);
        self.each_line(block, |parser, cursor| parser.action_line(cursor, &mut action));
        if action.steps == 0 {
            action.steps = self.grammar.clock.filter(|_| !action.until.is_empty()).map_or(1, |clock| clock.steps_a_day);
        }
        self.draft.world.life.actions.push(action);
        Ok(Took::Block)
    }

    fn action_line(&self, cursor: &mut Cursor, action: &mut Action) -> Parsed<()> {
        if cursor.is(1, ":") || (cursor.is(1, "(") && !cursor.is(0, "when") && !cursor.is(0, "until")) {
            self.scene_line(cursor, &mut action.scene)?;
        } else if let Some(verb) = cursor.choose(&VERBS) {
            action.handlings.extend(cursor.list(|cursor| self.handling(cursor, verb, &action.roles))?);
        } else if cursor.eat("at") {
            action.place = Some(cursor.name("a place")?);
        } else if cursor.eat("takes") {
            (action.varies, action.steps) = (cursor.eat("about"), cursor.turns(1)?);
        } else if cursor.eat("until") {
            action.until.extend(self.grammar.conditions(cursor)?);
        } else if cursor.eat("needs only") {
            action.parts = cursor.expect_choice(&[("hands", parts::HANDS), ("voice", parts::VOICE)])?;
        } else if let Some(asleep) = cursor.choose(&[("silent", false), ("asleep", true)]) {
            (action.parts, action.asleep) = (action.parts | parts::VOICE, action.asleep || asleep);
        } else if cursor.eat("gesture") {
            action.gesture = Some(cursor.name("a gesture")?);
        } else if cursor.eat("called") {
            action.called = self.text(cursor)?;
        } else if !self.when(cursor, &mut action.conditions)? {
            let known: Vec<_> = VERBS
                .iter()
                .map(|verb| verb.0)
                .chain(["at", "takes", "until", "silent", "asleep", "gesture"])
                .collect();
            let line = *cursor;
            self.scene_line(cursor, &mut action.scene).map_err(|problem| {
                if problem.span == line.here() { line.suggesting(problem, &known) } else { problem }
            })?;
        }
        Ok(())
    }

    fn handling(&self, cursor: &mut Cursor, mut verb: Verb, roles: &[Name]) -> Parsed<Handling> {
        if verb == Verb::Makes(1) && cursor.is_kind(0, crate::syntax::Kind::Number) {
            verb = Verb::Makes(amount(cursor)?);
        }
        let object = cursor.name("an object")?;
        if matches!(verb, Verb::Gets | Verb::Gives) {
            cursor.expect(if verb == Verb::Gets { "from" } else { "to" })?;
            self.second_role(cursor, roles)?;
        }
        let there = matches!(verb, Verb::PicksUp | Verb::Drops)
            || (matches!(verb, Verb::Uses | Verb::UsesUp | Verb::Makes(_)) && cursor.eat("there"));
        Ok(Handling { verb, object, there })
    }

    fn second_role(&self, cursor: &mut Cursor, roles: &[Name]) -> Parsed<()> {
        super::plans::expect_second(&self.grammar.role(cursor)?, roles)
    }
}
