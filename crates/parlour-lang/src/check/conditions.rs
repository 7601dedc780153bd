use parlour_model::{
    Accord, Change, Claim, Comparison, Condition, Domain, Effect, Emotion, Fact, FactTest, Group, Link, Name, Nature,
    Operation, Problem, Reach, Sort, Span, Test, ThingQuery, Truth, Who, limits, nature_among, natures_in,
};

use super::entities::mismatch;
use super::mind::feeling_test;
use super::names::{Shape, unknown};
use super::{Checker, Context};
use crate::print;
use crate::suggest::{closest, suggest};

/// Shorter roles, such as `x`, are too like every short name for the likeness to mean anything.
const LONG_ROLE: usize = 4;

/// Whether two roles differ by one slip, and not on purpose in their last letter, as `friend1` and `friend2` do.
fn is_slip(role: &str, other: &str) -> bool {
    let stem = |name: &str| name.trim_end_matches(|c: char| c.is_numeric() || c.is_uppercase()).to_owned();
    role.chars().count() >= LONG_ROLE && stem(role) != stem(other) && strsim::osa_distance(role, other) == 1
}

impl Checker<'_> {
    /// Checks some conditions, and returns what is known once they hold.
    pub(super) fn conditions(&mut self, conditions: &[Condition], outer: &Context) -> Context {
        if let Some(extra) = conditions.get(limits::CONDITIONS) {
            self.report(Problem::error(
                extra.span,
                format!("a rule may have {} conditions at most", limits::CONDITIONS),
            ));
            return outer.clone();
        }
        let context = outer.with_conditions(conditions);
        self.new_roles(&context, outer);
        self.natures_agree(conditions, &context);
        conditions.iter().for_each(|condition| self.condition(condition, &context));
        context
    }

    pub(super) fn new_roles(&mut self, context: &Context, outer: &Context) {
        let entities = &self.names.entities;
        let groups_and_guises = || [Nature::Group, Nature::Guise].into_iter().flat_map(|nature| &entities[&nature]);
        for (at, role) in context.roles.iter().enumerate().skip(outer.roles.len()) {
            let cast = &self.names.characters_in_small_letters;
            if at == limits::ROLES {
                self.report(Problem::error(role.span, format!("a rule may have {} roles at most", limits::ROLES)));
            } else if let Some(character) =
                cast.get(&role.text.to_lowercase()).filter(|_| role.text.chars().count() > 1)
            {
                let problem =
                    Problem::error(role.span, format!("`{}` would be a role, which anyone can fill", role.text));
                self.report(problem.help(format!("did you mean `{}`?", print::name(character))));
            } else if let Some(other) = context.roles[..at].iter().find(|other| is_slip(&role.text, &other.text)) {
                let problem = Problem::warning(role.span, format!("`{}` is a new role, for someone else", role.text));
                self.report(problem.help(format!("did you mean `{}`?", other.text)));
            } else if role.text.chars().count() >= LONG_ROLE
                && let Some(character) =
                    closest(&role.text, self.names.characters.iter().chain(groups_and_guises()).map(String::as_str))
                && character.starts_with(char::is_lowercase)
            {
                let problem = Problem::warning(role.span, format!("`{}` is a role, which anyone can fill", role.text));
                self.report(problem.help(format!("did you mean `{character}`?")));
            }
        }
    }

    /// One particular person: a character, or a role that is filled.
    pub(super) fn person(&mut self, who: &Who, context: &Context, span: Span) {
        match who {
            Who::Character(name) | Who::Role(name)
                if let Some(own) = self.nature(who, context).filter(|&own| own != Nature::Person) =>
            {
                self.report(mismatch(name, own, Nature::Person));
            }
            Who::Character(name) => self.character(name),
            Who::Role(role) if context.has_role(&role.text) || self.incomplete => {}
            Who::Role(role) => {
                let problem = Problem::error(role.span, format!("nobody fills the role `{}` here", role.text));
                let help = match context.roles.as_slice() {
                    [] => "only characters can be named here".to_owned(),
                    _ => format!(
                        "bring it in with a condition, such as `when friends({}, {})`",
                        context.roles[0].text, role.text
                    ),
                };
                let known = context.roles.iter().map(|role| &role.text).chain(&self.names.characters);
                self.report(suggest(problem.help(help), &role.text, known.map(String::as_str)));
            }
            Who::Anyone => self.report(Problem::error(span, "one particular person is needed here, and not `anyone`")),
        }
    }

    /// Checks a fact's name, and how many people it has. Those who are `anyone` are left to the caller.
    pub(super) fn fact(&mut self, fact: &Fact, context: &Context) -> Option<Shape> {
        let name = &fact.name;
        self.fillers(fact, context);
        if let Some(link) = fact.link.zip(fact.link.and_then(Link::leads_to)) {
            return self.link_to_entity(fact, link, context);
        } else if let Some(link) = fact.link.filter(|link| link.is_emotional()) {
            return self.feeling(fact, link);
        } else if let Some(link) = fact.link.filter(|link| link.is_of_opinions()) {
            return self.view(link, name);
        } else if let Some(link) = fact.link.filter(|link| link.is_of_life() || *link == Link::Habit) {
            return self.standing(link, name);
        } else if fact.link == Some(Link::Knows) {
            return self.knowledge(fact);
        } else if fact.link == Some(Link::Saw) {
            let labels = self
                .names
                .facts
                .iter()
                .filter(|(_, own)| own.sort == Sort::Label && own.members.is_empty() && !own.is_exchange);
            let problem = match labels.clone().find(|(own, _)| **own == name.text) {
                Some((_, shape)) if fact.people.len() == 2 => return Some(shape.clone()),
                Some(_) => Problem::error(name.span, "`saw` names only who did it, as in `z saw stole(x)`"),
                None => unknown(name, "label", labels.map(|(own, _)| own)),
            };
            self.report(problem);
            return None;
        }
        let Some(shape) = self.names.facts.get(&name.text).cloned() else {
            let mut problem = unknown(name, "fact", self.names.facts.keys());
            problem.help.get_or_insert_with(|| {
                "declare it as a `trait`, `status`, `relationship`, `score` or `label`".to_owned()
            });
            self.report(problem);
            return None;
        };
        self.names.stock.get(&name.text).into_iter().for_each(|layer| self.used.add(*layer));
        let (fewest, most, example) = match shape.reach {
            Reach::Personal => (1, 1, "one person, as in `{}(x)`"),
            _ if shape.sort == Sort::Label || !shape.members.is_empty() => {
                (1, 2, "one or two people, as in `{}(x, y)`")
            }
            _ => (2, 2, "two people, as in `{}(x, y)`"),
        };
        let bare_label = fact.people.is_empty() && shape.sort == Sort::Label;
        if !(fewest..=most).contains(&fact.people.len()) && !bare_label {
            let example = example.replace("{}", &print::name(&name.text));
            self.report(Problem::error(name.span, format!("`{}` is {} about {example}", name.text, shape.described())));
            return None;
        }
        self.particulars(fact, &shape, context);
        Some(shape)
    }

    /// A fact that is one cell of the store: no `anyone`, and no category but one of labels.
    pub(super) fn single_fact(&mut self, fact: &Fact, context: &Context) -> Option<Shape> {
        let shape = self.fact(fact, context)?;
        self.one_cell(fact, context);
        let open = fact.people.iter().filter(|who| matches!(who, Who::Anyone)).count();
        if open > 0 && (shape.sort != Sort::Label || open == fact.people.len()) {
            self.person(&Who::Anyone, context, fact.name.span);
        } else if fact.link.is_some_and(Link::is_emotional) && shape.sort != Sort::Score {
            let help = "use `pleasure`, `arousal` or `control`, of which a mood is made";
            self.report(Problem::error(fact.name.span, "the name of a mood cannot be used here").help(help));
        } else if !shape.members.is_empty() && shape.sort != Sort::Label {
            self.report(
                Problem::error(fact.name.span, "a category cannot be used here").help("name one of its members"),
            );
        }
        Some(shape)
    }

    pub(super) fn score(&mut self, fact: &Fact, context: &Context) {
        if let Some(shape) = self.single_fact(fact, context).filter(|shape| shape.sort != Sort::Score) {
            let message = format!("`{}` is {}, but a score is needed here", fact.name.text, shape.described());
            self.report(Problem::error(fact.name.span, message));
        }
    }

    fn condition(&mut self, condition: &Condition, context: &Context) {
        match &condition.claim {
            Claim::Fact(test) => {
                let shape = self.fact(&test.fact, context);
                self.note_sought(&test.fact, shape.as_ref(), context);
                let is_now = matches!(test.test, Test::Compare(..)) && test.window.is_none();
                if self.is_standing(&test.fact, context)
                    && (!is_now || matches!(test.fact.people[..], [_, Who::Anyone]))
                {
                    self.one_cell(&test.fact, context);
                } else if !test.fact.particulars.is_empty() && test.test != Test::Is(Truth::True) {
                    self.report(Problem::error(condition.span, "put `not` before a label with particulars to deny it"));
                }
                self.test(test, shape, condition.span);
            }
            Claim::IsA(who, sort) if Nature::named(&sort.text).is_some() => {
                if let Some(nature) = Nature::named(&sort.text) {
                    self.named_as(nature, who, context, condition.span);
                }
            }
            Claim::IsA(who, sort) => {
                self.named_as(Nature::Thing, who, context, condition.span);
                self.entity(Nature::Thing, sort);
            }
            Claim::HasQuality(who, quality) => {
                self.named_as(Nature::Thing, who, context, condition.span);
                self.thing_query(
                    &ThingQuery { quality: Some(quality.clone()), links: Vec::new() },
                    context,
                    condition.span,
                );
            }
            Claim::News(fact) => self.news(fact, context),
            Claim::Compare(left, _, right, _) => [left, right].into_iter().for_each(|fact| self.score(fact, context)),
            Claim::Is(left, Who::Anyone) => self.person(left, context, condition.span),
            Claim::Is(left, right @ Who::Role(name)) if context.nature_of_role(&name.text) != Nature::Person => {
                self.named_as(context.nature_of_role(&name.text), left, context, condition.span);
                self.named(right, context, condition.span);
            }
            Claim::Is(left, Who::Role(name)) => {
                let help = format!("to test a trait, write `{}({})`", name.text, print::Inline::default().who(left));
                self.report(Problem::error(name.span, "`is` takes a character's name, or `anyone`").help(help));
            }
            Claim::Accord(left, accord, right, subject) => {
                [left, right].into_iter().for_each(|who| self.person(who, context, condition.span));
                self.view(if *accord == Accord::Sides { Link::Group } else { Link::Opinion }, subject);
            }
            Claim::Belongs { who, label, topic } => {
                self.person(who, context, condition.span);
                self.group_label(label, topic);
            }
            Claim::CanConfide(teller, hearer) => self.confiding([teller, hearer], context, condition.span),
            Claim::Is(left, right) => {
                let nature = self.named(right, context, condition.span);
                if let (Who::Role(role), Who::Character(thing), Nature::Thing) = (left, right, nature)
                    && context.nature_of_role(&role.text) == Nature::Person
                {
                    let help = format!("write `{} is a {}`", role.text, thing.text);
                    return self.report(super::entities::mismatch(role, Nature::Person, nature).help(help));
                }
                self.named_as(nature, left, context, condition.span);
            }
            Claim::Either(parts) | Claim::All(parts) => parts.iter().for_each(|part| self.condition(part, context)),
            Claim::Count(_, _, group) => drop(self.group(group, context)),
            Claim::Average(score, _, _, group) => {
                let inside = self.group(group, context);
                self.score(score, &inside);
            }
            Claim::Sequence { stages, .. } => {
                for test in stages.iter().flatten() {
                    let shape = self.single_fact(&test.fact, context);
                    self.test(test, shape, condition.span);
                    if test.times > 1 || matches!(test.test, Test::Compare(Comparison::Unequal, _)) {
                        self.report(Problem::error(test.fact.name.span, "a sequence cannot use `times` or `!=`"));
                    } else if (test.fact.link.is_some_and(Link::fades) || self.is_need(&test.fact))
                        && !matches!(test.test, Test::Changed(_))
                    {
                        let problem = Problem::error(test.fact.name.span, "this fades, so it has no one moment");
                        self.report(problem.help("in a sequence, ask when it `rose`"));
                    }
                }
            }
            Claim::Things { query, .. } => self.thing_query(query, context, condition.span),
            Claim::Senses(left, _, right, _) | Claim::Relates(left, right, _) => {
                [left, right].into_iter().for_each(|who| self.person(who, context, condition.span));
                matches!(condition.claim, Claim::Senses(..)).then(|| self.in_real_time(condition.span));
            }
            Claim::During { who, scene, state } => {
                self.person(who, context, condition.span);
                self.state(scene, state);
            }
            Claim::Time(..) => self.in_real_time(condition.span),
            Claim::Juncture(juncture) => self.juncture(juncture, condition.span),
            Claim::Player(who) => self.person(who, context, condition.span),
            Claim::Never => {}
        }
    }

    pub(super) fn group(&mut self, group: &Group, context: &Context) -> Context {
        let inside = context.with_entity(&group.role, nature_among(&natures_in(&group.conditions), &group.role.text));
        self.natures_agree(&group.conditions, &inside);
        group.conditions.iter().for_each(|condition| self.condition(condition, &inside));
        inside
    }

    pub(super) fn thing_query(&mut self, query: &ThingQuery, context: &Context, span: Span) {
        query.links.iter().for_each(|(who, _)| self.person(who, context, span));
        if let Some(quality) = query.quality.as_ref().filter(|quality| !self.names.qualities.contains(&quality.text)) {
            self.report(unknown(quality, "quality of things", &self.names.qualities));
        }
    }

    fn test(&mut self, test: &FactTest, shape: Option<Shape>, span: Span) {
        let Some(shape) = shape else { return };
        let (Name { text: name, .. }, what) = (&test.fact.name, shape.described());
        let wrong =
            |help: &str| Problem::error(span, format!("`{name}` is {what}, and cannot be tested like this")).help(help);
        let is_label = shape.sort == Sort::Label;
        let problem = match (shape.domain, test.test) {
            _ if test.fact.link.is_some_and(Link::is_emotional)
                && let Some(fault) = feeling_test(test) =>
            {
                match fault {
                    Ok(()) => return,
                    Err(help) => Problem::error(span, format!("`{name}` cannot be tested like this")).help(help),
                }
            }
            (Domain::Score { low, high, .. }, Test::Compare(comparison, value)) if !(low..=high).contains(&value) => {
                let ever = if comparison.holds(low, value) { "always" } else { "never" };
                Problem::warning(span, format!("`{name}` goes from {low} to {high}, so this {ever} holds"))
            }
            (_, Test::Is(Truth::True))
                if matches!(test.fact.link, Some(Link::Carries | Link::In)) && test.times == 1 =>
            {
                return;
            }
            (Domain::Score { .. }, Test::Is(_) | Test::Changed(Change::Started | Change::Ended)) => {
                wrong("compare it with a number, as in `> 50`, or ask whether it `rose` or `fell`")
            }
            (Domain::Flag { .. }, Test::Compare(..) | Test::Changed(Change::Rose | Change::Fell)) => {
                wrong("only a score can be compared, rise or fall")
            }
            (_, Test::Changed(_) | Test::Is(Truth::Unset)) if is_label => {
                wrong("say when it happened, as in `within 5 turns`")
            }
            (_, Test::Is(_) | Test::Compare(..))
                if test.times > 1 && !(is_label && test.test == Test::Is(Truth::True)) =>
            {
                wrong("`times` counts labels, and changes such as `started` or `fell`")
            }
            _ => return,
        };
        self.report(problem);
    }

    /// `principals` is how many roles a bare `label` has to run between.
    pub(super) fn effect(&mut self, effect: &Effect, context: &Context, principals: usize) {
        let (fact, span) = (&effect.fact, effect.span);
        effect.terms.iter().for_each(|(score, _)| self.score(score, context));
        let Some(shape) = self.fact(fact, context) else { return };
        self.note_given(fact, &shape, context);
        if matches!(&fact.people[..], [one, other] if one.same_as(other)) {
            self.report(Problem::warning(span, "this names the same person twice"));
        }
        let (name, what) = (&fact.name.text, shape.described());
        let wrong = |help: &str| {
            Problem::error(span, format!("`{name}` is {what}, and cannot be changed like this")).help(help)
        };
        // In real time people walk, and only things are put in places.
        let is_thing = || self.nature(&fact.people[0], context) != Some(Nature::Person);
        let is_put = fact.link == Some(Link::At) && (self.names.clock.is_none() || is_thing());
        let problem = match (shape.domain, effect.operation) {
            _ if fact.people.iter().any(|who| matches!(who, Who::Anyone)) => {
                return self.person(&Who::Anyone, context, span);
            }
            _ if let Some(problem) = self.fault_with_entities(effect, context) => problem,
            _ if fact.link.is_some_and(Link::is_of_life) && !is_put => {
                Problem::error(span, "this changes only by what people do")
                    .help("use an action, with a line such as `makes pot` or `at river`")
            }
            _ if fact.link == Some(Link::Habit) => Problem::error(span, "a habit is learned, and cannot be set")
                .help("start someone with one under `habits of NAME`"),
            _ if fact.link == Some(Link::Knows) => {
                Problem::error(span, "what someone knows changes only by being told")
                    .help(format!("write it as in `x tells y {name}(z)`"))
            }
            (_, Operation::Set(_) | Operation::Add(_) | Operation::End) if fact.link == Some(Link::Shows) => {
                Problem::error(span, "an expression takes an intensity")
                    .help(format!("write it as in `x shows {name} 0.5`"))
            }
            (_, Operation::Stir(_) | Operation::End)
                if fact.link.is_some_and(Link::is_emotional) && Emotion::named(name).is_some() =>
            {
                return;
            }
            (Domain::Flag { .. }, _) | (_, Operation::Stir(_)) if fact.link.is_some_and(Link::is_emotional) => {
                Problem::error(span, "a mood comes of emotions")
                    .help("to move it outright, write `x feels pleasure += 0.2`")
            }
            _ if fact.link == Some(Link::Group) => Problem::error(span, "opinion groups are found, and cannot be set")
                .help("change an attitude or an opinion"),
            _ if shape.is_exchange => wrong("an exchange marks itself whenever it is played"),
            _ if !shape.members.is_empty() => wrong("name one of its members"),
            _ if fact.people.is_empty() && principals == 0 => Problem::error(span, "this label has nobody to be about")
                .help(format!("name them, as in `label {name}(Mara, Tom)`")),
            (_, operation) if shape.sort == Sort::Label && operation != Operation::START => {
                wrong("a label marks one event, and cannot be ended or made to last")
            }
            (Domain::Score { .. }, Operation::Start { .. } | Operation::End) => wrong("use `= 50`, `+= 10` or `-= 10`"),
            (Domain::Flag { .. }, Operation::Set(_) | Operation::Add(_)) => {
                wrong("name it to start it, or put `not` before it to end it")
            }
            (Domain::Score { low, high, .. }, Operation::Set(value))
                if effect.terms.is_empty() && !(low..=high).contains(&value) =>
            {
                Problem::error(span, format!("`{name}` goes from {low} to {high}, so it cannot be {value}"))
            }
            _ => return,
        };
        self.report(problem);
    }
}
