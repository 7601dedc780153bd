//! Schemes and gatherings, with their names resolved.
//!
//! The roles of each part begin with those of whatever comes before it. One that was left uncast holds `SOMEBODY`.

use std::sync::Arc;

use parlour_core::KindId;
use parlour_model::{self as model, Link, Name, Problem, Resort, Upshot, Who, stable_hash};
use parlour_rules::{Pattern, Role, Scope, Slot, Term};

use super::compile::{Compiler, credit};
use super::drama::exchange_named;
use super::{Exchange, Node, Weights};
use crate::digest::mix;
use crate::record::Credit;

pub struct Script {
    /// Its place among the model's.
    pub source: usize,
    /// A scheme's status, or the label on those who were at a gathering.
    pub kind: KindId,
    /// A scheme's labels, as in [`Upshot::OF_SCHEMES`].
    pub(crate) upshots: Vec<KindId>,
    /// Of its events that have no scene.
    pub(crate) credit: Arc<Credit>,
    pub gate: Node,
    pub(crate) opening: usize,
    pub(crate) closings: Vec<Closing>,
    pub(crate) plans: Vec<(Node, Vec<Stage>)>,
    /// The fact of being at a gathering's place.
    pub(crate) place: Option<KindId>,
    pub(crate) casting: Vec<Stage>,
    pub(crate) interruptions: Vec<(usize, Stage)>,
    /// It is the same for as long as a saved place in it means the same.
    pub(crate) shape: u64,
}

pub(crate) struct Closing {
    pub upshot: Upshot,
    pub finder: Option<Term>,
    pub pattern: Option<Pattern>,
    pub scene: Option<usize>,
}

pub(crate) struct Stage {
    pub task: Task,
    pub gate: Node,
    /// How many roles come before its own.
    pub given: Role,
    pub role: Option<Role>,
    pub best_by: Option<(Slot, bool)>,
    pub most: Option<u32>,
    pub is_optional: bool,
    pub resort: Resort,
    pub patience: Option<u32>,
}

pub(crate) enum Task {
    Cast,
    /// With none, it is disabled.
    Exchange(Option<usize>, [Term; 2]),
    Scene(usize),
    Wait,
    WaitUntil,
    FindOut {
        subject: Term,
        is_any_secret: bool,
    },
    GetAlone(Term),
    Recruit {
        responses: Weights,
        betrayal: Option<(Term, Pattern)>,
    },
    /// A topic is the kind of its voiced opinions.
    Sides {
        between: [Term; 2],
        topic: Option<KindId>,
        wins: [Option<usize>; 2],
    },
    GiveUp,
}

impl Script {
    pub fn is_scheme(&self) -> bool {
        !self.upshots.is_empty()
    }
}

fn shape_of(stage: &Stage) -> u64 {
    let task = match stage.task {
        Task::Cast => "cast",
        Task::Exchange(..) => "exchange",
        Task::Scene(_) => "scene",
        Task::Wait | Task::WaitUntil => "wait",
        Task::FindOut { .. } => "find out",
        Task::GetAlone(_) => "get alone",
        Task::Recruit { .. } => "recruit",
        Task::Sides { .. } => "sides",
        Task::GiveUp => "give up",
    };
    mix([stable_hash(task), stable_hash(&stage.gate.roles.join(" "))])
}

/// What the parts of one script have in common.
#[derive(Clone, Copy)]
struct Whole<'a, 'e> {
    script: &'a model::Script,
    exchanges: &'e [Exchange],
}

impl Whole<'_, '_> {
    fn credit(self, part: &str) -> Credit {
        let (name, sort) = (&self.script.name, if self.script.is_scheme() { "scheme" } else { "gathering" });
        credit(&format!("{sort}/{}{part}", name.text), &name.text, name.span)
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn script(&mut self, source: usize, exchanges: &[Exchange]) -> Result<Script, Problem> {
        let (script, vocabulary) = (&self.model.drama.scripts[source], self.vocabulary);
        let (whole, pair) = (Whole { script, exchanges }, Scope::new(vocabulary).with(&script.roles)?);
        let owners = (&script.name, script.roles.first().unwrap_or(&script.name));
        let (gate, mut scope) = self.gate(owners, &script.gate, &pair)?;
        let (mut casting, mut closings, mut plans, mut interruptions) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for part in &script.casting {
            let (stage, wider) = self.stage(whole, part, &scope, "")?;
            casting.push(stage);
            scope = wider;
        }
        let opening = self.scene_of(whole, &script.opening, &scope, "/opening")?;
        self.made.scenes[opening].once.extend(script.gate.is_once.then(|| whole.credit("").id));
        for (at, closing) in script.closings.iter().enumerate() {
            let (pattern, inside) = self.asked(&closing.conditions, &scope, closing.span)?;
            let (scene, part) = (Some(&closing.scene).filter(|scene| !scene.is_blank()), format!("/end/{at}"));
            closings.push(Closing {
                upshot: closing.upshot,
                finder: closing.finder.as_ref().map(|finder| inside.term(finder)).transpose()?,
                pattern: Some(pattern).filter(|_| !closing.conditions.is_empty()),
                scene: scene.map(|scene| self.scene_of(whole, scene, &inside, &part)).transpose()?,
            });
        }
        for (at, (after, stage)) in script.interruptions.iter().enumerate() {
            interruptions.push((*after, self.stage(whole, stage, &scope, &format!("/interruption/{at}"))?.0));
        }
        for plan in &script.plans {
            let ((gate, mut inside), mut stages) = (self.gate(owners, &plan.gate, &scope)?, Vec::new());
            for (at, written) in plan.stages.iter().enumerate() {
                let (stage, wider) = self.stage(whole, written, &inside, &format!("/{at}"))?;
                stages.push(stage);
                if written.task.keeps_roles() {
                    inside = wider;
                }
            }
            plans.push((gate, stages));
        }
        let labels =
            Upshot::OF_SCHEMES.iter().filter(|_| script.is_scheme()).map(|upshot| upshot.label_of(&script.name));
        let shapes = plans.iter().map(|(_, stages)| mix(stages.iter().map(shape_of)));
        Ok(Script {
            source,
            kind: vocabulary.fact(&script.name)?,
            upshots: labels.map(|label| vocabulary.fact(&label)).collect::<Result<_, _>>()?,
            credit: Arc::new(Credit { roles: pair.role_names(), ..whole.credit("") }),
            place: script.place.as_ref().map(|place| vocabulary.link(Link::At, place)).transpose()?,
            shape: mix(shapes.chain(casting.iter().map(shape_of)).chain([interruptions.len() as u64])),
            gate,
            opening,
            closings,
            plans,
            casting,
            interruptions,
        })
    }

    fn scene_of(&mut self, whole: Whole, scene: &model::Scene, scope: &Scope, part: &str) -> Result<usize, Problem> {
        let at = self.scene(scene, scope, whole.script.roles.len(), whole.credit(part))?;
        // All that there is to tell of it is the discussion that it leads to.
        self.made.scenes[at].is_quiet = !part.contains("opening")
            && scene.summary.is_none()
            && scene.lines.is_empty()
            && scene.effects.is_empty()
            && !scene.pursuits.is_empty();
        // A schemer is not with whomever their scheme is about.
        for (line, written) in self.made.scenes[at].lines.iter_mut().zip(&scene.lines) {
            line.listener = line.listener.filter(|_| written.listener.is_some());
        }
        Ok(at)
    }

    fn stage(
        &mut self,
        whole: Whole<'a, '_>,
        stage: &'a model::Stage,
        outer: &Scope<'a>,
        part: &str,
    ) -> Result<(Stage, Scope<'a>), Problem> {
        let name: &Name = &whole.script.name;
        let (gate, scope) = self.gate((name, name), &stage.gate, &outer.with(&stage.role)?)?;
        let task = match &stage.task {
            model::Task::Cast => Task::Cast,
            model::Task::Exchange(exchange, people) => {
                let people = [scope.term(&people[0])?, scope.term(&people[people.len() - 1])?];
                Task::Exchange(exchange_named(self.model, whole.exchanges, &exchange.text), people)
            }
            model::Task::Scene(scene) => Task::Scene(self.scene_of(whole, scene, &scope, part)?),
            model::Task::Wait => Task::Wait,
            model::Task::WaitUntil => Task::WaitUntil,
            model::Task::FindOut(subject) => {
                Task::FindOut { subject: scope.term(subject)?, is_any_secret: stage.gate.conditions.is_empty() }
            }
            model::Task::GetAlone(other) => Task::GetAlone(scope.term(other)?),
            model::Task::Recruit { responses, betrayal: written } => {
                let mut betrayal = None;
                if let Some((hearer, conditions)) = written {
                    let (pattern, inside) = self.asked(conditions, &scope, stage.gate.span)?;
                    betrayal = Some((inside.term(hearer)?, pattern));
                }
                Task::Recruit { responses: self.weights(name, responses, &scope, None)?, betrayal }
            }
            model::Task::Sides { between, topic, wins: written } => {
                let mut wins = [None; 2];
                for (side, scene) in written.iter().enumerate().filter(|(_, scene)| !scene.is_blank()) {
                    wins[side] = Some(self.scene_of(whole, scene, outer, &format!("{part}/{side}"))?);
                }
                let topic = topic.as_ref().map(|topic| self.vocabulary.link(Link::Opinion, topic)).transpose()?;
                Task::Sides { between: [outer.term(&between[0])?, outer.term(&between[1])?], topic, wins }
            }
            model::Task::GiveUp => Task::GiveUp,
        };
        let role = stage.role.clone().map(|role| scope.term(&Who::Role(role))).transpose()?.and_then(Term::role);
        let best_by =
            stage.best_by.as_ref().map(|(score, is_up)| scope.slot(score).map(|slot| (slot, *is_up))).transpose()?;
        best_by.iter().for_each(|(slot, _)| self.memory.note_reading(slot.kind));
        let &model::Stage { most, is_optional, resort, patience, .. } = stage;
        let given = outer.role_names().len() as Role;
        Ok((Stage { task, gate, given, role, best_by, most, is_optional, resort, patience }, scope))
    }
}
