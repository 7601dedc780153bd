//! Personality, appraisals, display rules and telling, with their names resolved.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{CharacterId, Facts, Fade, Key, KindId};
use parlour_mind::personality::{Blend, scaled_half_life};
use parlour_model::{
    self as model, Agent, Aspect, Audience, Branch, Condition, Emotion, Influence, Layer, Link, MOOD_AXES, Name,
    Number, Problem, Reach, Settings, Span, Who, World, limits, narration, roles_in,
};
use parlour_rules::text::{Locals, Wording};
use parlour_rules::{Binding, Pattern, Role, Scope, Term, Vocabulary};

use super::compile::{Compiler, credit};
use super::{RuleInfo, Write};
use crate::record::Credit;

/// The role of whoever is being tried as a judge, an onlooker or company. No scene has it.
pub(crate) const CANDIDATE: Role = limits::ROLES as Role;

/// The facts of the emotion layer, and how personality bears on each.
#[derive(Debug)]
pub struct EmotionRules {
    /// These three are in the order of [`Emotion::ALL`] and of [`MOOD_AXES`].
    pub feels: Vec<KindId>,
    pub shows: Vec<KindId>,
    pub mood: Vec<KindId>,
    pub(crate) strengthens: Vec<Blend>,
    prolongs: Vec<Blend>,
    rests: Vec<Blend>,
    /// By emotion: the dimensions that it moves, and how far.
    pub(crate) shapes: Vec<Vec<(KindId, f64)>>,
}

/// The conditions of a rule that is tried for people whom a scene has already cast.
///
/// It takes only the roles that it mentions, so that a judge may be one of the scene's own people.
#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub rule: usize,
    pub inputs: Vec<Term>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Culprit {
    Usual,
    Named(Term),
}

#[derive(Clone, Debug)]
pub(crate) struct Appraisal {
    pub aspect: Aspect,
    pub whom: Term,
    pub agent: Culprit,
    /// Its rule's weight is the amount.
    pub guard: Guard,
}

/// One person, or the candidate, and what they must fit.
pub(crate) type Onlookers = (Term, Option<Guard>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Impact {
    pub appraisals: Vec<Appraisal>,
    /// `None` if the author does not say who looks on.
    pub audience: Option<Vec<Onlookers>>,
    /// Everyone within so many cells is of the audience too.
    pub earshot: Option<u32>,
    /// Those who see what is done, but not who does it.
    pub glimpses: Vec<Onlookers>,
    pub stated: Vec<Write>,
}

#[derive(Debug)]
pub(crate) struct Pretence {
    pub company: Option<Term>,
    pub fakes: bool,
    pub emotions: Vec<Emotion>,
    pub guard: Guard,
}

/// How well an action's facets suit a personality.
#[derive(Debug)]
pub(crate) struct Fit {
    pub rule: usize,
    pub blend: Blend,
}

#[derive(Debug, Default)]
pub(crate) struct Mind {
    pub labels: BTreeMap<KindId, Impact>,
    /// Each with how long it stays open.
    pub prospects: BTreeMap<KindId, (Option<u32>, Impact)>,
    pub pretences: Vec<Pretence>,
    pub reactions: BTreeMap<KindId, Vec<super::reactions::Reaction>>,
    /// The words for each secret that has any, with their id.
    pub told: BTreeMap<KindId, (String, Wording)>,
    pub first_impressions: Vec<(Pattern, Vec<Write>)>,
    pub silences: Vec<super::Silence>,
    /// By kind: those who never forget it.
    pub lifelong: BTreeMap<KindId, Vec<Onlookers>>,
    /// By guise: those whom it does not fool.
    pub seers: Vec<Vec<Onlookers>>,
}

/// The dimensions that have an influence on something, each weighed by `scale` for that thing's name.
fn blend(
    (model, vocabulary): (&World, &Vocabulary),
    influence: Influence,
    scale: impl Fn(&str) -> f64,
) -> Result<Blend, Problem> {
    let mut blend = Blend::default();
    for dimension in &model.mind.dimensions {
        for (_, name, amount) in dimension.influences.iter().filter(|own| own.0 == influence) {
            let weight = Number::rounded(amount.to_f64() * scale(&name.text));
            if weight != Number::ZERO {
                blend.add(vocabulary.fact(&dimension.name)?, weight);
            }
        }
    }
    Ok(blend)
}

impl EmotionRules {
    pub(super) fn new(model: &World, vocabulary: &Vocabulary) -> Result<Option<Self>, Problem> {
        if !model.layers.has(Layer::Emotion) {
            return Ok(None);
        }
        let kinds = |link, names: &[&str]| -> Result<Vec<_>, _> {
            names.iter().map(|name| vocabulary.link(link, &Name::new(*name, Span::NOWHERE))).collect()
        };
        let by_emotion = |influence| -> Result<Vec<_>, _> {
            let of = |emotion: Emotion| blend((model, vocabulary), influence, |name| emotion.answers_to(name).into());
            Emotion::ALL.into_iter().map(of).collect()
        };
        let rest = |axis| blend((model, vocabulary), Influence::Lifts, |name| (name == axis).into());
        let shapes = |emotion: Emotion| {
            let all = model
                .mind
                .dimensions
                .iter()
                .flat_map(|dimension| dimension.influences.iter().map(move |own| (dimension, own)));
            let own = all.filter(|(_, own)| own.0 == Influence::ShapedBy && emotion.answers_to(&own.1.text));
            own.map(|(dimension, own)| Ok((vocabulary.fact(&dimension.name)?, own.2.to_f64())))
                .collect::<Result<_, Problem>>()
        };
        Ok(Some(Self {
            shapes: Emotion::ALL.into_iter().map(shapes).collect::<Result<_, _>>()?,
            feels: kinds(Link::Feels, &Emotion::ALL.map(Emotion::name))?,
            shows: kinds(Link::Shows, &Emotion::ALL.map(Emotion::name))?,
            mood: kinds(Link::Feels, &MOOD_AXES)?,
            strengthens: by_emotion(Influence::Strengthens)?,
            prolongs: by_emotion(Influence::Prolongs)?,
            rests: MOOD_AXES.into_iter().map(rest).collect::<Result<_, _>>()?,
        }))
    }

    pub fn felt_as(&self, kind: KindId) -> Option<Emotion> {
        self.feels.binary_search(&kind).ok().map(|at| Emotion::ALL[at])
    }

    pub fn shown_as(&self, kind: KindId) -> Option<Emotion> {
        self.shows.binary_search(&kind).ok().map(|at| Emotion::ALL[at])
    }

    pub(crate) fn resting_mood(&self, facts: &Facts, person: CharacterId, axis: usize) -> Number {
        Number::rounded(self.rests[axis].of(facts, person).clamp(-1.0, 1.0))
    }

    /// How a feeling of someone's fades, as their personality now stands.
    pub(crate) fn fade(&self, facts: &Facts, settings: &Settings, key: Key) -> Option<Fade> {
        if let Some(emotion) = self.felt_as(key.kind).or_else(|| self.shown_as(key.kind)) {
            let prolonging = self.prolongs[emotion as usize].of(facts, key.first);
            return Some(Fade::new(scaled_half_life(settings.emotion_half_life, prolonging), Number::ZERO));
        }
        let axis = self.mood.binary_search(&key.kind).ok()?;
        Some(Fade::new(settings.mood_half_life.into(), self.resting_mood(facts, key.first, axis)))
    }
}

pub(super) fn frozen_kinds(model: &World, vocabulary: &Vocabulary) -> Vec<bool> {
    let is_relation = |kind| vocabulary.relations.is_some_and(|own| own.contains(&kind));
    let is_off = |layer| model.without.has(layer);
    vocabulary
        .kinds()
        .map(|(id, kind)| {
            (kind.is_emotional() && is_off(Layer::Emotion))
                || (kind.is_of_opinions() && is_off(Layer::Opinions))
                || (kind.declared.fills.is_some() && is_off(Layer::Life))
                || (is_relation(id) && is_off(Layer::Relations))
        })
        .collect()
}

impl Impact {
    /// The appraisals of both, and the audience of the inner one if it names any.
    /// Who looks on, and nothing of what it means.
    pub(super) fn onlookers(&self) -> Self {
        Self { appraisals: Vec::new(), stated: Vec::new(), ..self.clone() }
    }

    pub(super) fn with(&self, inner: Self) -> Self {
        let appraisals = self.appraisals.iter().cloned().chain(inner.appraisals).collect();
        let stated = self.stated.iter().cloned().chain(inner.stated).collect();
        Self {
            appraisals,
            stated,
            earshot: inner.earshot.or(self.earshot),
            glimpses: if inner.glimpses.is_empty() { self.glimpses.clone() } else { inner.glimpses },
            audience: inner.audience.or_else(|| self.audience.clone()),
        }
    }
}

/// A person of the scene, or the candidate if the scene has no such role.
pub(super) fn term_or_candidate(who: Option<&Who>, scope: &Scope) -> Term {
    who.and_then(|who| scope.term(who).ok()).unwrap_or(Term::Role(CANDIDATE))
}

impl Compiler<'_> {
    pub(super) fn mind(&mut self) -> Result<Mind, Problem> {
        let (written, vocabulary, mut mind) = (&self.model.mind, self.vocabulary, Mind::default());
        let top = Scope::new(vocabulary);
        mind.silences = self.silences()?;
        for secret in written.secrets.iter().filter(|secret| !secret.lifelong.is_empty()) {
            let scope = self.scope_of_fact(&vocabulary.kind(vocabulary.fact(&secret.name)?).declared, 2)?;
            mind.lifelong.insert(vocabulary.fact(&secret.name)?, self.all_onlookers(&secret.lifelong, &scope)?);
        }
        for guise in &self.model.guises {
            let wearer = Scope::of_roles(vocabulary, &narration::ROLES[..1]);
            mind.seers.push(self.all_onlookers(&guise.seen_through_by, &wearer)?);
        }
        for (name, impact) in &written.labels {
            let pair = self.scope_of_fact(&vocabulary.kind(vocabulary.fact(name)?).declared, 2)?;
            mind.labels.insert(vocabulary.fact(name)?, self.impact(impact, &pair, &format!("fact/{}", name.text))?);
        }
        for model::Prospect { name, roles, lasts, impact } in &written.prospects {
            let impact = self.impact(impact, &top.with(roles)?, &format!("fact/{}", name.text))?;
            mind.prospects.insert(vocabulary.fact(name)?, (*lasts, impact));
        }
        for (display, pretence) in
            written.displays.iter().flat_map(|own| own.pretences.iter().map(move |each| (own, each)))
        {
            let (scope, company, name) = (top.with([&pretence.who])?, pretence.company.as_ref(), &display.name);
            let credit = credit(&format!("display/{}", name.text), &name.text, name.span);
            let is_named = |emotion: &Emotion| pretence.emotions.iter().any(|name| emotion.answers_to(&name.text));
            let amount = if pretence.fakes { pretence.amount } else { -pretence.amount };
            mind.pretences.extend(self.guard(&display.conditions, &scope, company, amount, credit)?.map(|guard| {
                Pretence {
                    company: company.map(|company| term_or_candidate(Some(company), &scope)),
                    fakes: pretence.fakes,
                    emotions: Emotion::ALL.into_iter().filter(is_named).collect(),
                    guard,
                }
            }));
        }
        for secret in written.secrets.iter().filter(|secret| !secret.reactions.is_empty()) {
            let kind = vocabulary.fact(&secret.name)?;
            mind.reactions.insert(kind, self.reactions(kind, &secret.reactions)?);
        }
        for (name, text) in written.secrets.iter().filter_map(|secret| Some((&secret.name, secret.told.as_ref()?))) {
            let kind = vocabulary.fact(name)?;
            let people = if vocabulary.kind(kind).declared.reach == Reach::Personal { 1 } else { 2 };
            let scope = Scope::of_roles(vocabulary, &narration::ROLES[..people]);
            let wording = self.lexicon.wording(text, &scope, &Locals::default())?;
            wording.note(self.memory);
            mind.told.insert(kind, (text.id.clone(), wording));
        }
        for rule in &written.first_impressions {
            let (pattern, scope) = top.pattern(&rule.conditions, rule.span)?;
            let writes = Write::all(&rule.effects, &scope, 0)?;
            if self.admit(&pattern, &[], "this `at start when`".to_owned()) {
                mind.first_impressions.push((pattern, writes));
            }
        }
        Ok(mind)
    }

    pub(super) fn impact(&mut self, written: &model::Impact, scope: &Scope, parent: &str) -> Result<Impact, Problem> {
        let mut impact = Impact::default();
        for model::Appraisal { aspect, amount, whom, agent, conditions, span, title } in &written.appraisals {
            let agent = match agent {
                Agent::Usual => Culprit::Usual,
                Agent::Nobody => Culprit::Named(Term::Fixed(CharacterId::NOBODY)),
                Agent::Named(who) => Culprit::Named(scope.term(who)?),
            };
            let credit = credit(&format!("{parent}/appraisal/{title}"), title, *span);
            let (guard, whom) = (
                self.guard(conditions, scope, whom.as_ref(), *amount, credit)?,
                term_or_candidate(whom.as_ref(), scope),
            );
            impact.appraisals.extend(guard.map(|guard| Appraisal { aspect: *aspect, whom, agent, guard }));
        }
        for audience in &written.audience {
            if let Audience::Earshot(cells, _) = audience {
                impact.earshot = Some(*cells);
            }
            let onlookers = self.onlookers(audience, scope)?;
            impact.audience.get_or_insert_default().extend(onlookers);
        }
        impact.glimpses = self.all_onlookers(&written.glimpses, scope)?;
        impact.stated = Write::all(&written.stated, scope, 0)?;
        Ok(impact)
    }

    fn all_onlookers(&mut self, audiences: &[Audience], scope: &Scope) -> Result<Vec<Onlookers>, Problem> {
        audiences.iter().filter_map(|audience| self.onlookers(audience, scope).transpose()).collect()
    }

    pub(super) fn onlookers(&mut self, audience: &Audience, scope: &Scope) -> Result<Option<Onlookers>, Problem> {
        Ok(match audience {
            Audience::Nobody | Audience::Earshot(..) => None,
            Audience::Everyone => Some((Term::Role(CANDIDATE), None)),
            Audience::Some(who, conditions, span) => {
                let guard =
                    self.guard(conditions, scope, Some(who), Number::ZERO, credit("audience", "who is there", *span))?;
                guard.map(|guard| (term_or_candidate(Some(who), scope), Some(guard)))
            }
        })
    }

    /// `None` if the conditions are sure to explode.
    pub(super) fn guard(
        &mut self,
        conditions: &[Condition],
        outer: &Scope,
        candidate: Option<&Who>,
        weight: Number,
        credit: Credit,
    ) -> Result<Option<Guard>, Problem> {
        let input = |role: &Name| {
            let who = Who::Role(role.clone());
            outer.term(&who).ok().or(candidate.filter(|own| own.same_as(&who)).map(|_| Term::Role(CANDIDATE)))
        };
        let (given, inputs): (Vec<_>, Vec<_>) =
            roles_in(conditions).into_iter().filter_map(|role| Some((role, input(role)?))).unzip();
        let (pattern, scope) = Scope::new(self.vocabulary).with(given)?.pattern(conditions, credit.span)?;
        let given: Vec<_> = (0..inputs.len() as Role).collect();
        if !self.admit(&pattern, &given, format!("`{}`", credit.name)) {
            return Ok(None);
        }
        let credit = Arc::new(Credit { roles: scope.role_names(), ..credit });
        self.made.rules.push(RuleInfo { credit, pattern, weight, once: true, given: given.len() as Role });
        Ok(Some(Guard { rule: self.made.rules.len() - 1, inputs }))
    }

    pub(super) fn fit(&mut self, branch: &Branch, actor: &Name) -> Result<Option<Fit>, Problem> {
        let Some((first, _)) = branch.facets.first().or(branch.urges.first()) else { return Ok(None) };
        let weight = self.model.settings.personality_weight.to_f64();
        let degree =
            |name: &str| branch.facets.iter().filter(|own| own.0.text == name).map(|own| own.1).sum::<Number>();
        let mut blend =
            blend((self.model, self.vocabulary), Influence::Favours, |name| weight * degree(name).to_f64())?;
        for (name, weight) in &branch.urges {
            blend.add(self.vocabulary.fact(name)?, *weight);
        }
        let title = branch.title_of_blend();
        let (pattern, scope) = Scope::new(self.vocabulary).with([actor])?.pattern(&[], first.span)?;
        let credit =
            Credit { roles: scope.role_names(), ..credit(&format!("{}/facets", branch.id), &title, first.span) };
        self.made.rules.push(RuleInfo {
            credit: Arc::new(credit),
            pattern,
            weight: Number::ZERO,
            once: true,
            given: 1,
        });
        Ok(Some(Fit { rule: self.made.rules.len() - 1, blend }))
    }
}

impl Appraisal {
    /// Who is held to have done it. `pair` are the actor and the target, if somebody does.
    pub fn culprit(&self, people: &Binding, pair: Option<&Binding>) -> Option<CharacterId> {
        match self.agent {
            Culprit::Named(term) => Some(people.person(term)).filter(|person| person.is_named()),
            Culprit::Usual if self.aspect == Aspect::Outcome && people.person(self.whom) == pair?[0] => {
                pair?.get(1).or(pair?.get(0))
            }
            Culprit::Usual => pair?.get(0),
        }
    }
}
