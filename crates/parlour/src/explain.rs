use std::collections::BTreeSet;

use parlour_core::{Cause, EventId, Key, Viewpoint};
use parlour_model::Number;
use parlour_rules::{Binding, Evidence};
use parlour_sim::{Decision, Happening, groups};

use crate::{Because, Error, FactStory, Ground, Reason, Value, Weighing, World};

/// Deeper trees would overflow the stacks of the programs that read them.
const DEEPEST: usize = 32;

impl World {
    /// Why an event happened, with its causes and theirs to a depth of at most 32.
    pub fn why(&self, event: u64, depth: usize) -> Result<Because, Error> {
        let found = self.find_event(event)?;
        Ok(self.because(found, depth.min(DEEPEST), &mut BTreeSet::from([found.id])))
    }

    pub(crate) fn find_event(&self, event: u64) -> Result<&parlour_sim::Event, Error> {
        let chronicle = self.view().chronicle();
        let Some(found) = u32::try_from(event).ok().and_then(|id| chronicle.get(EventId(id))) else {
            if (1..self.next_event()).contains(&event) {
                let advice =
                    "a world keeps more with `remember N recent events`, or of those who are marked as important";
                return Err(Error::Request(format!("event {event} is forgotten: {advice}")));
            }
            let known = match chronicle.next_id().0 - 1 {
                0 => "nothing has happened yet".to_owned(),
                last => format!("after {} steps the events are 1 to {last}", self.now()),
            };
            return Err(Error::Request(format!("there is no event {event}: {known}")));
        };
        Ok(found)
    }

    /// The value of a fact such as `trust(Tom, Mara)`. A label is true if it has ever happened.
    pub fn fact(&self, fact: &str) -> Result<Value, Error> {
        let key = self.find_fact(fact)?;
        self.require_known(key).map(|()| self.standing_value(key))
    }

    /// A city drops the last trace of an old deed, and cannot then say that it never happened.
    pub(crate) fn require_known(&self, key: Key) -> Result<(), Error> {
        let facts = self.view().facts();
        match self.simulation.forgetting().gap_in(self.view(), key) {
            Some(gap) if facts.kind(key.kind).momentary && facts.cell(key).is_none() => {
                Err(self.forgotten(key, *gap.end()))
            }
            _ => Ok(()),
        }
    }

    /// Whether some conditions, such as `dating(Mara, z), not friends(z, Tom)`, hold now.
    ///
    /// If that depends on a past that is forgotten, the error says so.
    pub fn holds(&self, conditions: &str) -> Result<bool, Error> {
        let conditions = self.glossary().conditions(conditions).map_err(Error::request)?;
        self.require_remembered(&conditions, Default::default())?;
        Ok(self.checked(self.view().test(&conditions, Default::default()))?.is_none())
    }

    /// How a fact such as `trust(Tom, Mara)` came to have its value.
    pub fn why_fact(&self, fact: &str, depth: usize) -> Result<FactStory, Error> {
        let (key, facts) = (self.find_fact(fact)?, self.view().facts());
        self.require_known(key)?;
        let entries = facts.cell(key).map_or(&[][..], |cell| cell.entries());
        let given = entries.iter().take_while(|entry| entry.cause.event().is_none()).last();
        let parts = groups::likings_behind(self.view(), key).into_iter().flatten().filter_map(|part| facts.cell(part));
        let changes = entries.iter().chain(parts.flat_map(|cell| cell.entries()));
        let mut shown: BTreeSet<_> = changes.filter_map(|entry| entry.cause.event()).collect();
        let events: Vec<_> = shown.iter().filter_map(|id| self.view().chronicle().get(*id)).collect();
        Ok(FactStory {
            fact: self.fact_text(key),
            label: facts.kind(key.kind).momentary,
            value: self.standing_value(key),
            began_as: self.value(key.kind, given.map_or(facts.kind(key.kind).usually, |entry| entry.value)),
            partly_forgotten: self.remembered_from(key).is_some(),
            source: given.and_then(|entry| self.given_at(entry.cause)),
            because: events.into_iter().map(|event| self.because(event, depth.min(DEEPEST), &mut shown)).collect(),
        })
    }

    pub(crate) fn find_fact(&self, text: &str) -> Result<Key, Error> {
        let fact = self.glossary().fact(text).map_err(Error::request)?;
        self.all_present(fact.people.iter())?;
        let key = self.view().scope().slot(&fact).map_err(Error::request)?.key(&Binding::EMPTY);
        let derived = || Error::Request(format!("`{text}` follows from other facts: test it with `holds`"));
        self.simulation.program().vocabulary.plain(key).ok_or_else(derived)
    }

    pub(crate) fn standing_value(&self, key: Key) -> Value {
        self.standing_value_in(self.view().facts(), key)
    }

    pub(crate) fn standing_value_in(&self, facts: &impl Viewpoint, key: Key) -> Value {
        if facts.kind(key.kind).momentary {
            Value::Flag(facts.cell(key).is_some())
        } else if groups::likings_behind(self.view(), key).is_some() {
            Value::Number(Number::rounded(groups::standing(self.view(), key.first, key.second).0).to_f64())
        } else {
            self.value(key.kind, facts.value(key))
        }
    }

    fn given_at(&self, cause: Cause) -> Option<crate::Source> {
        if let Cause::Given(origin) = cause { self.source(origin.into()) } else { None }
    }

    pub(crate) fn grounds(&self, evidence: &[Evidence]) -> Vec<Ground> {
        let mut grounds = Vec::new();
        for &Evidence { key, value, cause } in evidence {
            let (fact, value, event) =
                (self.fact_text(key), self.value(key.kind, value), cause.event().map(|id| id.0.into()));
            let rises = self.simulation.program().vocabulary.kind(key.kind).declared.fills.is_some();
            let ground = Ground { fact, value, event, source: self.given_at(cause), rises };
            if !grounds.contains(&ground) {
                grounds.push(ground);
            }
        }
        grounds
    }

    pub(crate) fn weighing(&self, reasons: &[parlour_sim::Reason]) -> Weighing {
        let mut sorted: Vec<_> = reasons.iter().collect();
        sorted.sort_by_key(|reason| std::cmp::Reverse(reason.weight.abs()));
        let describe = |reason: &parlour_sim::Reason| {
            let rule = &reason.rule;
            Reason {
                id: rule.id.clone(),
                rule: reason.title(self.view()),
                theory: rule.theory.clone(),
                weight: reason.weight.to_f64(),
                bindings: self.roles(&rule.roles, &reason.binding),
                matches: reason.matches,
                source: self.source(rule.span),
                facts: self.grounds(&reason.evidence),
            }
        };
        let total: Number = reasons.iter().map(|reason| reason.weight).sum();
        Weighing { total: total.to_f64(), reasons: sorted.into_iter().map(describe).collect() }
    }

    /// `shown` holds the events whose causes the tree gives somewhere, so that none is unfolded twice.
    fn because(&self, event: &parlour_sim::Event, depth: usize, shown: &mut BTreeSet<EventId>) -> Because {
        let causes = event.causes.iter().filter(|_| depth > 0).filter_map(|id| self.view().chronicle().get(*id));
        let causes: Vec<_> = causes.map(|cause| (cause, shown.insert(cause.id))).collect();
        let decision: Option<&Decision> =
            if let Happening::Exchange(decision) | Happening::Goal(decision) = &event.detail.happening {
                Some(decision)
            } else {
                None
            };
        let feeling = if let Happening::Emotion(feeling) = &event.detail.happening { Some(feeling) } else { None };
        Because {
            event: self.event(event),
            source: event.detail.credit.as_ref().and_then(|credit| self.source(credit.span)),
            chosen: decision.is_some_and(|decision| decision.chosen),
            desire: match &event.detail.happening {
                Happening::Plot(twist) if !twist.reasons.is_empty() => Some(self.weighing(&twist.reasons)),
                _ => decision.filter(|_| !event.detail.faded).map(|decision| self.weighing(&decision.desire)),
            },
            repeat_cost: decision.map_or(0.0, |decision| decision.repeat_cost.to_f64()),
            response: decision
                .filter(|_| !event.detail.faded && matches!(event.detail.happening, Happening::Exchange(_)))
                .filter(|_| !parlour_sim::text::screens::is_reply(self.view(), event))
                .map(|decision| self.weighing(&decision.response)),
            appraisals: feeling.map(|own| self.weighing(&own.appraisals).reasons).unwrap_or_default(),
            displays: feeling.map(|own| self.weighing(&own.displays).reasons).unwrap_or_default(),
            facts: self.grounds(&event.detail.evidence),
            faded: event.detail.faded,
            forgotten: event
                .causes
                .iter()
                .filter(|id| self.view().chronicle().get(**id).is_none())
                .map(|id| id.0.into())
                .collect(),
            because: causes
                .into_iter()
                .map(|(cause, new)| self.because(cause, if new { depth - 1 } else { 0 }, shown))
                .collect(),
        }
    }
}
