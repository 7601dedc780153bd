use parlour_model::{
    Change, Claim, Comparison, Condition, Effect, Fact, FactTest, Group, Intent, Juncture, Link, Mark, Number,
    Operation, Sense, Test, ThingQuery, Truth, Who, Window,
};

use super::name;

/// Writes the parts of the language that stand inside a line.
#[derive(Clone, Copy, Default)]
pub struct Inline<'a> {
    /// Roles to be written as the people who fill them.
    pub casting: &'a [(String, String)],
    /// Lengths of time keep the author's units. Ids are made of turns, and so cannot have this.
    pub as_written: bool,
}

pub(super) fn join<T>(items: impl IntoIterator<Item = T>, separator: &str, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(separator)
}

pub(super) fn turns(count: u32) -> String {
    format!("{count} turn{}", if count == 1 { "" } else { "s" })
}

pub(super) fn truth(truth: Truth) -> &'static str {
    match truth {
        Truth::True => "true",
        Truth::False => "false",
        Truth::Unset => "unset",
    }
}

pub fn comparison(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Equal => "=",
        Comparison::Unequal => "!=",
        Comparison::AtLeast => ">=",
        Comparison::Greater => ">",
    }
}

fn window(window: Window) -> String {
    match (window.nearest, window.farthest) {
        (0, Some(0)) => "just now".to_owned(),
        (0, Some(farthest)) => format!("within {}", turns(farthest)),
        (0, None) => "ever".to_owned(),
        (1, Some(1)) => "last turn".to_owned(),
        (nearest, None) => format!("{nearest} or more turns ago"),
        (nearest, Some(farthest)) if nearest == farthest => format!("{} ago", turns(nearest)),
        (nearest, Some(farthest)) => format!("between {nearest} and {farthest} turns ago"),
    }
}

pub fn link_words(link: Link) -> &'static str {
    match link {
        Link::At => "is at",
        Link::Belongs => "belongs to",
        Link::Disguised => "is disguised as",
        _ => link.name(),
    }
}

impl Inline<'_> {
    pub fn who(self, who: &Who) -> String {
        match who {
            Who::Role(role) => match self.casting.iter().find(|(cast, _)| *cast == role.text) {
                Some((_, person)) => name(person),
                None => role.text.clone(),
            },
            Who::Character(character) => name(&character.text),
            Who::Anyone => "anyone".to_owned(),
        }
    }

    pub fn fact(self, fact: &Fact) -> String {
        let people = join(&fact.people, ", ", |who| self.who(who));
        if let Some(link) = fact.link.filter(|link| link.leads_to().is_some()) {
            let entity = fact.people.get(1).map_or_else(|| name(&fact.name.text), |entity| self.who(entity));
            let holder = join(fact.people.first(), "", |who| self.who(who));
            return [&holder, " ", link_words(link), " ", &entity].concat();
        } else if !fact.particulars.is_empty() {
            let label = self.fact(&Fact::new(fact.name.clone(), fact.people.clone()));
            return label
                + &join(&fact.particulars, "", |detail| format!(" {} {}", detail.word.text, self.who(&detail.who)));
        }
        match fact.link {
            Some(Link::Habit) => format!("{people} has a habit of {}", name(&fact.name.text)),
            Some(Link::Subscribes) => format!("{people} subscribes to {}", name(&fact.name.text)),
            Some(Link::Heard) => format!("{people} has heard of {}", name(&fact.name.text)),
            Some(link) if Link::STANDINGS.contains(&link) => {
                format!("{people} is {} {}", link.name(), name(&fact.name.text))
            }
            // Every event words its changes with these, and joining costs half of what formatting does.
            Some(link) if link.is_of_opinions() => {
                [link.name(), " of ", &people, " on ", &name(&fact.name.text)].concat()
            }
            Some(link) if let [first, second] = &fact.people[..] => {
                let (opening, closing) = if link.is_emotional() { (" at ", "") } else { ("(", ")") };
                [&self.who(first), " ", link.name(), " ", &name(&fact.name.text), opening, &self.who(second), closing]
                    .concat()
            }
            Some(link) => [&people, " ", link.name(), " ", &name(&fact.name.text)].concat(),
            None if people.is_empty() => name(&fact.name.text),
            None => [&name(&fact.name.text), "(", &people, ")"].concat(),
        }
    }

    /// As it follows `wants`.
    pub fn intent(self, intent: &Intent, sort: Option<parlour_model::Sort>) -> String {
        use parlour_model::Sort::{Label, Score};
        let fact = self.fact(&intent.fact);
        match (sort, intent.up) {
            (Some(Score), up) => format!("{fact} {}", if up { "up" } else { "down" }),
            (Some(Label), true) => format!("to be {fact}"),
            (_, up) => format!("to {} {fact}", if up { "start" } else { "end" }),
        }
    }

    pub(super) fn fact_test(self, test: &FactTest) -> String {
        let mut words = vec![self.fact(&test.fact)];
        words.extend(match test.test {
            Test::Is(Truth::True) => None,
            Test::Is(other) => Some(format!("is {}", truth(other))),
            Test::Compare(sign, value) => Some(format!("{} {value}", comparison(sign))),
            Test::Changed(Change::Started) => Some("started".to_owned()),
            Test::Changed(Change::Ended) => Some("ended".to_owned()),
            Test::Changed(Change::Rose) => Some("rose".to_owned()),
            Test::Changed(Change::Fell) => Some("fell".to_owned()),
        });
        words.extend((test.times > 1).then(|| format!("at least {} times", test.times)));
        words.extend(test.window_words.clone().filter(|_| self.as_written).or(test.window.map(window)));
        words.join(" ")
    }

    pub fn conditions(self, conditions: &[Condition]) -> String {
        join(conditions, ", ", |condition| self.condition(condition))
    }

    pub fn condition(self, condition: &Condition) -> String {
        let claim = match &condition.claim {
            Claim::Is(left, right) => {
                return format!(
                    "{} is {}{}",
                    self.who(left),
                    if condition.negated { "not " } else { "" },
                    self.who(right)
                );
            }
            Claim::Fact(test) => self.fact_test(test),
            Claim::Compare(left, sign, right, margin) => {
                let margin = match margin.thousandths() {
                    0 => String::new(),
                    1.. => format!(" + {margin}"),
                    _ => format!(" - {}", margin.abs()),
                };
                format!("{} {} {}{margin}", self.fact(left), comparison(*sign), self.fact(right))
            }
            Claim::Either(parts) if condition.negated => {
                format!("({})", join(parts, " or ", |part| self.enclosed(part)))
            }
            Claim::Either(parts) => join(parts, " or ", |part| self.enclosed(part)),
            Claim::All(parts) => format!("({})", self.conditions(parts)),
            Claim::Count(sign, count, group) => format!("{} {}", quantity(*sign, *count), self.group(group)),
            Claim::Average(score, sign, value, group) => {
                format!("average {} {} {value} among {}", self.fact(score), comparison(*sign), self.group(group))
            }
            Claim::Sequence { latest, stages } => {
                let stages = join(stages, ", then ", |stage| join(stage, " and ", |test| self.fact_test(test)));
                format!("{} {stages}", if *latest { "latest" } else { "first" })
            }
            Claim::Things { at_least, query } => self.things(*at_least, query),
            Claim::CanConfide(teller, hearer) => format!("{} can confide in {}", self.who(teller), self.who(hearer)),
            Claim::Accord(left, accord, right, subject) => {
                format!("{} {} with {} on {}", self.who(left), accord.verb(), self.who(right), name(&subject.text))
            }
            Claim::Belongs { who, label, topic } => {
                format!("{} belongs to {} on {}", self.who(who), name(&label.text), name(&topic.text))
            }
            Claim::Senses(who, sense, other, within) => {
                let verb = match sense {
                    Sense::Sight => "sees",
                    Sense::Hearing => "hears",
                    Sense::Nearness => "is near",
                };
                format!(
                    "{} {verb} {}{}",
                    self.who(who),
                    self.who(other),
                    join(within, "", |cells| format!(" within {cells}"))
                )
            }
            Claim::Time(from, to) => {
                format!("it is between {}", join([from, to], " and ", |at| format!("{}:{:02}", at / 60, at % 60)))
            }
            Claim::Juncture(Juncture::Year(Comparison::Equal, year)) => format!("the year is {year}"),
            Claim::Juncture(Juncture::Year(sign, year)) => format!("the year {} {year}", comparison(*sign)),
            Claim::Juncture(Juncture::Day(Comparison::Equal, day)) => format!("the day is {day}"),
            Claim::Juncture(Juncture::Day(sign, day)) => format!("the day {} {day}", comparison(*sign)),
            Claim::Juncture(Juncture::DayNamed(day)) => format!("the day is {}", name(&day.text)),
            Claim::Juncture(Juncture::Mark(Mark::TimeUp, _)) => Mark::TimeUp.words().to_owned(),
            Claim::Juncture(Juncture::Mark(Mark::Lead, lead)) => format!("{} {}", Mark::Lead.words(), name(&lead.text)),
            Claim::Juncture(Juncture::Mark(mark, own)) => format!("{} {}", mark.words(), super::quoted(&own.text)),
            Claim::Player(who) => format!("{} is a player", self.who(who)),
            Claim::During { who, scene, state } => {
                format!("{} is in {} during {}", self.who(who), name(&scene.text), name(&state.text))
            }
            Claim::Relates(left, right, least) => {
                format!("{} relates to {} by {least}", self.who(left), self.who(right))
            }
            Claim::IsA(who, sort) => format!("{} is a {}", self.who(who), name(&sort.text)),
            Claim::HasQuality(who, quality) => format!("{} is something {}", self.who(who), name(&quality.text)),
            Claim::News(fact) => format!("the news is {}", self.fact(fact)),
            Claim::Never => "never".to_owned(),
        };
        if condition.negated { format!("not {claim}") } else { claim }
    }

    /// In brackets if it would swallow an `and` or an `or` that follows.
    fn enclosed(self, condition: &Condition) -> String {
        match condition.claim {
            Claim::Count(..) | Claim::Average(..) | Claim::Sequence { .. } => {
                format!("({})", self.condition(condition))
            }
            _ => self.condition(condition),
        }
    }

    pub(super) fn group(self, group: &Group) -> String {
        let casting: Vec<_> = self.casting.iter().filter(|(role, _)| *role != group.role.text).cloned().collect();
        match join(&group.conditions, " and ", |condition| Inline { casting: &casting, ..self }.enclosed(condition)) {
            conditions if conditions.is_empty() => group.role.text.clone(),
            conditions => format!("{} with {conditions}", group.role.text),
        }
    }

    pub(super) fn things(self, at_least: u32, query: &ThingQuery) -> String {
        let quality = query.quality.as_ref().map(|quality| format!(" {}", name(&quality.text))).unwrap_or_default();
        let head =
            if at_least == 1 { format!("something{quality}") } else { format!("at least {at_least}{quality} things") };
        match join(&query.links, " and ", |(who, link)| format!("{} {}", self.who(who), link.name())) {
            links if links.is_empty() => head,
            links => format!("{head} that {links}"),
        }
    }

    pub fn effect(self, effect: &Effect) -> String {
        let fact = self.fact(&effect.fact);
        match effect.operation {
            Operation::Start { lasts, renews } => {
                let lasts = lasts.map(|count| format!(" for {}", turns(count))).unwrap_or_default();
                format!("{fact}{lasts}{}", if renews { "" } else { " unless already" })
            }
            Operation::End => format!("not {fact}"),
            Operation::Stir(intensity) => format!("{fact} {intensity}"),
            Operation::Set(number) | Operation::Add(number) if !effect.terms.is_empty() => {
                let terms = join(&effect.terms, "", |(score, factor)| format!(" + {factor} * {}", self.fact(score)));
                format!(
                    "{fact} {} {number}{terms}",
                    if matches!(effect.operation, Operation::Set(_)) { "=" } else { "+=" }
                )
            }
            Operation::Set(value) => format!("{fact} = {value}"),
            Operation::Add(amount) => {
                format!("{fact} {}= {}", if amount < Number::ZERO { '-' } else { '+' }, amount.abs())
            }
        }
    }
}

fn quantity(sign: Comparison, count: u32) -> String {
    match (sign, count) {
        (Comparison::AtLeast, 1) => "some".to_owned(),
        (Comparison::Equal | Comparison::AtMost, 0) => "no".to_owned(),
        (Comparison::AtLeast, _) => format!("at least {count}"),
        (Comparison::AtMost, _) => format!("at most {count}"),
        (Comparison::Equal, _) => format!("exactly {count}"),
        (Comparison::Greater, _) => format!("at least {}", count.saturating_add(1)),
        (Comparison::Less, _) => format!("not at least {count}"),
        (Comparison::Unequal, _) => format!("not exactly {count}"),
    }
}
