//! Puts things, places, groups and guises on the roster.

use parlour_core::{CharacterId, Entity, Person, Roster};
use parlour_model::{Name, Nature, Piece, Renamed, World, narration, stable_hash};

/// One of the engine's phrases, as far as it can be worded before there is a world to ask.
fn phrase(model: &World, name: &str, handed: [&str; 2]) -> String {
    let pieces =
        model.phrases.iter().filter(|phrase| phrase.name.text == name).flat_map(|phrase| &phrase.text.template);
    let words = pieces.map(|piece| match piece {
        Piece::Words(words) => words.as_str(),
        Piece::Name(name) => {
            narration::WORDS.iter().zip(handed).find(|(word, _)| **word == name.text).map_or("", |(_, words)| words)
        }
        _ => "",
    });
    words.collect()
}

/// How its own source renames an entity.
pub(crate) fn renamed_as(nature: Nature) -> Renamed {
    if nature == Nature::Thing { Renamed::Thing } else { Renamed::Entity(nature) }
}

pub(crate) fn entity(model: &World, nature: Nature, id: &str, called: &str, pronouns: Option<&Name>) -> Entity {
    let usual = if matches!(nature, Nature::Thing | Nature::Place) { "it" } else { "they" };
    let set = pronouns.map_or(usual, |set| &set.text);
    let pronouns = model.pronouns.iter().position(|own| own.name.text == set).map(|at| at as u32);
    Entity {
        names: Person { id: id.into(), called: called.into(), pronouns, ..Person::default() },
        fingerprint: stable_hash(&format!("{} {}", nature.word(), model.original_name(renamed_as(nature), id))),
        ..Entity::default()
    }
}

fn name_of_opinion_group(model: &World, (topic, label): &(Name, usize)) -> Option<String> {
    let topic = model.opinions.topics.iter().find(|own| own.name.text == topic.text)?;
    let (_, label) = model.opinions.scales[model.opinions.scale_of(topic)?].labels.get(*label)?;
    Some(phrase(model, narration::OPINION_GROUP, [label.as_plain()?, topic.called.as_plain()?]))
}

/// Those that the source declares, after the unknown one of each nature.
pub(super) fn declare(model: &World, roster: &mut Roster) {
    for nature in Nature::OF_ENTITIES {
        let unknown = match nature {
            Nature::Thing => narration::SOMETHING,
            Nature::Place => narration::SOMEWHERE,
            _ => narration::SOMEBODY,
        };
        roster.add_entity(nature, entity(model, nature, "anyone", &phrase(model, unknown, [""; 2]), None));
        for (place, (name, called)) in model.entities(nature).into_iter().enumerate() {
            let (pronouns, opinion) = match nature {
                Nature::Group => (model.groups[place].pronouns.as_ref(), model.groups[place].opinion.as_ref()),
                Nature::Guise => (model.guises[place].pronouns.as_ref(), None),
                _ => (None, None),
            };
            let camp = opinion.and_then(|opinion| name_of_opinion_group(model, opinion));
            let called = camp.as_deref().or(called.as_plain()).unwrap_or_default();
            let like = (nature == Nature::Thing).then_some(place);
            roster.add_entity(nature, Entity { like, ..entity(model, nature, &name.text, called, pronouns) });
        }
    }
}

/// A new thing like another. Unless it is given them, it has that one's name, and its id with a number.
pub(crate) fn make(
    model: &World,
    roster: &mut Roster,
    like: CharacterId,
    [id, called]: [Option<&str>; 2],
) -> CharacterId {
    let mut numbered =
        (roster.entities(Nature::Thing).len() + 1..).map(|number| format!("{}_{number}", roster.id(like)));
    let id = id.map(str::to_owned).or_else(|| numbered.find(|id| roster.find_named(id).is_none())).unwrap_or_default();
    let made = entity(model, Nature::Thing, &id, called.unwrap_or(roster.name(like)), None);
    roster.add_entity(Nature::Thing, Entity { like: roster.entity(like).and_then(|thing| thing.like), ..made })
}
