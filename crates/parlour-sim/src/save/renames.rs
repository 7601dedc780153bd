//! What the names in a save stand for today.

use parlour_model::{Name, Rename, Renamed, Span, World, current_name};

use super::Snapshot;

/// The source's own renames, and the reverse of each that the save was made under and that has since been undone.
pub(super) struct Renames(Vec<Rename>);

fn declares(model: &World, what: Renamed, name: &str) -> bool {
    let is_it = |own: &Name| own.text == name;
    match what {
        Renamed::Fact => {
            model.facts.iter().map(|own| &own.name).chain(model.categories.iter().map(|own| &own.name)).any(is_it)
        }
        Renamed::Character => model.characters.iter().any(|own| is_it(&own.name)),
        Renamed::Thing => model.things.iter().any(|own| is_it(&own.name)),
        Renamed::Exchange => model.exchanges.iter().any(|own| is_it(&own.name)),
        Renamed::Trigger => model.triggers.iter().any(|own| is_it(&own.name)),
        Renamed::Template => model.population.archetypes.iter().any(|own| is_it(&own.name)),
        Renamed::Entity(nature) => model.entities(nature).iter().any(|own| is_it(own.0)),
        Renamed::Subject => model.opinions.subjects().any(|own| is_it(own.0)),
    }
}

impl Renames {
    pub fn new(model: &World, snapshot: &Snapshot) -> Self {
        let mut renames = model.renames.clone();
        for (word, old, new) in snapshot.source.iter().flat_map(|source| &source.renames) {
            let Some(what) = Renamed::ALL.into_iter().find(|what| what.word() == word) else { continue };
            if !declares(model, what, model.current_name(what, new)) {
                renames.push(Rename { what, old: Name::new(new, Span::NOWHERE), new: Name::new(old, Span::NOWHERE) });
            }
        }
        Self(renames)
    }

    pub fn current<'a>(&'a self, what: Renamed, name: &'a str) -> &'a str {
        current_name(&self.0, what, name)
    }

    /// An id, with the exchange, trigger or label that it starts with under its present name.
    pub fn current_id(&self, id: &str) -> String {
        for Rename { what, old, .. } in &self.0 {
            if matches!(what, Renamed::Exchange | Renamed::Trigger | Renamed::Fact)
                && let Some(rest) = id.strip_prefix(&format!("{}/{}", what.word(), old.text))
                && (rest.is_empty() || rest.starts_with('/'))
            {
                return format!("{}/{}{rest}", what.word(), self.current(*what, &old.text));
            }
        }
        id.to_owned()
    }
}
