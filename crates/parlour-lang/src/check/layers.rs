//! A world takes on the facts and phrases of a layer by using it.

use parlour_model::{Layer, Problem, World};

use super::Checker;
use super::names::{Names, Shape};

impl Names {
    /// Adds the names that the layers would bring. An author's own come first.
    pub(super) fn with_stock(mut self, stock: &[(Layer, World)]) -> Self {
        for (layer, fact) in stock.iter().flat_map(|(layer, own)| own.facts.iter().map(move |fact| (*layer, fact))) {
            if !self.facts.contains_key(&fact.name.text) && (layer != Layer::Life || self.clock.is_some()) {
                self.facts.insert(fact.name.text.clone(), Shape::of(fact));
                self.stock.insert(fact.name.text.clone(), layer);
                self.dimensions.extend((layer == Layer::Personality).then(|| fact.name.text.clone()));
            }
        }
        self
    }
}

impl Checker<'_> {
    pub(super) fn take_on_layers(&mut self, world: &mut World, stock: Vec<(Layer, World)>) {
        let names = self.names;
        let is_free = |name: &parlour_model::Name| names.stock.contains_key(&name.text);
        let taken = |layer: Layer| {
            let facts = stock.iter().filter(|own| own.0 == layer).flat_map(|own| &own.1.facts);
            facts.map(|fact| &fact.name).find(|name| !is_free(name))
        };
        names.clock.iter().for_each(|_| self.used.add(Layer::Life));
        if self.used.has(Layer::Opinions) || self.used.has(Layer::Life) {
            self.used.add(Layer::Emotion);
        }
        if self.used.has(Layer::Emotion) {
            self.used.add(Layer::Personality);
            taken(Layer::Relations).is_none().then(|| self.used.add(Layer::Relations));
        }
        let declaration = |name: &parlour_model::Name| {
            let own = world.facts.iter().map(|fact| &fact.name).chain(world.categories.iter().map(|each| &each.name));
            own.chain(world.exchanges.iter().map(|each| &each.name))
                .find(|own| own.text == name.text)
                .unwrap_or(name)
                .span
        };
        if let Some(name) =
            taken(Layer::Relations).filter(|_| self.used.has(Layer::Emotion) && !self.used.has(Layer::Relations))
        {
            let message = format!(
                "the name `{}` switches off the relations layer, so no emotion will move a relation",
                name.text
            );
            let help = "take this line out to use the layer's own score, or choose another name";
            self.report(Problem::warning(declaration(name), message).help(help));
        }
        let dimensions =
            stock.iter().filter(|_| self.used.has(Layer::Personality)).flat_map(|own| &own.1.mind.dimensions);
        for name in dimensions
            .map(|own| &own.name)
            .filter(|name| !is_free(name) && !names.dimensions.contains(&name.text))
            .collect::<Vec<_>>()
        {
            let message = format!("the name `{}` switches off that part of everyone's personality", name.text);
            let help = format!("write `dimension {}` to change what it does, or choose another name", name.text);
            self.report(Problem::warning(declaration(name), message).help(help));
        }
        for layer in [Layer::Relations, Layer::Opinions, Layer::Life] {
            let Some(name) = taken(layer).filter(|_| self.used.has(layer)) else { continue };
            let message =
                format!("this world uses the {} layer, which has a fact named `{}` already", layer.name(), name.text);
            let problem = Problem::fatal(declaration(name), message);
            self.report(problem.help("take this line out to use that score, or choose another name"));
        }
        world.layers = self.used;
        for (_, mut own) in stock.into_iter().filter(|(layer, _)| world.layers.has(*layer)) {
            own.facts.retain(|fact| is_free(&fact.name));
            own.phrases.retain(|phrase| !names.shared_phrases.contains(&phrase.name.text));
            self.declarations(&mut own);
            world.facts.extend(own.facts);
            world.phrases.extend(own.phrases);
            world.bodies.manners.extend(own.bodies.manners);
            world.mind.dimensions.extend(own.mind.dimensions.into_iter().filter(|each| is_free(&each.name)));
        }
    }
}
