use std::sync::Arc;

use parlour_core::{CharacterId, Key, Kind, KindId, Value};
use parlour_model::{Domain, FactKind, Link, Name, Problem, Reach, Renamed, Sort, World, stable_hash};
use rustc_hash::FxHashMap;

/// A kind of fact: one that was declared, an exchange or a category of labels as a label, or a link to a thing.
#[derive(Clone, Debug)]
pub struct KindInfo {
    pub declared: FactKind,
    pub link: Option<Link>,
    /// Kinds of one namespace have different names: `fact`, `exchange`, or a link's own name.
    pub namespace: &'static str,
    /// Labels that are written whenever this one is.
    pub categories: Vec<KindId>,
    /// Stands for the kind in hashes, whatever the order of declarations.
    pub fingerprint: u64,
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
    thing_links: FxHashMap<String, KindId>,
    sightings: FxHashMap<String, KindId>,
    characters: FxHashMap<String, CharacterId>,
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
            let id = this.add(
                Link::Saw.name(),
                FactKind { called: fact.called.clone(), ..label(&fact.name) },
                Some(Link::Saw),
            );
            this.sightings.insert(fact.name.text.clone(), id);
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
            let [first, ..] = Link::ALL.map(|link| this.add(link.name(), flag.clone(), Some(link)));
            this.things.push((thing.qualities.iter().map(|quality| quality.text.clone()).collect(), first));
            this.thing_links.insert(thing.name.text.clone(), first);
        }
        this.characters =
            world.characters.iter().zip(0..).map(|(c, i)| (c.name.text.clone(), CharacterId(i))).collect();
        for kind in &mut this.kinds {
            let original = world.original_name(kind.renamed_as(), &kind.declared.name.text);
            kind.fingerprint = stable_hash(&format!("{} {original}", kind.namespace));
        }
        Ok(this)
    }

    fn add(&mut self, namespace: &'static str, declared: FactKind, link: Option<Link>) -> KindId {
        self.kinds.push(KindInfo { declared, link, namespace, categories: Vec::new(), fingerprint: 0 });
        KindId(self.kinds.len() as u32 - 1)
    }

    pub fn kind(&self, id: KindId) -> &KindInfo {
        &self.kinds[id.index()]
    }

    pub fn kinds(&self) -> impl Iterator<Item = (KindId, &KindInfo)> {
        (0..).map(KindId).zip(&self.kinds)
    }

    pub fn kind_count(&self) -> usize {
        self.kinds.len()
    }

    /// The kinds as the store needs them.
    pub fn store_kinds(&self) -> Arc<[Kind]> {
        self.kinds.iter().map(|kind| Kind { usually: kind.usually(), momentary: kind.is_label() }).collect()
    }

    pub fn fact(&self, name: &Name) -> Result<KindId, Problem> {
        self.facts.get(&name.text).copied().ok_or_else(|| unknown(name))
    }

    pub fn link(&self, link: Link, thing: &Name) -> Result<KindId, Problem> {
        if link == Link::Saw {
            return self.sightings.get(&thing.text).copied().ok_or_else(|| unknown(thing));
        }
        self.thing_links.get(&thing.text).map(|first| KindId(first.0 + link as u32)).ok_or_else(|| unknown(thing))
    }

    /// The members of a category.
    pub fn members(&self, name: &str) -> Option<&[KindId]> {
        self.categories.get(name).map(Vec::as_slice)
    }

    /// The label that marks every playing of an exchange.
    pub fn exchange_label(&self, exchange: usize) -> KindId {
        self.exchanges[exchange]
    }

    pub fn character(&self, name: &Name) -> Result<CharacterId, Problem> {
        self.characters.get(&name.text).copied().ok_or_else(|| unknown(name))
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
            if key.second.is_person() {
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

    /// What authors call a kind of some namespace, and so how they rename it.
    pub fn renamed_in(namespace: &str) -> Renamed {
        match namespace {
            "fact" | "saw" => Renamed::Fact,
            "exchange" => Renamed::Exchange,
            _ => Renamed::Thing,
        }
    }

    pub fn renamed_as(&self) -> Renamed {
        Self::renamed_in(self.namespace)
    }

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
