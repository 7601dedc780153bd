//! What is said of whole lives, with its names resolved.

use parlour_core::{KindId, Step, Value};
use parlour_model::{
    self as model, AGE, AUNT_OR_UNCLE, COUSINS, GRANDPARENT, GRUDGE, HOUSEMATES, KIN, MARRIED, Name, Number, Operation,
    PARENT, Problem, SECRETS, SIBLINGS, Span, THINGS,
};
use parlour_rules::{Role, Scope, Term};

use super::Write;
use super::compile::{Compiler, credit};

#[derive(Debug)]
pub struct LivesRules {
    pub age: KindId,
    pub parent: KindId,
    pub siblings: KindId,
    pub grandparent: KindId,
    pub aunt_or_uncle: KindId,
    pub cousins: KindId,
    pub kin: KindId,
    pub married: KindId,
    pub housemates: KindId,
    pub grudge: KindId,
    pub first_year: i64,
    /// In steps.
    pub year: Step,
    pub(crate) day: Step,
    pub(crate) hour: Step,
    /// The steps of each year that a history plays.
    pub(crate) played: Step,
    pub adulthood: i64,
    pub(crate) infancy: i64,
    /// By kind.
    pub(crate) is_courting: Vec<bool>,
    /// With the dimensions of personality.
    pub(crate) hereditary: Vec<KindId>,
    pub(crate) features: Vec<KindId>,
    /// Scenes, each with how long before the end of a history it is played. The earliest comes first.
    pub(crate) fixed: Vec<(Step, usize)>,
}

#[derive(Debug)]
pub(crate) enum Passage {
    /// The templates go by their places in the source.
    Arrival {
        role: Role,
        parents: Vec<Term>,
        templates: Vec<usize>,
    },
    Move {
        mover: Term,
        host: Option<Term>,
    },
    Legacy {
        heir: Term,
        from: Term,
        kinds: Vec<KindId>,
        has_things: bool,
        has_secrets: bool,
    },
}

impl LivesRules {
    /// Whether a kind only says who is who, and so is no cause of anything.
    pub(crate) fn is_of_family(&self, kind: KindId) -> bool {
        let Self { age, parent, siblings, grandparent, aunt_or_uncle, cousins, kin, housemates, .. } = *self;
        [age, parent, siblings, grandparent, aunt_or_uncle, cousins, kin, housemates].contains(&kind)
    }

    /// Whether kinship, who may court or who is on stage may follow from a fact's taking a value.
    pub(crate) fn has_consequences(&self, kind: KindId, value: Value) -> bool {
        kind == self.age
            || (value == Value::TRUE
                && ([self.parent, self.siblings, self.kin].contains(&kind) || self.is_courting[kind.index()]))
    }

    pub fn year_of(&self, step: Step) -> i64 {
        self.first_year + step.div_euclid(self.year)
    }
}

impl Compiler<'_> {
    pub(super) fn lives(&mut self) -> Result<Option<LivesRules>, Problem> {
        let (model, vocabulary) = (self.model, self.vocabulary);
        let Some((written, clock)) = model.lives.as_ref().zip(model.calendar()) else { return Ok(None) };
        let kind = |name| vocabulary.fact(&Name::new(name, Span::NOWHERE));
        let mut fixed = Vec::new();
        for (at, moment) in written.fixed.iter().enumerate() {
            let id = format!("history/{at}");
            let scene = self.scene(&moment.scene, &Scope::new(vocabulary), 0, credit(&id, "", moment.span))?;
            self.made.scenes[scene].once.push(id);
            fixed.push((Step::from(moment.turns_ago.unwrap_or(0)), scene));
        }
        fixed.sort_by_key(|&(before_the_end, _)| -before_the_end);
        let dimensions = model.mind.dimensions.iter().map(|dimension| &dimension.name);
        let features = model.bodies.features.iter().map(|feature| vocabulary.fact(&feature.name));
        let (day, married) = (Step::from(clock.steps_a_day), kind(MARRIED)?);
        Ok(Some(LivesRules {
            age: kind(AGE)?,
            parent: kind(PARENT)?,
            siblings: kind(SIBLINGS)?,
            grandparent: kind(GRANDPARENT)?,
            aunt_or_uncle: kind(AUNT_OR_UNCLE)?,
            cousins: kind(COUSINS)?,
            kin: kind(KIN)?,
            married,
            housemates: kind(HOUSEMATES)?,
            grudge: kind(GRUDGE)?,
            first_year: written.first_year.into(),
            year: clock.steps_a_year(),
            day,
            hour: (day / 24).max(1),
            played: day * Step::from(written.days_played.min(written.days_a_year)),
            adulthood: written.adulthood.into(),
            infancy: written.infancy.into(),
            is_courting: vocabulary
                .kinds()
                .map(|(id, kind)| id == married || (kind.link.is_none() && kind.declared.is_courting))
                .collect(),
            hereditary: dimensions
                .chain(&written.hereditary)
                .map(|name| vocabulary.fact(name))
                .collect::<Result<_, _>>()?,
            features: features.collect::<Result<_, _>>()?,
            fixed,
        }))
    }

    /// A scene cannot have someone court who may be a child, and whose age is not drawn until it is played.
    pub(super) fn refuse_young_suitors(&self, passages: &[Passage], writes: &[Write]) -> Result<(), Problem> {
        let Some(lives) = &self.model.lives else { return Ok(()) };
        let may_be_young = |&template: &usize| {
            let ages =
                self.model.population.archetypes[template].draws.iter().filter(|draw| draw.fact.name.text == AGE);
            ages.filter_map(|draw| draw.range).any(|(least, _)| least < Number::whole(lives.adulthood.into()))
        };
        for passage in passages {
            let Passage::Arrival { role, parents, templates } = passage else { continue };
            let is_courtship = |write: &&Write| {
                let declared = &self.vocabulary.kind(write.slot.kind).declared;
                (declared.is_courting || declared.name.text == MARRIED)
                    && write.operation != Operation::End
                    && [write.slot.first, write.slot.second].contains(&Term::Role(*role))
            };
            if let Some(write) =
                writes.iter().find(is_courtship).filter(|_| !parents.is_empty() || templates.iter().any(may_be_young))
            {
                let problem = Problem::fatal(write.span, "this newcomer may be a child, and no child may court");
                return Err(
                    problem.help(format!("have them arrive as a template whose `age` is {} or more", lives.adulthood))
                );
            }
        }
        Ok(())
    }

    pub(super) fn passage(&self, passage: &model::Passage, scope: &Scope) -> Result<Passage, Problem> {
        let vocabulary = self.vocabulary;
        Ok(match &passage.turning {
            model::Turning::Arrival { role, parents, templates } => {
                let place = |name: &Name| {
                    self.model.population.archetypes.iter().position(|template| template.name.text == name.text)
                };
                Passage::Arrival {
                    role: scope.term(&model::Who::Role(role.clone()))?.role().unwrap_or_default(),
                    parents: parents.iter().map(|parent| scope.term(parent)).collect::<Result<_, _>>()?,
                    templates: templates.iter().filter_map(place).collect(),
                }
            }
            model::Turning::Move { mover, host } => Passage::Move {
                mover: scope.term(mover)?,
                host: host.as_ref().map(|host| scope.term(host)).transpose()?,
            },
            model::Turning::Legacy { heir, estate, from } => {
                let (mut kinds, mut words) = (Vec::new(), Vec::new());
                for name in estate {
                    match (vocabulary.members(&name.text), vocabulary.fact(name)) {
                        (Some(members), _) => kinds.extend(members),
                        (None, Ok(kind)) => kinds.push(kind),
                        (None, Err(_)) => words.push(&*name.text),
                    }
                }
                let (has_things, has_secrets) = (words.contains(&THINGS), words.contains(&SECRETS));
                Passage::Legacy { heir: scope.term(heir)?, from: scope.term(from)?, kinds, has_things, has_secrets }
            }
        })
    }
}
