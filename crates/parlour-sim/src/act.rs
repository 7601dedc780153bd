//! Makes things happen: words a scene, applies its effects, and records the event with its causes.

use std::sync::Arc;

use parlour_core::{Cause, CharacterId, EventId, Facts, Key, KindId, Stream};
use parlour_mind::beliefs::{self, Belief};
use parlour_model::{Link, Operation, Way, narration, stable_hash};
use parlour_rules::text::{Past, Telling, Wording, Writer};
use parlour_rules::{Binding, Evidence, Overrun};

use crate::decide::{IN_THE_AIR, Plan};
use crate::record::{Credit, Decision, Event, Happening, Record, SpokenLine};
use crate::simulation::Simulation;

impl Past for Simulation {
    fn summary(&self, event: EventId, label: KindId) -> Option<(&Wording, Binding, Stream)> {
        let event = self.chronicle.get(event)?;
        let Some(belief) = event.detail.happening.belief() else { return self.own_summary(event) };
        let is_asked_for =
            |key: &Key| key.kind == label || self.program.vocabulary.kind(key.kind).categories.contains(&label);
        if is_asked_for(&belief.about) {
            return self.claim_wording(belief);
        }
        let mark = event.detail.labels.iter().copied().find(is_asked_for)?;
        self.claim_wording(&Belief::certain(mark, beliefs::Way::Saw, event.step, None))
    }

    fn as_told(&self, event: EventId) -> Option<&str> {
        let event = self.chronicle.get(event)?;
        (event.detail.authored && self.own_summary(event).is_none()).then_some(&event.detail.text)
    }

    fn people(&self, event: EventId) -> Binding {
        let record = self.chronicle.get(event).map(|event| &event.detail);
        let label = record.and_then(|own| own.happening.belief().map(|own| &own.about).or(own.labels.first()));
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
    /// Besides those that its evidence and its reasons lead to.
    pub causes: Vec<EventId>,
    /// Besides those that its scene and its labels bring.
    pub witnesses: Vec<CharacterId>,
    /// Before those of its scene.
    pub lines: Vec<SpokenLine>,
    /// The phrase that tells it if nothing else does, and the words to hand to that.
    pub stock: (&'a str, [&'a str; 3]),
    pub text: Option<&'a str>,
}

impl<'a> Occasion<'a> {
    pub fn new(happening: Happening, binding: Binding, (phrase, name): (&'a str, &'a str)) -> Self {
        let principals = Binding::of(binding.people().take(2));
        Self {
            happening,
            scene: None,
            credit: None,
            binding,
            principals,
            writes: Vec::new(),
            evidence: Vec::new(),
            causes: Vec::new(),
            witnesses: Vec::new(),
            lines: Vec::new(),
            stock: (phrase, [name, "", ""]),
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
        let (breach, event, (actor, target)) =
            (self.forbidden(label, principals), self.chronicle.next_id(), plan.made.pair());
        self.size_up(actor, target);
        self.size_up(target, actor);
        let (source, topic) = (program.exchanges[plan.made.exchange].source, self.topic(plan.made));
        let episodes = [(actor, Way::Exchange(source)), (target, Way::Answer(source, plan.accepted))]
            .map(|(who, way)| (who, self.episode_of(who, way)));
        let pulls = [self.pull_to_begin(plan.made), self.pull_to_answer(plan.made)];
        let causes = pulls.into_iter().flatten().flat_map(|own| self.lessons(own)).collect();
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
            causes,
            ..Occasion::new(
                Happening::Exchange(Decision { chosen, ..decision }),
                plan.binding,
                (phrase, program.lexicon.kind_name(label)),
            )
        });
        self.take_each_other_in(actor, target, event);
        topic.into_iter().for_each(|topic| self.bring_up(plan, topic, event));
        self.converse(event);
        breach.into_iter().for_each(|breach| self.breach(breach, Some(event)));
        for (person, episode) in episodes {
            episode.into_iter().for_each(|episode| self.judge(person, episode, event));
            self.take_stock(person);
        }
        Ok(())
    }

    pub(crate) fn own_summary(&self, event: &Event) -> Option<(&Wording, Binding, Stream)> {
        let record = &event.detail;
        Some((self.program.scenes[record.scene?].summary.as_ref()?, record.binding, record.choices))
    }

    pub(crate) fn expire(&mut self, key: Key) {
        let (program, evidence) = (Arc::clone(&self.program), Evidence::of(self.facts(), key).into_iter().collect());
        let phrase = match key.second.is_person() {
            _ if program.mind.prospects.contains_key(&key.kind) => narration::LAPSED,
            true => narration::EXPIRED_BETWEEN,
            false => narration::EXPIRED,
        };
        let occasion = Occasion::new(
            Happening::Expiry,
            Binding::of([key.first, key.second]),
            (phrase, program.lexicon.kind_name(key.kind)),
        );
        self.happen(Occasion { writes: vec![(key, Operation::End)], evidence, ..occasion });
    }

    /// The stages of any event, in order.
    pub(crate) fn happen(&mut self, mut occasion: Occasion) {
        let program = Arc::clone(&self.program);
        let scripted = occasion.scene.into_iter().flat_map(|scene| &program.scenes[scene].writes);
        occasion.writes.splice(..0, scripted.map(|write| (write.slot.key(&occasion.binding), write.operation)));
        let is_label = |(key, _): &&(Key, _)| program.vocabulary.kind(key.kind).is_label();
        if occasion.principals.get(0).is_none()
            && let Some((key, _)) = occasion.writes.iter().find(is_label).or(occasion.writes.first())
        {
            occasion.principals = Binding::of([key.first, key.second]);
        }
        self.witness(&mut occasion);
        // Like its lines, what a scene means and gives away goes by the world as it stands when the scene begins.
        let (meaning, disclosed) = (self.interpret(&mut occasion), self.disclosed(&occasion));
        let (scene, people, principals) = (occasion.scene, occasion.binding, occasion.principals);
        let (sighting, event) = (self.sighting(&occasion), self.record(occasion));
        sighting.into_iter().for_each(|sighting| self.notice(sighting, event));
        disclosed.into_iter().for_each(|disclosure| self.disclose(disclosure, Some(event)));
        if let Some(meaning) = meaning {
            let reactions = self.feel(&meaning.with_changes(self, event), event);
            self.relate(&reactions, event);
        }
        self.pursue(scene, people, principals, event);
    }

    /// Words an event, applies its writes, and puts it in the chronicle.
    pub(crate) fn record(&mut self, occasion: Occasion) -> EventId {
        let (program, id) = (Arc::clone(&self.program), self.chronicle.next_id());
        let Occasion {
            happening,
            scene,
            credit,
            binding,
            principals,
            writes,
            evidence,
            mut causes,
            witnesses,
            lines,
            stock,
            text,
        } = occasion;
        let script = scene.map(|scene| &program.scenes[scene]);
        let mut detail = Record {
            happening,
            credit: credit.or(script.map(|scene| Arc::clone(&scene.credit))),
            binding,
            text: String::new(),
            authored: text.is_some() || script.is_some_and(|scene| scene.summary.is_some()),
            lines,
            labels: Vec::new(),
            witnesses,
            evidence,
            faded: false,
            scene,
            choices: self.wording_choices(),
        };
        // Lines speak of the world as it stands when the scene begins.
        self.word(&mut detail, principals, stock, text);
        let (cause, mut changes) = (Cause::Event(id), Vec::new());
        for &(key, operation) in &writes {
            let change = self.store.apply(&program, key, operation, cause);
            let knock_on = change.iter().flat_map(|change| self.knock_on(change)).collect::<Vec<_>>();
            changes.extend(change);
            changes.extend(
                knock_on.into_iter().filter_map(|(key, operation)| self.store.apply(&program, key, operation, cause)),
            );
            let kind = program.vocabulary.kind(key.kind);
            detail
                .labels
                .extend((kind.is_label() && !kind.is_exchange() && kind.link != Some(Link::Saw)).then_some(key));
        }
        let evidence = detail.happening.reasons().flat_map(|reason| &reason.evidence).chain(&detail.evidence);
        causes.extend(evidence.filter_map(|evidence| evidence.cause.event()));
        causes.sort_unstable();
        causes.dedup();
        let event = Event {
            id,
            step: self.now(),
            actor: principals.get(0),
            target: principals.get(1),
            causes,
            changes,
            detail,
        };
        let fingerprint = self.fingerprint(&event);
        self.sift(&event, &writes);
        self.chronicle.record(event, fingerprint);
        id
    }

    /// The random choices of the next event's wording.
    fn wording_choices(&self) -> Stream {
        self.stream("wording").with(self.chronicle.next_id().0.into())
    }

    /// Words a part of the next event, which is about these people.
    pub(crate) fn draft<T>(&self, people: Binding, write: impl FnOnce(&Writer<Facts>, &Telling) -> T) -> T {
        let reader = self.reader(self.facts());
        let writer = Writer { lexicon: &self.program.lexicon, reader: &reader, past: self };
        write(&writer, &Telling::new(people, self.wording_choices(), self.chronicle.next_id()))
    }

    fn word(&self, record: &mut Record, principals: Binding, (phrase, words): (&str, [&str; 3]), text: Option<&str>) {
        let (scene, reader) = (record.scene.map(|scene| &self.program.scenes[scene]), self.reader(self.facts()));
        let writer = Writer { lexicon: &self.program.lexicon, reader: &reader, past: self };
        let telling = Telling::new(record.binding, record.choices, self.chronicle.next_id());
        let plainly = Telling::new(principals, record.choices, telling.event);
        let clause = match (text, scene.and_then(|scene| scene.summary.as_ref())) {
            (Some(text), _) => text.to_owned(),
            (None, Some(summary)) => writer.line(summary, &telling),
            (None, None) => writer.narration(phrase, &words, &plainly),
        };
        record.text = writer.sentence(clause, &plainly);
        for line in scene.into_iter().flat_map(|scene| &scene.lines) {
            let [speaker, listener] = [line.speaker, line.listener].map(|term| term.map(|t| record.binding.person(t)));
            let must_be_awake =
                line.speaker.zip(scene).is_some_and(|(speaker, scene)| scene.talkers.contains(&speaker));
            if must_be_awake
                && matches!(record.happening, Happening::Trigger)
                && speaker.is_some_and(|speaker| self.is_asleep(speaker))
            {
                continue;
            }
            let outlook = self.outlook(speaker.unwrap_or(CharacterId::NOBODY));
            let writer = Writer { lexicon: &self.program.lexicon, reader: &self.reader(&outlook), past: self };
            let text = writer.line(&line.wording, &telling.spoken(speaker, listener));
            // A line that is all conditional text may come to nothing.
            if !text.is_empty() {
                record.lines.push(SpokenLine { id: line.id.clone(), speaker, listener, text, tags: line.tags.clone() });
            }
        }
    }

    fn fingerprint(&self, event: &Event) -> u64 {
        // Only these have ids that owe nothing to wording.
        let named = event.detail.happening.is_deed()
            || matches!(event.detail.happening, Happening::Trigger | Happening::Goal(_));
        let what = event.detail.credit.as_ref().filter(|_| named).map_or(0, |credit| stable_hash(&credit.id));
        let people = event.detail.binding.people().chain(event.detail.witnesses.iter().copied());
        let mut mixed = self.mix_people(Stream::default().with(what), people);
        if let Some(belief) = event.detail.happening.belief() {
            mixed = self.mix_key(mixed, belief.about).with(belief.confidence.thousandths() as u64);
        }
        for change in &event.changes {
            mixed = self.mix_key(mixed, change.key).with(change.after.0.thousandths() as u64);
        }
        event.detail.labels.iter().fold(mixed, |mixed, key| self.mix_key(mixed, *key)).draw()
    }
}
