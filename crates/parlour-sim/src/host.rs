//! What a game can do to a world besides stepping it. None of it takes a turn.

use std::sync::Arc;

use parlour_core::{CharacterId, Key, KindId, Viewpoint};
use parlour_model::{Character, Effect, Emotion, Number, Operation, Problem, Severity, narration};
use parlour_rules::{Binding, Scope};

use crate::act::Occasion;
use crate::decide::{Move, Plan};
use crate::program::{Program, Write};
use crate::record::{Credit, Happening};
use crate::simulation::Simulation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Onstage,
    /// They neither act, nor are acted on, nor speak, but rules still take them into account.
    Offstage,
    /// The host removed them. They are kept so that the past can still name them.
    Left,
    /// The author took them out of the source. If they are written back in, they start afresh.
    Cut,
}

/// How a character takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub presence: Presence,
    /// They act only when the host says so.
    pub player: bool,
}

impl Presence {
    pub fn is_gone(self) -> bool {
        matches!(self, Self::Left | Self::Cut)
    }
}

/// Compiles a model that is known to be sound apart from the size of its cast.
pub(crate) fn recompile(model: parlour_model::World) -> Result<Arc<Program>, Problem> {
    let mut problems = Vec::new();
    let program = Program::new(model, &mut problems)?;
    problems.into_iter().find(|problem| problem.severity > Severity::Warning).map_or(Ok(Arc::new(program)), Err)
}

impl Simulation {
    pub fn standing(&self, character: CharacterId) -> Standing {
        self.standings[character.index()]
    }

    pub(crate) fn is_onstage(&self, character: CharacterId) -> bool {
        self.standing(character).presence == Presence::Onstage
    }

    pub fn set_player(&mut self, character: CharacterId, player: bool) {
        self.standings[character.index()].player = player;
    }

    pub fn set_offstage(&mut self, character: CharacterId, offstage: bool) {
        self.standings[character.index()].presence = if offstage { Presence::Offstage } else { Presence::Onstage };
    }

    /// What the next step would do.
    pub fn upcoming(&self) -> Result<Option<Plan>, Problem> {
        self.decide(&mut self.turns.clone()).map_err(|overrun| self.program.exploded(overrun))
    }

    /// Rules a move out for the next turn.
    pub fn veto(&mut self, made: Move) {
        self.vetoes.insert(made);
    }

    pub fn is_vetoed(&self, made: Move) -> bool {
        self.vetoes.contains(&made)
    }

    fn bind(&self, effects: &[Effect]) -> Result<Vec<(Key, Operation)>, Problem> {
        let scope = Scope::new(&self.program.vocabulary);
        let bound =
            |effect| Write::new(effect, &scope, 0).map(|write| (write.slot.key(&Binding::EMPTY), write.operation));
        effects.iter().map(bound).collect()
    }

    /// Changes facts from outside, as an event of its own, pinned or not. The effects name characters and no roles.
    ///
    /// With `pin`, no rule and no lapse of time can then change those facts.
    pub fn change(&mut self, effects: &[Effect], pin: bool) -> Result<(), Problem> {
        let (writes, program) = (self.bind(effects)?, Arc::clone(&self.program));
        let mut held = Vec::new();
        for (key, _) in writes.iter().filter(|(key, _)| !program.vocabulary.kind(key.kind).is_label()) {
            program.vocabulary.filings(*key, |key| held.extend((self.store.pinned.remove(&key) || pin).then_some(key)));
        }
        self.happen(Occasion { writes, ..Occasion::new(Happening::Change, Binding::EMPTY, (narration::CHANGE, "")) });
        held.into_iter().for_each(|key| self.pin(key));
        self.refresh()
    }

    fn pin(&mut self, key: Key) {
        self.store.pinned.insert(key);
        self.store.facts.set_expiry(key, None);
        self.store.refade(&self.program, key);
    }

    /// Sets what someone shows, whatever they feel, until it is set again. With `None` they show what they feel.
    pub fn express(&mut self, person: CharacterId, face: Option<&[(Emotion, Number)]>) -> Result<(), Problem> {
        let program = Arc::clone(&self.program);
        let Some(emotions) = program.emotions.as_ref().filter(|_| self.feels()) else { return Ok(()) };
        let keys = || emotions.shows.iter().map(|&kind| Key::personal(kind, person));
        for key in keys() {
            if self.store.pinned.remove(&key) {
                self.store.refade(&program, key);
            }
        }
        self.put_on(person, face);
        keys().filter(|_| face.is_some()).for_each(|key| self.pin(key));
        self.refresh()
    }

    /// A status that was pinned starts its usual time from here.
    pub fn unpin(&mut self, key: Key) -> Result<(), Problem> {
        let (program, was_pinned) = (Arc::clone(&self.program), self.is_pinned(key));
        program.vocabulary.filings(key, |key| {
            self.store.pinned.remove(&key);
        });
        let is_flag = matches!(program.vocabulary.kind(key.kind).declared.domain, parlour_model::Domain::Flag { .. });
        if was_pinned && is_flag && self.facts().value(key) == parlour_core::Value::TRUE {
            self.store.apply(&program, key, Operation::START, parlour_core::Cause::given(Default::default()));
        } else if was_pinned {
            self.store.refade(&program, key);
        }
        self.refresh()
    }

    pub fn is_pinned(&self, key: Key) -> bool {
        self.store.pinned.contains(&key)
    }

    /// An event of the host's own, which bears one label. Each witness is marked as having seen it.
    pub fn raise(
        &mut self,
        label: KindId,
        principals: Binding,
        witnesses: &[CharacterId],
        effects: &[Effect],
        text: Option<&str>,
    ) -> Result<(), Problem> {
        let program = Arc::clone(&self.program);
        let (name, targets) = (&program.vocabulary.kind(label).declared.name, usize::from(principals.get(1).is_some()));
        let mark = (Key { kind: label, first: principals[0], second: principals[1] }, Operation::START);
        let (writes, witnesses) = (std::iter::once(mark).chain(self.bind(effects)?).collect(), witnesses.to_vec());
        let scene = program.label_scenes.get(&(label, targets)).copied().filter(|_| text.is_none());
        let credit = scene.is_none().then(|| Arc::new(Credit { name: name.text.clone(), ..Credit::default() }));
        let stock = ([narration::ALONE, narration::ACCEPTED][targets], program.lexicon.kind_name(label));
        self.happen(Occasion {
            scene,
            credit,
            writes,
            witnesses,
            text,
            ..Occasion::new(Happening::Raised, principals, stock)
        });
        self.refresh()
    }

    /// Adds a character, with the facts that their template draws. If it fails, nothing has changed.
    pub fn add(&mut self, character: Character) -> Result<(), Problem> {
        let (mut model, mut wider) = (self.program.model.clone(), self.clone());
        let effects = crate::generate::newcomer(&mut model, character, self.seed);
        model.departed = self.standings.len() - self.cast_count();
        wider.program = recompile(model)?;
        wider.store.facts.add_person();
        wider.standings.push(Standing::default());
        wider.reindex()?;
        let newcomer = Binding::of([CharacterId(self.standings.len() as u32)]);
        let writes = wider.bind(&effects)?;
        wider.happen(Occasion { writes, ..Occasion::new(Happening::Arrival, newcomer, (narration::ARRIVAL, "")) });
        wider.give(wider.first_impressions(newcomer.get(0))?);
        wider.settle(newcomer[0]);
        wider.form_views();
        wider.settle_in();
        wider.enrol();
        wider.refresh()?;
        wider.overrun_since(self.checkpoint())?;
        *self = wider;
        Ok(())
    }

    /// Takes a character out for good, with their facts. The past still names them, and so do others' beliefs.
    pub fn remove(&mut self, leaver: CharacterId) -> Result<(), Problem> {
        self.happen(Occasion::new(Happening::Departure, Binding::of([leaver]), (narration::DEPARTURE, "")));
        self.standings[leaver.index()] = Standing { presence: Presence::Left, player: false };
        self.move_out(leaver);
        let vocabulary = &self.program.vocabulary;
        self.store.facts.remove_person(leaver, |kind| vocabulary.kind(kind).outlasts_its_subject());
        self.put_out_of_mind(leaver);
        self.store.pinned.retain(|key| key.first != leaver && key.second != leaver);
        self.vetoes.retain(|made| made.actor != leaver && made.target != leaver);
        self.reindex()
    }

    /// Builds the rules' indexes again for a changed cast, keeping which triggers have fired.
    fn reindex(&mut self) -> Result<(), Problem> {
        let fired: Vec<_> = self.fired_triggers().collect();
        self.store.index_rules(&self.program, self.strategy).map_err(|overrun| self.program.exploded(overrun))?;
        fired.iter().for_each(|firing| self.store.trigger_matches.mark(firing.trigger, &firing.binding));
        Ok(())
    }
}
