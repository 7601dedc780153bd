//! What a world declares.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{
    Character, DEAD, DIED, Domain, FactKind, GONE, Layer, Layers, Link, Name, Nature, Particular, Problem, Reach, Sort,
    SubjectSort, Topic, World,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Context};
use crate::suggest::suggest;

/// What a name stands for when it is used as a fact.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub sort: Sort,
    pub reach: Reach,
    pub domain: Domain,
    /// Not empty for a category.
    pub members: Vec<String>,
    pub is_exchange: bool,
    pub particulars: Vec<Particular>,
}

#[derive(Clone, Default)]
pub(crate) struct Names {
    pub facts: BTreeMap<String, Shape>,
    pub characters: FxHashSet<String>,
    pub characters_in_small_letters: FxHashMap<String, String>,
    pub entities: BTreeMap<Nature, BTreeSet<String>>,
    pub opinion_groups: BTreeSet<String>,
    pub nouns: crate::parse::Nouns,
    /// The facts of edition 0.2 that are the engine's own.
    pub fates: Vec<String>,
    pub has_knowledge: bool,
    pub has_lives: bool,
    pub templates: BTreeSet<String>,
    pub qualities: BTreeSet<String>,
    pub pronouns: BTreeSet<String>,
    /// Each phrase, and a character who could not say it, if there is one.
    pub phrases: BTreeMap<String, Option<String>>,
    pub shared_phrases: BTreeSet<String>,
    pub locutions: BTreeSet<(String, String)>,
    pub dimensions: BTreeSet<String>,
    pub secrets: BTreeSet<String>,
    pub subjects: BTreeMap<String, SubjectSort>,
    /// The labels of each topic's scale.
    pub labels: BTreeMap<String, Vec<String>>,
    pub layers: Layers,
    pub clock: Option<parlour_model::Clock>,
    /// The clock, or in a world of turns what counts its days.
    pub calendar: Option<parlour_model::Clock>,
    pub drama: super::drama::DramaNames,
    pub life: super::life::LifeNames,
    /// The facts that a layer would bring, if the world mentions one.
    pub stock: BTreeMap<String, Layer>,
}

impl Shape {
    pub fn of(fact: &FactKind) -> Self {
        let FactKind { sort, reach, domain, .. } = *fact;
        Self { sort, reach, domain, members: Vec::new(), is_exchange: false, particulars: fact.particulars.clone() }
    }

    pub fn described(&self) -> &'static str {
        match self.sort {
            _ if self.is_exchange => "an exchange",
            _ if !self.members.is_empty() => "a category",
            Sort::Trait => "a trait",
            Sort::Status => "a status",
            Sort::Relationship => "a relationship",
            Sort::Score => "a score",
            Sort::Label => "a label",
        }
    }
}

/// Keeps the first of each name, and reports the rest.
pub(super) fn keep_first<T>(
    items: &mut Vec<T>,
    name: fn(&T) -> &Name,
    what: &str,
    seen: &mut BTreeSet<String>,
    problems: &mut Vec<Problem>,
) {
    items.retain(|item| {
        let Name { text, span } = name(item);
        let new = seen.insert(text.clone());
        problems.extend((!new).then(|| Problem::error(*span, format!("there is already {what} named `{text}`"))));
        new
    });
}

pub(super) fn unknown<'a>(name: &Name, what: &str, known: impl IntoIterator<Item = &'a String>) -> Problem {
    let problem = Problem::error(name.span, format!("there is no {what} named `{:.80}`", name.text));
    if [DEAD, GONE, DIED].contains(&&*name.text) && ["fact", "trait", "label"].contains(&what) {
        return problem.help("add the line `edition 0.2` under `world` to have the engine's own, or declare yours");
    }
    if name.text == parlour_model::AGE && what == "fact" {
        return problem.help(super::lives::NEEDS_LIVES);
    }
    suggest(problem, &name.text, known.into_iter().map(String::as_str))
}

impl Names {
    /// Takes out what is declared twice and categories that make no sense, and lists the rest.
    pub fn declare(world: &mut World, problems: &mut Vec<Problem>) -> Self {
        let (mut facts, fresh) = (BTreeSet::new(), BTreeSet::new);
        keep_first(&mut world.facts, |fact| &fact.name, "a fact", &mut facts, problems);
        keep_first(&mut world.categories, |category| &category.name, "a fact or a category", &mut facts, problems);
        keep_first(&mut world.characters, |character| &character.name, "a character", &mut fresh(), problems);
        keep_first(&mut world.things, |thing| &thing.name, "a thing", &mut fresh(), problems);
        keep_first(&mut world.exchanges, |exchange| &exchange.name, "an exchange", &mut fresh(), problems);
        keep_first(&mut world.pronouns, |set| &set.name, "a set of pronouns", &mut fresh(), problems);
        keep_first(&mut world.phrases, |phrase| &phrase.name, "a phrase", &mut fresh(), problems);
        keep_first(&mut world.story_goals, |goal| &goal.name, "a goal", &mut fresh(), problems);
        for character in &mut world.characters {
            keep_first(&mut character.locutions, |phrase| &phrase.name, "a phrase of theirs", &mut fresh(), problems);
        }
        super::opinions::declare(&mut world.opinions, problems);
        super::life::declare(world, problems);
        super::entities::declare(world, problems);
        // What belongs to a second declaration of a name goes with it.
        let declared: BTreeSet<_> = world.facts.iter().map(|fact| fact.name.span).collect();
        world.mind.dimensions.retain(|each| declared.contains(&each.name.span));
        world.mind.prospects.retain(|each| declared.contains(&each.name.span));
        world.institution.roles.retain(|name| declared.contains(&name.span));
        world.bodies.features.retain(|each| declared.contains(&each.name.span));
        world.mind.secrets.retain(|each| declared.contains(&each.name.span));
        world.mind.labels.retain(|(name, _)| declared.contains(&name.span));
        let sorts: BTreeMap<_, _> = world.facts.iter().map(|fact| (&fact.name.text, fact.sort)).collect();
        world.categories.retain_mut(|category| {
            let mut of_labels = None;
            category.members.retain(|member| {
                let problem = match sorts.get(&member.text) {
                    None => unknown(member, "trait, status, relationship or label", sorts.keys().copied()),
                    Some(Sort::Score) => Problem::error(member.span, "a score cannot be in a category"),
                    Some(&sort) if *of_labels.get_or_insert(sort == Sort::Label) != (sort == Sort::Label) => {
                        Problem::error(member.span, "labels cannot share a category with other kinds of fact")
                    }
                    Some(_) => return true,
                };
                problems.push(problem);
                false
            });
            !category.members.is_empty()
        });
        Self::of(world)
    }

    pub fn of(world: &World) -> Self {
        let text = |name: &Name| name.text.clone();
        let mut facts: BTreeMap<_, _> = world.facts.iter().map(|fact| (text(&fact.name), Shape::of(fact))).collect();
        for category in &world.categories {
            let members = || category.members.iter().filter_map(|member| facts.get(&member.text));
            if let Some(widest) = members().max_by_key(|member| member.reach != Reach::Personal) {
                let shape = Shape { members: category.members.iter().map(text).collect(), ..widest.clone() };
                facts.insert(text(&category.name), shape);
            }
        }
        for name in world.exchanges.iter().map(|own| &own.name).chain(world.life.actions.iter().map(|own| &own.name)) {
            let label = Shape::of(&FactKind::new(name.clone(), Sort::Label, Reach::Directed));
            facts.entry(text(name)).or_insert(Shape { is_exchange: true, ..label });
        }
        let cast = || world.characters.iter().map(|character| &character.name);
        let sayings =
            |c: &Character| c.locutions.iter().map(|own| (text(&c.name), text(&own.name))).collect::<Vec<_>>();
        let locutions: BTreeSet<_> = world.characters.iter().flat_map(sayings).collect();
        let mut phrases: BTreeMap<_, _> = world.phrases.iter().map(|phrase| (text(&phrase.name), None)).collect();
        for (_, phrase) in &locutions {
            let lacking = || cast().map(text).find(|person| !locutions.contains(&(person.clone(), phrase.clone())));
            phrases.entry(phrase.clone()).or_insert_with(lacking);
        }
        let voiced = world.voices.iter().flat_map(|voice| &voice.locutions);
        for phrase in world.population.archetypes.iter().flat_map(|archetype| &archetype.locutions).chain(voiced) {
            phrases.entry(text(&phrase.name)).or_insert_with(|| cast().map(text).next());
        }
        let labels = |topic: &Topic| {
            let scale = &world.opinions.scales[world.opinions.scale_of(topic)?];
            Some((text(&topic.name), scale.labels.iter().map(|label| text(&label.0)).collect()))
        };
        Self {
            facts,
            characters: cast().map(text).collect(),
            characters_in_small_letters: cast().map(|name| (name.text.to_lowercase(), text(name))).collect(),
            entities: super::entities::names_of(world),
            opinion_groups: world
                .groups
                .iter()
                .filter(|group| group.opinion.is_some())
                .map(|group| text(&group.name))
                .collect(),
            nouns: crate::parse::Nouns::of(world),
            fates: world.fates.clone(),
            has_knowledge: world.knowledge.is_some(),
            has_lives: world.lives.is_some(),
            templates: world.population.archetypes.iter().map(|template| text(&template.name)).collect(),
            qualities: world.things.iter().flat_map(|thing| &thing.qualities).map(text).collect(),
            pronouns: world.pronouns.iter().map(|set| text(&set.name)).collect(),
            shared_phrases: world.phrases.iter().map(|phrase| text(&phrase.name)).collect(),
            phrases,
            locutions,
            dimensions: world.mind.dimensions.iter().map(|each| text(&each.name)).collect(),
            secrets: world.mind.secrets.iter().map(|each| text(&each.name)).collect(),
            subjects: world.opinions.subjects().map(|(name, sort)| (text(name), sort)).collect(),
            labels: world.opinions.topics.iter().filter_map(labels).collect(),
            layers: world.layers,
            clock: world.settings.clock,
            calendar: world.calendar(),
            drama: super::drama::DramaNames::of(world),
            life: super::life::LifeNames::of(world),
            stock: BTreeMap::new(),
        }
    }
}

impl Checker<'_> {
    pub(super) fn declarations(&mut self, world: &mut World) {
        let names = world.facts.iter_mut().map(|fact| &mut fact.called);
        let names = names.chain(world.things.iter_mut().map(|thing| &mut thing.called));
        let names = names.chain(world.pronouns.iter_mut().flat_map(|set| &mut set.words));
        names.chain(&mut world.title).chain(&mut world.about).for_each(|text| self.plain_text(text));
        for fact in &mut world.facts {
            let shape = Shape::of(fact);
            for (targets, summary) in fact.summaries.iter_mut().enumerate() {
                if let Some(summary) = summary {
                    self.text(summary, &Context::of_fact(targets + 1, Some(&shape), Default::default()), None);
                }
            }
        }
        for phrase in &mut world.phrases {
            self.shared_phrase(phrase);
        }
        world.voices.retain_mut(|voice| self.sound(voice.name.span, |checker| checker.voice(voice)));
        world.characters.iter_mut().for_each(|character| self.character_declaration(character));
    }

    fn character_declaration(&mut self, character: &mut Character) {
        std::iter::once(&mut character.called).chain(&mut character.about).for_each(|text| self.plain_text(text));
        character.locutions.iter_mut().for_each(|phrase| self.shared_phrase(phrase));
        if let Some(set) = character.pronouns.take_if(|set| !self.names.pronouns.contains(&set.text)) {
            self.report(unknown(&set, "set of pronouns", &self.names.pronouns));
        }
        character.personality.retain(|(name, _)| self.dimension_named(name));
        character.things.retain(|(link, name)| self.sound(name.span, |checker| checker.own_link(*link, name)));
        character.traits.retain(|name| {
            let simple =
                |shape: &Shape| shape.reach == Reach::Personal && shape.sort != Sort::Score && shape.members.is_empty();
            let problem = match self.names.facts.get(&name.text) {
                Some(shape) if simple(shape) => return true,
                Some(shape) => Problem::error(
                    name.span,
                    format!("`{}` is {}, and cannot follow `is`", name.text, shape.described()),
                )
                .help("`is` takes traits and personal statuses; set anything else under `at start`"),
                None => {
                    let traits = self.names.facts.iter().filter(|(_, shape)| simple(shape)).map(|(name, _)| name);
                    let mut problem = unknown(name, "trait", traits);
                    problem
                        .help
                        .get_or_insert_with(|| format!("declare it with `trait {}`", crate::print::name(&name.text)));
                    problem
                }
            };
            self.report(problem);
            false
        });
    }

    /// A line such as `likes cider`, under a character or a template.
    pub(super) fn own_link(&mut self, link: Link, name: &Name) {
        let fact = parlour_model::Fact::linked(name.clone(), link, vec![parlour_model::Who::Anyone]);
        self.link_to_entity(&fact, (link, link.leads_to().unwrap_or(Nature::Thing)), &Context::default());
    }

    pub(super) fn character(&mut self, name: &Name) {
        if !self.names.characters.contains(&name.text) {
            let mut problem = unknown(name, "character", &self.names.characters);
            problem
                .help
                .get_or_insert_with(|| "if it is meant as a role, start it with a small letter, as in `x`".to_owned());
            self.report(problem);
        }
    }
}
