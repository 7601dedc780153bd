//! A move with its names resolved.

use std::ops::RangeInclusive;

use parlour_core::{CharacterId, EventId, KindId, Step, Value, Viewpoint};
use parlour_model::{Emotion, Link, Name, Nature, Reach, Sort, Span};
use parlour_sim::View;

use super::deeds::ORDERS;
use super::kin::Kinship;
use crate::{Act, Error, Remark, World};

const LINKS: [Link; 6] = [Link::Likes, Link::Dislikes, Link::Wants, Link::Has, Link::Owns, Link::Belongs];
/// Of a name, or of a word that is not the world's, in letters.
pub const LONGEST_WORD: usize = 60;

/// What a move is about.
#[derive(Clone, Debug)]
pub enum Matter {
    /// A deed or a state, or the members of a category.
    Kinds(Vec<KindId>),
    Score(KindId),
    /// To a thing, or for liking and disliking to a person too.
    Link(Link),
    Kin(&'static Kinship),
    Emotion(Emotion),
}

#[derive(Clone, Debug)]
pub struct Meaning {
    pub remark: Remark,
    pub act: Act,
    pub matter: Option<Matter>,
    pub who: Option<CharacterId>,
    pub whom: Option<CharacterId>,
    /// Or a group.
    pub thing: Option<CharacterId>,
    pub place: Option<CharacterId>,
    pub topic: Option<Name>,
    pub exchange: Option<usize>,
    pub event: Option<EventId>,
    pub steps: Option<RangeInclusive<Step>>,
}

/// Everyone who has a role, or a trait that is named as a trade is. `None` for any other kind of fact.
pub fn trade_holders(view: View, kind: KindId) -> Option<Vec<CharacterId>> {
    let (declared, name) = (&view.program.vocabulary.kind(kind).declared, view.program.lexicon.kind_name(kind));
    let is_role = view.program.model.institution.roles.iter().any(|role| role.text == declared.name.text);
    let is_trade =
        declared.sort == Sort::Trait && declared.reach == Reach::Personal && super::english::shapes::is_trade(name);
    let holds = |&person: &CharacterId| view.facts().value(parlour_core::Key::personal(kind, person)) == Value::TRUE;
    ((is_role || is_trade) && parlour_sim::knowledge::is_common(view, kind))
        .then(|| view.cast().filter(holds).collect())
}

fn matter_named(view: View, name: &str) -> Result<Matter, Error> {
    let vocabulary = &view.program.vocabulary;
    if let Some(members) = vocabulary.members(name) {
        return Ok(Matter::Kinds(members.to_vec()));
    } else if let Ok(kind) = vocabulary.fact(&Name::new(name, Span::NOWHERE)) {
        return Ok(if vocabulary.kind(kind).declared.sort == Sort::Score {
            Matter::Score(kind)
        } else {
            Matter::Kinds(vec![kind])
        });
    }
    let link = LINKS.into_iter().find(|link| link.name() == name).map(Matter::Link);
    let found = link.or(Emotion::named(name).map(Matter::Emotion)).or(Kinship::named(name).map(Matter::Kin));
    let known =
        vocabulary.kinds().filter(|(_, kind)| kind.link.is_none()).map(|(_, kind)| kind.declared.name.text.as_str());
    found.ok_or_else(|| Error::unknown("fact", name, known))
}

impl Meaning {
    pub fn of(world: &World, remark: &Remark) -> Result<Self, Error> {
        let (view, act) = (world.view(), remark.act);
        let (roster, program) = (view.roster(), view.program);
        let person = |id: &String| {
            let found = roster.find(id).or_else(|| roster.find_as(Nature::Guise, id));
            found.ok_or_else(|| Error::unknown("character", id, world.ids()))
        };
        let place = |id: &String| {
            let known = roster.entities(Nature::Place).map(|place| roster.id(place));
            roster.find_as(Nature::Place, id).ok_or_else(|| Error::unknown("place", id, known))
        };
        let mut this = Self {
            remark: remark.clone(),
            act,
            matter: None,
            who: remark.who.as_ref().map(person).transpose()?,
            whom: remark.whom.as_ref().map(person).transpose()?,
            thing: None,
            place: remark.place.as_ref().map(place).transpose()?,
            topic: None,
            exchange: None,
            event: remark.event.map(|id| world.find_event(id).map(|event| event.id)).transpose()?,
            steps: remark
                .from
                .or(remark.until)
                .map(|_| remark.from.unwrap_or(Step::MIN)..=remark.until.unwrap_or(Step::MAX)),
        };
        match (&remark.fact, act) {
            (None, _) => {}
            (Some(name), Act::Play | Act::Promise) => {
                let all = || (0..program.exchanges.len()).filter(|&at| program.exchanges[at].directed);
                let found = all().find(|&at| program.exchange_name(at) == name);
                this.exchange = Some(found.ok_or_else(|| {
                    Error::unknown("exchange of two people", name, all().map(|at| program.exchange_name(at)))
                })?);
            }
            (Some(name), Act::Order) if !ORDERS.contains(&name.as_str()) => {
                return Err(Error::unknown("order", name, ORDERS));
            }
            (Some(_), Act::Order) => {}
            (Some(name), _) => this.matter = Some(matter_named(view, name)?),
        }
        match &remark.what {
            Some(words) if [Act::AskUnknown, Act::Introduce].contains(&act) && words.chars().count() > LONGEST_WORD => {
                return Err(Error::Request(format!("`what` can have {LONGEST_WORD} letters at most")));
            }
            Some(id) if ![Act::AskUnknown, Act::Introduce].contains(&act) => this.find_what(view, id)?,
            _ => {}
        }
        this.require_its_parts().map(|()| this)
    }

    fn find_what(&mut self, view: View, id: &str) -> Result<(), Error> {
        let (roster, model) = (view.roster(), &view.program.model);
        self.thing = roster.find_as(Nature::Thing, id).or_else(|| roster.find_as(Nature::Group, id));
        self.topic = model.opinions.topics.iter().map(|topic| &topic.name).find(|name| name.text == id).cloned();
        let others =
            model.life.objects.iter().map(|own| &own.name).chain(model.life.actions.iter().map(|own| &own.name));
        let others = others.chain(model.opinions.topics.iter().map(|own| &own.name)).map(|name| name.text.as_str());
        let known = others.chain(roster.entities(Nature::Thing).map(|thing| roster.id(thing)));
        if self.thing.is_none() && known.clone().all(|own| own != id) {
            return Err(Error::unknown("thing or topic", id, known));
        }
        Ok(())
    }

    fn require_its_parts(&self) -> Result<(), Error> {
        let (is_stated, remark) =
            (matches!(&self.matter, Some(Matter::Kinds(kinds)) if kinds.len() == 1), &self.remark);
        let lack = match self.act {
            Act::Accuse if self.matter.is_none() => return Ok(()),
            Act::Tell | Act::Deny | Act::Accuse if !is_stated => "a `fact` that is true or false, such as a label",
            Act::Tell | Act::Deny if self.who.is_none() => "`who`",
            Act::Tell | Act::Deny if remark.fact.as_deref() == Some(parlour_model::WAS_AT) && self.place.is_none() => {
                "`place`"
            }
            Act::AskWhether | Act::AskWhom if self.matter.is_none() && self.event.is_none() => "`fact`",
            Act::AskOpinion if self.whom.is_none() && remark.what.is_none() && self.place.is_none() => {
                "`whom` or `what`"
            }
            Act::AskPrivateOpinion if self.topic.is_none() => "a topic as `what`",
            Act::Introduce if remark.what.is_none() => "`what`",
            Act::Order if remark.fact.is_none() => "an order as `fact`",
            _ if self.who.is_some() && self.who == self.whom => "two different people",
            _ => return Ok(()),
        };
        Err(Error::Request(format!("`{}` needs {lack}", self.act.name())))
    }

    pub fn kinds(&self) -> &[KindId] {
        if let Some(Matter::Kinds(kinds)) = &self.matter { kinds } else { &[] }
    }
}
