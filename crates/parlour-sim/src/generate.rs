//! Makes people from templates. They become ordinary characters, and their facts part of how things stand at the start.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::Stream;
use parlour_model::{
    ANY_MEMBER, Archetype, Character, Circle, Draw, Effect, Fact, Moment, Name, Number, Operation, Problem, Reach,
    Scene, Span, USUAL_LOOK, Who, World, limits, stable_hash,
};

/// Draws of a name that is already taken, before it is told apart by a number.
const NAME_TRIES: u64 = 12;

fn between(stream: Stream, low: i64, high: i64) -> i64 {
    low + stream.below((high - low + 1).min(u32::MAX.into()) as usize) as i64
}

fn comes_up(stream: Stream, percent: Number) -> bool {
    (stream.below(100_000) as i64) < percent.thousandths()
}

/// The effect that a draw comes to for some people, if its chance comes up.
fn drawn(draw: &Draw, people: &[&Character], stream: Stream) -> Option<Effect> {
    let stream = stream.with(stable_hash(&draw.fact.name.text)).with(draw.fact.link.map_or(0, |link| link as u64 + 1));
    let value = |(low, high): (Number, Number)| match low.as_whole().zip(high.as_whole()).filter(|_| !draw.fine) {
        Some((low, high)) => Number::whole(between(stream.with(1), low, high)),
        None => Number::from_thousandths(between(stream.with(1), low.thousandths(), high.thousandths())),
    };
    let fact =
        Fact { people: people.iter().map(|person| Who::Character(person.name.clone())).collect(), ..draw.fact.clone() };
    let operation = draw.range.map_or(Operation::START, |range| Operation::Set(value(range)));
    comes_up(stream, draw.chance).then_some(Effect { fact, operation, span: draw.span })
}

fn own_facts<'a>(draws: &'a [Draw], person: &'a Character, stream: Stream) -> impl Iterator<Item = Effect> + 'a {
    draws.iter().filter_map(move |draw| drawn(draw, &[person], stream.with(stable_hash(&person.name.text))))
}

/// Adds someone who is not in the source, with the words of their template. Returns the facts that it draws for them.
pub(crate) fn newcomer(model: &mut World, mut character: Character, seed: u64) -> Vec<Effect> {
    let archetype =
        model.population.archetypes.iter().find(|each| Some(&each.name.text) == character.archetype.as_ref());
    character.unwritten = true;
    character.archetype = archetype.map(|archetype| archetype.name.text.clone());
    if let Some(Archetype { about, locutions, .. }) = archetype {
        (character.about, character.locutions) = (about.clone(), locutions.clone());
    }
    let effects = archetype
        .into_iter()
        .flat_map(|each| {
            bred(model, each, &character, seed).into_iter().chain(own_facts(
                &each.draws,
                &character,
                Stream::new(seed, "traits"),
            ))
        })
        .collect();
    model.characters.push(character);
    effects
}

struct Generator<'a> {
    model: &'a mut World,
    seed: u64,
    size: usize,
    /// How many people have had each name.
    names: BTreeMap<String, usize>,
    effects: Vec<Effect>,
}

/// Makes the people that a world asks for or, with `cast`, as many as bring it to that size, in the same proportions.
pub fn generate(model: &mut World, seed: u64, cast: Option<usize>) -> Result<(), Problem> {
    let population = model.population.clone();
    let household = |name: &Name| population.circles.iter().find(|circle| circle.name.text == name.text);
    let mut orders = BTreeMap::<&str, (u64, &Name)>::new();
    for (count, name) in population
        .orders
        .iter()
        .filter(|(_, name)| household(name).is_none_or(|h| h.quotas.iter().any(|q| q.count.1 > 0)))
    {
        orders.entry(&name.text).or_insert((0, name)).0 += u64::from(*count);
    }
    let (written, span) =
        (model.characters.len(), population.orders.first().map_or(Span::NOWHERE, |order| order.1.span));
    let too_many = |what: String| Err(Problem::fatal(span, format!("a world may have {what} at most")));
    match cast {
        Some(size) if size > limits::CAST => return too_many(format!("{} characters", limits::CAST)),
        Some(size) if size < written => {
            return Err(Problem::fatal(
                span,
                format!("a cast of {size} is too small for the {written} characters who are written out"),
            ));
        }
        Some(size) if size > written && orders.is_empty() => {
            return Err(Problem::fatal(span, "this world generates nobody, so its cast cannot be scaled")
                .help("add a `template`, and a line such as `generate 10 villager`"));
        }
        _ => {}
    }
    let names = model.characters.iter().map(|character| (character.name.text.clone(), 1)).collect();
    let mut generator = Generator { model, seed, size: cast.unwrap_or(limits::CAST + 1), names, effects: Vec::new() };
    let mut made = vec![0_u64; orders.len()];
    let orders: Vec<_> = orders.into_values().collect();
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
    population.circles.iter().for_each(|circle| generator.groups(circle, written));
    if generator.model.characters.len() > limits::CAST {
        return too_many(format!("{} characters", limits::CAST));
    } else if generator.effects.len() > limits::GENERATED_FACTS {
        return too_many(format!("{} generated facts", limits::GENERATED_FACTS));
    }
    if generator.model.characters.is_empty() {
        return Err(Problem::fatal(span, "this world has no characters")
            .help("write one out, or add a line such as `generate 10 villager`"));
    }
    let scene = Scene { effects: generator.effects, ..Scene::default() };
    copy_map(model, None);
    model.backstory.extend((!scene.effects.is_empty()).then_some(Moment { turns_ago: None, scene, span }));
    Ok(())
}

/// Settles how many copies of the map there are: as many as before, or as many as the cast needs.
pub(crate) fn copy_map(model: &mut World, before: Option<u32>) {
    let cast = model.cast_count();
    if let Some(map) = &mut model.life.map {
        map.copies = map.repeats.map(|people| before.unwrap_or((cast as u32).div_ceil(people)).max(1));
    }
}

/// The features of a child of two of a template's ancestors.
fn bred(model: &World, archetype: &Archetype, child: &Character, seed: u64) -> Vec<Effect> {
    let stream = Stream::new(seed, "looks").with(stable_hash(&child.name.text));
    let ancestors: Vec<_> = model
        .bodies
        .ancestors
        .iter()
        .filter(|own| archetype.ancestors.iter().any(|name| name.text == own.name.text))
        .collect();
    let Some(others) = ancestors.len().checked_sub(1) else { return Vec::new() };
    let first = stream.below(ancestors.len());
    let parents = [first, (first + 1 + stream.with(1).below(others.max(1))) % ancestors.len()].map(|at| ancestors[at]);
    let feature = |name: &Name| {
        let values = parents
            .map(|own| own.looks.iter().find(|own| own.0.text == name.text).map_or(USUAL_LOOK, |own| own.1).to_f64());
        let value = Number::rounded(parlour_life::looks::bred(values, stream.with(stable_hash(&name.text))));
        Effect {
            fact: Fact::new(name.clone(), vec![Who::Character(child.name.clone())]),
            operation: Operation::Set(value),
            span: parents[0].name.span,
        }
    };
    model.bodies.features.iter().map(|own| feature(&own.name)).collect()
}

impl Generator<'_> {
    fn has_room(&self) -> bool {
        self.model.characters.len() < self.size && self.effects.len() <= limits::GENERATED_FACTS
    }

    fn name_from(&self, list: &Name, stream: Stream) -> Option<String> {
        let list = self.model.population.name_lists.iter().find(|own| own.name.text == list.text)?;
        stream.pick(&list.names).map(|name| name.text.clone())
    }

    fn person(&mut self, archetype: &Name, surname: Option<&str>, stream: Stream) {
        let own = self.model.population.archetypes.iter().find(|own| own.name.text == archetype.text);
        let naming = own.and_then(|own| stream.pick(&own.naming));
        let full_name = |attempt| {
            let given = naming
                .and_then(|(list, _)| self.name_from(list, stream.with(attempt)))
                .unwrap_or_else(|| archetype.text.clone());
            surname.map_or(given.clone(), |surname| format!("{given} {surname}"))
        };
        let base =
            (0..NAME_TRIES).map(full_name).find(|name| !self.names.contains_key(name)).unwrap_or_else(|| full_name(0));
        let (pronouns, mut name) = (naming.and_then(|(_, pronouns)| pronouns.clone()), base.clone());
        while self.names.contains_key(&name) {
            let bearers = self.names.entry(base.clone()).or_default();
            *bearers += 1;
            name = format!("{base} {bearers}");
        }
        self.names.insert(name.clone(), 1);
        let character = Character {
            pronouns,
            archetype: Some(archetype.text.clone()),
            ..Character::new(Name::new(name, archetype.span))
        };
        self.effects.extend(newcomer(self.model, character, self.seed));
    }

    fn household(&mut self, household: &Circle, stream: Stream) {
        let (first, surname) =
            (self.model.characters.len(), household.surnames.as_ref().and_then(|list| self.name_from(list, stream)));
        for (quota, place) in household.quotas.iter().zip(1..) {
            let stream = stream.with(place);
            for nth in 0..between(stream, quota.count.0.into(), quota.count.1.into()) {
                if self.has_room() {
                    self.person(&quota.archetype, surname.as_deref(), stream.with(nth as u64));
                }
            }
        }
        if let [head, others @ ..] = &mut self.model.characters[first..] {
            head.household = Some(household.name.text.clone());
            others.iter_mut().for_each(|other| other.lives_with = Some(head.name.clone()));
        }
        self.bond(household, &(first..self.model.characters.len()).collect::<Vec<_>>());
    }

    fn groups(&mut self, circle: &Circle, first_generated: usize) {
        let Some((fewest, most)) = circle.group_size else { return };
        let stream = Stream::new(self.seed, &circle.name.text);
        let own = |person: usize| stream.with(stable_hash(&self.model.characters[person].name.text));
        let joins = |&person: &usize| {
            let quota = circle
                .quotas
                .iter()
                .find(|quota| Some(&quota.archetype.text) == self.model.characters[person].archetype.as_ref());
            quota.is_some_and(|quota| comes_up(own(person), quota.chance))
        };
        let mut pool: Vec<_> = (first_generated..self.model.characters.len()).filter(joins).collect();
        pool.sort_by_cached_key(|&person| own(person).with(1).draw());
        while pool.len() >= fewest as usize && self.effects.len() <= limits::GENERATED_FACTS {
            let size = between(stream.with(pool.len() as u64), fewest.into(), most.into()) as usize;
            let members = pool.split_off(pool.len().saturating_sub(size));
            self.bond(circle, &members);
        }
    }

    fn bond(&mut self, circle: &Circle, members: &[usize]) {
        let stream = Stream::new(self.seed, &circle.name.text).with(2);
        let members: Vec<_> = members.iter().map(|&person| &self.model.characters[person]).collect();
        self.effects.extend(members.iter().flat_map(|member| own_facts(&circle.draws, member, stream)));
        for tie in &circle.ties {
            let mutual =
                self.model.facts.iter().any(|fact| fact.name.text == tie.fact.name.text && fact.reach == Reach::Mutual);
            let ends: Vec<_> = tie.fact.roles().collect();
            let fitting = |end: usize| {
                members
                    .iter()
                    .filter(|m| ends[end].text == ANY_MEMBER || m.archetype.as_ref() == Some(&ends[end].text))
                    .collect::<Vec<_>>()
            };
            let (seconds, mut decided) = (fitting(1), BTreeSet::new());
            for (first, second) in
                fitting(0).into_iter().flat_map(|first| seconds.iter().map(move |second| (*first, **second)))
            {
                let mut pair = [first, second].map(|person| stable_hash(&person.name.text));
                if mutual {
                    pair.sort_unstable();
                }
                if pair[0] != pair[1] && decided.insert(pair) {
                    self.effects.extend(drawn(tie, &[first, second], stream.with(pair[0]).with(pair[1])));
                }
            }
        }
    }
}
