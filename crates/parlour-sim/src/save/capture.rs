use std::collections::BTreeMap;

use parlour_core::{CharacterId, EventId, Key, KindId, Value, Viewpoint};
use parlour_mind::beliefs::Flaw;
use parlour_mind::discussion::Answer;
use parlour_mind::views::View;
use parlour_model::{Number, Reach, Rename, Sort};
use parlour_rules::{Binding, Evidence, KindInfo, Loss, Vocabulary};

use super::knowledge::belief;
use super::snapshot::{self as saved, Second, Snapshot};
use super::source::{Citations, SavedSource, SourceLines};
use crate::record::{Credit, Discussion, Event, Happening, Reason};
use crate::simulation::Simulation;

pub(super) fn shape(kind: &KindInfo) -> &'static str {
    match (kind.declared.sort, kind.declared.reach) {
        (Sort::Label, _) => "label",
        (Sort::Score, Reach::Personal) => "personal score",
        (Sort::Score, Reach::Directed) => "directed score",
        (Sort::Score, Reach::Mutual) => "mutual score",
        (_, Reach::Personal) => "personal flag",
        (_, Reach::Directed) => "directed flag",
        (_, Reach::Mutual) => "mutual flag",
    }
}

/// The labels that are filed under a category of labels.
pub(super) fn members(vocabulary: &Vocabulary, category: KindId) -> Vec<KindId> {
    let kind = vocabulary.kind(category);
    let mut members =
        vocabulary.members(&kind.declared.name.text).filter(|_| kind.namespace == "fact").unwrap_or_default().to_vec();
    members.sort_unstable();
    members
}

pub(super) fn key(key: Key) -> saved::Key {
    let second = match key.second {
        CharacterId::NOBODY => Second::Nobody,
        CharacterId::FROM_ANYONE => Second::FromAnyone,
        person => Second::Person(person.0),
    };
    saved::Key { kind: key.kind.0, first: key.first.0, second }
}

pub(super) fn value(value: Value) -> saved::Value {
    (value != Value::UNSET).then_some(value.0.thousandths())
}

fn people(binding: &Binding) -> Vec<u32> {
    binding.people().map(|person| person.0).collect()
}

fn view(view: &View) -> saved::View {
    [view.attitude, view.opinion, view.uncertainty].map(|value| Number::rounded(value).thousandths() as i16)
}

fn answer(answer: &Answer) -> saved::Answer {
    saved::Answer {
        cluster: answer.cluster as u32,
        branch: answer.branch.name().to_owned(),
        by: answer.by.map(|by| by as u32),
        view: view(&answer.view),
    }
}

/// A credit's id, name, roles, summary and line.
type Identity<'a> = (&'a str, &'a str, &'a [String], &'a Option<String>, u32);

/// Numbers credits in the order in which events first use them.
struct Credits<'a> {
    numbers: BTreeMap<Identity<'a>, u32>,
    list: Vec<saved::Credit>,
    citations: Citations<'a>,
}

impl<'a> Credits<'a> {
    fn number(&mut self, credit: &'a Credit) -> u32 {
        let line = self.citations.line(credit.span);
        *self.numbers.entry((&credit.id, &credit.name, &credit.roles, &credit.summary, line)).or_insert_with(|| {
            self.citations.saved.credit_lines.push(line);
            let Credit { id, name, theory, summary, roles, .. } = credit.clone();
            self.list.push(saved::Credit { id, name, theory, summary, roles });
            self.list.len() as u32 - 1
        })
    }

    fn evidence(&mut self, all: &[Evidence]) -> Vec<saved::Evidence> {
        let mut evidence = Vec::with_capacity(all.len());
        for each in all {
            let line = self.citations.line_of(each.cause);
            self.citations.saved.evidence_lines.extend(line);
            evidence.push(saved::Evidence {
                key: key(each.key),
                value: value(each.value),
                event: each.cause.event().map(|id| id.0),
            });
        }
        evidence
    }

    fn reasons(&mut self, reasons: &'a [Reason]) -> Vec<saved::Reason> {
        let reason = |reason: &'a Reason| saved::Reason {
            credit: self.number(&reason.rule),
            people: people(&reason.binding),
            matches: reason.matches,
            weight: reason.weight.thousandths(),
            evidence: self.evidence(&reason.evidence),
        };
        reasons.iter().map(reason).collect()
    }

    fn event(&mut self, event: &'a Event) -> saved::Event {
        let (record, number) = (&event.detail, |person: Option<CharacterId>| person.map(|person| person.0));
        let happening = match &record.happening {
            Happening::Exchange(decision) => saved::Happening::Exchange {
                chosen: decision.chosen,
                accepted: decision.accepted,
                repeat_cost: decision.repeat_cost.thousandths(),
                desire: self.reasons(&decision.desire),
                response: self.reasons(&decision.response),
            },
            Happening::Emotion(feeling) => saved::Happening::Emotion {
                triggered: feeling
                    .triggered
                    .iter()
                    .map(|own| (own.emotion.name().to_owned(), own.intensity.thousandths(), number(own.toward)))
                    .collect(),
                expressed: feeling.expressed.iter().map(|own| (own.0.name().to_owned(), own.1.thousandths())).collect(),
                appraisals: self.reasons(&feeling.appraisals),
                displays: self.reasons(&feeling.displays),
            },
            Happening::Discussion(Discussion { people, start, rounds }) => saved::Happening::Discussion {
                people: people.iter().map(|person| person.0).collect(),
                start: start.iter().map(view).collect(),
                rounds: rounds
                    .iter()
                    .map(|round| (round.consensus, round.answers.iter().map(answer).collect()))
                    .collect(),
            },
            Happening::Goal(decision) => {
                saved::Happening::Goal { chosen: decision.chosen, desire: self.reasons(&decision.desire) }
            }
            Happening::Activity => saved::Happening::Activity,
            Happening::Setback => saved::Happening::Setback,
            Happening::Chat => saved::Happening::Chat,
            Happening::Habit => saved::Happening::Habit,
            Happening::Breach => saved::Happening::Breach,
            Happening::Reading => saved::Happening::Reading,
            Happening::Regrouping => saved::Happening::Regrouping,
            Happening::Relation => saved::Happening::Relation,
            Happening::Told(told, flaw) => saved::Happening::Told {
                belief: told.as_ref().map(belief),
                lie: *flaw == Some(Flaw::Lie),
                muddle: *flaw == Some(Flaw::Muddle),
            },
            Happening::Exposure(found) => saved::Happening::Exposure(found.as_ref().map(belief)),
            Happening::Story(interest) => saved::Happening::Story(interest.thousandths()),
            Happening::Backstory => saved::Happening::Backstory,
            Happening::Trigger => saved::Happening::Trigger,
            Happening::Expiry => saved::Happening::Expiry,
            Happening::Change => saved::Happening::Change,
            Happening::Raised => saved::Happening::Raised,
            Happening::Arrival => saved::Happening::Arrival,
            Happening::Departure => saved::Happening::Departure,
        };
        let line = |line: &crate::SpokenLine| saved::Line {
            id: line.id.clone(),
            speaker: number(line.speaker),
            listener: number(line.listener),
            text: line.text.clone(),
            tags: line.tags.clone(),
        };
        saved::Event {
            id: event.id.0,
            step: event.step,
            happening,
            actor: number(event.actor),
            target: number(event.target),
            causes: event.causes.iter().map(|cause| cause.0).collect(),
            changes: event
                .changes
                .iter()
                .map(|change| (key(change.key), value(change.before), value(change.after)))
                .collect(),
            credit: record.credit.as_ref().map(|credit| self.number(credit)),
            people: people(&record.binding),
            text: record.text.clone(),
            authored: record.authored,
            lines: record.lines.iter().map(line).collect(),
            labels: record.labels.iter().copied().map(key).collect(),
            witnesses: record.witnesses.iter().map(|person| person.0).collect(),
            evidence: self.evidence(&record.evidence),
            faded: record.faded,
            choices: record.choices.draw(),
        }
    }
}

impl Simulation {
    pub fn snapshot(&self, source: &dyn SourceLines) -> Snapshot {
        let (model, facts) = (&self.program.model, self.facts());
        let mut credits = Credits { numbers: BTreeMap::new(), list: Vec::new(), citations: Citations::new(source) };
        let events = self.chronicle.from(EventId(0)).map(|event| credits.event(event)).collect();
        let person = |(character, standing): (&parlour_model::Character, &crate::Standing)| saved::Person {
            id: character.name.text.clone(),
            called: character.called.as_plain().unwrap_or_default().to_owned(),
            pronouns: character.pronouns.as_ref().map(|set| set.text.clone()),
            unwritten: character.unwritten,
            template: character.archetype.clone(),
            presence: super::v1::Frozen::freeze(&standing.presence),
            player: standing.player,
        };
        let title = model.title.as_ref().and_then(|title| title.as_plain()).map(str::to_owned);
        let (next_id, digest) = (self.chronicle.next_id().0, self.chronicle.digest());
        let loss = |(kind, loss): (&KindId, &Loss)| saved::Loss {
            kind: kind.0,
            until: loss.until,
            is_thorough: loss.is_thorough,
        };
        Snapshot {
            game: saved::Game { title, seed: self.seed, beginning: facts.beginning(), now: facts.now() },
            cast: saved::Cast {
                people: model.characters.iter().zip(&self.standings).map(person).collect(),
                round: self.turns.round,
                waiting: self.turns.waiting.iter().map(|person| person.0).collect(),
            },
            facts: self.saved_facts(&mut credits.citations),
            chronicle: saved::Chronicle { next_id, digest, forget_at: self.forget_at, credits: credits.list, events },
            exchanges: self.saved_exchanges(),
            talk: self.saved_talk(),
            town: self.saved_town(),
            habits: self.saved_habits(),
            beliefs: self.saved_beliefs(),
            stories: self.saved_storylines(),
            source: Some(self.saved_source(credits.citations)),
            forgotten: Some(self.losses.0.iter().map(loss).collect()),
        }
    }

    fn saved_source(&self, citations: Citations) -> SavedSource {
        let model = &self.program.model;
        let rename = |own: &Rename| (own.what.word().to_owned(), own.old.text.clone(), own.new.text.clone());
        let adopted = (0..).zip(&model.characters).filter(|(_, character)| character.adopted).map(|(at, _)| at);
        SavedSource {
            renames: model.renames.iter().map(rename).collect(),
            adopted: adopted.collect(),
            ..citations.saved
        }
    }

    fn saved_facts(&self, citations: &mut Citations) -> saved::Facts {
        let (program, vocabulary) = (&*self.program, &self.program.vocabulary);
        let kind = |(id, kind): (KindId, &KindInfo)| saved::Kind {
            namespace: kind.namespace.to_owned(),
            name: kind.declared.name.text.clone(),
            shape: shape(kind).to_owned(),
            usually: value(kind.usually()),
            members: members(vocabulary, id).into_iter().map(|member| member.0).collect(),
        };
        let unwritten = |person: CharacterId| {
            program.model.characters.get(person.index()).is_some_and(|own| own.unwritten || own.adopted)
        };
        let has_unwritten = self.cast().any(unwritten);
        let entry = |entry: &parlour_core::Entry| saved::Entry {
            step: entry.step,
            value: value(entry.value),
            event: entry.cause.event().map(|id| id.0),
            fade: entry.fade.map(|fade| (fade.half_life, fade.rest)),
        };
        let cell = |(own, cell): (Key, &parlour_core::Cell)| {
            for entry in cell.entries() {
                let line = citations.line_of(entry.cause);
                citations.saved.fact_lines.extend(line);
            }
            let played = cell.expires().is_some()
                || cell.entries().iter().any(|entry| entry.cause.event().is_some() || entry.step > 0);
            let only_here = unwritten(own.first)
                || unwritten(own.second)
                || program.sequenced[own.kind.index()]
                || program.is_worked_out(own.kind, has_unwritten)
                || self.is_pinned(own);
            saved::Cell {
                key: key(own),
                entries: cell.entries().iter().map(entry).collect(),
                expires: cell.expires(),
                as_written: !played && !only_here,
            }
        };
        saved::Facts {
            kinds: vocabulary.kinds().map(kind).collect(),
            cells: self.facts().cells().map(cell).collect(),
            pinned: self.store.pinned.iter().copied().map(key).collect(),
        }
    }

    fn saved_exchanges(&self) -> saved::Exchanges {
        let program = &*self.program;
        let played = program
            .outcomes
            .iter()
            .zip(&self.last_played)
            .filter_map(|(outcome, step)| Some((outcome.id.clone(), (*step)?)));
        let fired = self.fired_triggers().map(|firing| {
            let credit = &program.scenes[program.triggers[firing.trigger].scene].credit;
            (credit.id.clone(), credit.roles.iter().cloned().zip(people(&firing.binding)).collect())
        });
        saved::Exchanges {
            last_played: played.collect(),
            in_the_air: self.in_the_air.iter().map(|&exchange| program.exchange_name(exchange).to_owned()).collect(),
            vetoes: self
                .vetoes
                .iter()
                .map(|made| (program.exchange_name(made.exchange).to_owned(), made.actor.0, made.target.0))
                .collect(),
            fired: fired.collect(),
        }
    }
}
