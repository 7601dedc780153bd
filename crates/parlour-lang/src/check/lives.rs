//! Checks what is said of whole lives, and keeps children out of the parts that are not meant for them.

use parlour_model::{
    AGE, Branch, Claim, Comparison, Condition, FACTS_OF_LIVES, Fact, FactTest, Name, Nature, Number, Passage, Problem,
    Reach, SECRETS, Scene, Sequel, Sort, Span, THINGS, Test, Turning, Who, World, limits, nature_among, natures_in,
};

use super::entities::needs_edition;
use super::knowledge::NEEDS_LAYER;
use super::names::unknown;
use super::{Checker, Context};

pub(super) const NEEDS_LIVES: &str =
    "add the line `use generations` at the margin, or `lives` to write the customs yourself";

impl Checker<'_> {
    pub(super) fn with_lives(&mut self, span: Span) {
        if !self.names.has_lives {
            self.report(Problem::error(span, "nobody in this world grows older").help(NEEDS_LIVES));
        }
    }

    pub(super) fn lives(&mut self, world: &mut World) {
        let (names, is_current) = (self.names, world.is_current());
        let Some(lives) = &mut world.lives else { return };
        if !is_current {
            self.report(Problem { severity: parlour_model::Severity::Fatal, ..needs_edition(lives.span, "`lives`") });
        } else if names.calendar.is_none() {
            let help = "put `a day lasts 24 turns` or `a day lasts 20 minutes` under `world`";
            self.report(Problem::fatal(lives.span, "people cannot grow older in a world that has no days").help(help));
        }
        for (name, is_score, reach) in FACTS_OF_LIVES.into_iter().filter(|_| is_current) {
            let fits = |sort: Sort| if is_score { sort == Sort::Score } else { sort.is_flag() };
            let shape = names.facts.get(name);
            if !shape.is_some_and(|shape| fits(shape.sort) && shape.reach == reach && shape.members.is_empty()) {
                let what = match reach {
                    Reach::Personal => "a personal score",
                    Reach::Directed => "a directed trait or status",
                    Reach::Mutual => "a relationship",
                };
                let declared = world.facts.iter().find(|fact| fact.name.text == name);
                let span = declared.map_or(lives.span, |fact| fact.name.span);
                self.report(Problem::fatal(span, format!("a world with `lives` needs the name `{name}` for {what}")));
            }
        }
        lives.hereditary.retain(|name| {
            let problem = match names.facts.get(&name.text) {
                None => unknown(name, "trait or personal score", names.facts.keys()),
                Some(shape) if shape.reach == Reach::Personal && shape.members.is_empty() && name.text != AGE => {
                    return true;
                }
                Some(_) => {
                    Problem::error(name.span, "a child can take after a parent only in a trait or a personal score")
                }
            };
            self.report(problem);
            false
        });
        for moment in &mut lives.fixed {
            self.moment(moment);
        }
    }

    /// Gives the context with the roles of those who are born or arrive.
    pub(super) fn passages(&mut self, passages: &[Passage], outer: &Context) -> Context {
        let mut context = outer.clone();
        for &Passage { ref turning, span } in passages {
            self.with_lives(span);
            match turning {
                Turning::Arrival { role, parents, templates } => {
                    for (at, parent) in parents.iter().enumerate() {
                        self.person(parent, outer, span);
                        if at == limits::PARENTS || parents[..at].iter().any(|other| other.same_as(parent)) {
                            let message = format!("name each parent once, and {} at most", limits::PARENTS);
                            self.report(Problem::error(span, message));
                        }
                    }
                    for template in templates {
                        self.is_among(template, "template", &self.names.templates);
                    }
                    if context.has_role(&role.text) {
                        let problem = Problem::error(role.span, format!("the role `{}` is filled already", role.text));
                        self.report(problem.help("give the newcomer a role that the conditions do not mention"));
                    }
                    context = context.with_roles([role]);
                }
                Turning::Move { mover, host } => {
                    for who in host.iter().chain([mover]) {
                        self.person(who, &context, span);
                    }
                }
                Turning::Legacy { heir, estate, from } => {
                    self.person(heir, &context, span);
                    self.person(from, &context, span);
                    for name in estate {
                        self.heritage(name);
                    }
                }
            }
        }
        self.new_roles(&context, outer);
        context
    }

    fn heritage(&mut self, name: &Name) {
        let is_of_lives = FACTS_OF_LIVES.iter().any(|fact| fact.0 == name.text && fact.0 != parlour_model::GRUDGE);
        let problem = match self.names.facts.get(&name.text) {
            None if name.text == SECRETS && !self.names.has_knowledge => {
                Problem::error(name.span, "nobody in this world has secrets").help(NEEDS_LAYER)
            }
            None if [THINGS, SECRETS].contains(&&*name.text) => return,
            None => unknown(name, "fact or category", self.names.facts.keys()),
            Some(shape) if shape.sort == Sort::Label => Problem::error(name.span, "a deed cannot be inherited"),
            Some(_) if is_of_lives => Problem::error(name.span, "an age, a marriage and kinship cannot be inherited"),
            Some(_) => return,
        };
        self.report(problem);
    }
}

fn asks_age(conditions: &[Condition], role: &Name) -> bool {
    let mut facts = Vec::new();
    for condition in conditions {
        condition.collect_facts(&mut facts);
    }
    facts.iter().any(|fact| fact.name.text == AGE && fact.roles().any(|own| own.text == role.text))
}

/// Adds the condition that a role is an adult's, unless its age is asked already. It joins the `settled`.
fn require_adult(branch: &mut Branch, role: &Name, adulthood: u32, settled: &mut Vec<String>) {
    let is_person = nature_among(&natures_in(&branch.conditions), &role.text) == Nature::Person;
    if is_person && !settled.contains(&role.text) && !asks_age(&branch.conditions, role) {
        let age = Fact::new(Name::new(AGE, branch.span), vec![Who::Role(role.clone())]);
        let test = FactTest::new(age, Test::Compare(Comparison::AtLeast, Number::whole(adulthood.into())));
        branch.conditions.push(Condition::new(Claim::Fact(test), branch.span));
    }
    settled.push(role.text.clone());
}

/// Those who speak in a scene, or are told something.
fn talkers(scene: &Scene) -> Vec<Name> {
    let speakers = scene.lines.iter().filter_map(|line| line.speaker.as_ref());
    let hearers = scene.disclosures.iter().map(|disclosure| &disclosure.hearer);
    speakers.chain(hearers).filter_map(Who::role).cloned().collect()
}

/// Goes down an exchange, and has each third party who talks in it be an adult, from where they are brought in.
fn require_adult_talkers(branch: &mut Branch, adulthood: u32, mut settled: Vec<String>) {
    let scenes = branch.descendants().into_iter().filter_map(Branch::outcome).map(|outcome| &outcome.scene);
    let talkers: Vec<_> = scenes.flat_map(talkers).collect();
    for role in parlour_model::roles_in(&branch.conditions).into_iter().cloned().collect::<Vec<_>>() {
        if talkers.iter().any(|talker| talker.text == role.text) {
            require_adult(branch, &role, adulthood, &mut settled);
        }
    }
    let below = match &mut branch.sequel {
        Sequel::Branches(branches) => &mut branches[..],
        Sequel::Outcome(outcome) => outcome.replies.as_mut().map_or(&mut [][..], |replies| &mut replies.options),
    };
    for child in below {
        require_adult_talkers(child, adulthood, settled.clone());
    }
}

/// In an exchange, a scheme or a gathering, a child takes only a part whose conditions ask about their age.
pub(super) fn keep_children_out(world: &mut World) {
    let Some(adulthood) = world.lives.as_ref().map(|lives| lives.adulthood) else { return };
    // A step's people were picked by whatever calls for it.
    for exchange in &mut world.exchanges {
        let mut settled =
            Vec::from_iter(exchange.principals().filter(|_| exchange.is_step).map(|role| role.text.clone()));
        for role in exchange.principals().cloned().collect::<Vec<_>>() {
            require_adult(&mut exchange.root, &role, adulthood, &mut settled);
        }
        require_adult_talkers(&mut exchange.root, adulthood, settled);
    }
    for script in &mut world.drama.scripts {
        let mut settled = Vec::new();
        for role in script.roles.clone() {
            require_adult(&mut script.gate, &role, adulthood, &mut settled);
        }
        let mut filled =
            Vec::from_iter(parlour_model::roles_in(&script.gate.conditions).into_iter().map(|role| role.text.clone()));
        filled.append(&mut settled);
        for stage in script.stages_mut() {
            if let Some(role) = stage.role.clone() {
                require_adult(&mut stage.gate, &role, adulthood, &mut filled.clone());
            }
        }
    }
}
