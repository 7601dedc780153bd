//! What the engine itself declares, written in the language: a prelude for every world, and a stock for each layer.

pub(crate) mod drama;

use parlour_model::{DEAD, GONE, Layer, Name, Phrase, Piece, Problem, World, narration};

use crate::parse::parse_blocks;
use crate::suggest::suggest;
use crate::syntax::blocks;
use crate::{PRELUDE_NAME, Sources, ids};

fn stock_of(layer: Layer) -> &'static str {
    match layer {
        Layer::Personality => include_str!("personality.parlour"),
        Layer::Emotion => include_str!("emotion.parlour"),
        Layer::Relations => include_str!("relations.parlour"),
        Layer::Opinions => include_str!("opinions.parlour"),
        Layer::Life => include_str!("life.parlour"),
        Layer::Learning => include_str!("learning.parlour"),
        Layer::Knowledge => include_str!("knowledge.parlour"),
    }
}

pub(crate) fn read(name: &str, text: &str, sources: &mut Sources, problems: &mut Vec<Problem>) -> World {
    let file = sources.add(name, text.as_bytes(), problems);
    let all = blocks(&sources.file(file).text, file, problems);
    let mut world = parse_blocks(&all, Default::default(), None, None, problems).world;
    world.pronouns.iter_mut().for_each(|set| set.built_in = true);
    world.phrases.iter_mut().for_each(|phrase| phrase.built_in = true);
    ids::assign(&mut world);
    world
}

/// Adds the pronouns and phrases of the prelude that the world does not replace, and a scale if it needs one.
/// Returns each layer's stock.
pub(crate) fn add(
    world: &mut World,
    has_topics: bool,
    sources: &mut Sources,
    problems: &mut Vec<Problem>,
) -> Vec<(Layer, World)> {
    let mut prelude = read(PRELUDE_NAME, include_str!("prelude.parlour"), sources, problems);
    let mut stock =
        Vec::from(Layer::ALL.map(|layer| {
            (layer, read(&format!("{PRELUDE_NAME} {}", layer.name()), stock_of(layer), sources, problems))
        }));
    let mut particulars =
        read(&format!("{PRELUDE_NAME} particulars"), include_str!("particulars.parlour"), sources, problems);
    let mut fates = read(&format!("{PRELUDE_NAME} fates"), include_str!("fates.parlour"), sources, problems);
    let drama = read(&format!("{PRELUDE_NAME} drama"), include_str!("drama.parlour"), sources, problems);
    let mut lives = read(&format!("{PRELUDE_NAME} lives"), include_str!("lives.parlour"), sources, problems);
    let interface = interface(world, sources, problems);
    prelude
        .phrases
        .extend(read(&format!("{PRELUDE_NAME} talk"), include_str!("talk.parlour"), sources, problems).phrases);
    // A conversation can need these in any world.
    prelude.phrases.append(&mut particulars.phrases);
    prelude.phrases.append(&mut fates.phrases);
    let stocks = stock.iter().map(|(_, own)| own).chain([&prelude, &drama, &interface, &lives]);
    let phrases = stocks.flat_map(|own| &own.phrases);
    let known: Vec<_> = phrases.map(|phrase| phrase.name.text.as_str()).collect();
    let voiced = world.voices.iter().flat_map(|voice| &voice.locutions);
    for name in world.phrases.iter().chain(voiced).map(|phrase| &phrase.name) {
        if name.text.starts_with(narration::PREFIX) && !known.contains(&name.text.as_str()) {
            let problem = Problem::error(name.span, "the engine has no phrase of this name");
            problems.push(suggest(problem, &name.text, known.iter().copied()));
        }
    }
    let templates = world.population.archetypes.iter().flat_map(|template| &template.locutions);
    for Phrase { name, .. } in world.characters.iter().flat_map(|character| &character.locutions).chain(templates) {
        // Release 0.1 took any name here.
        if name.text.starts_with(narration::PREFIX) && !known.contains(&name.text.as_str()) {
            let problem = Problem::warning(name.span, "the engine has no phrase of this name");
            problems.push(suggest(problem, &name.text, known.iter().copied()));
        }
    }
    prelude.phrases.extend(interface.phrases);
    prelude.pronouns.retain(|set| !world.pronouns.iter().any(|own| own.name.text == set.name.text));
    prelude.phrases.retain(|phrase| !world.phrases.iter().any(|own| own.name.text == phrase.name.text));
    if world.opinions.scales.is_empty() && has_topics {
        world.opinions.scales.extend(stock.iter().flat_map(|(_, own)| own.opinions.scales.clone()));
    }
    stock.iter_mut().filter(|own| own.0 == Layer::Knowledge).for_each(|own| add_knowledge(world, &mut own.1));
    if world.is_current() {
        add_to_edition(world, fates, problems);
    }
    if world.is_current() && world.knowledge.is_some() {
        add_to_edition(world, particulars, problems);
    }
    drama::add(world, drama);
    if world.lives.is_some() {
        lives.facts.retain(|fact| world.facts.iter().all(|own| own.name.text != fact.name.text));
        lives.phrases.retain(|phrase| world.phrases.iter().all(|own| own.name.text != phrase.name.text));
        world.facts.append(&mut lives.facts);
        world.phrases.append(&mut lives.phrases);
    }
    world.pronouns.extend(prelude.pronouns);
    world.phrases.extend(prelude.phrases);
    stock
}

/// The phrases of `why` and `play`. Each is handed the words that it names, in that order, and so is whatever replaces it.
fn interface(world: &mut World, sources: &mut Sources, problems: &mut Vec<Problem>) -> World {
    let mut stock = read(&format!("{PRELUDE_NAME} interface"), include_str!("interface.parlour"), sources, problems);
    for phrase in &mut stock.phrases {
        for piece in &phrase.text.template {
            if let Piece::Name(word) = piece
                && !phrase.handed.contains(&word.text)
            {
                phrase.handed.push(word.text.clone());
            }
        }
        for own in world.phrases.iter_mut().filter(|own| own.name.text == phrase.name.text) {
            own.handed.clone_from(&phrase.handed);
        }
    }
    stock
}

/// The layer's labels and exchanges are checked as the author's own are, so they join the world beforehand.
fn add_knowledge(world: &mut World, stock: &mut World) {
    let (mut labels, mut exchanges) = (std::mem::take(&mut stock.facts), std::mem::take(&mut stock.exchanges));
    if world.knowledge.is_none() {
        return;
    }
    labels.retain(|label| world.facts.iter().all(|own| own.name.text != label.name.text));
    exchanges
        .retain(|new| world.exchanges.iter().all(|own| own.business != new.business && own.name.text != new.name.text));
    world.facts.extend(labels);
    world.exchanges.extend(exchanges);
    // Those of a label that was left out go when the names are declared.
    world.mind.labels.append(&mut stock.mind.labels);
    world.mind.secrets.append(&mut stock.mind.secrets);
}

/// The author's own names come first.
fn add_to_edition(world: &mut World, stock: World, problems: &mut Vec<Problem>) {
    for fact in stock.facts {
        let declared = world.facts.iter().map(|fact| &fact.name).chain(world.categories.iter().map(|each| &each.name));
        let deeds =
            world.exchanges.iter().map(|each| &each.name).chain(world.life.actions.iter().map(|each| &each.name));
        let Some(Name { text, span }) = declared.chain(deeds).find(|name| name.text == fact.name.text) else {
            if world.knowledge.is_some() {
                world
                    .mind
                    .secrets
                    .extend(stock.mind.secrets.iter().filter(|news| news.name.text == fact.name.text).cloned());
            }
            world.fates.push(fact.name.text.clone());
            world.facts.push(fact);
            continue;
        };
        let loss = match text.as_str() {
            DEAD => "nobody can die",
            GONE => "no scene can make anyone leave",
            _ => continue,
        };
        let problem = Problem::warning(*span, format!("the name `{text}` hides the engine's own, so {loss}"));
        problems.push(problem.help("take this line out to use the engine's, or choose another name"));
    }
}
