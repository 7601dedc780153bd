//! Writes a running world down as a snapshot.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, EventId, Key, KindId, Provenance, Value, Viewpoint};
use parlour_mind::beliefs::Flaw;
use parlour_mind::discussion::Answer;
use parlour_mind::views::View as Stance;
use parlour_model::{Number, Reach, Rename, Sort};
use parlour_rules::{Binding, Evidence, KindInfo, Loss, Vocabulary};

use super::habits::SavedHabits;
use super::host::SavedHost;
use super::knowledge::belief;
use super::knowledge::{saved_beliefs, saved_storylines};
use super::life::SavedTown;
use super::particulars::SavedParticulars;
use super::regards::SavedRegards;
use super::snapshot::{self as saved, Second, Snapshot};
use super::source::{Citations, SavedSource, SourceLines};
use super::space::SavedSpace;
use super::talk::SavedTalk;
use crate::commit::Firing;
use crate::forgetting::Forgetting;
use crate::layers::chat::Chat;
use crate::layers::exchanges::Exchanges;
use crate::layers::learning::Learning;
use crate::layers::life::Life;
use crate::layers::stories::Stories;
use crate::record::{Credit, Discussion, Event, Happening, Reason, SpokenLine};
use crate::schedule::Schedule;
use crate::text::{lines_of, text_of};
use crate::view::View;

/// All that is saved besides what a view shows.
pub(crate) struct Parts<'a> {
    pub schedule: &'a Schedule,
    pub forgetting: &'a Forgetting,
    pub exchanges: &'a Exchanges,
    pub fired: &'a [Firing],
    pub life: &'a Life,
    pub learning: &'a Learning,
    pub stories: &'a Stories,
    pub chat: &'a Chat,
    pub plots: &'a crate::layers::plots::Plots,
    pub prompts: &'a crate::layers::prompts::Prompts,
}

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

fn stance(stance: &Stance) -> saved::View {
    [stance.attitude, stance.opinion, stance.uncertainty].map(|value| Number::rounded(value).thousandths() as i16)
}

fn answer(answer: &Answer) -> saved::Answer {
    saved::Answer {
        cluster: answer.cluster as u32,
        branch: answer.branch.name().to_owned(),
        by: answer.by.map(|by| by as u32),
        view: stance(&answer.view),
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

    /// A save holds each event's words, so that they outlast an edit.
    fn event(&mut self, view: View, event: &'a Event) -> saved::Event {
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
                start: start.iter().map(stance).collect(),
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
            Happening::Death => saved::Happening::Death,
            Happening::Plot(twist) => saved::Happening::Plot {
                sort: twist.sort,
                is_opening: twist.is_opening,
                outcome: twist.outcome,
                reasons: self.reasons(&twist.reasons),
                interest: twist.interest.thousandths(),
            },
        };
        let line = |SpokenLine { id, speaker, listener, text, tags }| saved::Line {
            id,
            speaker: number(speaker),
            listener: number(listener),
            text,
            tags,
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
            text: text_of(view, event).into_owned(),
            authored: record.authored,
            lines: lines_of(view, event).map(line).collect(),
            labels: record.labels.iter().copied().map(key).collect(),
            witnesses: record.witnesses.iter().map(|person| person.0).collect(),
            evidence: self.evidence(&record.evidence),
            faded: record.faded,
            choices: record.choices.draw(),
        }
    }
}

impl Snapshot {
    pub(crate) fn of(view: View, parts: Parts, source: &dyn SourceLines) -> Self {
        let (model, facts, chronicle) = (&view.program.model, view.facts(), view.chronicle());
        let mut credits = Credits { numbers: BTreeMap::new(), list: Vec::new(), citations: Citations::new(source) };
        let events = chronicle.from(EventId(0)).map(|event| credits.event(view, event)).collect();
        let title = model.title.as_ref().and_then(|title| title.as_plain()).map(str::to_owned);
        let (next_id, digest, rounds) = (chronicle.next_id().0, chronicle.digest(), parts.schedule.rounds());
        let loss =
            |(kind, &Loss { until, is_thorough }): (&KindId, &Loss)| saved::Loss { kind: kind.0, until, is_thorough };
        Self {
            game: saved::Game { title, seed: view.seed(), beginning: facts.beginning(), now: facts.now() },
            cast: saved::Cast {
                people: view.roster().everyone().map(|person| saved_person(view, person)).collect(),
                round: rounds.round,
                waiting: rounds.waiting.iter().map(|person| person.0).collect(),
            },
            facts: saved_facts(view, &mut credits.citations),
            chronicle: saved::Chronicle {
                next_id,
                digest,
                forget_at: parts.forgetting.due(),
                credits: credits.list,
                events,
            },
            exchanges: saved_exchanges(view, parts.exchanges, parts.fired),
            talk: SavedTalk::of(parts.chat, parts.life.lessons()),
            town: SavedTown::of(view, parts.life, parts.schedule),
            space: SavedSpace::of(view),
            host: SavedHost::of(view, parts.schedule),
            regards: SavedRegards::of(view),
            lives: super::lives::SavedLives::of(view),
            particulars: SavedParticulars::of(view),
            plot: super::plot::SavedPlot::of(view, parts.prompts, parts.plots),
            habits: SavedHabits::of(view, parts.learning),
            beliefs: saved_beliefs(view),
            stories: saved_storylines(view, parts.stories),
            source: Some(saved_source(view, credits.citations)),
            forgotten: Some(parts.forgetting.losses().0.iter().map(loss).collect()),
        }
    }
}

fn saved_person(view: View, id: CharacterId) -> saved::Person {
    let (model, person, standing) = (&view.program.model, view.roster().person(id), view.roster().standing(id));
    saved::Person {
        id: person.id.to_string(),
        called: person.called.to_string(),
        pronouns: person.pronouns.map(|set| model.pronouns[set as usize].name.text.clone()),
        unwritten: person.provenance == Provenance::Unwritten,
        template: person.template.map(|template| model.population.archetypes[template as usize].name.text.clone()),
        presence: super::v1::Frozen::freeze(&standing.presence),
        player: standing.player,
    }
}

fn saved_source(view: View, citations: Citations) -> SavedSource {
    let rename = |Rename { what, old, new }: &Rename| (what.word().to_owned(), old.text.clone(), new.text.clone());
    let roster = view.roster();
    let adopted = roster.everyone().filter(|&person| roster.person(person).provenance == Provenance::Adopted);
    SavedSource {
        renames: view.program.model.renames.iter().map(rename).collect(),
        adopted: adopted.map(|person| person.0).collect(),
        ..citations.saved
    }
}

fn saved_facts(view: View, citations: &mut Citations) -> saved::Facts {
    let (program, vocabulary, roster) = (view.program, &view.program.vocabulary, view.roster());
    let kind = |(id, kind): (KindId, &KindInfo)| saved::Kind {
        namespace: kind.namespace.to_owned(),
        name: kind.declared.name.text.clone(),
        shape: shape(kind).to_owned(),
        usually: value(kind.usually()),
        members: members(vocabulary, id).into_iter().map(|member| member.0).collect(),
    };
    let is_unwritten: Vec<_> =
        roster.everyone().map(|person| roster.person(person).provenance != Provenance::Written).collect();
    let unwritten = |person: CharacterId| is_unwritten.get(person.index()) == Some(&true);
    let is_made = |thing: CharacterId| {
        thing.place_among_its_like().is_some_and(|place| place >= vocabulary.declared_count(thing.nature()))
    };
    let has_unwritten = view.cast().any(unwritten);
    let entry = |entry: &parlour_core::Entry| saved::Entry {
        step: entry.step,
        value: value(entry.value),
        event: entry.cause.event().map(|id| id.0),
        fade: entry.fade.map(|fade| (fade.half_life, fade.rest)),
    };
    let cell = |(fact, cell): (Key, &parlour_core::Cell)| {
        for entry in cell.entries() {
            let line = citations.line_of(entry.cause);
            citations.saved.fact_lines.extend(line);
        }
        let played = cell.expires().is_some()
            || cell.entries().iter().any(|entry| entry.cause.event().is_some() || entry.step > 0);
        let only_here = unwritten(fact.first)
            || unwritten(fact.second)
            || [fact.first, fact.second].into_iter().any(is_made)
            || program.sequenced[fact.kind.index()]
            || program.is_worked_out(fact.kind, has_unwritten)
            || view.is_pinned(fact);
        saved::Cell {
            key: key(fact),
            entries: cell.entries().iter().map(entry).collect(),
            expires: cell.expires(),
            as_written: !played && !only_here,
        }
    };
    saved::Facts {
        kinds: vocabulary.kinds().map(kind).collect(),
        cells: view.facts().cells().map(cell).collect(),
        pinned: view.pins().map(key).collect(),
    }
}

fn saved_exchanges(view: View, exchanges: &Exchanges, fired: &[Firing]) -> saved::Exchanges {
    let (program, name) = (view.program, |exchange| view.program.exchange_name(exchange).to_owned());
    let fired = fired.iter().map(|firing| {
        let credit = &program.scenes[program.triggers[firing.trigger].scene].credit;
        (credit.id.clone(), credit.roles.iter().cloned().zip(people(&firing.binding)).collect())
    });
    saved::Exchanges {
        last_played: exchanges.played(program).map(|(id, step)| (id.to_owned(), step)).collect(),
        in_the_air: exchanges.in_the_air().iter().copied().map(name).collect(),
        vetoes: exchanges.vetoes().iter().map(|made| (name(made.exchange), made.actor.0, made.target.0)).collect(),
        fired: fired.collect(),
    }
}
