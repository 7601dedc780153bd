//! Hands each part's state to its section of a save, and takes it back.

use std::sync::Arc;

use parlour_core::Viewpoint;
use parlour_model::{Problem, World};
use parlour_rules::{Strategy, Vocabulary};

use super::{Simulation, commit};
use crate::commit::fired_triggers;
use crate::layers::knowledge::{Knowledge, make_room};
use crate::layers::lives;
use crate::layers::opinions::Grouping;
use crate::program::Program;
use crate::save::{Migration, Opened, Parts, RestoreError, Snapshot, SourceLines};
use crate::schedule::Schedule;
use crate::shared::{Shared, Store};
use crate::space::Space;
use crate::view::View;

impl Simulation {
    pub fn snapshot(&self, source: &dyn SourceLines) -> Snapshot {
        let Self { schedule, forgetting, exchanges, life, learning, stories, chat, prompts, plots, .. } = self;
        let fired = &fired_triggers(&self.program, &self.shared.store);
        Snapshot::of(
            self.view(),
            Parts { schedule, forgetting, exchanges, fired, life, learning, stories, chat, prompts, plots },
            source,
        )
    }

    /// Resumes a game in a checked world, whose generated people come from the save and are not made again.
    pub fn restore(
        model: World,
        source: &dyn SourceLines,
        snapshot: &Snapshot,
        strategy: Strategy,
        problems: &mut Vec<Problem>,
    ) -> Result<(Self, Migration), RestoreError> {
        let (vocabulary, mut migration) = (Vocabulary::new(&model)?, Migration::default());
        let opened = Opened::new(&model, &vocabulary, snapshot, source, &mut migration)?;
        let cast = opened.roster.cast().to_vec();
        let space = Space::new(&model, cast.len(), opened.map_copies())?;
        let program = Arc::new(Program::new(model, vocabulary, cast.len(), problems)?);

        // The world is begun afresh, to see how today's source starts it.
        let mut this =
            Self::begin(Arc::clone(&program), opened.roster_at_start.clone(), space, Vec::new(), opened.seed())?;
        let empty = Store::new(&program, opened.roster.clone(), opened.beginning())
            .map_err(|overrun| program.exploded(overrun))?;
        let backstory = opened.backstory(this.view());
        let written = std::mem::replace(&mut this.shared.store, empty).facts;
        let restorer = opened.restorer(&program, &written, &mut migration)?;
        this.shared.chronicle = restorer.chronicle(&backstory, &mut migration)?;
        this.shared.knowledge = Knowledge::new(Arc::clone(&program));
        this.stories = Default::default();
        restorer.facts(&mut this.shared.store, &mut migration)?;
        this.shared.store.note_the_dead(&program);
        this.shared.store.regards = restorer.regards()?;
        this.shared.lineage = restorer.lineage()?;
        lives::arrive(&mut commit!(this), &cast);
        // An edit may have changed who can court.
        lives::end_barred_courting(&mut commit!(this), &cast);
        this.forgetting = restorer.forgetting(this.view())?;
        restorer.hosts_wishes(&mut this.shared)?;
        this.schedule = Schedule::new(this.view(), restorer.rounds()?);
        restorer.queue(&mut this.schedule)?;
        let (chat, lessons) = restorer.talk()?;
        this.chat = chat;
        let Shared { space, store, .. } = &mut this.shared;
        restorer.space(space, &mut store.facts.surroundings, &mut migration)?;
        this.life = restorer.town(&mut this.shared, &mut this.schedule, lessons, &mut migration)?;
        this.learning = restorer.habits(&mut migration)?;
        restorer.trails(&mut this.shared.knowledge)?;
        this.arrive(&cast, Grouping::Afresh, None);

        restorer.beliefs(&mut this.shared.knowledge, &mut migration)?;
        this.stories = restorer.storylines(&mut migration)?;
        for person in opened.roster.everyone() {
            if this.view().facts().is_present(person) {
                make_room(&mut commit!(this), person);
            } else {
                this.life.drop_demonstrations(person);
                this.learning.depart(View::new(&program, &this.shared), person);
                this.shared.knowledge.depart(person);
                this.stories.depart(person);
                this.chat.depart(person);
            }
        }
        this.index_rules(strategy)?;
        this.exchanges = restorer.exchanges(&mut this.shared.store, &mut migration)?;
        (this.prompts, this.shared.course) = restorer.plot(&mut migration)?;
        this.plots = restorer.plots(this.view(), &mut migration)?;
        this.look_for_schemes();
        if this.view().course().chapter.is_none() && this.view().course().ending.is_none() {
            crate::layers::plots::open_first_chapter(&mut commit!(this));
        }
        this.mark_the_course();
        // An edit may have brought in a death.
        this.shared.store.fated = cast.into_iter().filter(|&person| this.view().is_dead(person)).collect();
        this.settle_fates()?;
        Ok((this, migration))
    }
}
