//! The cast, its networks and relationships, the cultural knowledge base and the backstory.

use std::collections::BTreeMap;

use parlour_model::{
    Character, Effect, Fact, Link, Moment, Name, Number, Operation, Phrase, Problem, Scene, Sort, Text, Thing, Who,
};

use super::templates::Setting;
use super::xml::Xml;
use super::{Importer, quirk, vocabulary};
use crate::import::tidy;

const SUMMARY: &str = "PerformanceRealizationString";

impl Importer<'_> {
    pub(super) fn state(&mut self, state: Xml) {
        let members = state.within("Cast", "Character");
        let names = members.iter().filter_map(|member| member.get("name")).map(tidy);
        self.cast = names.map(|name| (name.to_lowercase(), name)).collect();
        if self.cast.is_empty() {
            return self
                .problems
                .push(Problem::fatal(state.children("Cast").next().unwrap_or(state).span(), "the cast is empty"));
        }
        let (mut start, mut by_number) = (Vec::new(), BTreeMap::new());
        for member in members {
            let Some(character) = self.attempt("the cast", |this| this.member(member)) else { continue };
            let who = Who::Character(character.name.clone());
            for status in member.children("Status") {
                start.extend(self.attempt("the cast", |this| this.status(status, &who)));
            }
            by_number.extend(member.get("networkID").map(|number| (number, who)));
            self.world.characters.push(character);
        }
        for tie in state.within("Relationships", "Relationship") {
            start.extend(self.attempt("the relationships", |this| {
                let people = ["from", "to"].map(|end| this.character(&tie.require(end)?, tie.span_of(end)));
                let fact = Fact::new(
                    vocabulary::relationship(&tie.require("type")?, tie.span())?,
                    people.into_iter().collect::<Result<_, _>>()?,
                );
                Ok(Effect::new(fact, Operation::START, tie.span()))
            }));
        }
        for (network, edge) in
            state.children("Network").flat_map(|network| network.children("edge").map(move |edge| (network, edge)))
        {
            if ["from", "to"].iter().all(|end| edge.get(end).is_some_and(|number| by_number.contains_key(number))) {
                start.extend(self.attempt("the networks", |_| network_edge(network, edge, &by_number)).flatten());
            } else {
                self.problems.push(Problem::warning(
                    edge.span(),
                    "this edge has an end that is no character's `networkID`, so it is left out",
                ));
            }
        }
        self.culture(state.within("CulturalKB", "Proposition"));
        for entry in state.within("SFDB", "BackstoryContext") {
            let moment = self.attempt("the backstory", |this| this.backstory(entry));
            self.world.backstory.extend(moment);
        }
        self.world.backstory.sort_by_key(|moment| std::cmp::Reverse(moment.turns_ago));
        if let Some(played) =
            ["SocialGameContext", "TriggerContext", "StatusContext"].into_iter().find_map(|name| state.all(name).next())
        {
            self.problems.push(Problem::warning(
                played.span(),
                "the history of a saved game is left out; its state and backstory are kept",
            ));
        }
        self.world.backstory.push(Moment {
            turns_ago: None,
            scene: Scene { effects: start, ..Scene::default() },
            span: state.span(),
        });
    }

    fn member(&mut self, member: Xml) -> Result<Character, Problem> {
        let own_name = member.require("name")?;
        let mut character = Character::new(Name::new(&self.cast[&own_name], member.span_of("name")));
        let traits: Vec<_> =
            member.children("Trait").filter_map(|each| Some((each.word("type")?, each.span()))).collect();
        let male = traits.iter().any(|(name, _)| name == "male");
        character.pronouns = Some(Name::new(if male { "he" } else { "she" }, member.span()));
        let traits = traits.iter().filter(|(name, _)| *name != own_name);
        character.traits = traits.map(|(name, span)| self.vocabulary.plain(Sort::Trait, name, *span)).collect();
        for locution in member.children("Locution") {
            let text = Text::plain(tidy(locution.text().unwrap_or_default()), locution.span());
            character.locutions.push(Phrase {
                name: Name::new(locution.require("type")?, locution.span()),
                text,
                built_in: false,
                handed: Vec::new(),
            });
        }
        Ok(character)
    }

    fn status(&mut self, status: Xml, owner: &Who) -> Result<Effect, Problem> {
        let (name, span) = (status.require("type")?, status.span());
        let mut people = vec![status.get("from").map_or(Ok(owner.clone()), |from| self.character(from, span))?];
        if vocabulary::is_directed(&name) {
            people.push(self.character(&status.require("to")?, span)?);
        }
        Ok(Effect::new(Fact::new(self.vocabulary.plain(Sort::Status, &name, span), people), Operation::START, span))
    }

    fn culture(&mut self, propositions: Vec<Xml>) {
        let (truths, views): (Vec<Xml>, Vec<_>) =
            propositions.into_iter().partition(|each| each.word("type").as_deref() == Some("truth"));
        for truth in truths {
            let Some((head, tail)) =
                self.attempt("the culture", |_| Ok((truth.require("head")?, truth.require("tail")?)))
            else {
                continue;
            };
            let (name, things) = (Name::new(head, truth.span()), &mut self.world.things);
            let at = things.iter().position(|thing| thing.name.text == name.text).unwrap_or(things.len());
            things.extend((at == things.len()).then(|| Thing {
                called: Text::naming(&name),
                name,
                qualities: Vec::new(),
            }));
            things[at].qualities.push(Name::new(tail, truth.span()));
        }
        for view in views {
            self.attempt("the culture", |this| this.view(view));
        }
    }

    fn view(&mut self, view: Xml) -> Result<(), Problem> {
        let (head, written, thing) = (view.require("head")?, view.require("connection")?, view.require("tail")?);
        let meant = crate::closest(&written, Link::ALL.map(Link::name)).and_then(Link::named);
        let link = meant.ok_or_else(|| view.error(format!("`{written}` is not likes, dislikes, wants or has")))?;
        if link.name() != written {
            self.problems.push(quirk(view.span_of("connection"), format!("`{written}` is read as `{}`", link.name())));
        }
        self.character(&head, view.span_of("head"))?;
        if !self.world.things.iter().any(|known| known.name.text == thing) {
            let message =
                format!("the culture thinks nothing of `{thing}`, so no rule could match it, and this is left out");
            self.problems.push(Problem::warning(view.span_of("tail"), message));
        } else if let Some(owner) = self.world.characters.iter_mut().find(|own| own.name.text == self.cast[&head]) {
            owner.things.push((link, Name::new(thing, view.span())));
        }
        Ok(())
    }

    fn backstory(&mut self, entry: Xml) -> Result<Moment, Problem> {
        let (span, mut people) = (entry.span(), [None, None, None]);
        for (person, part) in people.iter_mut().zip(["initiator", "responder", "other"]) {
            *person = entry.get(part).map(|name| self.character(name, entry.span_of(part))).transpose()?;
        }
        let mut scene = Scene::default();
        if let (Some(label), Some(_)) = (entry.word("SFDBLabel"), &people[0]) {
            let fact = Fact::new(
                self.vocabulary.plain(Sort::Label, &label, span),
                people[..2].iter().flatten().cloned().collect(),
            );
            scene.effects.push(Effect::new(fact, Operation::START, span));
        }
        if let Some(written) = crate::closest(SUMMARY, entry.node.attributes().map(|attribute| attribute.name())) {
            if written != SUMMARY {
                self.problems.push(quirk(entry.span_of(written), format!("`{written}` is read as `{SUMMARY}`")));
            }
            let mut setting = Setting { people, ..Setting::of_roles(span) };
            scene.summary = entry.get(written).map(|text| self.text(text, entry.span_of(written), &mut setting));
        }
        let turns_ago = (-entry.number("time")?).as_whole().and_then(|turns| u32::try_from(turns).ok());
        Ok(Moment {
            turns_ago: Some(turns_ago.ok_or_else(|| entry.error("backstory needs a `time` of 0 or less"))?),
            scene,
            span,
        })
    }
}

/// `None` for an edge from someone to themselves, which no rule can read.
fn network_edge(network: Xml, edge: Xml, by_number: &BTreeMap<&str, Who>) -> Result<Option<Effect>, Problem> {
    let name = vocabulary::network(&network.require("type")?, network.span())?;
    let [from, to] = ["from", "to"].map(|end| by_number[edge.get(end).unwrap_or_default()].clone());
    let value = edge.number("value")?.clamp(Number::ZERO, Number::whole(100));
    Ok((!from.same_as(&to)).then(|| Effect::new(Fact::new(name, vec![from, to]), Operation::Set(value), edge.span())))
}
