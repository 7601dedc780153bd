use parlour_model::{Edition, Problem, Settings, Text, limits};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// A setting that is on or off: the line for each, and where it is kept.
pub(crate) type Switch = (&'static str, &'static str, fn(&mut Settings) -> &mut bool);

pub(crate) const SWITCHES: [Switch; 6] = [
    ("triggers cascade", "triggers run once", |settings| &mut settings.triggers_cascade),
    ("triggers fire together", "triggers fire in turn", |settings| &mut settings.triggers_together),
    ("pick the intent first", "pick the exchange first", |settings| &mut settings.intent_first),
    ("salience is stated", "salience is counted", |settings| &mut settings.salience_stated),
    ("refusal needs an outcome", "refusal is optional", |settings| &mut settings.refusal_needs_outcome),
    ("exchanges are public", "exchanges are private", |settings| &mut settings.exchanges_public),
];

pub(super) fn half_life(cursor: &mut Cursor) -> Parsed<u32> {
    let (start, turns) = (cursor.here(), cursor.turns(1)?);
    if turns > limits::HALF_LIFE {
        return Err(Problem::error(start, format!("a half-life may be {} turns at most", limits::HALF_LIFE)));
    }
    Ok(turns)
}

impl Parser<'_> {
    pub(super) fn world(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        if self.world_block.replace(block.span()).is_some() {
            let help = "merge the two; if these files are separate worlds, give each a folder of its own";
            return Err(Problem::error(block.span(), "there is already a `world` block").help(help));
        }
        self.draft.world.title = cursor.is_kind(0, Kind::Quoted).then(|| self.text(cursor)).transpose()?;
        self.each_line(block, Self::setting);
        Ok(Took::Block)
    }

    fn setting(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let settings = &mut self.draft.world.settings;
        for (on, off, switch) in SWITCHES {
            if let Some(value) = cursor.choose(&[(on, true), (off, false)]) {
                *switch(settings) = value;
                return Ok(());
            }
        }
        if cursor.eat("outcomes stay stale for") {
            settings.stale_turns = cursor.turns(0)?;
        } else if cursor.eat("edition") {
            let (start, number) = (cursor.here(), cursor.weight()?);
            settings.edition = match number.thousandths() {
                100 => Edition::V0_1,
                200 => Edition::V0_2,
                _ => {
                    return Err(Problem::error(start, format!("there is no edition {number}"))
                        .help("the editions are 0.1 and 0.2"));
                }
            };
        } else if cursor.eat("repeating costs") {
            settings.repeat_cost = cursor.weight()?;
        } else if cursor.eat("accept from") {
            settings.accept_from = cursor.weight()?;
        } else if cursor.eat("emotions halve in") {
            settings.emotion_half_life = half_life(cursor)?;
        } else if cursor.eat("moods halve in") {
            settings.mood_half_life = half_life(cursor)?;
        } else if cursor.eat("relations turn by") {
            settings.relation_rate = cursor.number_from(0, 3, "this rate")?;
        } else if cursor.eat("relations habituate by") {
            settings.habituation = cursor.number_from(0, 1, "habituation")?;
        } else if cursor.eat("personality weighs") {
            settings.personality_weight = cursor.number_from(0, 1000, "this weight")?;
        } else if cursor.eat("remember") {
            let count = cursor.count(0)?;
            *match cursor
                .expect_choice(&["recent events", "memorable events", "acquaintances"].map(|own| (own, own)))?
            {
                "recent events" => &mut settings.recent_events,
                "memorable events" => &mut settings.memorable_events,
                _ => &mut settings.acquaintances,
            } = count;
        } else if cursor.eat("people talk every") {
            settings.talk_turns = cursor.turns(1)?;
        } else if cursor.eat("personality shifts by at most") {
            settings.personality_shift = cursor.number_from(0, 2, "this shift")?;
        } else if let Some(turns) = super::clock::day_in_turns(*cursor) {
            self.draft.world.drama.day_turns = Some(turns?);
            while cursor.advance().is_some() {}
        } else if cursor.eat("the days are") {
            let days = cursor.list(|cursor| cursor.name("the name of a day"))?;
            self.draft.world.drama.days = days.into_iter().map(|day| (day.clone(), Text::naming(&day))).collect();
        } else if super::clock::LINES.iter().any(|line| cursor.eat(line)) || cursor.is_kind(0, Kind::Number) {
            // The clock is read before everything else.
            while cursor.advance().is_some() {}
        } else if cursor.eat("language") {
            self.draft.world.language = Some(cursor.name("a language, such as `fr`")?.text);
        } else if cursor.eat("about") {
            self.draft.world.about = Some(self.text(cursor)?);
        } else {
            let mut known = vec![
                "about",
                "edition",
                "language",
                "outcomes stay stale for",
                "repeating costs",
                "accept from",
                "remember",
            ];
            known.extend([
                "emotions halve in",
                "moods halve in",
                "relations turn by",
                "relations habituate by",
                "personality weighs",
                "personality shifts by at most",
                "people talk every",
                "the days are",
            ]);
            known.extend(super::clock::LINES);
            known.extend(SWITCHES.iter().flat_map(|(on, off, _)| [on, off]));
            let problem = Problem::error(cursor.here(), "this is not a setting");
            return Err(cursor.suggesting(problem.help(format!("the settings are: {}", known.join("; "))), &known));
        }
        Ok(())
    }
}
