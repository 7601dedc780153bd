//! Brings a saved chronicle back, in terms of today's rules where they still exist.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{Chronicle, EventId, FactChange, Stream};
use parlour_mind::beliefs::Flaw;
use parlour_mind::discussion::{Answer, Branch};
use parlour_mind::views::View;
use parlour_model::{Emotion, Number, Span};
use parlour_rules::Evidence;

use super::restore::{Checked, Restorer, damage, require};
use super::snapshot as saved;
use crate::record::{
    Credit, Decision, Discussion, Event, Feeling, Gist, Happening, Reason, Record, Round, SpokenLine, Triggered, Twist,
};

fn emotion(name: &str) -> Checked<Emotion> {
    Emotion::named(name).ok_or_else(|| damage("it has an emotion that there is none of"))
}

pub(super) fn share(thousandths: i64) -> Checked<Number> {
    require((0..=1000).contains(&thousandths), "a value is out of range")
        .map(|()| Number::from_thousandths(thousandths))
}

/// A credit, and the scene that it belongs to if that can still be played.
type Found = (Arc<Credit>, Option<usize>);

impl Restorer<'_> {
    fn credits(&self) -> Vec<Found> {
        let program = self.program;
        let mut live = BTreeMap::<(&str, &[String]), Found>::new();
        let scenes = program.scenes.iter().enumerate().map(|(at, scene)| (&scene.credit, Some(at)));
        for (credit, scene) in program.rules.iter().map(|rule| (&rule.credit, None)).chain(scenes) {
            for id in std::iter::once(&credit.id).chain(&credit.summary) {
                live.entry((id, &credit.roles)).or_insert((Arc::clone(credit), scene));
            }
        }
        let find = |credit: &saved::Credit| {
            let line = self.credit_lines.take();
            let mut ids = std::iter::once(&credit.id).chain(&credit.summary).map(|id| self.renames.current_id(id));
            let Some((live, scene)) = ids.find_map(|id| live.get(&(&*id, &credit.roles[..])).cloned()) else {
                let saved::Credit { id, name, theory, summary, roles } = credit.clone();
                return (
                    Arc::new(Credit { id, name, theory, summary, roles, span: line.unwrap_or(Span::NOWHERE) }),
                    None,
                );
            };
            // Rules can share an id, and then only their lines tell them apart.
            match line.filter(|&line| self.is_unedited && self.source.mark(line) != self.source.mark(live.span)) {
                Some(span) => (Arc::new(Credit { span, name: credit.name.clone(), ..Credit::clone(&live) }), scene),
                None => (live, scene),
            }
        };
        self.snapshot.chronicle.credits.iter().map(find).collect()
    }

    pub(super) fn events(&self) -> Checked<Chronicle<Record>> {
        let (chronicle, credits) = (&self.snapshot.chronicle, self.credits());
        let events: Vec<_> =
            chronicle.events.iter().map(|event| self.event(event?, &credits).map(Arc::new)).collect::<Checked<_>>()?;
        let ids = events.iter().map(|event| event.id.0).chain([chronicle.next_id]);
        require(
            std::iter::once(0).chain(ids).is_sorted_by(|a, b| a < b) && chronicle.next_id < u32::MAX / 2,
            "its events are out of order",
        )?;
        Ok(Chronicle::resume(events, EventId(chronicle.next_id), Stream::resume(chronicle.digest)))
    }

    fn discussion(
        &self,
        people: &[u32],
        start: &[saved::View],
        rounds: &[(bool, Vec<saved::Answer>)],
    ) -> Checked<Discussion> {
        let (count, senseless) = (people.len(), "a discussion does not fit its people");
        let view = |own: &saved::View| {
            let [attitude, opinion, uncertainty] = own.map(|value| f64::from(value) / 1000.0);
            View { attitude, opinion, uncertainty }
        };
        let answer = |own: &saved::Answer| {
            let (cluster, by) = (own.cluster as usize, own.by.map(|by| by as usize));
            let branch = Branch::ALL
                .iter()
                .find(|branch| branch.name() == own.branch)
                .filter(|_| cluster.max(by.unwrap_or(0)) < count);
            // How outnumbered they were has had its effect, and is not kept.
            Ok(Answer {
                cluster,
                by,
                branch: *branch.ok_or_else(|| damage(senseless))?,
                outnumbered: 0.0,
                view: view(&own.view),
            })
        };
        require(start.len() == count && rounds.iter().all(|round| round.1.len() == count), senseless)?;
        let round = |(consensus, answers): &(bool, Vec<_>)| {
            Ok(Round { consensus: *consensus, answers: answers.iter().map(answer).collect::<Checked<_>>()? })
        };
        Ok(Discussion {
            people: people.iter().map(|&person| self.person(person)).collect::<Checked<_>>()?,
            start: start.iter().map(view).collect(),
            rounds: rounds.iter().map(round).collect::<Checked<_>>()?,
        })
    }

    fn evidence(&self, all: &[saved::Evidence]) -> Checked<Vec<Evidence>> {
        let mut kept = Vec::with_capacity(all.len());
        for each in all {
            let line = if each.event.is_none() { self.evidence_lines.take() } else { None };
            if let Some(key) = self.key(each.key)? {
                kept.push(Evidence { key, value: self.value(each.value)?, cause: self.cause(key, each.event, line)? });
            }
        }
        Ok(kept)
    }

    fn event(&self, event: saved::Event, credits: &[Found]) -> Checked<Event> {
        let credit = |number: u32| {
            credits.get(number as usize).ok_or_else(|| damage("an event credits a rule that it does not list"))
        };
        let someone = |person: Option<u32>| person.map(|person| self.named(person)).transpose();
        let reason = |reason: &saved::Reason| {
            Ok(Reason {
                rule: Arc::clone(&credit(reason.credit)?.0),
                binding: self.binding(&reason.people)?,
                matches: reason.matches,
                weight: Number::from_thousandths(reason.weight),
                evidence: self.evidence(&reason.evidence)?,
            })
        };
        let happening = match &event.happening {
            saved::Happening::Exchange { chosen, accepted, repeat_cost, desire, response } => {
                Happening::Exchange(Decision {
                    chosen: *chosen,
                    accepted: *accepted,
                    repeat_cost: Number::from_thousandths(*repeat_cost),
                    desire: desire.iter().map(reason).collect::<Checked<_>>()?,
                    response: response.iter().map(reason).collect::<Checked<_>>()?,
                })
            }
            saved::Happening::Emotion { triggered, expressed, appraisals, displays } => {
                let stirred = |(name, intensity, toward): &(String, i64, Option<u32>)| {
                    Ok(Triggered { emotion: emotion(name)?, intensity: share(*intensity)?, toward: someone(*toward)? })
                };
                Happening::Emotion(Feeling {
                    triggered: triggered.iter().map(stirred).collect::<Checked<_>>()?,
                    expressed: expressed
                        .iter()
                        .map(|own| Ok((emotion(&own.0)?, share(own.1)?)))
                        .collect::<Checked<_>>()?,
                    appraisals: appraisals.iter().map(reason).collect::<Checked<_>>()?,
                    displays: displays.iter().map(reason).collect::<Checked<_>>()?,
                })
            }
            saved::Happening::Discussion { people, start, rounds } => {
                Happening::Discussion(self.discussion(people, start, rounds)?)
            }
            saved::Happening::Goal { chosen, desire } => Happening::Goal(Decision {
                chosen: *chosen,
                desire: desire.iter().map(reason).collect::<Checked<_>>()?,
                ..Decision::default()
            }),
            saved::Happening::Activity => Happening::Activity,
            saved::Happening::Setback => Happening::Setback,
            saved::Happening::Chat => Happening::Chat,
            saved::Happening::Habit => Happening::Habit,
            saved::Happening::Breach => Happening::Breach,
            saved::Happening::Reading => Happening::Reading,
            saved::Happening::Regrouping => Happening::Regrouping,
            saved::Happening::Relation => Happening::Relation,
            saved::Happening::Told { belief, lie, muddle } => Happening::Told(
                belief.map(|own| self.belief(own)).transpose()?.flatten(),
                lie.then_some(Flaw::Lie).or(muddle.then_some(Flaw::Muddle)),
            ),
            saved::Happening::Exposure(found) => {
                Happening::Exposure(found.map(|own| self.belief(own)).transpose()?.flatten())
            }
            saved::Happening::Story(interest) => Happening::Story(self.value(Some(*interest))?.0),
            saved::Happening::Backstory => Happening::Backstory,
            saved::Happening::Trigger => Happening::Trigger,
            saved::Happening::Expiry => Happening::Expiry,
            saved::Happening::Change => Happening::Change,
            saved::Happening::Raised => Happening::Raised,
            saved::Happening::Arrival => Happening::Arrival,
            saved::Happening::Departure => Happening::Departure,
            saved::Happening::Death => Happening::Death,
            &saved::Happening::Plot { sort, is_opening, outcome, ref reasons, interest } => {
                let reasons = reasons.iter().map(reason).collect::<Checked<_>>()?;
                Twist { sort, is_opening, outcome, reasons, interest: self.value(Some(interest))?.0 }.into()
            }
        };
        let (mut changes, mut labels, mut lines) = (
            Vec::with_capacity(event.changes.len()),
            Vec::with_capacity(event.labels.len()),
            Vec::with_capacity(event.lines.len()),
        );
        for &(key, before, after) in &event.changes {
            let (before, after) = (self.value(before)?, self.value(after)?);
            changes.extend(self.key(key)?.map(|key| FactChange { key, before, after }));
        }
        for &label in &event.labels {
            labels.extend(self.key(label)?);
        }
        for saved::Line { id, speaker, listener, text, tags } in event.lines {
            lines.push(SpokenLine { id, speaker: someone(speaker)?, listener: someone(listener)?, text, tags }.into());
        }
        let found = event.credit.map(credit).transpose()?;
        let mut detail = Record {
            happening,
            credit: found.map(|(credit, _)| Arc::clone(credit)),
            scene: found.filter(|(credit, _)| credit.roles.len() == event.people.len()).and_then(|(_, scene)| *scene),
            binding: self.binding(&event.people)?,
            gist: Gist::Sentence(event.text.into()),
            authored: event.authored,
            lines,
            labels,
            witnesses: event.witnesses.iter().map(|&person| self.person(person)).collect::<Checked<_>>()?,
            evidence: self.evidence(&event.evidence)?,
            faded: event.faded,
            place: None,
            unusual: None,
            choices: Stream::resume(event.choices),
        };
        self.add_circumstances(event.id, &mut detail)?;
        require(event.causes.iter().all(|&cause| cause < event.id), "an event comes before its cause")?;
        let causes = event.causes.iter().copied().map(EventId).collect();
        Ok(Event {
            id: EventId(event.id),
            step: self.step(event.step)?,
            actor: someone(event.actor)?,
            target: someone(event.target)?,
            causes,
            changes,
            detail,
        })
    }
}
