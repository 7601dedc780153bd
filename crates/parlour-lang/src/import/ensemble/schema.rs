use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Domain, FactKind, Name, Number, Problem, Reach, Sort, Span, Truth};

use super::json::Json;
use super::quirk;
use crate::suggest::suggest;

/// Ensemble checks nothing in categories of these names.
const UNCHECKED: [&str; 4] = ["socialRecordLabel", "socialRecordLabelUndirected", "SFDBLabel", "SFDBLabelUndirected"];
#[rustfmt::skip]
const KEYS: [&str; 11] = [
    "category", "types", "isBoolean", "directionType", "defaultValue", "minValue", "maxValue", "duration", "actionable",
    "cloneEachTimeStep", "comment",
];

#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub sort: Sort,
    pub reach: Reach,
    pub domain: Domain,
    /// The bounds that the schema states, which rules must keep within.
    pub stated: (Option<Number>, Option<Number>),
    pub checked: bool,
}

struct Category {
    name: String,
    traits: Traits,
    /// In small letters, as Ensemble registers them.
    types: Vec<Name>,
    /// Each spelling that was used, which is a fact of its own, and the name that it gets.
    used: BTreeMap<String, Name>,
}

pub(super) struct Schema {
    categories: Vec<Category>,
    /// Types that several categories have. Their names need the category's in front.
    shared: BTreeSet<String>,
    owners: BTreeMap<String, usize>,
}

fn category(json: Json, problems: &mut Vec<Problem>) -> Result<Category, Problem> {
    let name = json.require("category")?.text()?;
    let checked = !UNCHECKED.contains(&name);
    if checked {
        json.only(&KEYS)?;
    }
    let direction = json.require("directionType")?;
    let reach = match direction.text()? {
        "undirected" => Reach::Personal,
        "directed" => Reach::Directed,
        "reciprocal" => Reach::Mutual,
        other => {
            let problem = direction.error("expected \"undirected\", \"directed\" or \"reciprocal\"");
            return Err(suggest(problem, other, ["undirected", "directed", "reciprocal"]));
        }
    };
    let mut bound = |key| json.get(key).map(|bound| bound.number(problems)).transpose();
    let stated = (bound("minValue")?, bound("maxValue")?);
    let (sort, domain) = if json.require("isBoolean")?.flag()? {
        let usually = json.get("defaultValue").map(Json::flag).transpose()?;
        let usually = usually.map_or(Truth::Unset, |flag| if flag { Truth::True } else { Truth::False });
        let lasts = json.get("duration").map(Json::whole).transpose()?;
        let sort = match (lasts, reach) {
            (Some(0), Reach::Personal | Reach::Directed) if usually != Truth::True => Sort::Label,
            (_, Reach::Mutual) => Sort::Relationship,
            (None, Reach::Personal) if name.to_lowercase().contains("trait") => Sort::Trait,
            _ => Sort::Status,
        };
        (sort, Domain::Flag { usually, lasts: lasts.map(|turns| turns.max(1)) })
    } else {
        let (low, high) = (stated.0.unwrap_or(Number::ZERO), stated.1.unwrap_or(Number::whole(100)));
        if low > high {
            return Err(json.error(format!("this category's range, from {low} to {high}, is empty")));
        }
        let usual = json.require("defaultValue")?;
        let usually = usual.number(problems)?;
        if !(low..=high).contains(&usually) {
            problems.push(Problem::warning(
                usual.span(),
                format!("this default is brought within the range, {low} to {high}"),
            ));
        }
        (Sort::Score, Domain::Score { usually: usually.clamp(low, high), low, high })
    };
    let types =
        json.require("types")?.items()?.into_iter().map(|own| Ok(Name::new(own.text()?.to_lowercase(), own.span())));
    let traits = Traits { sort, reach, domain, stated, checked };
    Ok(Category { name: name.to_owned(), traits, types: types.collect::<Result<_, Problem>>()?, used: BTreeMap::new() })
}

impl Schema {
    pub fn read<'a>(documents: impl Iterator<Item = Json<'a>>, problems: &mut Vec<Problem>) -> Self {
        let mut this = Self { categories: Vec::new(), shared: BTreeSet::new(), owners: BTreeMap::new() };
        for document in documents {
            for json in document.list("schema").map_err(|problem| problems.push(problem)).unwrap_or_default() {
                match category(json, problems) {
                    Ok(new) if this.categories.iter().any(|known| known.name == new.name) => {
                        let help = "if these files are separate projects, run one project's folder at a time";
                        problems
                            .push(json.error(format!("there is already a category named `{}`", new.name)).help(help));
                    }
                    Ok(new) => this.categories.push(new),
                    Err(problem) => problems.push(problem),
                }
            }
        }
        for (at, category) in this.categories.iter().enumerate() {
            for own in &category.types {
                if *this.owners.entry(own.text.clone()).or_insert(at) != at {
                    this.shared.insert(own.text.clone());
                }
            }
        }
        this
    }

    /// The fact that a predicate is about. Ensemble checks rules (`strict`), but takes any type in other files.
    pub fn resolve(
        &mut self,
        predicate: Json,
        strict: bool,
        problems: &mut Vec<Problem>,
    ) -> Result<(Name, Traits), Problem> {
        let (group, own) = (predicate.require("category")?, predicate.require("type")?);
        let (group_name, spelling) = (group.text()?, own.text()?);
        let Some(at) = self.categories.iter().position(|category| category.name == group_name) else {
            let problem = group.error(format!("the schema has no category `{group_name}`"));
            return Err(suggest(problem, group_name, self.categories.iter().map(|category| category.name.as_str())));
        };
        let (category, small) = (&self.categories[at], spelling.to_lowercase());
        let listed = category.types.iter().any(|known| known.text == small);
        if category.traits.checked && (!listed || small != spelling) {
            let problem = own.error(format!("the category `{group_name}` has no type `{spelling}`"));
            let problem = suggest(problem, spelling, category.types.iter().map(|known| known.text.as_str()));
            if strict && listed {
                return Err(
                    problem.help(format!("Ensemble puts the schema's types in small letters, so write `{small}`"))
                );
            } else if strict {
                return Err(problem);
            } else if !listed && !category.used.contains_key(spelling) {
                let message = format!("{}, so it becomes a fact of its own", problem.message);
                problems.push(Problem { help: problem.help, ..Problem::warning(own.span(), message) });
            }
        }
        let name = self.name(at, spelling, own.span());
        Ok((Name::new(name, own.span()), self.categories[at].traits))
    }

    fn name(&mut self, at: usize, spelling: &str, span: Span) -> String {
        let category = &mut self.categories[at];
        if !category.used.contains_key(spelling) {
            let taken = self.shared.contains(spelling) || *self.owners.entry(spelling.to_owned()).or_insert(at) != at;
            let name = if taken { format!("{}: {spelling}", category.name) } else { spelling.to_owned() };
            category.used.insert(spelling.to_owned(), Name::new(name, span));
        }
        category.used[spelling].text.clone()
    }

    /// A declaration for each spelling that was used, and for each type of the schema that none was.
    pub fn finish(&mut self, problems: &mut Vec<Problem>) -> Vec<FactKind> {
        let mut facts = Vec::new();
        for at in 0..self.categories.len() {
            let mut spellings = BTreeMap::<String, Vec<String>>::new();
            self.categories[at]
                .used
                .keys()
                .for_each(|own| spellings.entry(own.to_lowercase()).or_default().push(own.clone()));
            for unused in self.categories[at].types.clone().iter().filter(|own| !spellings.contains_key(&own.text)) {
                self.name(at, &unused.text, unused.span);
            }
            let Category { traits, used, .. } = &self.categories[at];
            for [one, other] in spellings.values().filter_map(|all| all.first_chunk()) {
                let message =
                    format!("`{one}` and `{other}` differ only in their capitals, and stay two separate facts");
                problems.push(quirk(1, used[one].span, message));
            }
            for name in used.values() {
                facts.push(match traits.sort {
                    Sort::Label => FactKind::new(name.clone(), Sort::Label, Reach::Directed),
                    sort => FactKind { domain: traits.domain, ..FactKind::new(name.clone(), sort, traits.reach) },
                });
            }
        }
        facts
    }
}
