//! Scenes, with their names resolved.

use std::sync::Arc;

use parlour_model::{self as model, Nature, Problem, Who};
use parlour_rules::{Role, Scope, Term};

use super::compile::Compiler;
use super::{Disclosure, Line, Scene, Write};
use crate::record::Credit;

impl Compiler<'_> {
    pub fn scene(
        &mut self,
        scene: &model::Scene,
        scope: &Scope,
        principals: usize,
        credit: Credit,
    ) -> Result<usize, Problem> {
        let first_made = scope.role_names().len() as Role;
        let scope = &scope.with_natures(scene.makings.iter().map(|making| (&making.role, Nature::Thing)))?;
        let scope = &scope.with(scene.passages.iter().filter_map(model::Passage::newcomer))?;
        let passages: Vec<_> =
            scene.passages.iter().map(|passage| self.passage(passage, scope)).collect::<Result<_, _>>()?;
        let likes = scene.makings.iter().map(|making| self.vocabulary.entity(Nature::Thing, &making.like));
        let makings = (first_made..).zip(likes.collect::<Result<Vec<_>, _>>()?).collect();
        let locals = self.lexicon.locals(&scene.phrases, scope)?;
        let wording = |text| self.lexicon.wording(text, scope, &locals);
        let term = |who: &Option<Who>| who.as_ref().map(|who| scope.term(who)).transpose();
        let mut lines = Vec::new();
        for line in &scene.lines {
            let speaker = term(&line.speaker)?;
            let usual_listener = match speaker {
                Some(Term::Role(0)) => (principals > 1).then_some(Term::Role(1)),
                Some(_) => (principals > 0).then_some(Term::Role(0)),
                None => None,
            };
            let (id, tags, listener) = (line.text.id.clone(), line.tags.clone(), term(&line.listener)?);
            let wording = wording(&line.text)?;
            let can_wait = self.lexicon.is_timeless(&wording) && wording.always_speaks();
            lines.push(Line { id, speaker, listener: listener.or(usual_listener), wording, can_wait, tags });
        }
        for at in 0..lines.len() {
            let others = lines.iter().filter(|other| other.speaker != lines[at].speaker).map(|other| &other.wording);
            let is_shared = self.model.is_current() && lines[at].wording.shares_a_deck(others);
            lines[at].can_wait &= !is_shared;
        }
        let mut writes = Write::all(&scene.effects, scope, principals)?;
        for ((who, new), role) in
            scene.promotions.iter().flat_map(|own| self.model.institution.roles.iter().map(move |role| (own, role)))
        {
            let slot = scope.slot(&model::Fact::new(role.clone(), vec![who.clone()]))?;
            let operation = if role.text == new.text { model::Operation::START } else { model::Operation::End };
            writes.push(Write { slot, operation, only_if: None, terms: Box::default(), span: new.span });
        }
        self.refuse_young_suitors(&passages, &writes)?;
        let summary = scene.summary.as_ref().map(wording).transpose()?;
        summary.iter().chain(lines.iter().map(|line| &line.wording)).for_each(|wording| wording.note(self.memory));
        let credit = Arc::new(Credit {
            summary: scene.summary.as_ref().map(|text| text.id.clone()),
            roles: scope.role_names(),
            ..credit
        });
        let impact = self.impact(&scene.impact, scope, &credit.id)?;
        let disclosures: Vec<_> =
            scene.disclosures.iter().map(|each| self.disclosure(each, scope)).collect::<Result<_, _>>()?;
        let pursuits = scene.pursuits.iter().map(|each| self.pursuit(each, scope)).collect::<Result<_, _>>()?;
        let mut talkers: Vec<_> = lines.iter().filter_map(|line| line.speaker).collect();
        for &Disclosure { teller, hearer, .. } in &disclosures {
            talkers.extend(teller.into_iter().chain([hearer]));
        }
        let promises = scene.promises.iter().map(|each| self.promise(each, scope)).collect::<Result<_, _>>()?;
        let summary_can_wait = summary.as_ref().is_none_or(|summary| self.lexicon.is_timeless(summary));
        self.made.scenes.push(Scene {
            credit,
            summary,
            summary_can_wait,
            talkers,
            writes,
            lines,
            impact,
            disclosures,
            pursuits,
            makings,
            passages,
            promises,
            once: Vec::new(),
            interest: parlour_model::Number::ZERO,
            spared_if_dead: Vec::new(),
            is_quiet: false,
        });
        Ok(self.made.scenes.len() - 1)
    }
}
