//! Makes people from templates, with the facts that they start with.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use parlour_core::{CharacterId, Key, Roster, Stream};
use parlour_model::{
    ANY_MEMBER, Archetype, Circle, Draw, Name, Number, Operation, Problem, Reach, Renamed, Span, USUAL_LOOK, World,
    limits, stable_hash,
};
use parlour_rules::{Scope, Vocabulary};

use super::Newcomer;
use crate::commit::Given;

/// Draws of a name that is already taken, before it is told apart by a number.
const NAME_TRIES: u64 = 12;

fn between(stream: Stream, low: i64, high: i64) -> i64 {
    low + stream.below((high - low + 1).min(u32::MAX.into()) as usize) as i64
}

fn comes_up(stream: Stream, percent: Number) -> bool {
    (stream.below(100_000) as i64) < percent.thousandths()
}

/// What a draw gives one person or two, if its chance comes up.
fn drawn(
    model: &World,
    vocabulary: &Vocabulary,
    draw: &Draw,
    [first, second]: [CharacterId; 2],
    stream: Stream,
) -> Option<Given> {
    let stream = stream
        .with(stable_hash(model.original_name(Renamed::Fact, &draw.fact.name.text)))
        .with(draw.fact.link.map_or(0, |link| link as u64 + 1));
    if !comes_up(stream, draw.chance) {
        return None;
    }
    let value = |(low, high): (Number, Number)| match low.as_whole().zip(high.as_whole()).filter(|_| !draw.fine) {
        Some((low, high)) => Number::whole(between(stream.with(1), low, high)),
        None => Number::from_thousandths(between(stream.with(1), low.thousandths(), high.thousandths())),
    };
    let kind = Scope::new(vocabulary).kind(&draw.fact).ok()?;
    let second = if vocabulary.kind(kind).declared.reach == Reach::Personal { CharacterId::NOBODY } else { second };
    let operation = draw.range.map_or(Operation::START, |range| Operation::Set(value(range)));
    Some((Key { kind, first, second }, operation, draw.span))
}

pub(crate) fn name_from(model: &World, list: &Name, stream: Stream) -> Option<String> {
    let list = model.population.name_lists.iter().find(|known| known.name.text == list.text)?;
    stream.pick(&list.names).map(|name| name.text.clone())
}

/// The features of a child of two of a template's ancestors.
fn bred(
    model: &World,
    vocabulary: &Vocabulary,
    template: &Archetype,
    child: CharacterId,
    stream: Stream,
) -> Vec<Given> {
    let is_ancestor = |name: &Name| template.ancestors.iter().any(|listed| listed.text == name.text);
    let ancestors: Vec<_> = model.bodies.ancestors.iter().filter(|ancestor| is_ancestor(&ancestor.name)).collect();
    let Some(others) = ancestors.len().checked_sub(1) else { return Vec::new() };
    let first = stream.below(ancestors.len());
    let parents = [first, (first + 1 + stream.with(1).below(others.max(1))) % ancestors.len()].map(|at| ancestors[at]);
    let mut looks = Vec::new();
    for name in model.bodies.features.iter().map(|feature| &feature.name) {
        let Ok(kind) = vocabulary.fact(name) else { continue };
        let values = parents.map(|parent| {
            let stated = parent.looks.iter().find(|(feature, _)| feature.text == name.text);
            stated.map_or(USUAL_LOOK, |&(_, value)| value).to_f64()
        });
        let value = Number::rounded(parlour_life::looks::bred(
            values,
            stream.with(stable_hash(model.original_name(Renamed::Fact, &name.text))),
        ));
        looks.push((Key::personal(kind, child), Operation::Set(value), parents[0].name.span));
    }
    looks
}

/// The facts that someone's template draws for them.
pub(crate) fn drawn_for(
    (model, vocabulary): (&World, &Vocabulary),
    roster: &Roster,
    person: CharacterId,
    seed: u64,
) -> Vec<Given> {
    let Some(template) = roster.person(person).template else { return Vec::new() };
    let (template, name) = (&model.population.archetypes[template as usize], stable_hash(roster.id(person)));
    let mut facts = bred(model, vocabulary, template, person, Stream::new(seed, "looks").with(name));
    for draw in &template.draws {
        facts.extend(drawn(
            model,
            vocabulary,
            draw,
            [person, CharacterId::NOBODY],
            Stream::new(seed, "traits").with(name),
        ));
    }
    facts
}

struct Generator<'a> {
    model: &'a World,
    vocabulary: &'a Vocabulary,
    seed: u64,
    size: usize,
    roster: Roster,
    /// The highest number that has been put after each name.
    namesakes: BTreeMap<String, usize>,
    surnames: BTreeSet<String>,
    facts: Vec<Given>,
}

/// The written characters and those that a world asks for or, with `cast`, as many as bring it to that size, in the
/// same proportions. With them come the facts that were drawn.
pub(crate) fn generate(
    (model, vocabulary): (&World, &Vocabulary),
    seed: u64,
    cast: Option<usize>,
) -> Result<(Roster, Vec<Given>), Problem> {
    let population = &model.population;
    let household = |name: &Name| population.circles.iter().position(|circle| circle.name.text == name.text);
    let mut orders = BTreeMap::<&str, (u64, &Name)>::new();
    for (count, name) in &population.orders {
        if household(name).is_none_or(|at| population.circles[at].quotas.iter().any(|quota| quota.count.1 > 0)) {
            orders.entry(&name.text).or_insert((0, name)).0 += u64::from(*count);
        }
    }
    let written = model.characters.len();
    let span = population.orders.first().map_or(Span::NOWHERE, |(_, name)| name.span);
    let too_many = |what: String| Err(Problem::fatal(span, format!("a world may have {what} at most")));
    match cast {
        Some(size) if size > limits::CAST => return too_many(format!("{} characters", limits::CAST)),
        Some(size) if size < written => {
            let message = format!("a cast of {size} is too small for the {written} characters who are written out");
            return Err(Problem::fatal(span, message));
        }
        Some(size) if size > written && orders.is_empty() => {
            return Err(Problem::fatal(span, "this world generates nobody, so its cast cannot be scaled")
                .help("add a `template`, and a line such as `generate 10 villager`"));
        }
        _ => {}
    }

    let (roster, size) = (super::written(model, vocabulary), cast.unwrap_or(limits::CAST + 1));
    let mut generator = Generator {
        model,
        vocabulary,
        seed,
        size,
        roster,
        namesakes: BTreeMap::new(),
        surnames: BTreeSet::new(),
        facts: Vec::new(),
    };
    let orders: Vec<_> = orders.into_values().collect();
    let mut made = vec![0_u64; orders.len()];
    // Always the order that is furthest behind, so that a larger cast begins with the people of a smaller one.
    let behind =
        |made: &[u64]| (0..orders.len()).min_by(|&a, &b| (made[a] * orders[b].0).cmp(&(made[b] * orders[a].0)));
    while let Some(at) = behind(&made).filter(|&at| generator.has_room() && (cast.is_some() || made[at] < orders[at].0))
    {
        let (name, stream) = (orders[at].1, Stream::new(seed, &orders[at].1.text).with(made[at]));
        made[at] += 1;
        match household(name) {
            Some(household) => generator.household(household, stream),
            None => generator.person(name, None, stream),
        }
    }
    for circle in &population.circles {
        generator.groups(circle, written);
    }
    match generator.count() {
        0 => Err(Problem::fatal(span, "this world has no characters")
            .help("write one out, or add a line such as `generate 10 villager`")),
        count if count > limits::CAST => too_many(format!("{} characters", limits::CAST)),
        _ if generator.facts.len() > limits::GENERATED_FACTS => {
            too_many(format!("{} generated facts", limits::GENERATED_FACTS))
        }
        _ => Ok((generator.roster, generator.facts)),
    }
}

fn people(range: Range<usize>) -> impl Iterator<Item = CharacterId> {
    range.map(|person| CharacterId(person as u32))
}

impl Generator<'_> {
    fn count(&self) -> usize {
        self.roster.cast().len()
    }

    fn has_room(&self) -> bool {
        self.count() < self.size && self.facts.len() <= limits::GENERATED_FACTS
    }

    fn is_of(&self, person: CharacterId, template: &Name) -> bool {
        let templates = &self.model.population.archetypes;
        self.roster.person(person).template.is_some_and(|at| templates[at as usize].name.text == template.text)
    }

    /// Where families go down the generations, two of them are not given one name if that can be helped.
    fn surname_from(&mut self, list: &Name, stream: Stream) -> Option<String> {
        let mut drawn = (0..4 * NAME_TRIES).filter_map(|attempt| name_from(self.model, list, stream.with(attempt)));
        let fresh = self.model.lives.as_ref().and_then(|_| drawn.find(|surname| self.surnames.insert(surname.clone())));
        fresh.or_else(|| name_from(self.model, list, stream))
    }

    fn person(&mut self, template: &Name, surname: Option<&str>, stream: Stream) {
        let model = self.model;
        let written = model.population.archetypes.iter().find(|known| known.name.text == template.text);
        let naming = written.and_then(|template| stream.pick(&template.naming));
        let own_surname = written.and_then(|template| template.surnames.as_ref()).filter(|_| surname.is_none());
        let own_surname = own_surname.and_then(|list| self.surname_from(list, stream.with(NAME_TRIES)));
        let surname = surname.or(own_surname.as_deref());
        let full_name = |attempt| {
            let given = naming
                .and_then(|(list, _)| name_from(model, list, stream.with(attempt)))
                .unwrap_or_else(|| template.text.clone());
            surname.map_or(given.clone(), |surname| format!("{given} {surname}"))
        };
        let is_free = |name: &String| self.roster.find(name).is_none();
        let base = (0..NAME_TRIES).map(full_name).find(is_free).unwrap_or_else(|| full_name(0));
        let mut id = base.clone();
        while self.roster.find(&id).is_some() {
            let number = self.namesakes.entry(base.clone()).or_insert(1);
            *number += 1;
            id = format!("{base} {number}");
        }
        let newcomer = Newcomer {
            id: &id,
            called: &id.replace('_', " "),
            pronouns: naming.and_then(|(_, pronouns)| Some(&*pronouns.as_ref()?.text)),
            template: Some(&template.text),
        };
        let person = super::add(model, &mut self.roster, newcomer);
        self.facts.extend(drawn_for((model, self.vocabulary), &self.roster, person, self.seed));
    }

    fn household(&mut self, kind: usize, stream: Stream) {
        let (household, first) = (&self.model.population.circles[kind], self.count());
        let surname = household.surnames.as_ref().and_then(|list| self.surname_from(list, stream));
        for (quota, place) in household.quotas.iter().zip(1..) {
            let stream = stream.with(place);
            for nth in 0..between(stream, quota.count.0.into(), quota.count.1.into()) {
                if self.has_room() {
                    self.person(&quota.archetype, surname.as_deref(), stream.with(nth as u64));
                }
            }
        }
        let members: Vec<_> = people(first..self.count()).collect();
        if let [head, others @ ..] = &members[..] {
            self.roster.person_mut(*head).household = Some(kind as u32);
            for &other in others {
                self.roster.person_mut(other).lives_with = Some(*head);
            }
        }
        self.bond(household, &members);
    }

    fn groups(&mut self, circle: &Circle, first_generated: usize) {
        let Some((fewest, most)) = circle.group_size else { return };
        let stream = Stream::new(self.seed, &circle.name.text);
        let stream_of = |person: CharacterId| stream.with(stable_hash(self.roster.id(person)));
        let joins = |&person: &CharacterId| {
            let quota = circle.quotas.iter().find(|quota| self.is_of(person, &quota.archetype));
            quota.is_some_and(|quota| comes_up(stream_of(person), quota.chance))
        };
        let mut pool: Vec<_> = people(first_generated..self.count()).filter(joins).collect();
        pool.sort_by_cached_key(|&person| stream_of(person).with(1).draw());
        while pool.len() >= fewest as usize && self.facts.len() <= limits::GENERATED_FACTS {
            let size = between(stream.with(pool.len() as u64), fewest.into(), most.into()) as usize;
            let members = pool.split_off(pool.len().saturating_sub(size));
            self.bond(circle, &members);
        }
    }

    fn bond(&mut self, circle: &Circle, members: &[CharacterId]) {
        let (stream, mut facts) = (Stream::new(self.seed, &circle.name.text).with(2), Vec::new());
        let name = |person: CharacterId| stable_hash(self.roster.id(person));
        for &member in members {
            for draw in &circle.draws {
                facts.extend(drawn(
                    self.model,
                    self.vocabulary,
                    draw,
                    [member, CharacterId::NOBODY],
                    stream.with(name(member)),
                ));
            }
        }
        for tie in &circle.ties {
            let declared = self.model.facts.iter().find(|fact| fact.name.text == tie.fact.name.text);
            let is_mutual = declared.is_some_and(|fact| fact.reach == Reach::Mutual);
            let ends: Vec<_> = tie.fact.roles().collect();
            let fitting = |end: &Name| -> Vec<_> {
                members.iter().copied().filter(|&member| end.text == ANY_MEMBER || self.is_of(member, end)).collect()
            };
            let (seconds, mut decided) = (fitting(ends[1]), BTreeSet::new());
            for first in fitting(ends[0]) {
                for &second in &seconds {
                    let mut pair = [first, second].map(name);
                    if is_mutual {
                        pair.sort_unstable();
                    }
                    if pair[0] != pair[1] && decided.insert(pair) {
                        facts.extend(drawn(
                            self.model,
                            self.vocabulary,
                            tie,
                            [first, second],
                            stream.with(pair[0]).with(pair[1]),
                        ));
                    }
                }
            }
        }
        self.facts.append(&mut facts);
    }
}
