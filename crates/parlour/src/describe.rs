//! Puts the engine's numbered things in terms of the author's names.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Key, KindId, Particulars};
use parlour_lang::print::{self, Inline};
use parlour_model::{AS, Condition, Fact, Link, Name, Sort, Span, Who};
use parlour_rules::Binding;
use parlour_sim::text::{lines_of, text_of};
use parlour_sim::{Happening, Intent, PlotSort, Program, SpokenLine};

use crate::{Change, Event, EventKind, Line, Source, Value, World};

impl EventKind {
    pub(crate) fn of(event: &parlour_sim::Event) -> Self {
        match &event.detail.happening {
            Happening::Backstory => Self::Backstory,
            Happening::Exchange(_) => Self::Exchange,
            Happening::Trigger
                if event.detail.credit.as_ref().is_some_and(|credit| credit.id.starts_with("ending/")) =>
            {
                Self::Ending
            }
            Happening::Trigger => Self::Trigger,
            Happening::Expiry => Self::Expiry,
            Happening::Change => Self::Change,
            Happening::Raised => Self::Raised,
            Happening::Arrival => Self::Arrival,
            Happening::Departure => Self::Departure,
            Happening::Emotion(_) => Self::Emotion,
            Happening::Relation => Self::Relation,
            Happening::Told(..) => Self::Told,
            Happening::Exposure(_) => Self::Exposure,
            Happening::Story(_) => Self::Story,
            Happening::Goal(_) => Self::Goal,
            Happening::Activity => Self::Activity,
            Happening::Setback => Self::Setback,
            Happening::Chat => Self::Chat,
            Happening::Habit => Self::Habit,
            Happening::Breach => Self::Breach,
            Happening::Reading => Self::Reading,
            Happening::Discussion(_) => Self::Discussion,
            Happening::Regrouping => Self::Regrouping,
            Happening::Death => Self::Death,
            Happening::Plot(twist) => match twist.sort {
                PlotSort::Scheme => Self::Scheme,
                PlotSort::Gathering => Self::Gathering,
                PlotSort::Promise => Self::Promise,
                PlotSort::Chapter => Self::Chapter,
            },
        }
    }
}

/// A fact as the language has it, given what each person in it is called.
pub(crate) fn fact_named(program: &Program, key: Key, name: impl Fn(CharacterId) -> String) -> Fact {
    let kind = program.vocabulary.kind(key.kind);
    let named = |person: CharacterId| {
        if person.is_unknown() { Who::Anyone } else { Who::Character(Name::new(name(person), Span::NOWHERE)) }
    };
    let people = match key.second {
        CharacterId::NOBODY if kind.link == Some(Link::Saw) => vec![named(key.first), Who::Anyone],
        CharacterId::NOBODY => vec![named(key.first)],
        CharacterId::FROM_ANYONE => vec![Who::Anyone, named(key.first)],
        second => vec![named(key.first), named(second)],
    };
    Fact { link: kind.link, ..Fact::new(kind.declared.name.clone(), people) }
}

impl World {
    pub(crate) fn id_of(&self, character: CharacterId) -> String {
        self.view().roster().id(character).to_owned()
    }

    pub(crate) fn source(&self, span: Span) -> Option<Source> {
        Source::of(span, &self.sources)
    }

    pub(crate) fn fact_text(&self, key: Key) -> String {
        if self.simulation.program().vocabulary.kind(key.kind).is_particular() {
            return self.particular_text(key);
        }
        let is_of_people = key.first.is_person() && (key.second.is_person() || key.second == CharacterId::NOBODY);
        if !is_of_people {
            return Inline::default().fact(&self.fact_of(key));
        }
        let (roster, is_pair) = (self.view().roster(), key.second.is_person());
        let [before, between, after] = self.fact_frames.of(self.simulation.program(), key.kind, is_pair);
        let (first, second) = (print::name(roster.id(key.first)), is_pair.then(|| print::name(roster.id(key.second))));
        [before, &first, between, second.as_deref().unwrap_or_default(), after].concat()
    }

    pub(crate) fn fact_of(&self, key: Key) -> Fact {
        fact_named(self.simulation.program(), key, |person| self.id_of(person))
    }

    /// Such as `stole(Tom) of ring`, or `Tom as hood`.
    fn particular_text(&self, key: Key) -> String {
        let mut kinds = self.simulation.program().vocabulary.kinds();
        let owner =
            kinds.find_map(|(label, kind)| Some((label, kind.particulars.iter().find(|own| own.kind == key.kind)?)));
        let (deed, word) = match owner {
            Some((label, particular)) => (self.fact_text(Key::personal(label, key.first)), &*particular.word),
            None => (print::name(&self.id_of(key.first)), AS),
        };
        format!("{deed} {word} {}", print::name(&self.id_of(key.second)))
    }

    /// By role, those of a deed's particulars that are known.
    pub(crate) fn particulars(
        &self,
        label: KindId,
        particulars: Particulars,
    ) -> impl Iterator<Item = (String, String)> {
        let declared = self.simulation.program().vocabulary.kind(label).particulars.iter();
        let known = declared.filter(move |own| particulars.0[own.slot].is_known());
        known.map(move |own| (own.role.clone(), self.id_of(particulars.0[own.slot])))
    }

    pub(crate) fn value(&self, kind: KindId, value: parlour_core::Value) -> Value {
        match self.simulation.program().vocabulary.kind(kind).declared.sort {
            Sort::Score => Value::Number(value.0.to_f64()),
            _ if value == parlour_core::Value::UNSET => Value::Unset,
            _ => Value::Flag(value == parlour_core::Value::TRUE),
        }
    }

    pub(crate) fn roles(&self, names: &[String], binding: &Binding) -> BTreeMap<String, String> {
        let filler = |role| binding.get(role).filter(|filler| filler.is_known());
        names.iter().zip(0..).filter_map(|(name, role)| Some((name.clone(), self.id_of(filler(role)?)))).collect()
    }

    /// A condition as written, with people in place of the roles that are filled.
    pub(crate) fn condition_text(&self, condition: &Condition, roles: BTreeMap<String, String>) -> String {
        Inline { casting: &roles.into_iter().collect::<Vec<_>>(), as_written: true }.condition(condition)
    }

    /// Such as `trust`, or `likes cider`.
    pub(crate) fn kind_text(&self, kind: KindId) -> String {
        let kind = self.simulation.program().vocabulary.kind(kind);
        let name = &kind.declared.name.text;
        kind.link.map_or_else(|| name.clone(), |link| [link.name(), " ", name].concat())
    }

    /// Such as `start dating`, `trust up`, or `their trust down` when the fact is the other person's.
    pub(crate) fn intent_text(&self, intent: Intent) -> String {
        let kind = self.simulation.program().vocabulary.kind(intent.kind);
        let fact = format!("{}{}", if intent.theirs { "their " } else { "" }, self.kind_text(intent.kind));
        match (kind.declared.sort, intent.up) {
            (Sort::Score, up) => format!("{fact} {}", if up { "up" } else { "down" }),
            (Sort::Label, true) => format!("be {fact}"),
            (_, up) => format!("{} {fact}", if up { "start" } else { "end" }),
        }
    }

    /// Such as `insult(Mara, Tom)`.
    pub(crate) fn move_text(&self, made: parlour_sim::Move) -> String {
        let people: Vec<_> = made.binding().people().map(|person| print::name(&self.id_of(person))).collect();
        format!("{}({})", print::name(self.simulation.program().exchange_name(made.exchange)), people.join(", "))
    }

    pub(crate) fn line(&self, SpokenLine { id, speaker, listener, text, tags }: SpokenLine) -> Line {
        let [speaker, listener] = [speaker, listener].map(|person| person.map(|person| self.id_of(person)));
        Line { id, speaker, listener, text, tags }
    }

    pub(crate) fn event(&self, event: &parlour_sim::Event) -> Event {
        let (record, credit) = (&event.detail, event.detail.credit.as_deref());
        let (kind, accepted) = (EventKind::of(event), record.happening.answer());
        let feeling = if let Happening::Emotion(feeling) = &record.happening { Some(feeling) } else { None };
        let mut witnesses = record.witnesses.clone();
        witnesses.sort_unstable();
        let (vocabulary, circumstances) = (&self.simulation.program().vocabulary, record.circumstances());
        let mut roles = credit.map(|credit| self.roles(&credit.roles, &record.binding)).unwrap_or_default();
        for &label in record.labels.iter().filter(|label| !vocabulary.kind(label.kind).particulars.is_empty()) {
            for (role, id) in self.particulars(label.kind, record.particulars_of(vocabulary, label)) {
                roles.entry(role).or_insert(id);
            }
        }
        let glimpsers =
            circumstances.masks.iter().filter(|mask| mask.guise.is_unknown()).flat_map(|mask| &mask.viewers);
        let change = |change: &parlour_core::FactChange| Change {
            fact: self.fact_text(change.key),
            name: self.kind_text(change.key.kind),
            people: Binding::of([change.key.first, change.key.second])
                .people()
                .map(|person| self.id_of(person))
                .collect(),
            before: self.value(change.key.kind, change.before),
            after: self.value(change.key.kind, change.after),
        };
        let (mut lines, mut understood) =
            (Vec::from_iter(lines_of(self.view(), event).map(|line| self.line(line))), Vec::new());
        // The record keeps what was understood as the tags of what was said.
        if let (EventKind::Chat, Some(said)) = (kind, lines.first_mut()) {
            understood
                .extend(said.tags.drain(..).filter_map(|tag| serde_json::from_str::<crate::Understanding>(&tag).ok()));
        }
        Event {
            id: event.id.0.into(),
            step: event.step,
            kind,
            actor: event.actor.map(|person| self.id_of(person)),
            target: event.target.map(|person| self.id_of(person)),
            text: text_of(self.view(), event).into_owned(),
            authored: record.authored,
            quiet: parlour_sim::text::screens::is_quiet(self.view(), event),
            causes: event.causes.iter().map(|cause| cause.0.into()).collect(),
            name: credit.map(|credit| credit.name.clone()).filter(|name| !name.is_empty()),
            accepted,
            outcome: match &record.happening {
                Happening::Plot(twist) => twist.outcome.map(|upshot| upshot.name().to_owned()),
                _ => accepted.and(credit).map(|credit| credit.id.clone()),
            },
            roles,
            place: record.place.map(|place| self.id_of(place)),
            when: circumstances.happened,
            guise: event.actor.and_then(|actor| circumstances.guise_of(actor)).map(|guise| self.id_of(guise)),
            glimpsed_by: glimpsers.map(|&person| self.id_of(person)).collect(),
            lines,
            understood,
            changes: event.changes.iter().map(change).collect(),
            labels: record.labels.iter().map(|key| self.fact_text(*key)).collect(),
            witnesses: witnesses.into_iter().map(|person| self.id_of(person)).collect(),
            triggered: feeling
                .iter()
                .flat_map(|own| &own.triggered)
                .map(|own| self.feeling(own.emotion, own.intensity, own.toward))
                .collect(),
            expressed: feeling
                .iter()
                .flat_map(|own| &own.expressed)
                .map(|own| self.feeling(own.0, own.1, None))
                .collect(),
            discussion: if let Happening::Discussion(own) = &record.happening {
                Some(self.discussion(own))
            } else {
                None
            },
            interest: match &record.happening {
                Happening::Story(interest) => Some(interest.to_f64()),
                Happening::Plot(twist) => Some(twist.interest.to_f64()).filter(|&interest| interest > 0.0),
                _ => None,
            },
            belief: record.happening.belief().map(|own| self.belief(own)),
        }
    }
}
