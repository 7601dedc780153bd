//! Everything in a world that has conditions, and how far those get.

use parlour_core::CharacterId;
use parlour_model::{Branch, Condition, Leaning, Name, Number, Part, Problem, ReplyForm, Scene, Span, Want, World};
use parlour_rules::{Binding, Pattern, Role, Scope};
use parlour_sim::Simulation;

/// In a larger cast, each look tries only so many people in a rule's first role, in rotation.
const TRIED: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Consideration,
    Trigger,
    Story,
    /// A rule of an exchange, a way, an outcome, a goal or a plan.
    Leaning,
    Exchange,
    Way,
    Outcome {
        accepted: bool,
    },
    Goal,
    Plan,
    Action,
    Reply,
    Scheme,
    Gathering,
}

#[derive(Debug)]
pub(super) struct Probe {
    pub sort: Sort,
    pub id: String,
    /// Such as `the trigger "falling out"`.
    pub title: String,
    pub span: Span,
    pub parent: Option<usize>,
    /// Those that are filled before its conditions are asked.
    pub roles: Vec<Name>,
    /// The role by whose knowledge they are read, unless they read the truth.
    pub judge: Option<Role>,
    /// It is a rule that counts against something.
    pub restrains: bool,
    /// Those of whatever it is part of come first.
    pub conditions: Vec<Condition>,
    /// Each line's id and place.
    pub lines: Vec<(String, Span)>,
}

impl Probe {
    pub fn is_trigger(&self) -> bool {
        matches!(self.sort, Sort::Trigger | Sort::Story)
    }

    fn new(sort: Sort, id: &str, title: String, span: Span, conditions: &[Condition]) -> Self {
        let (id, conditions) = (id.to_owned(), conditions.to_vec());
        let judge =
            (!matches!(sort, Sort::Trigger | Sort::Story | Sort::Outcome { .. } | Sort::Reply | Sort::Gathering))
                .then_some(0);
        Self {
            sort,
            id,
            title,
            span,
            parent: None,
            roles: Vec::new(),
            judge,
            restrains: false,
            conditions,
            lines: Vec::new(),
        }
    }

    fn playing(self, scene: &Scene) -> Self {
        Self { lines: scene.lines.iter().map(|own| (own.text.id.clone(), own.text.span)).collect(), ..self }
    }
}

#[derive(Default)]
struct Probes(Vec<Probe>);

impl Probes {
    fn add(&mut self, parent: Option<usize>, mut probe: Probe) -> usize {
        if let Some(above) = parent.map(|at| &self.0[at]) {
            (probe.parent, probe.roles) = (parent, above.roles.clone());
            probe.conditions.splice(..0, above.conditions.iter().cloned());
        }
        self.0.push(probe);
        self.0.len() - 1
    }

    fn leanings(&mut self, parent: usize, owner: &str, leanings: &[Leaning]) {
        self.judged_leanings(parent, owner, leanings, self.0[parent].judge);
    }

    fn judged_leanings(&mut self, parent: usize, owner: &str, leanings: &[Leaning], judge: Option<Role>) {
        for own in leanings {
            let title = format!("the rule \"{}\" of `{owner}`", own.title);
            let probe = Probe::new(Sort::Leaning, &own.id, title, own.span, &own.conditions);
            self.add(Some(parent), Probe { judge, restrains: own.weight < Number::ZERO, ..probe });
        }
    }

    /// What lies under a node that has been added.
    fn branch(&mut self, at: usize, owner: &str, branch: &Branch) {
        self.leanings(at, owner, &branch.leanings);
        let replies = branch
            .outcome()
            .and_then(|outcome| outcome.replies.as_ref())
            .into_iter()
            .flat_map(|replies| &replies.options);
        // Only a player ever gives the silence that the engine adds.
        let replies =
            replies.filter(|reply| reply.outcome().is_some_and(|own| own.form != Some(ReplyForm::PlayersSilence)));
        for child in branch.branches().iter().chain(replies).filter(|own| !own.disabled) {
            let (sort, noun) = match child.outcome() {
                Some(own) if own.form.is_some() => (Sort::Reply, "reply"),
                Some(own) => (
                    Sort::Outcome { accepted: own.accepted },
                    if own.accepted { "accepted outcome" } else { "rejected outcome" },
                ),
                None => (Sort::Way, "way"),
            };
            let title = match &child.name {
                Some(name) => format!("the {noun} \"{name}\" of `{owner}`"),
                None if let Some(summary) = child.outcome().and_then(|own| own.scene.summary.as_ref()) => {
                    format!("the {noun} \"{:.80}\" of `{owner}`", parlour_lang::print::template(&summary.template))
                }
                None => format!("this {noun} of `{owner}`"),
            };
            let probe = Probe::new(sort, &child.id, title, child.span, &child.conditions);
            let added =
                self.add(Some(at), child.outcome().into_iter().fold(probe, |probe, own| probe.playing(&own.scene)));
            self.branch(added, owner, child);
        }
    }
}

pub(super) fn of(world: &World) -> Vec<Probe> {
    let mut probes = Probes::default();
    let gated =
        world.theories.iter().flat_map(|theory| theory.considerations.iter().map(move |own| (&theory.gate[..], own)));
    for (gate, own) in world.considerations.iter().map(|own| (&[][..], own)).chain(gated).filter(|own| !own.1.disabled)
    {
        let title = format!("the consideration \"{}\"", own.name.text);
        let mut roles = Vec::new();
        parlour_model::add_roles(
            &mut roles,
            own.wants.iter().flat_map(|own| own.who.role().into_iter().chain(own.intent.fact.roles())),
        );
        let probe = Probe::new(Sort::Consideration, &own.id, title, own.name.span, &[gate, &own.conditions].concat());
        // With several who want, or one who is named, no one role says whose knowledge counts.
        let is_first_role =
            |want: &Want| want.who.role().zip(roles.first()).is_some_and(|(who, first)| who.text == first.text);
        let (judge, restrains) =
            (own.wants.iter().all(is_first_role).then_some(0), own.wants.iter().any(|want| want.weight < Number::ZERO));
        probes.add(None, Probe { roles: roles.into_iter().cloned().collect(), judge, restrains, ..probe });
    }
    for own in world.exchanges.iter().filter(|own| !own.root.disabled && !own.is_bark) {
        let probe = Probe::new(
            Sort::Exchange,
            &own.root.id,
            format!("the exchange `{}`", own.name.text),
            own.name.span,
            &own.root.conditions,
        );
        let at = probes.add(None, Probe { roles: own.principals().cloned().collect(), ..probe });
        probes.judged_leanings(at, &own.name.text, &own.responses, Some(own.target.is_some().into()));
        probes.branch(at, &own.name.text, &own.root);
    }
    for own in world.triggers.iter().filter(|own| !own.disabled) {
        let sort = match own.part {
            Part::Ending => "ending",
            Part::Epilogue(_) => "epilogue",
            Part::Fallout => "trigger",
        };
        let title = format!("the {sort} \"{}\"", own.name.text);
        probes.add(None, Probe::new(Sort::Trigger, &own.id, title, own.name.span, &own.conditions).playing(&own.scene));
    }
    for own in &world.life.goals {
        let probe = Probe::new(
            Sort::Goal,
            &own.gate.id,
            format!("the goal `{}`", own.name.text),
            own.name.span,
            &own.gate.conditions,
        );
        let at = probes.add(None, Probe { roles: own.roles.clone(), ..probe });
        probes.leanings(at, &own.name.text, &own.gate.leanings);
        for (gate, name) in own.plans.iter().filter_map(|own| Some((&own.gate, own.gate.name.as_ref()?))) {
            let title = format!("the plan \"{name}\" of `{}`", own.name.text);
            let added = probes.add(Some(at), Probe::new(Sort::Plan, &gate.id, title, gate.span, &gate.conditions));
            probes.leanings(added, &own.name.text, &gate.leanings);
        }
    }
    for own in &world.life.actions {
        let (id, title) = (format!("action/{}", own.name.text), format!("the action `{}`", own.name.text));
        let probe = Probe::new(Sort::Action, &id, title, own.name.span, &own.conditions).playing(&own.scene);
        probes.add(None, Probe { roles: own.roles.clone(), ..probe });
    }
    for own in world.drama.scripts.iter().filter(|own| !own.gate.disabled) {
        let (sort, noun) = if own.is_scheme() { (Sort::Scheme, "scheme") } else { (Sort::Gathering, "gathering") };
        let (id, title) = (format!("{noun}/{}/opening", own.name.text), format!("the {noun} `{}`", own.name.text));
        let probe =
            Probe { roles: own.roles.clone(), ..Probe::new(sort, &id, title, own.name.span, &own.gate.conditions) };
        let at = probes.add(None, probe);
        probes.leanings(at, &own.name.text, &own.gate.leanings);
    }
    for own in &world.stories {
        let (id, title) = (format!("story/{}", own.name.text), format!("the story \"{}\"", own.name.text));
        probes.add(None, Probe::new(Sort::Story, &id, title, own.name.span, &[]));
    }
    probes.0
}

/// How many of a probe's conditions have held together, from one point of view.
struct Depth {
    reached: usize,
    /// Its conditions up to the first that has yet to hold.
    next: Pattern,
    judge: Option<Role>,
}

/// A probe in one run.
pub(super) struct Feeler {
    pub whole: Pattern,
    conditions: usize,
    given: usize,
    /// In truth, and then as far as its judge knows, if that can differ.
    depths: Vec<Depth>,
    looks: usize,
}

impl Feeler {
    pub fn new(probe: &Probe, simulation: &Simulation) -> Result<Self, Problem> {
        let scope = Scope::new(&simulation.program().vocabulary).with(&probe.roles)?;
        let whole = scope.pattern(&probe.conditions, probe.span)?.0;
        // Whoever judges is nobody else in the rule, even before a condition has named them.
        let given = probe.judge.map_or(0, |judge| usize::from(judge) + 1).min(probe.roles.len());
        let judges = std::iter::once(None).chain(probe.judge.filter(|_| simulation.view().has_beliefs()).map(Some));
        let depths = judges.map(|judge| Depth { reached: 0, next: whole.prefix(1, given), judge }).collect();
        Ok(Self { whole, conditions: probe.conditions.len(), given, depths, looks: 0 })
    }

    /// In truth, and as far as is known.
    pub fn depths(&self) -> (usize, usize) {
        (self.depths[0].reached, self.depths[self.depths.len() - 1].reached)
    }

    pub fn feel(&mut self, simulation: &Simulation) {
        let cast = simulation.view().roster().everyone().len();
        self.looks += 1;
        let in_turn = (0..TRIED.min(cast)).map(|at| CharacterId(((self.looks * TRIED + at) % cast) as u32));
        for depth in &mut self.depths {
            while depth.reached < self.conditions {
                // A search that overruns proves nothing against the condition.
                let holds =
                    |judge, given: Binding| simulation.view().is_known(judge, &depth.next, &given).unwrap_or(true);
                let holds_for = |person| {
                    let mut given = Binding::EMPTY;
                    given[depth.judge.unwrap_or(0)] = person;
                    holds(depth.judge.map_or(CharacterId::NOBODY, |_| person), given)
                };
                let has_held = match depth.judge {
                    None if cast <= TRIED => holds(CharacterId::NOBODY, Binding::EMPTY),
                    _ => in_turn.clone().any(holds_for),
                };
                if !has_held {
                    break;
                }
                depth.reached += 1;
                depth.next = self.whole.prefix(depth.reached + 1, self.given);
            }
        }
    }
}
