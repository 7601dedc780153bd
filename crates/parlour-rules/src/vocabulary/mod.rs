mod entities;

use std::sync::Arc;

use crate::condition::When;
use parlour_core::{CharacterId, Key, Kind, KindId, Value};
use parlour_model::{
    Clock, Domain, Emotion, FactKind, Juncture, Layer, Link, MOOD_AXES, Name, Nature, Number, Opinions, Problem,
    RELATIONS, Reach, Renamed, Sort, Span, Text, World, stable_hash,
};
use rustc_hash::FxHashMap;

pub use self::entities::ParticularKind;

/// A kind of fact: one that was declared, an exchange or a category of labels as a label, or a link to a thing.
#[derive(Clone, Debug)]
pub struct KindInfo {
    pub declared: FactKind,
    pub link: Option<Link>,
    /// Kinds of one namespace have different names: `fact`, `exchange`, or a link's own name.
    pub namespace: &'static str,
    /// Labels that are written whenever this one is.
    pub categories: Vec<KindId>,
    /// Of a label.
    pub particulars: Vec<ParticularKind>,
    /// Stands for the kind in hashes, whatever the order of declarations.
    pub fingerprint: u64,
}

/// A kind of fact that can be told.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    pub kind: KindId,
    /// The kind that says who has been told it of whom.
    pub known: KindId,
    pub confidentiality: Number,
    pub news: Number,
    pub unnoticed: bool,
    pub grows_into: Option<KindId>,
}

/// The numbers behind a world's names.
#[derive(Debug, Default)]
pub struct Vocabulary {
    kinds: Vec<KindInfo>,
    facts: FxHashMap<String, KindId>,
    categories: FxHashMap<String, Vec<KindId>>,
    exchanges: Vec<KindId>,
    /// Each thing's qualities, and the first of its four links.
    pub(crate) things: Vec<(Vec<String>, KindId)>,
    linked: FxHashMap<(Link, String), KindId>,
    /// The kinds of fact that can be told, the most confidential first.
    pub secrets: Vec<Confidence>,
    /// By kind: its place among those.
    secret_places: Vec<Option<usize>>,
    /// In the order of [`RELATIONS`], if the world has them.
    pub relations: Option<[KindId; 4]>,
    /// The scale of each topic and item, and each scale's labels.
    scale_of: FxHashMap<String, usize>,
    labels: Vec<Vec<String>>,
    states: FxHashMap<String, Vec<String>>,
    /// Each two roles that are related, both ways round, and how strongly.
    pub role_pairs: Vec<(KindId, KindId, Number)>,
    pub(crate) clock: Option<Clock>,
    calendar: Option<Clock>,
    days: Vec<String>,
    first_year: i64,
    characters: FxHashMap<String, CharacterId>,
    entities: entities::Entities,
}

/// The checker words these properly. This is for a world that was built by hand and not checked.
pub(crate) fn unknown(name: &Name) -> Problem {
    Problem::fatal(name.span, format!("`{}` is not declared", name.text))
}

impl Vocabulary {
    pub fn new(world: &World) -> Result<Self, Problem> {
        let mut this = Self::default();
        for fact in &world.facts {
            let id = this.add("fact", fact.clone(), None);
            this.facts.insert(fact.name.text.clone(), id);
        }
        let label = |name: &Name| FactKind::new(name.clone(), Sort::Label, Reach::Directed);
        for fact in world.facts.iter().filter(|fact| fact.sort == Sort::Label) {
            this.add_link(Link::Saw, FactKind { called: fact.called.clone(), ..label(&fact.name) });
        }
        for category in &world.categories {
            let members = category.members.iter().map(|name| this.fact(name)).collect::<Result<Vec<_>, _>>()?;
            if members.iter().all(|member| this.kind(*member).declared.sort == Sort::Label) {
                let id = this.add("fact", label(&category.name), None);
                this.facts.insert(category.name.text.clone(), id);
                members.iter().for_each(|member| this.kinds[member.index()].categories.push(id));
            }
            this.categories.insert(category.name.text.clone(), members);
        }
        for exchange in &world.exchanges {
            let id = this.add("exchange", FactKind { called: exchange.called.clone(), ..label(&exchange.name) }, None);
            this.exchanges.push(id);
            if !this.categories.contains_key(&exchange.name.text) {
                this.facts.entry(exchange.name.text.clone()).or_insert(id);
            }
        }
        for thing in &world.things {
            let flag = FactKind::new(thing.name.clone(), Sort::Trait, Reach::Personal);
            let [first, ..] = Link::ALL.map(|link| this.add_link(link, flag.clone()));
            this.things.push((thing.qualities.iter().map(|quality| quality.text.clone()).collect(), first));
        }
        this.add_mind(world)?;
        this.add_opinions(&world.opinions)?;
        this.add_life(world)?;
        world.ways().iter().for_each(|(_, name)| this.add_views(&[Link::Habit], name, &Text::naming(name)));
        this.add_entities(world)?;
        this.characters =
            world.characters.iter().zip(0..).map(|(c, i)| (c.name.text.clone(), CharacterId(i))).collect();
        for kind in &mut this.kinds {
            let name = &kind.declared.name.text;
            let original = if kind.is_emotional() { name } else { world.original_name(kind.renamed_as(), name) };
            kind.fingerprint = stable_hash(&format!("{} {original}", kind.namespace));
        }
        Ok(this)
    }

    fn add_mind(&mut self, world: &World) -> Result<(), Problem> {
        let named = |name: &str| Name::new(name, Span::NOWHERE);
        if world.layers.has(Layer::Emotion) {
            for name in Emotion::ALL.map(Emotion::name) {
                self.add_link(Link::Feels, FactKind::unit_score(named(name), Reach::Directed, false));
                self.add_link(Link::Shows, FactKind::unit_score(named(name), Reach::Personal, false));
            }
            for axis in MOOD_AXES {
                self.add_link(Link::Feels, FactKind::unit_score(named(axis), Reach::Personal, true));
            }
        }
        if world.layers.has(Layer::Relations) {
            let [liking, dominance, familiarity, solidarity] = RELATIONS.map(|name| self.fact(&named(name)));
            self.relations = Some([liking?, dominance?, familiarity?, solidarity?]);
        }
        for secret in &world.mind.secrets {
            let known = self.add_link(Link::Knows, FactKind::new(secret.name.clone(), Sort::Status, Reach::Directed));
            self.secrets.push(Confidence {
                kind: self.fact(&secret.name)?,
                known,
                confidentiality: secret.confidentiality,
                news: secret.news,
                unnoticed: secret.unnoticed,
                grows_into: secret.grows_into.as_ref().map(|name| self.fact(name)).transpose()?,
            });
        }
        let name = |secret: &Confidence| {
            world.original_name(Renamed::Fact, &self.kinds[secret.kind.index()].declared.name.text)
        };
        self.secrets.sort_by_key(|secret| (-secret.confidentiality, name(secret)));
        self.secret_places = vec![None; self.kinds.len()];
        for (at, secret) in self.secrets.iter().enumerate().rev() {
            self.secret_places[secret.kind.index()] = Some(at);
        }
        Ok(())
    }

    /// An opinion's kind comes straight after that of the attitude behind it.
    fn add_opinions(&mut self, opinions: &Opinions) -> Result<(), Problem> {
        use Link::{Attitude, Heard, Opinion, Subscribes, Uncertainty};
        self.labels =
            opinions.scales.iter().map(|scale| scale.labels.iter().map(|own| own.0.text.clone()).collect()).collect();
        for topic in &opinions.topics {
            self.add_views(&Link::VIEWS, &topic.name, &topic.called);
            self.scale_of
                .insert(topic.name.text.clone(), opinions.scale_of(topic).ok_or_else(|| unknown(&topic.name))?);
        }
        opinions
            .sources
            .iter()
            .for_each(|source| self.add_views(&[Attitude, Subscribes], &source.name, &source.called));
        for item in &opinions.items {
            self.add_views(&[Attitude, Opinion, Uncertainty, Heard], &item.name, &item.called);
            self.scale_of
                .insert(item.name.text.clone(), self.scale_of(&item.topic).ok_or_else(|| unknown(&item.topic))?);
        }
        Ok(())
    }

    fn add_life(&mut self, world: &World) -> Result<(), Problem> {
        let (life, institution) = (&world.life, &world.institution);
        self.clock = world.settings.clock;
        self.calendar = world.calendar();
        self.first_year = world.lives.as_ref().map_or(1, |lives| lives.first_year.into());
        self.days = world.drama.days.iter().map(|(name, _)| name.text.clone()).collect();
        life.places.iter().for_each(|place| self.add_views(&[Link::At], &place.name, &place.called));
        life.goals.iter().for_each(|goal| self.add_views(&[Link::Pursuing], &goal.name, &goal.called));
        life.objects
            .iter()
            .for_each(|object| self.add_views(&[Link::Carries, Link::Wears], &object.name, &object.called));
        for action in &life.actions {
            self.add_views(&[Link::Doing], &action.name, &action.called);
            let label = FactKind {
                called: action.called.clone(),
                ..FactKind::new(action.name.clone(), Sort::Label, Reach::Directed)
            };
            let id = self.add("exchange", label, None);
            self.facts.insert(action.name.text.clone(), id);
        }
        for scene in &institution.scenes {
            self.add_views(&[Link::In], &scene.name, &scene.called);
            self.states.insert(scene.name.text.clone(), scene.states.iter().map(|state| state.text.clone()).collect());
        }
        for (one, other) in
            institution.roles.iter().flat_map(|one| institution.roles.iter().map(move |other| (one, other)))
        {
            let strength = institution.strength(&one.text, &other.text);
            if strength > Number::ZERO {
                self.role_pairs.push((self.fact(one)?, self.fact(other)?, strength));
            }
        }
        Ok(())
    }

    /// A scene's states are numbered from 1.
    pub(crate) fn state_number(&self, scene: &Name, state: &Name) -> Result<Number, Problem> {
        let place = self.states.get(&scene.text).and_then(|states| states.iter().position(|own| *own == state.text));
        place.map(|place| Number::whole(place as i64 + 1)).ok_or_else(|| unknown(state))
    }

    fn add_views(&mut self, links: &[Link], subject: &Name, called: &Text) {
        for &link in links {
            self.add_link(link, FactKind { called: called.clone(), ..link.view_of(subject.clone()) });
        }
    }

    /// The place among the world's scales of a topic's or an item's.
    pub fn scale_of(&self, subject: &Name) -> Option<usize> {
        self.scale_of.get(&subject.text).copied()
    }

    /// Opinion groups are numbered from 1, by their labels' places on the scale.
    pub(crate) fn group_number(&self, topic: &Name, label: &Name) -> Result<Number, Problem> {
        let place = self.scale_of(topic).and_then(|scale| self.labels[scale].iter().position(|own| *own == label.text));
        place.map(|place| Number::whole(place as i64 + 1)).ok_or_else(|| unknown(label))
    }

    /// The kind of the attitude that an opinion goes back to.
    pub fn attitude_behind(&self, opinion: KindId) -> Option<KindId> {
        (self.kind(opinion).link == Some(Link::Opinion)).then(|| KindId(opinion.0 - 1))
    }

    /// The kind of the opinion that voices an attitude.
    pub fn opinion_voicing(&self, attitude: KindId) -> Option<KindId> {
        self.kinds
            .get(attitude.index() + 1)
            .filter(|next| next.link == Some(Link::Opinion))
            .map(|_| KindId(attitude.0 + 1))
    }

    fn add_link(&mut self, link: Link, declared: FactKind) -> KindId {
        self.linked.insert((link, declared.name.text.clone()), KindId(self.kinds.len() as u32));
        self.add(link.name(), declared, Some(link))
    }

    fn add(&mut self, namespace: &'static str, declared: FactKind, link: Option<Link>) -> KindId {
        self.kinds.push(KindInfo {
            declared,
            link,
            namespace,
            categories: Vec::new(),
            particulars: Vec::new(),
            fingerprint: 0,
        });
        KindId(self.kinds.len() as u32 - 1)
    }

    pub fn kind(&self, id: KindId) -> &KindInfo {
        &self.kinds[id.index()]
    }

    pub fn kinds(&self) -> impl Iterator<Item = (KindId, &KindInfo)> {
        (0..).map(KindId).zip(&self.kinds)
    }

    #[inline]
    pub fn secret(&self, kind: KindId) -> Option<&Confidence> {
        self.secrets.get((*self.secret_places.get(kind.index())?)?)
    }

    /// Whether whoever it is done to misses it.
    pub fn is_unnoticed(&self, kind: KindId) -> bool {
        self.secret(kind).is_some_and(|secret| secret.unnoticed)
    }

    pub fn is_mutual(&self, key: Key) -> bool {
        self.kind(key.kind).declared.reach == Reach::Mutual
    }

    #[inline]
    pub fn is_same_fact(&self, one: Key, other: Key) -> bool {
        one.kind == other.kind
            && (one == other
                || (one == Key { first: other.second, second: other.first, ..other } && self.is_mutual(one)))
    }

    /// Whether it is someone's own doing or their own state, of which they know the truth.
    pub fn is_about(&self, person: CharacterId, key: Key) -> bool {
        key.first == person || (key.second == person && self.is_mutual(key))
    }

    /// What people can confide of themselves, the most confidential first.
    pub fn confidences(&self) -> impl Iterator<Item = &Confidence> {
        self.secrets.iter().filter(|own| !self.kind(own.kind).is_label())
    }

    pub fn kind_count(&self) -> usize {
        self.kinds.len()
    }

    /// The kinds as the store needs them.
    pub fn store_kinds(&self) -> Arc<[Kind]> {
        self.kinds
            .iter()
            .map(|kind| Kind {
                usually: kind.usually(),
                momentary: kind.is_label(),
                fades: kind.fades(),
                is_bodily: kind.is_exchange()
                    || kind.link.is_some_and(|link| link.is_of_life() || matches!(link, Link::Shows | Link::Disguised)),
                leads_to_entities: kind.is_particular() || kind.is_for_made_things(),
            })
            .collect()
    }

    pub fn fact(&self, name: &Name) -> Result<KindId, Problem> {
        self.facts.get(&name.text).copied().ok_or_else(|| unknown(name))
    }

    pub fn link(&self, link: Link, thing: &Name) -> Result<KindId, Problem> {
        self.linked.get(&(link, thing.text.clone())).copied().ok_or_else(|| unknown(thing))
    }

    /// The members of a category.
    pub fn members(&self, name: &str) -> Option<&[KindId]> {
        self.categories.get(name).map(Vec::as_slice)
    }

    /// The label that marks every playing of an exchange.
    pub fn exchange_label(&self, exchange: usize) -> KindId {
        self.exchanges[exchange]
    }

    /// One of the source's own.
    pub fn character(&self, name: &Name) -> Result<CharacterId, Problem> {
        self.characters.get(&name.text).copied().ok_or_else(|| unknown(name))
    }

    /// One of the source's characters, or else one of its entities.
    pub fn named(&self, name: &Name) -> Result<CharacterId, Problem> {
        let entity = Nature::OF_ENTITIES.into_iter().find_map(|nature| self.entity(nature, name).ok());
        self.character(name).or_else(|problem| entity.ok_or(problem))
    }

    /// Every key under which a write to `key` is filed: itself, its mirror, and a label's indexes.
    pub fn filings(&self, key: Key, mut file: impl FnMut(Key)) {
        let kind = self.kind(key.kind);
        if !kind.is_label() {
            file(key);
            if kind.declared.reach == Reach::Mutual && key.first != key.second {
                file(Key { first: key.second, second: key.first, ..key });
            }
            return;
        }
        for &kind in std::iter::once(&key.kind).chain(&kind.categories) {
            file(Key { kind, first: key.first, second: CharacterId::NOBODY });
            if key.second.is_named() {
                file(Key { kind, ..key });
                file(Key { kind, first: key.second, second: CharacterId::FROM_ANYONE });
            }
        }
    }
}

impl KindInfo {
    pub fn is_label(&self) -> bool {
        self.declared.sort == Sort::Label
    }

    /// It says what its first person knows of its second, and so stays when the second leaves.
    pub fn outlasts_its_subject(&self) -> bool {
        matches!(self.link, Some(Link::Knows | Link::Saw)) || self.is_particular()
    }

    pub fn fades(&self) -> bool {
        self.link.is_some_and(Link::fades) || self.declared.fills.is_some()
    }

    pub fn is_emotional(&self) -> bool {
        self.link.is_some_and(Link::is_emotional)
    }

    pub fn is_of_opinions(&self) -> bool {
        self.link.is_some_and(Link::is_of_opinions)
    }

    /// What authors call a kind of some namespace, and so how they rename it.
    pub fn renamed_in(namespace: &str) -> Renamed {
        match namespace {
            "fact" | "saw" | "feels" | "shows" | "knows" => Renamed::Fact,
            _ if entities::PARTICULAR_NAMESPACES.contains(&namespace) => Renamed::Fact,
            "owns" => Renamed::Thing,
            _ if let Some(link) =
                [Link::At, Link::Belongs, Link::Disguised].into_iter().find(|link| link.name() == namespace) =>
            {
                Renamed::Entity(link.leads_to().unwrap_or_default())
            }
            "exchange" => Renamed::Exchange,
            _ if Link::named(namespace).is_some() => Renamed::Thing,
            _ => Renamed::Subject,
        }
    }

    pub fn renamed_as(&self) -> Renamed {
        Self::renamed_in(self.namespace)
    }

    /// Or an action: its label marks each doing of it.
    pub fn is_exchange(&self) -> bool {
        self.namespace == "exchange"
    }

    pub fn usually(&self) -> Value {
        match self.declared.domain {
            Domain::Flag { usually, .. } => usually.into(),
            Domain::Score { usually, .. } => Value(usually),
        }
    }
}

impl Vocabulary {
    pub(crate) fn when(&self, juncture: &Juncture) -> Result<When, Problem> {
        Ok(match (juncture, self.calendar) {
            (Juncture::Mark(mark, name), _) => When::Marked(mark.of(&name.text)),
            (&Juncture::Day(comparison, day), Some(clock)) => When::Day(clock, comparison, day),
            (&Juncture::Year(comparison, year), Some(clock)) => {
                When::Year(clock, comparison, i64::from(year) - self.first_year)
            }
            (Juncture::DayNamed(name), Some(clock)) => {
                let at = self.days.iter().position(|day| *day == name.text).ok_or_else(|| unknown(name))?;
                When::Weekday(clock, at as u32, self.days.len() as u32)
            }
            (_, None) => When::Ever,
        })
    }
}
