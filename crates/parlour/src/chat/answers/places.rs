//! Answers about where someone or something is, and where someone was.

use parlour_core::{CharacterId, Step};
use parlour_mind::beliefs::Belief;
use parlour_model::{Link, Sense};
use parlour_sim::knowledge::{self, Candour, Inquiry, Question, Scope, Speech};
use parlour_sim::text::memories::memory_in_words;

use super::{Answer, MOST_NAMED};
use crate::chat::knower::Knower;
use crate::chat::meaning::Meaning;

/// Asked about a stretch of time, they name so many places.
const MOST_STAYS: usize = 3;

impl Knower<'_> {
    pub(super) fn location(&self, meaning: &Meaning) -> Answer {
        let (is_town, here) = (self.world.town().is_ok(), self.view.linked_to(Link::At, self.me));
        match (meaning.who.filter(|who| ![self.me, self.asker].contains(who)), meaning.place) {
            _ if meaning.thing.is_some()
                && self.linked(&Meaning { who: None, ..meaning.clone() }, Link::Has).is_empty() =>
            {
                self.phrase("not_where").then(self.news(meaning))
            }
            _ if meaning.thing.is_some() => self.news(meaning),
            _ if meaning.remark.what.is_some() => self.phrase("not_where"),
            (Some(who), _) => self.where_is(who),
            (None, Some(place)) if here != Some(place) => self.way_to(place),
            _ if is_town && here.is_some() => Answer::everyday("WHERE"),
            _ => match here.map(|place| self.view.roster().name(place)).or(self.world.title()) {
                Some(name) => Answer::of(self.says("here", &[], &[name])),
                None => Answer::everyday("WHERE"),
            },
        }
    }

    pub(super) fn who_is_at(&self, place: Option<CharacterId>) -> Answer {
        let (is_town, here) = (self.world.town().is_ok(), self.view.linked_to(Link::At, self.me));
        let Some(place) = place.filter(|&place| !is_town || here != Some(place)) else {
            return Answer::everyday("NEARBY");
        };
        if is_town {
            return self.phrase("unknown");
        }
        let there = self.view.cast().filter(|&one| self.view.linked_to(Link::At, one) == Some(place));
        let people = Vec::from_iter(there.take(MOST_NAMED));
        match Vec::from_iter(people.iter().map(|&one| self.says("is_at", &[one, place], &[]))) {
            says if says.is_empty() => self.phrase("nobody_known"),
            says => Answer { says, people, ..Answer::default() },
        }
    }

    fn where_is(&self, who: CharacterId) -> Answer {
        if !who.is_person() || !self.view.roster().is_present(who) {
            return self.phrase("not_where");
        } else if self.world.town().is_err() {
            let place = self.view.linked_to(Link::At, who);
            return Answer::of(
                place
                    .map_or_else(|| self.says("is_about", &[who], &[]), |place| self.says("is_at", &[who, place], &[])),
            );
        }
        let answer = self.everyday_of("SEEN", who);
        if parlour_sim::space::sensed_by(self.view, self.me, Sense::Sight).contains(&who) {
            return answer;
        }
        let stays = self.stays(who, self.view.now() - self.a_day()..=self.view.now());
        match stays.last() {
            Some(stay) => answer
                .then(Answer::of(self.says("last_seen", &[who, stay.belief.about.second], &[])))
                .then(self.time_in_words(stay.until.unwrap_or_default())),
            None => answer,
        }
    }

    fn way_to(&self, place: CharacterId) -> Answer {
        let (terrain, pose) = (self.view.terrain(), self.view.pose(self.me));
        let all = place
            .place_among_its_like()
            .filter(|_| self.world.town().is_ok() && !terrain.is_hosts())
            .map(|kind| terrain.places_of(kind));
        let cells = all.into_iter().flatten().filter_map(|own| terrain.cells_of(own).next());
        let Some((across, down)) =
            cells.map(|(x, y)| (x - pose.x, y - pose.y)).min_by_key(|(across, down)| across.abs() + down.abs())
        else {
            return Answer::of(self.says("no_way", &[place], &[]));
        };
        let way = match (across.abs() >= down.abs(), across > 0, down > 0) {
            (true, true, _) => "east",
            (true, false, _) => "west",
            (false, _, true) => "south",
            (false, _, false) => "north",
        };
        Answer::of(self.says("lies", &[place], &[&self.clause(way, &[], &[])]))
    }

    /// In steps, or in a world with no days a hundred turns.
    pub fn a_day(&self) -> Step {
        self.view.program.model.calendar().map_or(100, |clock| clock.steps_a_day.into())
    }

    /// Their own stays in which they saw someone, or were themself, as they would tell them.
    fn stays(&self, who: CharacterId, steps: std::ops::RangeInclusive<Step>) -> Vec<knowledge::Recalled> {
        let scope = Scope { subject: Some(who), steps };
        let mut stays = if knowledge::keeps_trails(self.view.program) {
            knowledge::recall(self.view, self.me, &scope, Some(self.asker))
        } else {
            Vec::new()
        };
        // Nobody puts themself at the scene of a misdeed of their own.
        let own =
            knowledge::beliefs(self.view, self.me).filter(|deed| deed.about.first == self.me && deed.deed.is_some());
        let guilty =
            Vec::from_iter(own.filter(|deed| matches!(self.candour(deed), Candour::Guilty)).map(|deed| deed.since));
        stays.retain(|stay| {
            stay.belief.about.second.is_known()
                && stay.until.is_some_and(|until| guilty.iter().all(|step| !(stay.belief.since..=until).contains(step)))
        });
        stays
    }

    /// Their last stay at a place, with whom they saw there.
    pub(super) fn last_visit(&self, place: CharacterId) -> Option<Answer> {
        // With no clock, every stay is said to be "at the time", so it had better be.
        let moment = self.time_in_mind().filter(|_| self.view.program.model.settings.clock.is_none());
        let stays =
            self.stays(self.me, moment.map_or(self.view.now() - self.a_day()..=self.view.now(), |step| step..=step));
        let stay = stays.into_iter().rfind(|stay| stay.belief.about.second == place)?;
        let words = memory_in_words(self.view, &knowledge::Recalled { until: None, ..stay }, self.talker().voices());
        Some(Answer::of(self.talker().sentence(words)))
    }

    /// The step that a question with no time has in mind: that of the deed that is being spoken of.
    pub fn time_in_mind(&self) -> Option<Step> {
        let spoken_of = self
            .focus
            .misdeed
            .iter()
            .chain(&self.focus.claim)
            .find_map(|claim| self.world.find_event(claim.event?).ok());
        spoken_of.map(parlour_sim::time_of).or_else(|| self.gravest_misdeed().map(|deed| deed.since))
    }

    pub(super) fn whereabouts(&self, meaning: &Meaning, who: CharacterId) -> Answer {
        let now = self.view.now();
        let steps = meaning.steps.clone().unwrap_or(now - self.a_day()..=now);
        let in_mind = self.time_in_mind().filter(|step| meaning.steps.is_none() || steps.contains(step));
        let moment = in_mind.or((steps.start() == steps.end()).then_some(*steps.start())).filter(|&step| step <= now);
        if let Some(step) = moment.filter(|_| knowledge::keeps_trails(self.view.program) && who.is_person()) {
            let has_clock = self.view.program.model.settings.clock.is_some();
            let when = if has_clock && in_mind.is_some() && self.focus.claim.is_none() {
                self.time_in_words(step)
            } else {
                Answer::default()
            };
            return Answer { question: Some(Question::Whereabouts(who, step)), ..when };
        }
        let mut stays = self.stays(who, steps);
        stays.sort_by_key(|stay| {
            (Some(stay.belief.about.second) != meaning.place, stay.belief.since - stay.until.unwrap_or_default())
        });
        // With no clock, one stay cannot be told from another.
        stays.truncate(if self.view.program.model.settings.clock.is_some() { MOST_STAYS } else { 1 });
        stays.sort_by_key(|stay| stay.belief.since);
        let mut answer = Answer::default();
        for stay in stays {
            let claim = Belief { about: parlour_core::Key { first: who, ..stay.belief.about }, ..stay.belief };
            let told = knowledge::Recalled {
                belief: claim,
                saw: Vec::new(),
                is_asleep: stay.is_asleep && who == self.me,
                until: None,
            };
            answer.says.push(self.talker().sentence(memory_in_words(self.view, &told, self.talker().voices())));
            answer.does.push(Speech::Story(claim, None));
        }
        answer.says.dedup();
        let deeds = self
            .deeds_worth_telling(&Inquiry { first: Some(who), steps: meaning.steps.clone(), ..Inquiry::default() })
            .free;
        match deeds.iter().find_map(|deed| Some((*deed, knowledge::place_of(self.view, deed)?))) {
            _ if !answer.says.is_empty() => answer,
            Some((deed, place)) => self.telling(&[deed]).then(Answer::of(self.says("at_place", &[place], &[]))),
            None => self.phrase(if who == self.me { "forgotten" } else { "unknown" }),
        }
    }
}
