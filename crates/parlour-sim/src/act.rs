//! Makes things happen: words a scene, applies its effects, and records the event with its causes.

use std::sync::Arc;

use parlour_core::{Cause, EventId, Key, Stream, Viewpoint};
use parlour_model::{Operation, narration, stable_hash};
use parlour_rules::text::{Past, Telling, Wording, Writer};
use parlour_rules::{Binding, Evidence, Overrun, Reader};

use crate::decide::{IN_THE_AIR, Plan};
use crate::record::{Credit, Decision, Event, Happening, Record, SpokenLine};
use crate::simulation::Simulation;

impl Past for Simulation {
    fn summary(&self, event: EventId) -> Option<(&Wording, Binding, Stream)> {
        let record = &self.chronicle.get(event)?.detail;
        Some((self.program.scenes[record.scene?].summary.as_ref()?, record.binding, record.choices))
    }

    fn as_told(&self, event: EventId) -> Option<&str> {
        let record = &self.chronicle.get(event)?.detail;
        (record.authored && self.summary(event).is_none()).then_some(&record.text)
    }

    fn people(&self, event: EventId) -> Binding {
        let label = self.chronicle.get(event).and_then(|event| event.detail.labels.first());
        Binding::of(label.into_iter().flat_map(|key| [key.first, key.second]))
    }
}

/// Something that is about to happen.
pub(crate) struct Occasion<'a> {
    pub happening: Happening,
    pub scene: Option<usize>,
    pub credit: Option<Arc<Credit>>,
    pub binding: Binding,
    /// Its actor and its target.
    pub principals: Binding,
    /// Besides those of its scene.
    pub writes: Vec<(Key, Operation)>,
    pub evidence: Vec<Evidence>,
    /// The phrase that tells it if nothing else does, and the name to hand to that.
    pub stock: (&'static str, &'a str),
    pub text: Option<&'a str>,
}

impl<'a> Occasion<'a> {
    pub fn new(happening: Happening, binding: Binding, stock: (&'static str, &'a str)) -> Self {
        let principals = Binding::of(binding.people().take(2));
        Self {
            happening,
            scene: None,
            credit: None,
            binding,
            principals,
            writes: Vec::new(),
            evidence: Vec::new(),
            stock,
            text: None,
        }
    }
}

impl Simulation {
    pub(crate) fn act(&mut self, plan: &Plan, chosen: bool) -> Result<(), Overrun> {
        let (program, (decision, evidence)) =
            (Arc::clone(&self.program), self.try_read(|reader| self.weigh_plan(reader, plan))?);
        self.last_played[plan.outcome] = Some(self.now());
        self.in_the_air.insert(0, plan.made.exchange);
        self.in_the_air.truncate(IN_THE_AIR);
        let (label, principals) = (program.exchanges[plan.made.exchange].label, plan.made.binding());
        let phrase = match (principals.get(1), plan.accepted) {
            (None, _) => narration::ALONE,
            (_, true) => narration::ACCEPTED,
            (_, false) => narration::REJECTED,
        };
        self.happen(Occasion {
            scene: Some(program.outcomes[plan.outcome].scene),
            writes: vec![(Key { kind: label, first: principals[0], second: principals[1] }, Operation::START)],
            principals,
            evidence,
            ..Occasion::new(
                Happening::Exchange(Decision { chosen, ..decision }),
                plan.binding,
                (phrase, program.lexicon.kind_name(label)),
            )
        });
        Ok(())
    }

    pub(crate) fn expire(&mut self, key: Key) {
        let (program, began) = (Arc::clone(&self.program), self.facts().cell(key).and_then(|cell| cell.entries.last()));
        let evidence =
            began.map(|entry| Evidence { key, value: entry.value, cause: entry.cause }).into_iter().collect();
        let phrase = if key.second.is_person() { narration::EXPIRED_BETWEEN } else { narration::EXPIRED };
        let occasion = Occasion::new(
            Happening::Expiry,
            Binding::of([key.first, key.second]),
            (phrase, program.lexicon.kind_name(key.kind)),
        );
        self.happen(Occasion { writes: vec![(key, Operation::End)], evidence, ..occasion });
    }

    pub(crate) fn happen(&mut self, occasion: Occasion) {
        let (program, id) = (Arc::clone(&self.program), self.chronicle.next_id());
        let Occasion { happening, scene, credit, binding, mut principals, writes, evidence, stock, text } = occasion;
        let script = scene.map(|scene| &program.scenes[scene]);
        let scripted =
            script.into_iter().flat_map(|scene| &scene.writes).map(|write| (write.slot.key(&binding), write.operation));
        let writes: Vec<_> = scripted.chain(writes).collect();
        let is_label = |key: &Key| program.vocabulary.kind(key.kind).is_label();
        if principals.get(0).is_none()
            && let Some((key, _)) = writes.iter().find(|(key, _)| is_label(key)).or(writes.first())
        {
            principals = Binding::of([key.first, key.second]);
        }
        let mut detail = Record {
            happening,
            credit: credit.or(script.map(|scene| Arc::clone(&scene.credit))),
            binding,
            text: String::new(),
            authored: text.is_some() || script.is_some_and(|scene| scene.summary.is_some()),
            lines: Vec::new(),
            labels: Vec::new(),
            evidence,
            faded: false,
            scene,
            choices: self.stream("wording").with(id.0.into()),
        };
        // Lines speak of the world as it stands when the scene begins.
        self.word(&mut detail, principals, stock, text);
        let (cause, mut changes) = (Cause::Event(id), Vec::new());
        for (key, operation) in writes {
            changes.extend(self.store.apply(&program, key, operation, cause));
            detail.labels.extend((is_label(&key) && !program.vocabulary.kind(key.kind).is_exchange()).then_some(key));
        }
        let (actor, target) = (principals.get(0), principals.get(1));
        let event = Event { id, step: self.now(), actor, target, causes: causes(&detail), changes, detail };
        let fingerprint = self.fingerprint(&event);
        self.chronicle.record(event, fingerprint);
    }

    fn word(&self, record: &mut Record, principals: Binding, (phrase, name): (&str, &str), text: Option<&str>) {
        let (scene, reader) = (record.scene.map(|scene| &self.program.scenes[scene]), Reader::new(self.facts()));
        let writer = Writer { lexicon: &self.program.lexicon, reader: &reader, past: self };
        let telling = Telling::new(record.binding, record.choices, self.chronicle.next_id());
        let plainly = Telling::new(principals, record.choices, telling.event);
        let clause = match (text, scene.and_then(|scene| scene.summary.as_ref())) {
            (Some(text), _) => text.to_owned(),
            (None, Some(summary)) => writer.line(summary, &telling),
            (None, None) => writer.narration(phrase, [name, ""], &plainly),
        };
        record.text = writer.sentence(clause, &plainly);
        for line in scene.into_iter().flat_map(|scene| &scene.lines) {
            let [speaker, listener] = [line.speaker, line.listener].map(|term| term.map(|t| record.binding.person(t)));
            let text = writer.line(&line.wording, &telling.spoken(speaker, listener));
            // A line that is all conditional text may come to nothing.
            if !text.is_empty() {
                record.lines.push(SpokenLine { id: line.id.clone(), speaker, listener, text, tags: line.tags.clone() });
            }
        }
    }

    fn fingerprint(&self, event: &Event) -> u64 {
        // Only exchanges and triggers have ids that owe nothing to wording.
        let named = matches!(event.detail.happening, Happening::Exchange(_) | Happening::Trigger);
        let what = event.detail.credit.as_ref().filter(|_| named).map_or(0, |credit| stable_hash(&credit.id));
        let mut mixed = self.mix_people(Stream::default().with(what), event.detail.binding.people());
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
