//! The parts of a history that are shown, with their headings.

use parlour::{Entry, Family, Feud, History, World, did_you_mean};

use crate::failure::{Failure, Outcome};

const LEADING_FAMILIES: usize = 5;
const LEADING_FEUDS: usize = 5;

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Leading,
    All,
    Family(&'a str),
}

pub struct Part<'a> {
    pub heading: String,
    pub entries: &'a [Entry],
    pub close: Option<String>,
    pub family: Option<&'a Family>,
    pub feud: Option<&'a Feud>,
}

pub struct Chronicle<'a> {
    pub title: String,
    pub figures: String,
    pub times: Option<Part<'a>>,
    pub families: Vec<Part<'a>>,
    pub feuds: Vec<Part<'a>>,
    pub left_out: Option<String>,
}

impl<'a> Part<'a> {
    fn new(heading: String, entries: &'a [Entry]) -> Self {
        Self { heading, entries, close: None, family: None, feud: None }
    }

    fn of_family(world: &World, family: &'a Family) -> Self {
        let heading = world.phrase("history.family", &[&family.name, &family.living]);
        let close = (!family.owns.is_empty()).then(|| world.phrase("history.owns", &[&family.owns.join(", ")]));
        Self { family: Some(family), close, ..Self::new(heading, &family.entries) }
    }

    fn of_feud(world: &World, feud: &'a Feud) -> Self {
        let (one, other) = (&feud.families[0], &feud.families[1]);
        let heading = match feud.ended {
            Some(ended) => world.phrase("history.feud", &[one, other, &feud.began, &ended]),
            None => world.phrase("history.open_feud", &[one, other, &feud.began]),
        };
        let close = feud.outlived_founders.then(|| world.phrase("history.outlived", &[]));
        Self { feud: Some(feud), close, ..Self::new(heading, &feud.entries) }
    }
}

impl<'a> Chronicle<'a> {
    pub fn of(world: &World, history: &'a History, scope: Scope, title: &str) -> Outcome<Self> {
        let (mut families, mut feuds) = (Vec::from_iter(&history.families), Vec::from_iter(&history.feuds));
        let mut left_out = None;
        match scope {
            Scope::All => families.retain(|family| !family.entries.is_empty()),
            Scope::Leading => {
                families.retain(|family| !family.entries.is_empty());
                let more = [families.len().saturating_sub(LEADING_FAMILIES), feuds.len().saturating_sub(LEADING_FEUDS)];
                left_out = (more != [0, 0]).then(|| world.phrase("history.more", &[&more[0], &more[1]]));
                families.truncate(LEADING_FAMILIES);
                feuds.truncate(LEADING_FEUDS);
            }
            Scope::Family(name) => {
                families.retain(|family| family.name == name);
                let Some(family) = families.first() else {
                    let near = did_you_mean(name, history.families.iter().map(|family| &*family.name));
                    let help = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                    return Err(Failure::Message(format!("there has never been a family called `{name}`{help}")));
                };
                feuds.retain(|feud| {
                    feud.entries.iter().flat_map(|entry| &entry.people).any(|id| family.members.contains(id))
                });
            }
        }
        let History { births, deaths, marriages, arrivals, departures, living, .. } = history;
        Ok(Self {
            title: world.phrase("history.title", &[&title, &history.first_year, &history.last_year]),
            figures: world.phrase("history.figures", &[births, deaths, marriages, arrivals, departures, living]),
            times: (!history.times.is_empty()).then(|| Part::new(world.phrase("history.times", &[]), &history.times)),
            families: families.into_iter().map(|family| Part::of_family(world, family)).collect(),
            feuds: feuds.into_iter().map(|feud| Part::of_feud(world, feud)).collect(),
            left_out,
        })
    }
}
