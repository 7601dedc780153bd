//! The kinds of fact that name things, places, groups and guises.
//!
//! A link to a declared entity is a fact of one person, of a kind of its own. Things that were made share one kind for
//! each link, of which they are the second. Each particular of a label is a further label on the same event.

use parlour_core::{CharacterId, Key, KindId, Particulars};
use parlour_model::{AS, AT, FactKind, Link, MOST_PARTICULARS, Name, Nature, Problem, Reach, Sort, Span, World};
use rustc_hash::FxHashMap;

use super::{KindInfo, Vocabulary, unknown};

/// By a particular's place in [`Particulars`], and last that of a deed's guise.
pub const PARTICULAR_NAMESPACES: [&str; MOST_PARTICULARS + 2] =
    ["first particular", "second particular", "third particular", "place of deed", "guise of deed"];
/// What the shared kinds are named, since no one thing names them.
const MADE: &str = "something made";

#[derive(Clone, Debug)]
pub struct ParticularKind {
    pub word: String,
    pub role: String,
    pub nature: Nature,
    /// Its place in [`Particulars`].
    pub slot: usize,
    /// From the doer to the particular.
    pub kind: KindId,
}

#[derive(Debug, Default)]
pub(super) struct Entities {
    /// By nature, in order.
    names: [Vec<Name>; Nature::ALL.len()],
    ids: FxHashMap<(Nature, String), CharacterId>,
    /// For each link, its kind for each declared entity. An opinion group has none.
    links: FxHashMap<Link, Vec<Option<KindId>>>,
    for_made: FxHashMap<Link, KindId>,
    /// By group: the score that says who is in an opinion group, and its value for this one.
    opinion_groups: Vec<Option<(KindId, usize)>>,
    guise_of_deed: Option<KindId>,
}

impl KindInfo {
    pub const PARTICULAR_NAMESPACES: [&str; MOST_PARTICULARS + 2] = PARTICULAR_NAMESPACES;

    pub fn is_particular(&self) -> bool {
        self.is_label() && PARTICULAR_NAMESPACES.contains(&self.namespace)
    }

    pub fn is_for_made_things(&self) -> bool {
        self.link.and_then(Link::leads_to).is_some() && self.declared.reach == Reach::Directed
    }

    pub fn particular(&self, word: &str) -> Option<&ParticularKind> {
        self.particulars.iter().find(|particular| particular.word == word)
    }
}

impl Vocabulary {
    pub(super) fn add_entities(&mut self, world: &World) -> Result<(), Problem> {
        for nature in Nature::OF_ENTITIES {
            for (place, (name, _)) in world.entities(nature).into_iter().enumerate() {
                self.entities.names[nature as usize].push(name.clone());
                self.entities.ids.insert((nature, name.text.clone()), CharacterId::entity(nature, place));
            }
        }
        let flag = |name: &Name, sort| FactKind::new(name.clone(), sort, Reach::Personal);
        if world.is_current() {
            self.add_links_to_things();
        }
        for group in &world.groups {
            let opinion = match &group.opinion {
                Some((topic, label)) => Some((self.link(Link::Group, topic)?, label + 1)),
                None => {
                    self.add_link(
                        Link::Belongs,
                        FactKind { called: group.called.clone(), ..flag(&group.name, Sort::Trait) },
                    );
                    None
                }
            };
            self.entities.opinion_groups.push(opinion);
        }
        for guise in &world.guises {
            self.add_link(
                Link::Disguised,
                FactKind { called: guise.called.clone(), ..flag(&guise.name, Sort::Status) },
            );
        }
        for link in Link::TO_THINGS.into_iter().chain([Link::At, Link::Belongs, Link::Disguised]) {
            let names = link.leads_to().map_or(&[][..], |nature| &self.entities.names[nature as usize]);
            let kinds = names.iter().map(|name| self.link(link, name).ok()).collect();
            self.entities.links.insert(link, kinds);
        }
        self.add_particulars(world)
    }

    fn add_links_to_things(&mut self) {
        let things = self.entities.names[Nature::Thing as usize].clone();
        for link in Link::TO_THINGS.into_iter().filter(|_| !things.is_empty()) {
            for name in &things {
                if link == Link::Has
                    && let Ok(carries) = self.link(Link::Carries, name)
                {
                    self.linked.insert((link, name.text.clone()), carries);
                } else if self.link(link, name).is_err() {
                    self.add_link(link, FactKind::new(name.clone(), Sort::Trait, Reach::Personal));
                }
            }
        }

        for link in Link::TO_THINGS.into_iter().filter(|_| !things.is_empty()) {
            let shared = FactKind::new(Name::new(MADE, Span::NOWHERE), Sort::Trait, Reach::Directed);
            let kind = self.add(link.name(), shared, Some(link));
            self.entities.for_made.insert(link, kind);
        }
    }

    fn add_particulars(&mut self, world: &World) -> Result<(), Problem> {
        let label = |name: &Name| FactKind::new(name.clone(), Sort::Label, Reach::Directed);
        for fact in &world.facts {
            let (owner, mut named) = (self.fact(&fact.name)?, 0..MOST_PARTICULARS);
            for particular in &fact.particulars {
                let slot = if particular.word.text == AT { Some(Particulars::PLACE) } else { named.next() };
                let slot = slot.ok_or_else(|| unknown(&particular.word))?;
                let kind = self.add(PARTICULAR_NAMESPACES[slot], label(&fact.name), None);
                let (word, role) = (particular.word.text.clone(), particular.role.text.clone());
                let declared = ParticularKind { word, role, nature: particular.nature, slot, kind };
                self.kinds[owner.index()].particulars.push(declared);
            }
        }
        if !world.guises.is_empty() {
            let namespace = PARTICULAR_NAMESPACES[MOST_PARTICULARS + 1];
            self.entities.guise_of_deed = Some(self.add(namespace, label(&Name::new(AS, Span::NOWHERE)), None));
        }
        Ok(())
    }

    /// One that the source declares.
    pub fn entity(&self, nature: Nature, name: &Name) -> Result<CharacterId, Problem> {
        if nature == Nature::Person {
            return self.character(name);
        }
        self.entities.ids.get(&(nature, name.text.clone())).copied().ok_or_else(|| unknown(name))
    }

    pub fn declared_count(&self, nature: Nature) -> usize {
        self.entities.names[nature as usize].len()
    }

    /// A link's kind for each declared entity, with that entity.
    pub fn links(&self, link: Link) -> impl Iterator<Item = (CharacterId, Option<KindId>)> + Clone {
        let (kinds, nature) = (self.entities.links.get(&link), link.leads_to().unwrap_or_default());
        kinds.into_iter().flatten().enumerate().map(move |(place, &kind)| (CharacterId::entity(nature, place), kind))
    }

    /// The kind of a link to a thing that was made.
    pub fn link_to_made(&self, link: Link) -> Option<KindId> {
        self.entities.for_made.get(&link).copied()
    }

    /// The fact that someone is linked to an entity.
    pub fn link_key(&self, link: Link, first: CharacterId, entity: CharacterId) -> Option<Key> {
        match self.entities.links.get(&link)?.get(entity.place_among_its_like()?) {
            _ if Some(entity.nature()) != link.leads_to() => None,
            Some(declared) => declared.map(|kind| Key::personal(kind, first)),
            None => self.link_to_made(link).map(|kind| Key { kind, first, second: entity }),
        }
    }

    /// A fact as the store files it, where a role has stood for what it is linked to. `None` if it cannot be set.
    #[inline]
    pub fn plain(&self, key: Key) -> Option<Key> {
        match key.second.is_entity().then(|| self.kind(key.kind).link).flatten() {
            Some(link) if link.leads_to().is_some() => self.link_key(link, key.first, key.second),
            _ => Some(key),
        }
    }

    /// The entity that a link is to.
    pub fn linked_entity(&self, key: Key) -> Option<CharacterId> {
        let link = self.kind(key.kind).link.filter(|link| link.leads_to().is_some())?;
        let declared = self.links(link).find(|&(_, kind)| kind == Some(key.kind)).map(|(entity, _)| entity);
        declared.or(Some(key.second).filter(|second| second.is_entity()))
    }

    /// Of an opinion group: the score that says who is in it, and the value that they have.
    pub fn opinion_group(&self, group: CharacterId) -> Option<(KindId, usize)> {
        *self.entities.opinion_groups.get(group.place_among_its_like()?)?
    }

    /// The label from the doer of a deed to the guise that they did it in.
    pub fn guise_of_deed(&self) -> Option<KindId> {
        self.entities.guise_of_deed
    }

    /// The further labels by which a deed's particulars are filed.
    pub fn particular_keys(&self, label: Key, particulars: Particulars) -> impl Iterator<Item = Key> {
        let declared = self.kind(label.kind).particulars.iter();
        let keys = declared.map(move |own| Key { kind: own.kind, first: label.first, second: particulars.0[own.slot] });
        keys.filter(|key| key.second.is_known())
    }

    /// A label's particulars, from the further labels of its event.
    pub fn particulars_among(&self, label: Key, keys: impl Iterator<Item = Key>) -> Particulars {
        let (declared, mut particulars) = (&self.kind(label.kind).particulars, Particulars::NONE);
        for key in keys.filter(|key| key.first == label.first) {
            if let Some(particular) = declared.iter().find(|particular| particular.kind == key.kind) {
                particulars.0[particular.slot] = key.second;
            }
        }
        particulars
    }
}
