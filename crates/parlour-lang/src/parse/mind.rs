//! Personality, appraisal, prospects, display rules and telling.

use parlour_model::{
    Agent, Appraisal, Aspect, Audience, Claim, Comparison, Condition, Dimension, Display, Effect, Fact, FactKind,
    FactTest, FirstImpression, Impact, Influence, Link, Name, Number, Operation, Pretence, Problem, Prospect, Reach,
    Silence, Test, Trigger, Who,
};

use super::conditions::mental_link;
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// Each opening, with what it appraises and whether it counts against.
const ASPECTS: [(&str, (Aspect, bool)); 6] = [
    ("good for", (Aspect::Outcome, false)),
    ("bad for", (Aspect::Outcome, true)),
    ("praiseworthy", (Aspect::Deed, false)),
    ("blameworthy", (Aspect::Deed, true)),
    ("appealing", (Aspect::Appeal, false)),
    ("repellent", (Aspect::Appeal, true)),
];

const INFLUENCES: [(&str, Influence); 5] = [
    ("shaped by", Influence::ShapedBy),
    ("strengthens", Influence::Strengthens),
    ("prolongs", Influence::Prolongs),
    ("favours", Influence::Favours),
    ("lifts", Influence::Lifts),
];

/// `extraversion 0.6, neuroticism -0.3`.
pub(super) fn degrees(cursor: &mut Cursor, what: &str) -> Parsed<Vec<(Name, Number)>> {
    cursor.list(|cursor| Ok((cursor.name(what)?, cursor.number_from(-1, 1, what)?)))
}

impl Parser<'_> {
    /// Reads an appraisal or an audience, if one comes next.
    pub(super) fn impact_line(&self, cursor: &mut Cursor, impact: &mut Impact) -> Parsed<bool> {
        let (start, line) = (cursor.here(), *cursor);
        if cursor.is(1, "(") {
            return Ok(false);
        } else if cursor.eat("seen by") {
            impact.audience.push(self.audience(cursor)?);
            return Ok(true);
        } else if cursor.eat("glimpsed by") {
            impact.glimpses.push(self.audience(cursor)?);
            return Ok(true);
        } else if cursor.eat("heard within") {
            impact.audience.push(Audience::Earshot(cursor.count(1)?, start.to(cursor.previous)));
            return Ok(true);
        }
        let Some((aspect, against)) = cursor.choose(&ASPECTS) else { return Ok(false) };
        let mut whom = (aspect == Aspect::Outcome).then(|| self.grammar.who(cursor)).transpose()?;
        let amount = cursor.number_from(0, 1, "an appraisal")?;
        let agent = match cursor.eat(if aspect == Aspect::Outcome { "by" } else { "of" }) {
            true if aspect == Aspect::Outcome && cursor.eat("nobody") => Agent::Nobody,
            true => Agent::Named(self.grammar.who(cursor)?),
            false => Agent::Usual,
        };
        if aspect != Aspect::Outcome && cursor.eat("to") {
            whom = Some(self.grammar.who(cursor)?);
        }
        let mut conditions = Vec::new();
        self.when(cursor, &mut conditions)?;
        let (amount, span) = (if against { -amount } else { amount }, start.to(cursor.previous));
        impact.appraisals.push(Appraisal { aspect, amount, whom, agent, conditions, span, title: line.rest_as_code() });
        Ok(true)
    }

    /// Like `impact_line`, where there is no scene for an emotion that is stated outright to be an effect of.
    pub(super) fn shared_impact_line(&self, cursor: &mut Cursor, impact: &mut Impact) -> Parsed<bool> {
        if !mental_link(cursor).is_some_and(Link::is_emotional) {
            return self.impact_line(cursor, impact);
        }
        let effects = self.grammar.effects(cursor)?;
        if let Some(other) = effects.iter().find(|effect| !matches!(effect.operation, Operation::Stir(_))) {
            return Err(Problem::error(other.span, "this effect belongs under an outcome"));
        }
        impact.stated.extend(effects);
        Ok(true)
    }

    pub(super) fn audience(&self, cursor: &mut Cursor) -> Parsed<Audience> {
        if cursor.eat("everyone") {
            return Ok(Audience::Everyone);
        } else if cursor.eat("nobody") {
            return Ok(Audience::Nobody);
        }
        let (start, who, mut conditions) = (cursor.here(), self.grammar.who(cursor)?, Vec::new());
        self.when(cursor, &mut conditions)?;
        Ok(Audience::Some(who, conditions, start.to(cursor.previous)))
    }

    pub(super) fn first_impression(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let (conditions, mut effects) = (self.grammar.conditions(cursor)?, Vec::new());
        self.each_line(block, |parser, cursor| parser.grammar.effects(cursor).map(|more| effects.extend(more)));
        self.draft.world.mind.first_impressions.push(FirstImpression { conditions, effects, span: block.span() });
        Ok(Took::Block)
    }

    pub(super) fn dimension(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the dimension")?;
        let (mut score, mut influences) = (FactKind::unit_score(name.clone(), Reach::Personal, true), Vec::new());
        self.each_line(block, |parser, cursor| {
            if cursor.eat("called") {
                return parser.text(cursor).map(|called| score.called = called);
            }
            let (influence, names) = (cursor.expect_choice(&INFLUENCES)?, cursor.list(|cursor| cursor.name("a name"))?);
            cursor.expect("by")?;
            let amount = cursor.number_from(-3, 3, "an influence")?;
            influences.extend(names.into_iter().map(|name| (influence, name, amount)));
            Ok(())
        });
        self.draft.world.facts.push(score);
        self.draft.world.mind.dimensions.push(Dimension { name, influences });
        Ok(Took::Block)
    }

    pub(super) fn prospect(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the prospect")?;
        cursor.expect("(").map_err(|problem| problem.help("name its roles, as in `prospect pardon(x)`"))?;
        let mut roles = vec![self.grammar.role(cursor)?];
        roles.extend(cursor.eat(",").then(|| self.grammar.role(cursor)).transpose()?);
        cursor.expect(")")?;
        let lasts = cursor.eat("lasts").then(|| cursor.turns(1)).transpose()?;
        let reach = if roles.len() == 1 { Reach::Personal } else { Reach::Directed };
        let mut score = FactKind::unit_score(name.clone(), reach, false);
        let mut prospect = Prospect { name, roles, lasts, impact: Impact::default() };
        self.each_block(&block.children, |parser, cursor, block| {
            if let Some(ending) = cursor.choose(&[("comes true", Number::ONE), ("falls through", Number::ZERO)]) {
                return parser.ending(&prospect, ending, cursor, block);
            } else if cursor.eat("called") {
                score.called = parser.text(cursor)?;
            } else if !(cursor.is(1, "for") && parser.impact_line(cursor, &mut prospect.impact)?) {
                return Err(cursor.expected_one_of(&["good for", "bad for", "comes true", "falls through", "called"]));
            }
            Ok(Took::Line)
        });
        self.draft.world.facts.push(score);
        self.draft.world.mind.prospects.push(prospect);
        Ok(Took::Block)
    }

    /// How a prospect ends is a trigger, which sets its likelihood while it is still open.
    fn ending(&mut self, prospect: &Prospect, ending: Number, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let span = block.span();
        let how = if ending == Number::ONE { "came true" } else { "fell through" };
        let name = Name::new(format!("{} {how}", prospect.name.text), span);
        let mut trigger = Trigger { name, ends_prospect: true, ..Trigger::default() };
        let fact = Fact::new(prospect.name.clone(), prospect.roles.iter().cloned().map(Who::Role).collect());
        for test in [Test::Compare(Comparison::Greater, Number::ZERO), Test::Compare(Comparison::Less, Number::ONE)] {
            trigger.conditions.push(Condition::new(Claim::Fact(FactTest::new(fact.clone(), test)), span));
        }
        cursor.expect("when")?;
        trigger.conditions.extend(self.grammar.conditions(cursor)?);
        trigger.scene.effects.push(Effect::new(fact, Operation::Set(ending), span));
        self.guarded(span, |parser| {
            parser.each_line(block, |parser, cursor| parser.scene_line(cursor, &mut trigger.scene))
        });
        self.draft.world.triggers.push(trigger);
        Ok(Took::Block)
    }

    pub(super) fn display(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name in \"double quotes\"")?;
        let mut display = Display { name, conditions: Vec::new(), pretences: Vec::new(), silences: Vec::new() };
        self.guarded(display.name.span, |parser| {
            parser.header_when(cursor, &mut display.conditions);
            parser.each_line(block, |parser, cursor| {
                if cursor.is(1, "hides") && cursor.is(3, "(") {
                    display.silences.push(parser.silence(cursor)?);
                } else if !parser.when(cursor, &mut display.conditions)? {
                    display.pretences.push(parser.pretence(cursor)?);
                }
                Ok(())
            });
        });
        self.draft.world.mind.displays.push(display);
        Ok(Took::Block)
    }

    /// `x hides stole(z) of t from y`.
    fn silence(&self, cursor: &mut Cursor) -> Parsed<Silence> {
        let who = self.grammar.role(cursor)?;
        cursor.expect("hides")?;
        let (start, fact) = (cursor.here(), self.grammar.fact(cursor)?);
        let news = Condition::new(Claim::News(fact), start.to(cursor.previous));
        Ok(Silence { who, news, company: cursor.eat("from").then(|| self.grammar.who(cursor)).transpose()? })
    }

    /// `x hides fear, distress 80% from y`, or `x fakes joy 0.4 for y`.
    fn pretence(&self, cursor: &mut Cursor) -> Parsed<Pretence> {
        let who = self.grammar.role(cursor)?;
        let fakes = cursor.expect_choice(&[("hides", false), ("fakes", true)])?;
        let emotions = cursor.list(|cursor| cursor.name("an emotion"))?;
        let amount = if fakes {
            cursor.number_from(0, 1, "an intensity")?
        } else if cursor.is_kind(0, Kind::Number) {
            let share = cursor.number_from(0, 100, "a percentage")?;
            cursor
                .expect("%")
                .map_err(|problem: Problem| problem.help("write the share that is hidden as in `80%`"))?;
            Number::rounded(share.to_f64() / 100.0)
        } else {
            Number::ONE
        };
        let company = cursor.eat(if fakes { "for" } else { "from" }).then(|| self.grammar.who(cursor)).transpose()?;
        Ok(Pretence { who, company, fakes, emotions, amount })
    }
}
