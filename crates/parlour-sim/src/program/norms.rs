//! Norms and scenes, with their names resolved.

use parlour_core::KindId;
use parlour_model::{self as model, Appraisal, Link, Modality, Name, Problem, narration};
use parlour_rules::{Pattern, Scope};

use super::compile::{Compiler, credit};
use super::town::{position, reach};

pub(crate) struct Precept {
    pub norm: usize,
    pub modality: Modality,
    /// The label of its exchange or action.
    pub deed: KindId,
    pub directed: bool,
    pub pattern: Pattern,
    pub reach: Option<u32>,
    /// The goal that an obligation raises.
    pub goal: Option<usize>,
    pub breach: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Licence {
    Enter(Option<usize>),
    Leave(Option<usize>),
    Do(usize),
    After(u32),
}

pub(crate) struct Clause {
    pub roles: Vec<KindId>,
    pub state: Option<usize>,
    pub then: Option<usize>,
    pub licence: Licence,
}

pub(crate) struct PlaceScene {
    pub place: usize,
    pub within: KindId,
    pub clauses: Vec<Clause>,
    pub breach: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn precepts(&mut self) -> Result<Vec<Precept>, Problem> {
        let (model, mut precepts) = (self.model, Vec::new());
        for (norm, written) in model.institution.norms.iter().enumerate() {
            let (name, pair) = (&written.name, Scope::new(self.vocabulary).with(&written.roles)?);
            let breach = self.scene(
                &written.breach,
                &pair,
                written.roles.len(),
                credit(&format!("norm/{}", name.text), &name.text, name.span),
            )?;
            for model::Precept { modality, deed, conditions, span } in &written.precepts {
                let exchange = model.exchanges.iter().position(|own| own.name.text == deed.text);
                let raises = |goal: &model::Goal| {
                    goal.name.text == written.goal_name(deed) && matches!(modality, Modality::Obliges(_))
                };
                precepts.push(Precept {
                    norm,
                    modality: *modality,
                    deed: exchange
                        .map_or_else(|| self.vocabulary.fact(deed), |at| Ok(self.vocabulary.exchange_label(at)))?,
                    directed: written.roles.len() > 1,
                    pattern: self.asked(conditions, &pair, *span)?.0,
                    reach: reach(conditions, &written.roles),
                    goal: model.life.goals.iter().position(raises),
                    breach,
                });
            }
        }
        Ok(precepts)
    }

    pub(super) fn place_scene(&mut self, scene: &model::PlaceScene) -> Result<PlaceScene, Problem> {
        let (model, name, mut clauses) = (self.model, &scene.name, Vec::new());
        let other = |name: &Option<Name>| {
            name.as_ref().map(|name| position(model.institution.scenes.iter().map(|own| &own.name), name)).transpose()
        };
        for model::Clause { roles, state, then, licence, .. } in &scene.clauses {
            let licence = match licence {
                model::Licence::Enter(from) => Licence::Enter(other(from)?),
                model::Licence::Leave(to) => Licence::Leave(other(to)?),
                model::Licence::Do(action) => {
                    Licence::Do(position(model.life.actions.iter().map(|own| &own.name), action)?)
                }
                model::Licence::After(steps) => Licence::After(*steps),
            };
            let roles = roles.iter().map(|role| self.vocabulary.fact(role)).collect::<Result<_, _>>()?;
            clauses.push(Clause { roles, state: *state, then: *then, licence });
        }
        let (mut trespass, one) = (model::Scene::default(), Scope::of_roles(self.vocabulary, &narration::ROLES[..1]));
        trespass.impact.appraisals.push(Appraisal::usual_blame(name.span));
        Ok(PlaceScene {
            place: self.place_kind(&scene.place)?,
            within: self.vocabulary.link(Link::In, name)?,
            breach: self.scene(&trespass, &one, 1, credit(&format!("scene/{}", name.text), &name.text, name.span))?,
            clauses,
        })
    }
}
