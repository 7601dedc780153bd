//! How a world begins: its characters' own facts, first impressions, the backstory, and how things then stand.

use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Key, Viewpoint};
use parlour_model::{Operation, Problem, Span, narration};
use parlour_rules::{Binding, Strategy};

use crate::act::Occasion;
use crate::host::Standing;
use crate::program::{Program, Write};
use crate::record::Happening;
use crate::simulation::Simulation;
use crate::store::Store;

type Given = (Key, Operation, Span);

fn bound(write: &Write, binding: &Binding) -> Given {
    (write.slot.key(binding), write.operation, write.span)
}

impl Simulation {
    /// Plays the backstory, and stops at step 0.
    pub fn new(program: Arc<Program>, seed: u64, strategy: Strategy) -> Result<Self, Problem> {
        let mut this = Self::begin(program, seed, strategy)?;
        this.drop_starting_values();
        this.form_views();
        this.settle_in();
        this.enrol();
        this.store.index_rules(&this.program, strategy).map_err(|overrun| this.program.exploded(overrun))?;
        this.overrun_since(Default::default())?;
        Ok(this)
    }

    /// What a generated cast starts with is in the facts by now, and would take a third of a city's memory.
    fn drop_starting_values(&mut self) {
        let Some(program) =
            Arc::get_mut(&mut self.program).filter(|own| own.model.characters.iter().any(|own| own.unwritten))
        else {
            return;
        };
        program.model.characters.shrink_to_fit();
        program
            .model
            .backstory
            .iter_mut()
            .filter(|own| own.turns_ago.is_none())
            .for_each(|own| own.scene.effects = Vec::new());
        program
            .backstory
            .iter()
            .filter(|own| own.step.is_none())
            .for_each(|own| program.scenes[own.scene].writes = Vec::new());
    }

    /// The world at step 0, with no view formed and no rule evaluated yet.
    pub(crate) fn begin(program: Arc<Program>, seed: u64, strategy: Strategy) -> Result<Self, Problem> {
        let beginning = program.backstory.first().and_then(|moment| moment.step).unwrap_or(0);
        let mut this = Self {
            seed,
            store: Store::new(&program, beginning).map_err(|overrun| program.exploded(overrun))?,
            chronicle: Default::default(),
            minds: Default::default(),
            sieve: Default::default(),
            talk: Default::default(),
            turns: Default::default(),
            learners: Vec::new(),
            life: Default::default(),
            crowd: Default::default(),
            last_played: vec![None; program.outcomes.len()],
            in_the_air: Vec::new(),
            standings: vec![Standing::default(); program.fingerprints.len()],
            vetoes: Default::default(),
            forget_at: 0,
            losses: Default::default(),
            strategy,
            threads: 1,
            effort: Default::default(),
            quotas: Default::default(),
            overruns: Default::default(),
            program: Arc::clone(&program),
        };
        let standing = program.backstory.iter().filter(|moment| moment.step.is_none());
        let standing =
            standing.flat_map(|moment| &program.scenes[moment.scene].writes).map(|write| bound(write, &Binding::EMPTY));
        let cast: Vec<_> = this.cast().collect();
        this.give(this.own_facts()?);
        if !program.mind.first_impressions.is_empty() {
            // They go by how things stand at the start, and yet come before the backstory, which moves them.
            let mut preview = this.clone();
            preview.give(standing.clone());
            this.give(preview.first_impressions(None)?);
        }
        cast.iter().for_each(|&person| this.settle(person));
        for (step, scene) in program.backstory.iter().filter_map(|moment| Some((moment.step?, moment.scene))) {
            this.advance_to(step);
            let occasion = Occasion::new(Happening::Backstory, Binding::EMPTY, (narration::BACKSTORY, ""));
            this.happen(Occasion { scene: Some(scene), ..occasion });
        }
        this.advance_to(0);
        this.give(standing);
        this.tell_stories();
        this.learn_standing();
        cast.iter().for_each(|&person| this.settle(person));
        Ok(this)
    }

    pub(crate) fn give(&mut self, facts: impl IntoIterator<Item = Given>) {
        let program = Arc::clone(&self.program);
        for (key, operation, span) in facts {
            let Some(change) = self.store.give(&program, key, operation, span) else { continue };
            for (key, operation) in self.knock_on(&change).into_iter().chain(self.shown_at_first(&change)) {
                self.store.give(&program, key, operation, span);
            }
        }
    }

    fn own_facts(&self) -> Result<Vec<Given>, Problem> {
        let (vocabulary, mut facts) = (&self.program.vocabulary, Vec::new());
        for (character, person) in self.program.model.characters.iter().zip((0..).map(CharacterId)) {
            let traits = character.traits.iter().map(|name| (vocabulary.fact(name), Operation::START, name.span));
            let things =
                character.things.iter().map(|(link, name)| (vocabulary.link(*link, name), Operation::START, name.span));
            let personality = character
                .personality
                .iter()
                .chain(&character.looks)
                .map(|(name, degree)| (vocabulary.fact(name), Operation::Set(*degree), name.span));
            for (kind, operation, span) in traits.chain(things).chain(personality) {
                facts.push((Key::personal(kind?, person), operation, span));
            }
        }
        Ok(facts)
    }

    /// What the `at start when` rules give, to everyone or just between a newcomer and the rest.
    pub(crate) fn first_impressions(&self, newcomer: Option<CharacterId>) -> Result<Vec<Given>, Problem> {
        let mut facts = Vec::new();
        self.read(|reader| {
            for (pattern, writes) in &self.program.mind.first_impressions {
                reader.each(pattern, &Binding::EMPTY, |binding| {
                    facts.extend(writes.iter().map(|write| bound(write, binding)))
                });
            }
        })?;
        facts.retain(|(key, ..)| newcomer.is_none_or(|person| key.first == person || key.second == person));
        Ok(facts)
    }

    /// Puts someone's mood at rest, where nothing else has set it.
    pub(crate) fn settle(&mut self, person: CharacterId) {
        let program = Arc::clone(&self.program);
        let Some(emotions) = &program.emotions else { return };
        for (axis, &kind) in emotions.mood.iter().enumerate() {
            let (key, rest) = (Key::personal(kind, person), emotions.resting_mood(self.facts(), person, axis));
            let last = self.facts().cell(key).and_then(|cell| cell.entries().last());
            if last.is_none_or(|last| last.cause == Cause::given(Span::NOWHERE)) {
                self.store.give(&program, key, Operation::Set(rest), Span::NOWHERE);
            }
        }
    }
}
