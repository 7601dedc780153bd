//! How a world begins: its characters' own facts, first impressions, the backstory, and how things then stand.

use std::sync::Arc;

use parlour_core::{CharacterId, Key, Roster};
use parlour_model::{Edition, Operation, Problem, World, narration};
use parlour_rules::{Binding, Strategy, Term, Vocabulary};

use super::{Simulation, commit};
use crate::cast::generate;
use crate::commit::{Given, Occasion};
use crate::forgetting::Forgetting;
use crate::layers::exchanges::Exchanges;
use crate::layers::knowledge::Knowledge;
use crate::layers::opinions::Grouping;
use crate::layers::{emotion, knowledge, lives};
use crate::program::{Program, Write};
use crate::record::{Gist, Happening};
use crate::schedule::Schedule;
use crate::shared::{Shared, Store};
use crate::space::Space;
use crate::view::View;

/// What a game is begun with, besides its world.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub seed: u64,
    /// The size to bring the cast to, if not the one that the world asks for.
    pub cast: Option<usize>,
    pub strategy: Strategy,
}

fn bound(view: View, write: &Write, binding: &Binding) -> Option<Given> {
    write.bound(view, binding).map(|(key, operation)| (key, operation, write.span))
}

/// What the source says of each of its characters, where it declares them.
fn own_facts(program: &Program) -> Result<Vec<Given>, Problem> {
    let (vocabulary, mut facts) = (&program.vocabulary, Vec::new());
    for (character, person) in program.model.characters.iter().zip((0..).map(CharacterId)) {
        let traits = character.traits.iter().map(|name| (vocabulary.fact(name), Operation::START, name.span));
        let things =
            character.things.iter().map(|(link, name)| (vocabulary.link(*link, name), Operation::START, name.span));
        let scores = character.personality.iter().chain(&character.looks);
        let scores = scores.map(|(name, degree)| (vocabulary.fact(name), Operation::Set(*degree), name.span));
        for (kind, operation, span) in traits.chain(things).chain(scores) {
            facts.push((Key::personal(kind?, person), operation, span));
        }
    }
    Ok(facts)
}

/// What the `at start when` rules give, to everyone or just between a newcomer and the rest.
pub(crate) fn first_impressions(view: View, newcomer: Option<CharacterId>) -> Vec<Given> {
    let (reader, mut facts) = (view.reader(view.facts()), Vec::new());
    for (pattern, writes) in &view.program.mind.first_impressions {
        let mut found = Vec::new();
        // Where two matches write one fact the later wins, so the order of release 0.1's whole search is part of its stories.
        if let Some(newcomer) = newcomer.filter(|_| view.program.model.settings.edition >= Edition::V0_2) {
            let is_written_to =
                |role| writes.iter().any(|write| [write.slot.first, write.slot.second].contains(&Term::Role(role)));
            for role in (0..pattern.role_count() as u8).filter(|&role| is_written_to(role)) {
                let mut given = Binding::EMPTY;
                given[role] = newcomer;
                reader.each(pattern, &given, |binding| found.push(*binding));
            }
            found.sort_unstable();
        } else {
            reader.each(pattern, &Binding::EMPTY, |binding| found.push(*binding));
        }
        facts.extend(found.iter().flat_map(|binding| writes.iter().filter_map(|write| bound(view, write, binding))));
    }
    facts.retain(|(key, ..)| newcomer.is_none_or(|person| key.first == person || key.second == person));
    facts.retain(|(key, ..)| !view.roster().has_left(key.first) && !view.roster().has_left(key.second));
    facts.retain(|&(key, operation, _)| !lives::is_courting_barred(view, key, operation));
    facts
}

impl Simulation {
    /// Generates a checked world's people, compiles it, plays its backstory, and stops at step 0.
    pub fn new(model: World, start: Start, problems: &mut Vec<Problem>) -> Result<Self, Problem> {
        let vocabulary = Vocabulary::new(&model)?;
        let (roster, drawn) = generate((&model, &vocabulary), start.seed, start.cast)?;
        let (cast, space) = (roster.cast().to_vec(), Space::new(&model, roster.cast().len(), None)?);
        let program = Arc::new(Program::new(model, vocabulary, cast.len(), problems)?);

        let mut this = Self::begin(program, roster, space, drawn, start.seed)?;
        if let Some(problem) = lives::barred_at_start(this.view()) {
            return Err(problem);
        }
        this.arrive(&cast, Grouping::Afresh, None);
        this.schedule = Schedule::new(this.view(), Default::default());
        this.index_rules(start.strategy)?;
        if this.program.drama.is_used {
            this.set_lead(None)?;
        }
        this.settle_fates()?;
        Ok(this)
    }

    /// The world at step 0, with nobody settled and no rule evaluated yet. `drawn` are the facts of generated people.
    pub(super) fn begin(
        program: Arc<Program>,
        roster: Roster,
        space: Space,
        drawn: Vec<Given>,
        seed: u64,
    ) -> Result<Self, Problem> {
        let beginning = program.backstory.first().and_then(|moment| moment.step).unwrap_or(0);
        let shared = Shared {
            seed,
            store: Store::new(&program, roster, beginning).map_err(|overrun| program.exploded(overrun))?,
            chronicle: Default::default(),
            space,
            knowledge: Knowledge::new(Arc::clone(&program)),
            overruns: Default::default(),
            budget: None,
            course: Default::default(),
            lineage: Default::default(),
            era: None,
            important: Default::default(),
            unwanted_events: 0,
        };
        let mut this = Self {
            schedule: Default::default(),
            forgetting: Forgetting::new(View::new(&program, &shared), 0),
            exchanges: Exchanges::new(&program),
            opinions: Default::default(),
            life: Default::default(),
            learning: Default::default(),
            stories: Default::default(),
            chat: Default::default(),
            prompts: Default::default(),
            plots: Default::default(),
            shared,
            program: Arc::clone(&program),
        };
        this.commit().give(own_facts(&program)?);
        let standing = program.backstory.iter().filter(|moment| moment.step.is_none());
        let standing = standing.flat_map(|moment| &program.scenes[moment.scene].writes);
        let standing: Vec<_> = standing.filter_map(|write| bound(this.view(), write, &Binding::EMPTY)).collect();
        let standing = standing.into_iter().chain(drawn.iter().copied());

        if !program.mind.first_impressions.is_empty() {
            // They go by how things stand at the start, and yet come before the backstory, which moves them.
            let mut preview = this.clone();
            preview.commit().give(standing.clone());
            lives::arrive(&mut preview.commit(), this.view().roster().cast());
            let impressions = first_impressions(preview.view(), None);
            preview.view().overrun_since(this.view().checkpoint())?;
            this.commit().give(impressions);
        }
        this.rest_moods();
        let mut commit = commit!(this);
        for (step, scene) in program.backstory.iter().filter_map(|moment| Some((moment.step?, moment.scene))) {
            commit.advance_to(step);
            let occasion = Occasion::new(Happening::Backstory, Binding::EMPTY, Gist::phrase(narration::BACKSTORY));
            commit.happen(Occasion { scene: Some(scene), ..occasion });
        }
        commit.advance_to(0);
        commit.give(standing);
        let cast = commit.view().roster().cast().to_vec();
        lives::arrive(&mut commit, &cast);
        commit.tell_stories();
        knowledge::learn_standing(&mut commit);
        this.rest_moods();
        Ok(this)
    }

    fn rest_moods(&mut self) {
        let mut commit = self.commit();
        for person in commit.view().roster().everyone() {
            commit.give(emotion::resting_mood(commit.view(), person));
        }
    }

    /// The last part of loading. It fails if any search up to here has overrun.
    pub(super) fn index_rules(&mut self, strategy: Strategy) -> Result<(), Problem> {
        self.shared.store.index_rules(&self.program, strategy).map_err(|overrun| self.program.exploded(overrun))?;
        self.view().overrun_since(Default::default())
    }
}
