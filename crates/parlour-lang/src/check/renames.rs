use std::collections::BTreeSet;

use parlour_model::{Problem, Rename, Renamed, Upshot, World};

use super::Checker;
use super::names::unknown;

impl Checker<'_> {
    pub(super) fn renames(&mut self, world: &mut World) {
        let mut sound = Vec::new();
        for rename in &world.renames {
            let facts = world.facts.iter().map(|fact| &fact.name).chain(world.categories.iter().map(|each| &each.name));
            let names: Vec<_> = match rename.what {
                Renamed::Fact => facts.collect(),
                Renamed::Character => world.characters.iter().map(|each| &each.name).collect(),
                Renamed::Thing => world.things.iter().map(|each| &each.name).collect(),
                Renamed::Exchange => world.exchanges.iter().map(|each| &each.name).collect(),
                Renamed::Trigger => world.triggers.iter().map(|each| &each.name).collect(),
                Renamed::Template => world.population.archetypes.iter().map(|each| &each.name).collect(),
                Renamed::Entity(nature) => world.entities(nature).into_iter().map(|(name, _)| name).collect(),
                Renamed::Subject => world.opinions.subjects().map(|(name, _)| name).collect(),
            };
            let known: BTreeSet<_> = names.into_iter().map(|name| name.text.clone()).collect();
            if known.contains(&rename.old.text) {
                let problem = Problem::error(
                    rename.old.span,
                    format!("`{}` still exists, so an old save could mean either", rename.old.text),
                );
                self.report(problem.help("an old name cannot be used again"));
            } else if !known.contains(world.current_name(rename.what, &rename.new.text)) {
                self.report(unknown(&rename.new, rename.what.word(), &known));
            } else {
                sound.push(rename.clone());
            }
        }
        // The labels for the ends of a scheme are named after it.
        for rename in sound.clone().iter().filter(|rename| rename.what == Renamed::Fact) {
            let name = world.current_name(Renamed::Fact, &rename.new.text);
            if world.drama.scripts.iter().any(|script| script.is_scheme() && script.name.text == name) {
                let of_end =
                    |end: Upshot| Rename { old: end.label_of(&rename.old), new: end.label_of(&rename.new), ..*rename };
                sound.extend(Upshot::OF_SCHEMES.map(of_end));
            }
        }
        world.renames = sound;
    }
}
