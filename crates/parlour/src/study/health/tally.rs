//! How often each rule has counted in one game, through any edits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parlour_core::CharacterId;
use parlour_lang::print::Inline;
use parlour_model::{Condition, Name, Span};
use parlour_rules::{Binding, Pattern, Role, Scope};
use serde::Serialize;

use super::hurdles::in_rotation;
use super::probes::{self, Probe, Sort};
use crate::World;

/// At each count, so many rules that have yet to hold anyone back are tried, each for so many people.
const RULES_TRIED: usize = 64;
const PEOPLE_TRIED: usize = 16;

/// A rule that works by keeping something from happening, and so may be in no event.
#[derive(Debug)]
struct Restraint {
    id: String,
    pattern: Pattern,
    judge: Role,
}

/// For the inspector.
#[doc(hidden)]
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    /// By id.
    uses: BTreeMap<String, u64>,
    /// The ids of those that have held against something.
    restraining: BTreeSet<String>,
    #[serde(skip)]
    untried: Vec<Arc<Restraint>>,
    /// Each rule's id, and all that it says but its wording and its weight.
    #[serde(skip)]
    meanings: Arc<Vec<(String, String)>>,
    #[serde(skip)]
    counts: usize,
}

fn meaning(world: &World, probes: &[Probe], probe: &Probe) -> String {
    let root = std::iter::successors(probe.parent, |&at| probes[at].parent).last().map_or("", |at| &probes[at].id);
    let mut conditions = probe.conditions.clone();
    if probe.sort == Sort::Story {
        let stories = world.simulation.program().model.stories.iter();
        conditions
            .extend(stories.filter(|story| story.name.span == probe.span).flat_map(|story| story.stages.concat()));
    }
    format!("{:?} {root} {:?} {}", probe.sort, probe.judge, Inline::default().conditions(&conditions))
}

impl Tally {
    /// It begins with the events that the world remembers.
    pub fn new(world: &World) -> Self {
        let mut this = Self::default();
        this.take_edit(world);
        this.count(world, 1);
        this
    }

    /// Hands each reworded rule what it had under its old id.
    pub fn take_edit(&mut self, world: &World) {
        let program = world.simulation.program();
        let probes = probes::of(&program.model);
        let meanings: Vec<_> = probes.iter().map(|probe| (probe.id.clone(), meaning(world, &probes, probe))).collect();
        let [old_ids, new_ids] =
            [&*self.meanings, &meanings].map(|all| all.iter().map(|own| &own.0).collect::<BTreeSet<_>>());
        let mut added: Vec<_> = meanings.iter().filter(|own| !old_ids.contains(&own.0)).collect();
        for (old, meaning) in self.meanings.iter().filter(|own| !new_ids.contains(&own.0)) {
            let Some(at) = added.iter().position(|own| own.1 == *meaning) else { continue };
            let new = &added.remove(at).0;
            let is_its_own =
                |id: &String| id == old || id.strip_prefix(old).is_some_and(|rest| rest.starts_with("/appraisal/"));
            let moved: Vec<_> = self.uses.extract_if(.., |id, _| is_its_own(id)).collect();
            self.uses.extend(moved.into_iter().map(|(id, count)| (id.replacen(old, new, 1), count)));
            if self.restraining.remove(old) {
                self.restraining.insert(new.clone());
            }
        }
        self.meanings = Arc::new(meanings);
        self.untried.clear();
        let mut watch = |id: String, roles: &[Name], conditions: &[Condition], judge: Role| {
            let lowered =
                Scope::new(&program.vocabulary).with(roles).and_then(|scope| scope.pattern(conditions, Span::NOWHERE));
            self.untried.extend(lowered.ok().map(|(pattern, _)| Arc::new(Restraint { id, pattern, judge })));
        };
        for probe in probes.iter().filter(|probe| probe.restrains) {
            watch(probe.id.clone(), &probe.roles, &probe.conditions, probe.judge.unwrap_or(0));
        }
        for norm in &program.model.institution.norms {
            for precept in &norm.precepts {
                watch(format!("norm/{}", norm.name.text), &norm.roles, &precept.conditions, 0);
            }
        }
    }

    /// How often a rule has counted, and whether it has held against anything.
    pub(super) fn of(&self, id: &str) -> (u64, bool) {
        (self.uses.get(id).copied().unwrap_or(0), self.restraining.contains(id))
    }

    /// Takes in the events from `first` on, and how the world now stands.
    pub fn count(&mut self, world: &World, first: u64) {
        for (id, count) in world.rule_uses(first) {
            *self.uses.entry(id).or_default() += count;
        }
        let (simulation, cast): (_, Vec<CharacterId>) = (&world.simulation, world.view().cast().collect());
        self.counts += 1;
        let people: Vec<_> = in_rotation(&cast, PEOPLE_TRIED, self.counts).collect();
        for [scene, _] in
            people.iter().filter_map(|&person| simulation.life().scene_and_state(simulation.view(), person))
        {
            self.restraining.insert(format!("scene/{scene}"));
        }
        self.untried.retain(|rule| !self.uses.contains_key(&rule.id) && !self.restraining.contains(&rule.id));
        let tried = RULES_TRIED.min(self.untried.len());
        for rule in &self.untried[..tried] {
            let holds_for = |&person: &CharacterId| {
                let mut given = Binding::EMPTY;
                given[rule.judge] = person;
                // A search that overruns proves nothing against it.
                simulation.view().is_known(person, &rule.pattern, &given).unwrap_or(true)
            };
            if people.iter().any(holds_for) {
                self.restraining.insert(rule.id.clone());
            }
        }
        self.untried.rotate_left(tried);
    }
}
