//! Checks things, places, groups and guises, and the particulars of labels.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{
    AS, AT, Audience, Condition, DEAD, Effect, Fact, FactKind, GONE, Layer, Link, Making, Name, NamedGroup, Nature,
    Operation, PARENT, Problem, Reach, Sort, Span, Text, Who, World, narration, natures_in, opinion_group_id,
};

use super::names::{Shape, keep_first, unknown};
use super::{Checker, Context};
use crate::print::{self, Inline};

pub(crate) fn needs_edition(span: Span, what: &str) -> Problem {
    Problem::error(span, format!("{what} needs edition 0.2")).help("add the line `edition 0.2` under `world`")
}

/// Takes out what is declared twice, and adds a group for each label of each topic's scale.
pub(super) fn declare(world: &mut World, problems: &mut Vec<Problem>) {
    let mut taken: BTreeSet<_> = world.characters.iter().map(|character| character.name.text.clone()).collect();
    keep_first(&mut world.groups, |group| &group.name, "a character or a group", &mut taken, problems);
    keep_first(&mut world.guises, |guise| &guise.name, "a character, a group or a guise", &mut taken, problems);
    for topic in &world.opinions.topics {
        let labels = world.opinions.scale_of(topic).map_or(&[][..], |scale| &world.opinions.scales[scale].labels);
        for (place, (label, _)) in labels.iter().enumerate() {
            let name = Name::new(opinion_group_id(&label.text, &topic.name.text), topic.name.span);
            if taken.insert(name.text.clone()) {
                let opinion = Some((topic.name.clone(), place));
                world.groups.push(NamedGroup { called: Text::naming(&name), name, pronouns: None, opinion });
            }
        }
    }
}

pub(super) fn names_of(world: &World) -> BTreeMap<Nature, BTreeSet<String>> {
    let names = |nature| world.entities(nature).into_iter().map(|(name, _)| name.text.clone()).collect();
    Nature::OF_ENTITIES.into_iter().map(|nature| (nature, names(nature))).collect()
}

impl Context {
    pub(super) fn nature_of_role(&self, role: &str) -> Nature {
        self.natures.iter().find(|(name, _)| name == role).map_or(Nature::Person, |&(_, nature)| nature)
    }

    pub(super) fn with_entity(&self, role: &Name, nature: Nature) -> Self {
        let mut wider = self.with_roles([role]);
        wider.natures.insert(0, (role.text.clone(), nature));
        wider
    }

    /// The roles of a fact's own lines: `x`, perhaps `y`, and its particulars.
    pub(super) fn of_fact(people: usize, shape: Option<&Shape>, span: Span) -> Self {
        let roles = narration::ROLES[..people].iter().map(|role| Name::new(*role, span)).collect();
        let mut context = Self { roles, ..Self::default() };
        for particular in shape.into_iter().flat_map(|shape| &shape.particulars) {
            context = context.with_entity(&particular.role, particular.nature);
        }
        context
    }
}

impl Checker<'_> {
    pub(super) fn entities(&mut self, world: &mut World) {
        let groups = world.groups.iter_mut().filter(|group| group.opinion.is_none());
        let groups = groups.map(|group| (&mut group.called, &mut group.pronouns));
        for (called, pronouns) in
            groups.chain(world.guises.iter_mut().map(|guise| (&mut guise.called, &mut guise.pronouns)))
        {
            self.plain_text(called);
            if let Some(set) = pronouns.take_if(|set| !self.names.pronouns.contains(&set.text)) {
                self.report(unknown(&set, "set of pronouns", &self.names.pronouns));
            }
        }
        for guise in &mut world.guises {
            self.needs_knowledge(guise.name.span, "a guise");
            let wearer = Context::of_fact(1, None, guise.name.span);
            self.audiences(&mut guise.seen_through_by, &wearer);
        }
        for secret in world.mind.secrets.iter_mut().filter(|secret| !secret.lifelong.is_empty()) {
            let shape = self.names.facts.get(&secret.name.text);
            let people = if shape.is_some_and(|shape| shape.reach == Reach::Personal) { 1 } else { 2 };
            self.needs_knowledge(secret.name.span, "`remembered for life`");
            self.audiences(&mut secret.lifelong, &Context::of_fact(people, shape, secret.name.span));
        }
        if let Some(knowledge) = world.knowledge.as_mut().filter(|_| !self.names.nouns.is_current)
            && knowledge.whereabouts_turns.take().is_some()
        {
            self.report(needs_edition(knowledge.span, "remembering where they were"));
        }
    }

    fn audiences(&mut self, audiences: &mut Vec<Audience>, context: &Context) {
        audiences.retain(|audience| self.sound(Span::NOWHERE, |checker| checker.audience(audience, context)));
    }

    /// For what goes by people's beliefs, as edition 0.2 has them.
    pub(super) fn needs_knowledge(&mut self, span: Span, what: &str) {
        if !self.names.nouns.is_current {
            self.report(needs_edition(span, what));
        } else if !self.names.has_knowledge {
            self.report(
                Problem::error(span, format!("{what} needs the knowledge layer")).help(super::knowledge::NEEDS_LAYER),
            );
        }
    }

    /// `None` for a name that the world lacks.
    pub(super) fn nature(&self, who: &Who, context: &Context) -> Option<Nature> {
        match who {
            Who::Role(role) => Some(context.nature_of_role(&role.text)),
            Who::Character(name) if self.names.characters.contains(&name.text) => Some(Nature::Person),
            Who::Character(name) if self.names.nouns.made.contains(&name.text) => Some(Nature::Thing),
            Who::Character(name) => {
                Nature::OF_ENTITIES.into_iter().find(|nature| self.names.entities[nature].contains(&name.text))
            }
            Who::Anyone => None,
        }
    }

    /// One particular person or entity. Returns its nature.
    pub(super) fn named(&mut self, who: &Who, context: &Context, span: Span) -> Nature {
        let nature = self.nature(who, context).unwrap_or_default();
        if nature == Nature::Person {
            self.person(who, context, span);
        }
        nature
    }

    /// One particular entity of a nature, or person.
    pub(super) fn named_as(&mut self, nature: Nature, who: &Who, context: &Context, span: Span) {
        match who {
            _ if nature == Nature::Person => self.person(who, context, span),
            Who::Character(name) if nature == Nature::Thing && self.names.nouns.made.contains(&name.text) => {}
            Who::Character(name) => self.entity(nature, name),
            Who::Role(role) if context.has_role(&role.text) && context.nature_of_role(&role.text) != nature => {
                self.report(mismatch(role, context.nature_of_role(&role.text), nature));
            }
            Who::Role(role) if !context.has_role(&role.text) && !self.incomplete => {
                let problem = Problem::error(role.span, format!("nothing fills the role `{}` here", role.text));
                self.report(problem.help(format!(
                    "bring it in with a condition, such as `when {} is a {}`",
                    role.text,
                    nature.word()
                )));
            }
            Who::Role(_) => {}
            Who::Anyone => self.report(Problem::error(span, "for any at all, leave this particular out")),
        }
    }

    pub(super) fn entity(&mut self, nature: Nature, name: &Name) {
        let known = &self.names.entities[&nature];
        if !known.contains(&name.text) {
            let mut problem = unknown(name, nature.word(), known);
            if name.text.starts_with(char::is_lowercase) && problem.help.is_none() {
                problem = match self.names.nouns.is_current {
                    true => problem.help(format!(
                        "declare it, or if it is a role for any {0}, add the condition `{1} is a {0}`",
                        nature.word(),
                        name.text
                    )),
                    false if name.text.chars().count() == 1 => {
                        problem.help("a role for it needs the line `edition 0.2` under `world`")
                    }
                    false => problem,
                };
            }
            self.report(problem);
        }
    }

    /// Each role keeps one nature throughout a rule.
    pub(super) fn natures_agree(&mut self, conditions: &[Condition], context: &Context) {
        for (role, nature) in natures_in(conditions) {
            let own = context.nature_of_role(&role.text);
            if own != nature {
                self.report(mismatch(role, own, nature));
            } else if nature != Nature::Person && !self.names.nouns.is_current {
                self.report(needs_edition(role.span, &format!("a role for a {}", nature.word())));
            } else if nature != Nature::Person && self.names.entities[&nature].is_empty() {
                self.report(Problem::error(
                    role.span,
                    format!("this world has no {} to fill this role", nature.word()),
                ));
            }
        }
    }

    /// `x has t`, `x belongs to guards` and the like.
    pub(super) fn link_to_entity(
        &mut self,
        fact: &Fact,
        (link, nature): (Link, Nature),
        context: &Context,
    ) -> Option<Shape> {
        let (name, before) = (&fact.name, self.problems.len());
        match fact.people.get(1) {
            Some(entity) => self.named_as(nature, entity, context, name.span),
            None => self.entity(nature, name),
        }
        let is_opinion_group =
            link == Link::Belongs && fact.people.len() == 1 && self.names.opinion_groups.contains(&name.text);
        if link == Link::Owns && !self.names.nouns.is_current {
            self.report(needs_edition(name.span, "`owns`"));
        } else if is_opinion_group {
            self.report(Problem::error(name.span, "write the name of an opinion group here with no quotes"));
        }
        let sort = if matches!(link, Link::At | Link::Disguised) { Sort::Status } else { Sort::Trait };
        let shape = Shape::of(&FactKind::new(name.clone(), sort, Reach::Personal));
        (link != Link::At || self.problems.len() == before).then_some(shape)
    }

    /// Checks who and what a fact is about. Those who are `anyone` are left to the caller.
    pub(super) fn fillers(&mut self, fact: &Fact, context: &Context) {
        let count = if fact.linked_entity().is_some() { 1 } else { fact.people.len() };
        for (at, who) in fact.people.iter().enumerate().take(count).filter(|(_, who)| !matches!(who, Who::Anyone)) {
            let is_for_any = match fact.link {
                None => {
                    self.names.fates.iter().all(|fate| *fate != fact.name.text || ![DEAD, PARENT].contains(&&**fate))
                }
                Some(Link::Has | Link::Owns | Link::At) => true,
                Some(_) => at > 0,
            };
            if is_for_any {
                self.named(who, context, fact.name.span);
            } else {
                self.person(who, context, fact.name.span);
            }
        }
    }

    pub(super) fn particulars(&mut self, fact: &Fact, shape: &Shape, context: &Context) {
        for (at, detail) in fact.particulars.iter().enumerate() {
            let (name, word) = (print::name(&fact.name.text), &detail.word);
            let members = shape.members.iter().filter_map(|member| self.names.facts.get(member));
            let mut declared = members.chain([shape]).flat_map(|label| &label.particulars);
            let is_declared = declared.any(|own| own.word.text == word.text && own.nature == detail.nature);
            if shape.sort != Sort::Label || shape.is_exchange {
                self.report(Problem::error(
                    word.span,
                    format!("`{name}` is {}, and only a label has particulars", shape.described()),
                ));
            } else if fact.particulars[..at].iter().any(|earlier| earlier.word.text == word.text) {
                self.report(Problem::error(word.span, format!("`{}` is given twice", word.text)));
            } else if word.text != AS && !is_declared {
                let role = if word.text == AT { "scene" } else { "something" };
                let problem = Problem::error(word.span, format!("`{name}` has no particular `{}`", word.text));
                self.report(problem.help(format!("declare it, as in `label {name} {} {role}`", word.text)));
            } else {
                self.named_as(detail.nature, &detail.who, context, word.span);
            }
        }
    }

    /// Whether it is a group's liking for someone, which is worked out from its members'.
    pub(super) fn is_standing(&self, fact: &Fact, context: &Context) -> bool {
        let is_liking = self.names.stock.contains_key(&fact.name.text) || self.names.layers.has(Layer::Relations);
        fact.link.is_none()
            && fact.name.text == parlour_model::RELATIONS[0]
            && is_liking
            && fact.people.first().is_some_and(|first| self.nature(first, context) == Some(Nature::Group))
    }

    /// Refuses a fact that stands for several of the store's, where only one will do.
    pub(super) fn one_cell(&mut self, fact: &Fact, context: &Context) {
        let message = if !fact.particulars.is_empty() {
            "particulars cannot be given here"
        } else if fact.linked_entity().is_some_and(|(entity, _)| entity.role().is_some()) {
            "a role cannot stand for this here"
        } else if self.is_standing(fact, context) {
            "a group's liking can only be compared with a number, as it is now"
        } else {
            return;
        };
        let help = format!("test `{}` in a condition of its own", Inline::default().fact(fact));
        self.report(Problem::error(fact.name.span, message).help(help));
    }

    /// What is wrong with an effect, as far as entities go.
    pub(super) fn fault_with_entities(&self, effect: &Effect, context: &Context) -> Option<Problem> {
        let (fact, span) = (&effect.fact, effect.span);
        let nature = fact.people.first().and_then(|first| self.nature(first, context)).unwrap_or_default();
        let is_going = fact.link.is_none() && fact.name.text == GONE && self.names.fates.contains(&fact.name.text);
        if self.is_standing(fact, context) {
            let problem = Problem::error(span, "a group's liking is the mean of its members', and cannot be set");
            Some(problem.help("change theirs, as in a trigger with `when z belongs to guards`"))
        } else if is_going && !matches!(nature, Nature::Person | Nature::Thing) {
            Some(Problem::error(span, "only a person or a thing can be `gone`"))
        } else if fact.link == Some(Link::Has)
            && matches!(effect.operation, Operation::Start { lasts: Some(_), .. })
            && self.names.life.is_object(&fact.name.text)
        {
            Some(Problem::error(span, "an object cannot be had for a set time"))
        } else {
            None
        }
    }

    /// Returns what is known once they are made.
    pub(super) fn makings(&mut self, makings: &[Making], outer: &Context) -> Context {
        let mut context = outer.clone();
        for Making { like, role } in makings {
            self.entity(Nature::Thing, like);
            if !self.names.nouns.is_current {
                self.report(needs_edition(like.span, "making a thing"));
            } else if self.names.life.is_object(&like.text) {
                let problem = Problem::error(like.span, "objects are counted, and not told apart");
                self.report(problem.help(format!("give them one more with `x has {}`", print::name(&like.text))));
            } else if context.has_role(&role.text) {
                self.report(Problem::error(role.span, format!("the role `{}` is filled already", role.text)));
            }
            context = context.with_entity(role, Nature::Thing);
        }
        self.new_roles(&context, outer);
        context
    }

    /// An event has one set of particulars for each label and doer.
    pub(super) fn particulars_apart(&mut self, effects: &[Effect]) {
        // A large cast's backstory has a great many effects, and few of them have any.
        let with_particulars =
            Vec::from_iter((0..effects.len()).filter(|&at| !effects[at].fact.particulars.is_empty()));
        for (at, effect) in effects.iter().enumerate().filter(|(_, effect)| effect.fact.link.is_none()) {
            let is_same = |other: &Effect| {
                let doers = other.fact.people.first().zip(effect.fact.people.first());
                other.fact.name.text == effect.fact.name.text && doers.is_none_or(|(one, other)| one.same_as(other))
            };
            let is_repeated = match effect.fact.particulars.is_empty() {
                true => with_particulars.iter().take_while(|&&other| other < at).any(|&other| is_same(&effects[other])),
                false => effects[..at].iter().any(is_same),
            };
            if is_repeated {
                let problem = Problem::error(effect.span, "one event cannot bear this label twice with particulars");
                self.report(problem.help("give the second a scene of its own"));
            }
        }
    }
}

pub(super) fn mismatch(name: &Name, own: Nature, needed: Nature) -> Problem {
    Problem::error(name.span, format!("`{}` is a {}, and a {} is needed here", name.text, own.word(), needed.word()))
}
