//! What a scene does to whole lives: who is born or arrives in it, who moves house, and who inherits.

use parlour_core::{CharacterId, Key};
use parlour_model::stable_hash;

use super::{Commit, Occasion};
use crate::cast::{self, Newcomer};
use crate::layers::lives::{self, Arrival, Era};
use crate::program::Passage;
use crate::shared::Lineage;

impl Commit<'_> {
    pub fn lineage(&mut self) -> &mut Lineage {
        &mut self.shared.lineage
    }

    pub fn era(&mut self) -> &mut Option<Era> {
        &mut self.shared.era
    }

    /// The ties of family that have started since this was last asked.
    pub fn take_kindred(&mut self) -> Vec<Key> {
        std::mem::take(&mut self.shared.store.kindred)
    }

    /// Fills the roles of a scene's newcomers, and adds the writes of its moves and legacies.
    pub(super) fn add_passages(&mut self, occasion: &mut Occasion) {
        let (program, Some(rules)) = (self.program, &self.program.lives) else { return };
        for passage in occasion.scene.into_iter().flat_map(|scene| &program.scenes[scene].passages) {
            let person = |term| Some(occasion.binding.person(term)).filter(|person| person.is_person());
            match passage {
                Passage::Arrival { role, parents, templates } => {
                    let parents = parents.iter().filter_map(|&parent| person(parent)).collect();
                    occasion.binding[*role] = self.bring_into_the_world(templates, parents);
                }
                &Passage::Move { mover, host } => {
                    let (Some(mover), host) = (person(mover), host.and_then(person)) else { continue };
                    // Each move sees those before it, so that `x moves out` can be followed by `y moves in with x`.
                    for (key, operation) in lives::moving(self.view(), rules, mover, host) {
                        self.write(key, operation, parlour_core::Cause::Event(self.view().next_event()));
                    }
                    self.shared.store.moved.push((mover, host));
                }
                Passage::Legacy { .. } => lives::bequeath(self.view(), occasion, passage),
            }
        }
    }

    /// They wait off stage until the layers have been told.
    fn bring_into_the_world(&mut self, templates: &[usize], parents: Vec<CharacterId>) -> CharacterId {
        let (view, program) = (self.view(), self.program);
        let stream = view.mix_people(view.stream("newcomer"), parents.iter().copied());
        let stream = stream.with(view.roster().everyone().len() as u64);
        let template = &program.model.population.archetypes[templates[stream.below(templates.len())]];
        let name = lives::name_for(view, template, parents.first().copied(), stream.with(stable_hash("name")));
        let newcomer = Newcomer {
            id: &name.id,
            called: &name.called,
            pronouns: name.pronouns,
            template: Some(&template.name.text),
        };
        let store = &mut self.shared.store;
        let person = cast::add(&program.model, &mut store.facts.roster, newcomer);
        store.facts.roster.set_offstage(person, true);
        store.trigger_matches.note_made(person);
        store.scores.recast(&store.facts);
        if program.town.is_some() || self.view().space().is_hosts() {
            self.open_map();
        }
        let view = self.view();
        let drawn = cast::drawn_for((&program.model, &program.vocabulary), view.roster(), person, view.seed());
        let (inborn, cause) = (lives::inborn(view, person, &parents), Some(view.next_event()));
        self.give(drawn.into_iter().chain(inborn));
        self.shared.store.arrived.push(Arrival { person, parents, cause });
        person
    }
}
