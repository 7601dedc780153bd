//! An event that is about to happen, and whom it involves.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key};
use parlour_model::Operation;
use parlour_rules::{Binding, Evidence};

use crate::circumstances::{Circumstances, roles_of_fact};
use crate::program::Write;
use crate::program::{Impact, Program};
use crate::record::{Credit, Gist, Happening, Line};
use crate::view::View;

pub(crate) struct Occasion {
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
    pub lines: Vec<Line>,
    /// How it is told if its scene has no summary.
    pub gist: Gist,
    /// The host's own words for it, which come before either.
    pub text: Option<String>,
    /// The event that it is put down to, where a score is accounted for.
    pub source: Option<EventId>,
    /// Unless it is said, it is where the actor is.
    pub place: Option<CharacterId>,
    /// Its particulars are among its writes until it is recorded.
    pub circumstances: Circumstances,
    /// Witnesses who do not see who does it.
    pub glimpsers: Vec<CharacterId>,
    /// Everyone who is there, at a gathering or in private. Nobody else sees it or speaks in it.
    pub company: Option<Vec<CharacterId>>,
}

impl Occasion {
    pub fn new(happening: Happening, binding: Binding, gist: Gist) -> Self {
        Self {
            happening,
            scene: None,
            credit: None,
            binding,
            principals: Binding::of(binding.people().take(2)),
            writes: Vec::new(),
            evidence: Vec::new(),
            causes: Vec::new(),
            witnesses: Vec::new(),
            lines: Vec::new(),
            gist,
            text: None,
            source: None,
            place: None,
            circumstances: Circumstances::default(),
            glimpsers: Vec::new(),
            company: None,
        }
    }

    /// Puts its scene's writes first. If it names nobody, it is about the people of its first label, or its first write.
    pub(super) fn add_script(&mut self, view: View) {
        let program = view.program;
        if let Some(scene) = self.scene {
            self.writes.splice(..0, Write::all_bound(&program.scenes[scene].writes, view, &self.binding));
        }
        if matches!(self.happening, Happening::Plot(_)) {
            // Nothing is done to or by a part that was left uncast.
            self.writes.retain(|(key, _)| ![key.first, key.second].contains(&CharacterId::SOMEBODY));
        }
        let label = self.writes.iter().find(|(key, _)| program.vocabulary.kind(key.kind).is_label());
        if self.principals.get(0).is_none()
            && let Some((key, _)) = label.or(self.writes.first())
        {
            self.principals = Binding::of([key.first, key.second]);
        }
    }

    /// Whether somebody does it.
    pub fn has_actor(&self) -> bool {
        self.happening.is_deed() || matches!(self.happening, Happening::Raised)
    }

    /// What its scene and labels say of it, each with the people whom its roles stand for, and whether the first acts.
    pub fn impacts<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = (&'a Impact, Binding, bool)> {
        let of_scene = self.scene.map(|scene| (&program.scenes[scene].impact, self.binding, self.happening.is_deed()));
        let of_label = |(key, operation): &(Key, Operation)| {
            let impact = program.mind.labels.get(&key.kind).filter(|_| *operation != Operation::End)?;
            // A scheme means something only to those who come to hear of it.
            if program.drama.scheme_of(key.kind).is_some() {
                return None;
            }
            let particulars = program.vocabulary.particulars_among(*key, self.writes.iter().map(|&(key, _)| key));
            Some((impact, roles_of_fact(&program.vocabulary, *key, 2, particulars), true))
        };
        of_scene.into_iter().chain(self.writes.iter().filter_map(of_label))
    }

    /// A third party in an exchange is there only if they speak or are spoken to. Elsewhere, everyone named is.
    pub fn engaged(&self, view: View) -> Vec<CharacterId> {
        let (program, mut engaged) = (view.program, Vec::new());
        for line in self.scene.into_iter().flat_map(|scene| &program.scenes[scene].lines) {
            engaged.extend([line.speaker, line.listener].into_iter().flatten().map(|term| self.binding.person(term)));
        }
        if self.has_actor() {
            engaged.extend(self.principals.people());
        } else {
            for (impact, people, _) in self.impacts(program).filter(|(impact, ..)| !impact.appraisals.is_empty()) {
                engaged.extend(people.people());
                for appraisal in &impact.appraisals {
                    engaged.extend(appraisal.culprit(&people, None));
                    engaged.push(people.person(appraisal.whom));
                }
            }
        }
        for &(key, _) in &self.writes {
            if view.is_label(key) && program.vocabulary.is_unnoticed(key.kind) {
                engaged.retain(|&person| person != key.second);
            }
        }
        self.leave_out_sleepers(view, &mut engaged);
        view.roster().put_in_order(&mut engaged);
        engaged
    }

    /// Whoever the author or the host says did a deed knows of it all the same.
    pub fn leave_out_sleepers(&self, view: View, people: &mut Vec<CharacterId>) {
        let is_doer = |person| self.writes.iter().any(|&(key, _)| key.first == person && view.is_label(key));
        people.retain(|&person| self.is_there(person) && (!self.is_slept_through(view, person) || is_doer(person)));
    }

    pub fn is_there(&self, person: CharacterId) -> bool {
        self.company.as_ref().is_none_or(|company| company.contains(&person))
    }

    /// Someone who is asleep now may have been awake for what the host puts in the past.
    pub fn is_slept_through(&self, view: View, person: CharacterId) -> bool {
        view.is_asleep(person) && self.circumstances.happened.is_none()
    }
}
