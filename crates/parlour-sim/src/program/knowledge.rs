//! Who knows what, and the patterns of stories, with their names resolved.

use parlour_core::{KindId, Privity, Step};
use parlour_model::{
    Aspect, BETRAYED, CONFESSED, Change, Claim, Condition, DENIED, DISPUTED, EXPOSED, LIED, Layer, Link, Name, Number,
    Problem, Reach, Scene, Sort, Span, Test, WAS_AT, WITHHELD, WORE,
};
use parlour_rules::{Pattern, Role, Scope, Slot};

use super::Mind;
use super::compile::{Compiler, credit};

/// With the knowledge layer on. Its lists go by kind.
#[derive(Debug)]
pub(crate) struct KnowledgeRules {
    pub privity: Vec<Privity>,
    /// Rules read people's beliefs of it.
    pub indexed: Vec<bool>,
    /// It does its first person no credit.
    pub discredits: Vec<bool>,
    pub capacity: usize,
    pub minor: Step,
    pub drift: Number,
    pub lied: KindId,
    pub betrayed: KindId,
    pub exposed: KindId,
    pub confessed: KindId,
    pub denied: KindId,

    /// The rules are those of edition 0.2, under which deeds are told apart by their particulars.
    pub is_current: bool,
    /// Each of these is absent from a world that means something else by its name.
    pub wore: Option<KindId>,
    pub was_at: Option<KindId>,
    pub disputed: Option<KindId>,
    pub withheld: Option<KindId>,
    /// How long people remember where they were, if they do.
    pub whereabouts: Option<Step>,
    /// An hour, and a quarter of one. Two times as near as that are the same time.
    pub hour: Step,
    pub moment: Step,
}

/// A label on an event, or a change that it makes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue {
    pub slot: Slot,
    pub change: Option<Change>,
}

#[derive(Debug)]
pub(crate) struct Plot {
    pub stages: Vec<(Cue, Pattern)>,
    pub spoilers: Vec<Cue>,
    pub scene: usize,
}

pub(super) fn awaited_kinds(plots: &[Plot], kinds: usize) -> Vec<bool> {
    let mut awaited = vec![false; kinds];
    for (cue, _) in plots.iter().flat_map(|plot| plot.stages.iter().skip(1)).filter(|(cue, _)| cue.change.is_none()) {
        awaited[cue.slot.kind.index()] = true;
    }
    awaited
}

fn cue(condition: &Condition, scope: &Scope) -> Result<Cue, Problem> {
    let Claim::Fact(own) = &condition.claim else {
        return Err(Problem::fatal(condition.span, "this is not something that happens"));
    };
    Ok(Cue {
        slot: scope.slot(&own.fact)?,
        change: if let Test::Changed(change) = own.test { Some(change) } else { None },
    })
}

impl Compiler<'_> {
    /// It goes by which kinds are tested, and so comes last.
    pub(super) fn knowledge(&self, mind: &Mind) -> Result<Option<KnowledgeRules>, Problem> {
        let (model, vocabulary) = (self.model, self.vocabulary);
        let Some(written) = model.knowledge.as_ref().filter(|_| !model.without.has(Layer::Knowledge)) else {
            return Ok(None);
        };
        let mut common = Vec::new();
        let on_show = model.mind.dimensions.iter().map(|own| &own.name).chain(&model.institution.roles);
        for name in on_show.chain(model.bodies.features.iter().map(|own| &own.name)).chain(&written.common) {
            common.extend(vocabulary.members(&name.text).unwrap_or_default());
            common.extend(vocabulary.fact(name).ok());
        }
        for (name, ..) in parlour_model::FACTS_OF_LIVES.iter().filter(|_| model.lives.is_some()) {
            common.extend(
                vocabulary
                    .fact(&Name::new(*name, Span::NOWHERE))
                    .ok()
                    .filter(|&kind| vocabulary.secret(kind).is_none()),
            );
        }
        let privity = vocabulary.kinds().map(|(id, kind)| {
            let members = vocabulary.members(&kind.declared.name.text).filter(|_| kind.namespace == "fact");
            let is_common = match kind.link {
                None if let Some(members) = members => members.iter().all(|own| common.contains(own)),
                None => common.contains(&id) || (kind.declared.sort == Sort::Trait && vocabulary.secret(id).is_none()),
                Some(link) => {
                    let plain = [Link::Shows, Link::Opinion, Link::Group, Link::Subscribes, Link::Habit];
                    match link {
                        // What someone has in their pockets has to be seen, or a theft would be no secret.
                        Link::Has => !model.is_current(),
                        Link::Owns | Link::Belongs => true,
                        _ => plain.contains(&link) || Link::ALL.contains(&link) || link.is_of_life(),
                    }
                }
            };
            match kind.declared.reach {
                _ if is_common => Privity::Everyone,
                Reach::Mutual => Privity::Both,
                _ => Privity::First,
            }
        });
        let label = |name| vocabulary.fact(&Name::new(name, Span::NOWHERE));
        let (privity, lied): (Vec<_>, _) = (privity.collect(), label(LIED)?);
        let is_read =
            |id: KindId| id == lied || (privity[id.index()] != Privity::Everyone && self.memory.is_tested(id));
        let is_blamed = |id| {
            let appraisals = mind.labels.get(&id).into_iter().flat_map(|own| &own.appraisals);
            appraisals
                .filter(|own| own.aspect == Aspect::Deed)
                .any(|own| self.made.rules[own.guard.rule].weight < Number::ZERO)
        };
        let built_in = |name| label(name).ok().filter(|_| model.fates.iter().any(|fate| fate == name));
        let minutes = |minutes| model.settings.clock.map(|clock| Step::from(clock.minutes(minutes)));
        Ok(Some(KnowledgeRules {
            indexed: vocabulary.kinds().map(|own| is_read(own.0)).collect(),
            discredits: vocabulary.kinds().map(|own| is_blamed(own.0)).collect(),
            privity,
            capacity: written.capacity as usize,
            minor: written.minor_turns.into(),
            drift: written.drift,
            lied,
            betrayed: label(BETRAYED)?,
            exposed: label(EXPOSED)?,
            confessed: label(CONFESSED)?,
            denied: label(DENIED)?,
            is_current: model.is_current(),
            wore: built_in(WORE),
            was_at: built_in(WAS_AT),
            disputed: built_in(DISPUTED),
            withheld: built_in(WITHHELD),
            whereabouts: written.whereabouts_turns.map(Step::from),
            hour: minutes(60.0).unwrap_or(Step::from(written.minor_turns) / 24).max(1),
            moment: minutes(15.0).unwrap_or(0),
        }))
    }

    /// One for each of the model's stories.
    pub(super) fn plots(&mut self) -> Result<Vec<Plot>, Problem> {
        let mut plots = Vec::new();
        for story in &self.model.stories {
            let (mut scope, mut stages, name) = (Scope::new(self.vocabulary), Vec::new(), &story.name);
            for conditions in story.stages.iter().filter(|own| !own.is_empty()) {
                let (pattern, wider) = scope.pattern(conditions, conditions[0].span)?;
                let (awaited, given) = (cue(&conditions[0], &wider)?, scope.role_names().len() as Role);
                let cued = [awaited.slot.first, awaited.slot.second].into_iter().filter_map(|term| term.role());
                self.admit(
                    &pattern,
                    &(0..given).chain(cued).collect::<Vec<_>>(),
                    format!("the story \"{}\"", name.text),
                );
                stages.push((awaited, pattern));
                scope = wider;
            }
            let spoilers = story.spoilers.iter().map(|own| cue(own, &scope)).collect::<Result<_, _>>()?;
            let scene = Scene { summary: story.summary.clone(), ..Scene::default() };
            let scene =
                self.scene(&scene, &scope, 0, credit(&format!("story/{}", name.text), &name.text, name.span))?;
            plots.push(Plot { stages, spoilers, scene });
        }
        Ok(plots)
    }
}
