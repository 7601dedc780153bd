//! Makes things happen: words a scene, applies its effects, and records the event with its causes.

use std::sync::Arc;

use parlour_core::{Cause, CharacterId, EventId, Key, Stream, Viewpoint};
use parlour_model::{Operation, Span, narration, stable_hash};
use parlour_rules::text::{Past, Telling, Wording, Writer};
use parlour_rules::{Binding, Evidence, Overrun, Reader, Slot, Term};

use crate::decide::{IN_THE_AIR, Plan};
use crate::program::{Scene, Write};
use crate::record::{Decision, Event, Happening, Record, SpokenLine};
use crate::simulation::Simulation;

impl Past for Simulation {
    fn summary(&self, event: EventId) -> Option<(&Wording, Binding, Stream)> {
        let record = &self.chronicle.get(event)?.detail;
        Some((self.program.scenes[record.scene?].summary.as_ref()?, record.binding, record.choices))
    }

    fn people(&self, event: EventId) -> Binding {
        let label = self.chronicle.get(event).and_then(|event| event.detail.labels.first());
        Binding::of(label.into_iter().flat_map(|key| [key.first, key.second]))
    }
}

fn fixed(key: Key, operation: Operation) -> Write {
    let slot = Slot { kind: key.kind, first: Term::Fixed(key.first), second: Term::Fixed(key.second) };
    Write { slot, operation, span: Span::NOWHERE }
}

impl Simulation {
    pub(crate) fn act(&mut self, plan: &Plan, chosen: bool) -> Result<(), Overrun> {
        let (decision, evidence) = self.try_read(|reader| self.weigh_plan(reader, plan))?;
        self.last_played[plan.outcome] = Some(self.now());
        self.in_the_air.insert(0, plan.made.exchange);
        self.in_the_air.truncate(IN_THE_AIR);
        let happening = Happening::Exchange(Box::new(Decision { chosen, ..decision }));
        self.play_scene(happening, self.program.outcomes[plan.outcome].scene, plan.binding, evidence);
        Ok(())
    }

    pub(crate) fn expire(&mut self, key: Key) {
        let began = self.facts().cell(key).and_then(|cell| cell.entries.last());
        let evidence = began.map(|entry| Evidence { key, value: entry.value, cause: entry.cause });
        self.record_writes(Happening::Expiry(key), &[fixed(key, Operation::End)], evidence.into_iter().collect());
    }

    pub(crate) fn play_scene(&mut self, happening: Happening, scene: usize, binding: Binding, evidence: Vec<Evidence>) {
        let program = Arc::clone(&self.program);
        self.record(happening, Some(scene), &program.scenes[scene].writes, binding, evidence);
    }

    pub(crate) fn record_writes(&mut self, happening: Happening, writes: &[Write], evidence: Vec<Evidence>) {
        self.record(happening, None, writes, Binding::EMPTY, evidence);
    }

    /// Whether the writes would change a fact or leave a label.
    pub(crate) fn would_show(&self, writes: &[Write], binding: &Binding) -> bool {
        writes.iter().any(|write| {
            let key = write.slot.key(binding);
            self.program.vocabulary.kind(key.kind).is_label()
                || self.store.result(&self.program, key, write.operation) != self.facts().value(key)
        })
    }

    fn record(
        &mut self,
        happening: Happening,
        scene: Option<usize>,
        writes: &[Write],
        binding: Binding,
        evidence: Vec<Evidence>,
    ) {
        let (program, id) = (Arc::clone(&self.program), self.chronicle.next_id());
        let [actor, target] = match (&happening, writes.first()) {
            (Happening::Exchange(decision), _) => [0, 1].map(|role| decision.made.binding().get(role)),
            (_, Some(first)) if binding.get(0).is_none() => {
                let labelled = writes.iter().find(|write| program.vocabulary.kind(write.slot.kind).is_label());
                let key = labelled.unwrap_or(first).slot.key(&binding);
                [key.first, key.second].map(|person| Some(person).filter(|person| person.is_person()))
            }
            _ => [binding.get(0), binding.get(1)],
        };
        let choices = self.stream("wording").with(id.0.into());
        let (text, lines) = (String::new(), Vec::new());
        let mut detail = Record { happening, scene, binding, text, lines, labels: Vec::new(), evidence, choices };
        // Lines speak of the world as it stands when the scene begins.
        self.word(&mut detail, scene.map(|scene| &program.scenes[scene]), Binding::of(actor.into_iter().chain(target)));

        let (cause, mut changes) = (Cause::Event(id), Vec::new());
        for write in writes {
            let key = write.slot.key(&binding);
            changes.extend(self.store.apply(&program, key, write.operation, cause, cause));
            detail.labels.extend(program.vocabulary.kind(key.kind).is_label().then_some(key));
        }
        if let Happening::Exchange(decision) = &detail.happening {
            let (kind, first) = (program.exchanges[decision.made.exchange].label, decision.made.actor);
            let key = Key { kind, first, second: target.unwrap_or(CharacterId::NOBODY) };
            self.store.apply(&program, key, Operation::START, cause, cause);
        }
        let event = Event { id, step: self.now(), actor, target, causes: causes(&detail), changes, detail };
        let fingerprint = self.fingerprint(&event);
        self.chronicle.record(event, fingerprint);
    }

    fn word(&self, record: &mut Record, scene: Option<&Scene>, principals: Binding) {
        let (program, reader) = (&*self.program, Reader::new(self.facts()));
        let writer = Writer { lexicon: &program.lexicon, reader: &reader, past: self };
        let telling = Telling::new(record.binding, record.choices, self.chronicle.next_id());
        let plainly = Telling::new(principals, record.choices, telling.event);
        let clause = match scene.and_then(|scene| scene.summary.as_ref()) {
            Some(summary) => writer.line(summary, &telling),
            None => {
                let (phrase, name) = self.stock_narration(&record.happening, principals.get(1).is_some());
                writer.narration(phrase, [name, ""], &plainly)
            }
        };
        record.text = writer.sentence(clause, &plainly);
        for line in scene.into_iter().flat_map(|scene| &scene.lines) {
            let [speaker, listener] = [line.speaker, line.listener].map(|term| term.map(|t| record.binding.person(t)));
            let text = writer.line(&line.wording, &telling.spoken(speaker, listener));
            // A line that is all conditional text may come to nothing.
            if !text.trim().is_empty() {
                record.lines.push(SpokenLine { id: line.id.clone(), speaker, listener, text, tags: line.tags.clone() });
            }
        }
    }

    /// The phrase for an event with no summary, and the name to hand to it.
    fn stock_narration(&self, happening: &Happening, between_two: bool) -> (&'static str, &str) {
        let program = &*self.program;
        match happening {
            Happening::Exchange(decision) => {
                let phrase = match (between_two, decision.accepted) {
                    (false, _) => narration::ALONE,
                    (true, true) => narration::ACCEPTED,
                    (true, false) => narration::REJECTED,
                };
                (phrase, program.lexicon.kind_name(program.exchanges[decision.made.exchange].label))
            }
            Happening::Trigger(trigger) => {
                let called = &program.model.triggers[program.triggers[*trigger].source].called;
                (narration::TRIGGER, called.as_plain().unwrap_or_default())
            }
            Happening::Expiry(key) if between_two => (narration::EXPIRED_BETWEEN, program.lexicon.kind_name(key.kind)),
            Happening::Expiry(key) => (narration::EXPIRED, program.lexicon.kind_name(key.kind)),
            Happening::Backstory => (narration::BACKSTORY, ""),
            Happening::Change => (narration::CHANGE, ""),
        }
    }

    fn fingerprint(&self, event: &Event) -> u64 {
        let what = match &event.detail.happening {
            Happening::Exchange(decision) => decision.outcome.map_or("", |outcome| &self.program.outcomes[outcome].id),
            Happening::Trigger(trigger) => &self.program.model.triggers[self.program.triggers[*trigger].source].id,
            Happening::Backstory => "backstory",
            Happening::Expiry(_) => "expiry",
            Happening::Change => "change",
        };
        let mut mixed = self.mix_people(Stream::default().with(stable_hash(what)), event.detail.binding.people());
        for change in &event.changes {
            mixed = self.mix_key(mixed, change.key).with(change.after.0.thousandths() as u64);
        }
        event.detail.labels.iter().fold(mixed, |mixed, key| self.mix_key(mixed, *key)).draw()
    }
}

fn causes(record: &Record) -> Vec<EventId> {
    let reasons = match &record.happening {
        Happening::Exchange(decision) => [decision.desire.as_slice(), &decision.response],
        _ => [&[][..]; 2],
    };
    let evidence = reasons.into_iter().flatten().flat_map(|reason| &reason.evidence).chain(&record.evidence);
    let mut causes: Vec<_> = evidence.filter_map(|evidence| evidence.cause.event()).collect();
    causes.sort_unstable();
    causes.dedup();
    causes
}
