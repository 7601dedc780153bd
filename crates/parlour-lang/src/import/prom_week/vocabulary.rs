//! The names that Prom Week fixes in its code, and those that its files add.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Category, Domain, FactKind, Name, Number, Problem, Reach, Sort, Span, Text, Truth, World};

use crate::suggest::suggest;

#[rustfmt::skip]
const CATEGORIES: [(Sort, &str, &[&str]); 19] = [
    (Sort::Trait, "sexy", &["smooth talker", "sex magnet", "ripped", "swinger"]),
    (Sort::Trait, "jerk", &["mean", "cold", "domineering", "arrogant", "hothead", "jealous", "vengeful", "competitive", "dishonest"]),
    (Sort::Trait, "nice", &["kind", "loyal", "sympathetic", "humble", "forgiving", "honest"]),
    (Sort::Trait, "sharp", &["confident", "brainy", "deep", "witty"]),
    (Sort::Trait, "slow", &["dumb", "clumsy", "oblivious"]),
    (Sort::Trait, "introverted", &[
        "shy", "mopey", "inarticulate", "afraid of commitment", "takes things slowly", "humble", "weakling", "forgiving",
    ]),
    (Sort::Trait, "extroverted", &[
        "witty", "impulsive", "irritable", "loving", "confident", "smooth talker", "sex magnet", "domineering", "arrogant",
        "hothead", "competitive",
    ]),
    (Sort::Trait, "character flaw", &[
        "shy", "attention hog", "irritable", "clumsy", "insecure", "dumb", "shallow", "inarticulate", "afraid of commitment",
        "arrogant", "defensive", "emotional", "jealous", "self destructive", "oblivious", "vengeful", "stubborn", "dishonest",
    ]),
    (Sort::Trait, "character virtue", &["kind", "loyal", "loving", "sympathetic", "witty", "confident", "humble", "honest"]),
    (Sort::Status, "feeling bad", &[
        "embarrassed", "shaken", "desperate", "grossed out", "sad", "anxious", "guilty", "feels out of place", "heartbroken",
        "confused", "lonely",
    ]),
    (Sort::Status, "feeling good", &["love struck", "excited", "cheerful"]),
    (Sort::Status, "reputation bad", &["cheater", "bully", "homewrecker"]),
    (Sort::Status, "reputation good", &["class clown", "popular", "honor roll"]),
    (Sort::Status, "feeling bad about someone", &[
        "angry at", "envies", "wants to pick on", "annoyed with", "scared of", "feels superior to", "cheated on by",
    ]),
    (Sort::Status, "feeling good about someone", &["has a crush on", "pities", "grateful toward", "trusts"]),
    (Sort::Label, "positive", &["cool", "romantic", "funny", "bad ass", "nice"]),
    (Sort::Label, "negative", &["mean", "taboo", "rude"]),
    (Sort::Label, "lame", &["embarrassing", "lame"]),
    (Sort::Label, "flirt", &["romantic", "failed romance"]),
];
const OTHER_DIRECTED: [&str; 2] = ["cheating on", "homewrecked"];
const AGELESS: &str = "popular";
/// Each network's name in the files, our name for it, and its value where no edge is listed.
const NETWORKS: [(&str, &str, i64); 3] = [("buddy", "buddy", 40), ("romance", "romance", 20), ("cool", "coolness", 40)];
const RELATIONSHIPS: [&str; 3] = ["friends", "dating", "enemies"];
pub(super) const STATUS_TURNS: u32 = 3;
pub(super) const ANY_LABEL: &str = "cat: any label";
pub(super) const CATEGORY_MARK: &str = "cat: ";

pub(super) fn is_directed(status: &str) -> bool {
    let about_someone = CATEGORIES.iter().filter(|(_, name, _)| name.ends_with("about someone"));
    about_someone.flat_map(|(_, _, members)| *members).chain(&OTHER_DIRECTED).any(|directed| *directed == status)
}

pub(super) fn ages(status: &str) -> bool {
    status != AGELESS
}

pub(super) fn members(sort: Sort, category: &str) -> Option<&'static [&'static str]> {
    let bare = category.strip_prefix(CATEGORY_MARK).unwrap_or(category);
    CATEGORIES.iter().find(|(own, name, _)| *own == sort && *name == bare).map(|(_, _, members)| *members)
}

fn one_of(name: &str, span: Span, what: &str, known: [&str; 3]) -> Result<usize, Problem> {
    let unknown = || suggest(Problem::error(span, format!("there is no {what} `{name}`")), name, known);
    known.iter().position(|own| *own == name).ok_or_else(unknown)
}

pub(super) fn network(name: &str, span: Span) -> Result<Name, Problem> {
    one_of(name, span, "network", NETWORKS.map(|network| network.0)).map(|at| Name::new(NETWORKS[at].1, span))
}

pub(super) fn relationship(name: &str, span: Span) -> Result<Name, Problem> {
    one_of(name, span, "relationship", RELATIONSHIPS).map(|_| Name::new(name, span))
}

/// The traits, statuses and labels in use. Each kind has names of its own there, but here they share one set.
#[derive(Default)]
pub(super) struct Vocabulary {
    declared: Vec<FactKind>,
    named: BTreeMap<(String, &'static str), String>,
    taken: BTreeSet<String>,
}

impl Vocabulary {
    pub fn new(span: Span) -> Self {
        let mut this = Self::default();
        for (_, name, usually) in NETWORKS {
            let domain = Domain::Score { usually: Number::whole(usually), low: Number::ZERO, high: Number::whole(100) };
            this.declared
                .push(FactKind { domain, ..FactKind::new(Name::new(name, span), Sort::Score, Reach::Directed) });
        }
        this.declared
            .extend(RELATIONSHIPS.map(|name| FactKind::new(Name::new(name, span), Sort::Relationship, Reach::Mutual)));
        this.taken = this.declared.iter().map(|fact| fact.name.text.clone()).collect();
        // Labels come first, so that it is the rarer trait `mean` that gets a longer name.
        for (sort, _, members) in CATEGORIES.iter().rev() {
            members.iter().for_each(|member| drop(this.plain(*sort, member, span)));
        }
        this
    }

    /// Our name for a trait, a status, a label, or a category of them.
    pub fn name(&mut self, sort: Sort, original: &str, span: Span) -> Result<Name, Problem> {
        let Some(category) = original.strip_prefix(CATEGORY_MARK) else { return Ok(self.plain(sort, original, span)) };
        let known = CATEGORIES.iter().filter(|own| own.0 == sort).map(|own| own.1);
        let unknown = || suggest(Problem::error(span, format!("there is no category `{category}`")), category, known);
        members(sort, category).map(|_| Name::new(original, span)).ok_or_else(unknown)
    }

    pub fn plain(&mut self, sort: Sort, original: &str, span: Span) -> Name {
        let word = match sort {
            Sort::Trait => "trait",
            Sort::Status => "status",
            _ => "label",
        };
        let name = self.named.entry((original.to_owned(), word)).or_insert_with(|| {
            let name = if self.taken.contains(original) { format!("{original} ({word})") } else { original.to_owned() };
            let directed = sort == Sort::Label || (sort == Sort::Status && is_directed(original));
            let lasts = (sort == Sort::Status && ages(original)).then_some(STATUS_TURNS);
            self.declared.push(FactKind {
                domain: Domain::Flag { usually: Truth::False, lasts },
                called: Text::naming(&Name::new(original, span)),
                ..FactKind::new(Name::new(&name, span), sort, if directed { Reach::Directed } else { Reach::Personal })
            });
            self.taken.insert(name.clone());
            name
        });
        Name::new(&*name, span)
    }

    pub fn finish(mut self, world: &mut World, span: Span) {
        for (sort, name, members) in CATEGORIES {
            // An event can be labelled with a category as such. That is a label of the category's own name.
            let as_such =
                (sort == Sort::Label && self.named.contains_key(&(name.to_owned(), "label"))).then_some(&name);
            let members: BTreeSet<_> = members.iter().chain(as_such).collect();
            let members = members.into_iter().map(|member| self.plain(sort, member, span)).collect();
            world.categories.push(Category { name: Name::new(format!("{CATEGORY_MARK}{name}"), span), members });
        }
        self.declared.sort_by_key(|fact| (fact.sort as u8, fact.reach as u8, fact.name.text.clone()));
        let labels = self.declared.iter().filter(|fact| fact.sort == Sort::Label).map(|fact| fact.name.clone());
        world.categories.push(Category { name: Name::new(ANY_LABEL, span), members: labels.collect() });
        world.facts = self.declared;
    }
}
