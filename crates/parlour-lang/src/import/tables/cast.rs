//! The rows of a table of people, views or ties.

use parlour_model::{
    Character, Domain, Effect, Fact, Link, Name, Number, Operation, Problem, Reach, Span, SubjectSort, Text, Who,
};

use super::Field;
use super::rows::{Entry, Fault, Importer, SIGNED, Taken, skip, unknown_word};
use super::{cells, simplified};

/// A column that the author has not named may be headed `Type` for some other reason.
fn is_undirected(entry: &Entry) -> Taken<bool> {
    for (field, word) in entry.all("direction").chain(entry.all("directed")) {
        match (field.name, word.unwrap_or_default().to_lowercase().as_str()) {
            (_, "undirected" | "mutual" | "false") | ("directed", "no" | "n" | "0") => return Ok(true),
            (_, "" | "directed" | "true") | ("directed", "yes" | "y" | "1") => {}
            (_, word) if field.is_stated => return skip("skipped, being neither `directed` nor `undirected`", word),
            _ => {}
        }
    }
    Ok(false)
}

impl Importer<'_> {
    /// A declared fact's own spelling. One that is unknown is left for the checker to report.
    fn fact_named(&self, text: &str, span: Span) -> (Name, Option<Domain>) {
        let facts = || self.world.facts.iter();
        let found = facts()
            .find(|own| own.name.text == text)
            .or_else(|| facts().find(|own| simplified(&own.name.text) == simplified(text)));
        (Name::new(found.map_or(text, |own| &own.name.text), span), found.map(|own| own.domain))
    }

    /// A score that is not declared is one of a layer's, which go from -1 or from 0 to 1.
    fn score(&self, (field, text): (&Field, &str), name: &Name, domain: Option<Domain>) -> Taken<Operation> {
        let range = match domain {
            Some(Domain::Score { low, high, .. }) => (low.to_f64(), high.to_f64()),
            _ if name.text.ends_with("_threshold") || ["familiarity", "solidarity"].contains(&&*name.text) => {
                (0.0, 1.0)
            }
            _ => SIGNED,
        };
        self.amount(field, text, range, name.span).map(Operation::Set)
    }

    pub fn person(&mut self, entry: &Entry) -> Taken {
        let (name, span) = (entry.needed("name")?, entry.span);
        if self.people.contains_key(&name.text.to_lowercase()) {
            return skip("skipped, repeating a name", &name.text);
        }
        let mut character = Character::new(name.clone());
        character.called = Text::plain(entry.name("called").unwrap_or(name.clone()).text, span);
        character.pronouns = entry
            .name("pronouns")
            .map(|set| Name::new(set.text.split('/').next().unwrap_or_default().to_lowercase(), span));
        let traits = entry.all("traits").filter_map(|own| own.1).flat_map(|text| text.split([',', ';', '|']));
        character.traits = traits.filter_map(cells::text).map(|text| self.fact_named(&text, span).0).collect();
        for (field, text) in entry.all("score").filter_map(|own| Some((own.0, own.1?))) {
            if self.means_nothing(text) {
                continue;
            }
            let (score, domain) = self.fact_named(field.qualifier.as_ref().map_or("", |own| &own.text), span);
            let operation = self.score((field, text), &score, domain);
            let fact = Fact::new(score, vec![Who::Character(name.clone())]);
            if let Some(operation) = self.noted(operation, span) {
                self.effects.push(Effect::new(fact, operation, span));
            }
        }
        self.people.insert(name.text.to_lowercase(), name.text);
        self.world.characters.push(character);
        Ok(())
    }

    fn known_person(&mut self, entry: &Entry, field: &str) -> Taken<Name> {
        let name = entry.needed(field)?;
        if self.table.adds_strangers && !self.people.contains_key(&name.text.to_lowercase()) {
            self.people.insert(name.text.to_lowercase(), name.text.clone());
            let called = Text::plain(name.text.clone(), name.span);
            self.world.characters.push(Character { called, ..Character::new(name.clone()) });
        }
        match self.people.get(&name.text.to_lowercase()) {
            Some(own) => Ok(Name::new(own, name.span)),
            None => skip("skipped, naming someone who is not in the cast", &name.text),
        }
    }

    /// `None` for a word with no value, which costs the row no other.
    fn view(&mut self, (field, text): (&Field, &str), link: Link, topic: usize, span: Span) -> Taken<Option<Number>> {
        let scale = self.world.opinions.scale_of(&self.world.opinions.topics[topic]);
        let value = match link {
            _ if self.means_nothing(text) => return Ok(None),
            Link::Uncertainty => self.amount(field, text, (0.0, 1.0), span),
            Link::Knowledge => self.amount(field, text, (0.0, 1e6), span),
            _ => self.position(field, text, scale, span)?.map_or_else(|| unknown_word(text), Ok),
        };
        if let Err(Fault::Error(_)) = value { value.map(Some) } else { Ok(self.noted(value, span)) }
    }

    pub fn views(&mut self, entry: &Entry) -> Taken {
        let (person, span, mut effects) = (self.known_person(entry, "name")?, entry.span, Vec::new());
        for link in Link::VIEWS {
            for (field, text) in entry.all(link.name()) {
                let topic = field.qualifier.clone().map_or_else(|| entry.needed("topic"), Ok)?;
                let Some(text) = text else {
                    self.noted(skip::<()>(format!("kept with no {}, having none", field.name), &person.text), span);
                    continue;
                };
                let place = self.subject(&topic, SubjectSort::Topic, entry)?;
                let Some(value) = self.view((field, text), link, place, span)? else { continue };
                let fact = Fact::linked(
                    Name::new(&self.world.opinions.topics[place].name.text, span),
                    link,
                    vec![Who::Character(person.clone())],
                );
                self.once(&[&person.text, link.name(), &fact.name.text], &person.text)?;
                effects.push(Effect::new(fact, Operation::Set(value), span));
            }
        }
        self.effects.extend(effects);
        Ok(())
    }

    pub fn tie(&mut self, entry: &Entry) -> Taken {
        let (people, span) = ([self.known_person(entry, "first")?, self.known_person(entry, "second")?], entry.span);
        let (name, domain) = self.fact_named(&entry.needed("fact")?.text, span);
        if people[0].text == people[1].text {
            return skip("skipped, tying someone to themself", &people[0].text);
        }
        self.once(&[&people[0].text, &people[1].text, &name.text], &people[0].text)?;
        let is_flag = matches!(domain, Some(Domain::Flag { .. }));
        // Any weight will do for a tie that is only there or not.
        let cells =
            entry.all("value").chain(entry.all("weight").filter(|_| !is_flag && entry.all("value").next().is_none()));
        let operation = match cells.into_iter().find_map(|(field, text)| Some((field, text?))) {
            Some((_, text)) if self.means_nothing(text) => return Ok(()),
            Some((_, text)) if is_flag => match &*text.to_lowercase() {
                "1" | "true" | "yes" | "y" | "x" => Operation::START,
                "0" | "false" | "no" | "n" => Operation::End,
                _ => {
                    return Err(Fault::Error(Problem::error(
                        span,
                        format!("`{}` is true or false, so it cannot be `{text:.40}`", name.text),
                    )));
                }
            },
            Some(cell) => self.score(cell, &name, domain)?,
            None if matches!(domain, Some(Domain::Score { .. })) => return skip("skipped, having no value", ""),
            None => Operation::START,
        };
        let goes_both_ways = is_undirected(entry)?;
        let is_mutual = self.world.facts.iter().any(|fact| fact.name.text == name.text && fact.reach == Reach::Mutual);
        let back = [&people[1].text, &people[0].text, &name.text].map(|part| part.to_lowercase()).to_vec();
        let [first, second] = people.map(Who::Character);
        if goes_both_ways && !is_mutual && !self.seen.contains(&back) {
            let fact = Fact::new(name.clone(), vec![second.clone(), first.clone()]);
            self.effects.push(Effect::new(fact, operation, span));
        }
        self.effects.push(Effect::new(Fact::new(name, vec![first, second]), operation, span));
        Ok(())
    }
}
