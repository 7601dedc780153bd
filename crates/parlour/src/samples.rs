//! Worlds that come with the engine.

use crate::Bundle;

macro_rules! sample {
    ($name:literal: $($file:literal),+) => {
        ($name, &[$(($file, include_str!(concat!("../samples/", $name, "/", $file)))),+])
    };
}

type Files = &'static [(&'static str, &'static str)];

const SAMPLES: [(&str, Files); 11] = [
    sample!("tavern":
        "world.parlour", "considerations.parlour", "exchanges.parlour", "triggers.parlour", "tests.parlour",
        "locales/fr.po"
    ),
    sample!("market": "market.parlour"),
    sample!("interrogation": "interrogation.parlour", "tests.parlour"),
    sample!("film-club": "film-club.parlour", "reviews.csv"),
    sample!("town-hall": "headlines.csv", "sources.csv", "talk.parlour", "tests.parlour", "town.parlour"),
    sample!("uruk": "chat/characters/Enmerkar.aiml", "chat/everyone.aiml", "chat/roles/fisher.aiml", "chat/roles/potter.aiml",
        "city.parlour", "considerations.parlour", "days.parlour", "exchanges.parlour", "people.parlour", "talk.parlour", "temple.parlour", "tests.parlour"),
    sample!("village":
        "chat/characters/Pip.aiml", "chat/everyone.aiml", "chat/roles/constable.aiml",
        "days.parlour", "love.parlour", "people.parlour", "railway.parlour", "reactions.parlour", "schemes.parlour", "stories.parlour", "talk.parlour", "tests.parlour",
        "theft.parlour", "troubles.parlour", "village.parlour", "voices.parlour"
    ),
    sample!("mystery":
        "chat.aiml", "cover-up.parlour", "deal.parlour", "inquiry.parlour", "mystery.parlour", "night.parlour",
        "past.parlour", "people.parlour", "style.css", "tests.parlour", "town.parlour", "verdict.parlour"
    ),
    sample!("school": "school.parlour"),
    sample!("parish": "parish.parlour", "tests.parlour"),
    sample!("prom":
        "backstory.parlour", "cast.parlour", "considerations-character.parlour",
        "considerations-conflict.parlour", "considerations-friendship.parlour", "considerations-romance.parlour",
        "exchanges-conflict.parlour", "exchanges-friendship.parlour", "exchanges-kindness.parlour",
        "exchanges-mischief.parlour", "exchanges-romance.parlour", "exchanges-spotlight.parlour",
        "goals.parlour", "style.css", "tests.parlour", "triggers.parlour",
        "world.parlour"
    ),
];

/// The samples' names.
pub fn names() -> impl Iterator<Item = &'static str> {
    SAMPLES.iter().map(|(name, _)| *name)
}

/// The files of the sample with this name.
pub fn bundle(name: &str) -> Option<Bundle> {
    let (_, files) = SAMPLES.iter().find(|(own, _)| *own == name)?;
    Some(files.iter().fold(Bundle::new(), |bundle, (name, text)| bundle.with(*name, *text)))
}
