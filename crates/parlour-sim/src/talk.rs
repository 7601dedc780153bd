//! What chat keeps in a world, and what it can ask of one and do to it.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::CharacterId;
use parlour_model::{Condition, Problem, Span, narration};
use parlour_rules::{Binding, Scope};
use parlour_talk::Conversation;

use crate::act::Occasion;
use crate::life::{Leg, Route};
use crate::record::{Happening, SpokenLine};
use crate::simulation::Simulation;

#[derive(Clone, Debug, Default)]
pub struct Talk {
    /// By who speaks and who answers.
    pub conversations: BTreeMap<(CharacterId, CharacterId), Conversation>,
    /// Those whom the host lets teach.
    pub teachers: BTreeSet<CharacterId>,
    /// By teacher: what they are showing, the innermost last.
    pub demonstrations: BTreeMap<CharacterId, Vec<Route>>,
    pub routes: Vec<Route>,
    /// Categories, as AIML.
    pub corrections: Vec<String>,
}

impl Talk {
    pub(crate) fn remove_person(&mut self, leaver: CharacterId) {
        self.conversations.retain(|pair, _| pair.0 != leaver && pair.1 != leaver);
        self.teachers.remove(&leaver);
        self.demonstrations.remove(&leaver);
    }
}

impl Simulation {
    /// Whether some conditions hold as far as the first of the people knows. Those fill `x`, `y` and `z`.
    pub fn takes_to_hold(&self, conditions: &[Condition], people: Binding) -> bool {
        let (mentioned, roles) =
            (parlour_model::roles_in(conditions), ["x", "y", "z"].into_iter().zip(people.people()));
        // Only those that are mentioned are cast, so that the others' people are free to fill further roles.
        let (roles, cast): (Vec<_>, Vec<_>) =
            roles.filter(|own| mentioned.iter().any(|name| name.text == own.0)).unzip();
        let pattern = Scope::of_roles(&self.program.vocabulary, &roles).pattern(conditions, Span::NOWHERE);
        pattern.is_ok_and(|(pattern, _)| {
            self.reader(&self.outlook(people[0])).first(&pattern, &Binding::of(cast)).is_some()
        })
    }

    /// The actions that someone takes another to be able and allowed to do, those that are special to them first.
    pub fn open_to(&self, me: CharacterId, other: CharacterId) -> Vec<usize> {
        let (outlook, actions) = (self.outlook(me), self.program.town.as_ref().map_or(&[][..], |town| &town.actions));
        let is_open = |&at: &usize| {
            self.reader(&outlook).first(&actions[at].pattern, &Binding::of([other])).is_some()
                && self.is_allowed(other, Leg::Do(at, false))
        };
        let mut open: Vec<_> = (0..actions.len()).filter(is_open).collect();
        let place = self
            .life
            .people
            .get(other.index())
            .and_then(|own| own.place.zip(self.program.town.as_ref()))
            .map(|(place, town)| town.kind_of(place));
        open.sort_by_key(|&at| {
            (
                place.is_none() || actions[at].place != place,
                self.program.model.life.actions[at].conditions.iter().all(|own| own.negated),
            )
        });
        open
    }

    /// Such as "angry".
    pub fn emotion_in_words(&self, emotion: parlour_model::Emotion) -> String {
        self.stock_clause(&[narration::PREFIX, emotion.name()].concat(), Binding::EMPTY, &[], None)
    }

    /// Puts something that was said, and its reply, in the chronicle.
    pub fn record_chat(
        &mut self,
        speaker: CharacterId,
        listener: CharacterId,
        [said, reply]: [&str; 2],
    ) -> Result<(), Problem> {
        let line = |speaker, listener, text: &str| SpokenLine {
            id: "chat".to_owned(),
            speaker: Some(speaker),
            listener: Some(listener),
            text: text.to_owned(),
            tags: Vec::new(),
        };
        let occasion = Occasion::new(Happening::Chat, Binding::of([speaker, listener]), (narration::ACCEPTED, said));
        let event = self.record(Occasion {
            lines: vec![line(speaker, listener, said), line(listener, speaker, reply)],
            ..occasion
        });
        self.converse(event);
        self.refresh()
    }
}
