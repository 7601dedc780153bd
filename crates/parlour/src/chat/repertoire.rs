//! A world's AIML: one copy of each file, however many people speak from it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use parlour_core::CharacterId;
use parlour_sim::View;
use parlour_talk::{Brain, Mention, Site, Substitutions, is_talk_file};

use super::deeds::ORDERS;
use super::english::Subjects;
use crate::{Problem, Severity, World};

const EVERYDAY: [(&str, &[u8]); 3] = [
    ("answers.aiml", include_bytes!("everyday/answers.aiml")),
    ("deeds.aiml", include_bytes!("everyday/deeds.aiml")),
    ("rewordings.aiml", include_bytes!("everyday/rewordings.aiml")),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Character(String),
    Role(String),
    Everyone,
}

#[derive(Default)]
pub(crate) struct Repertoire {
    /// Each with the name of one of its files.
    own: BTreeMap<Owner, (String, Brain)>,
    /// Read when someone first speaks.
    stock: OnceLock<(Brain, Substitutions)>,
    subjects: OnceLock<Subjects>,
}

pub(super) fn problem_at(site: &Site, severity: Severity, message: String) -> Problem {
    let (file, line) = (Some(site.file.clone()), Some(site.line));
    Problem {
        severity,
        message,
        help: None,
        file,
        line,
        column: None,
        excerpt: None,
        skippable: severity == Severity::Error,
    }
}

/// `roles/potter.aiml` and `roles/potter/any.aiml` are the potters', and likewise under `characters`.
fn owner(file: &str) -> Owner {
    let parts: Vec<_> = file.rsplit_once('.').map_or(file, |own| own.0).rsplit(['/', '\\']).take(3).collect();
    let owned = |pair: &[&str]| match pair[1] {
        "roles" => Some(Owner::Role(pair[0].to_owned())),
        "characters" => Some(Owner::Character(pair[0].to_owned())),
        _ => None,
    };
    parts.windows(2).find_map(owned).unwrap_or(Owner::Everyone)
}

impl Repertoire {
    pub fn of<'a>(all: impl Iterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for (name, bytes) in all.filter(|(name, _)| is_talk_file(name)) {
            files.entry(owner(name)).or_default().push((name, bytes));
        }
        Self {
            own: files.into_iter().map(|(owner, files)| (owner, (files[0].0.to_owned(), Brain::of(files)))).collect(),
            ..Self::default()
        }
    }

    pub fn stock(&self) -> &(Brain, Substitutions) {
        self.stock.get_or_init(|| {
            let mut brain = Brain::of(EVERYDAY);
            brain.stands_alone = true;
            (brain, Substitutions::default())
        })
    }

    pub fn subjects(&self, view: View) -> &Subjects {
        self.subjects.get_or_init(|| Subjects::of(view))
    }

    /// What someone speaks from, their own first.
    pub fn layers(&self, world: &World, me: CharacterId) -> Vec<&Brain> {
        let roles = world.view().roles_held(me).map(|role| Owner::Role(role.text.clone()));
        let owners = [Owner::Character(world.id_of(me))].into_iter().chain(roles).chain([Owner::Everyone]);
        owners.filter_map(|owner| self.own.get(&owner)).map(|own| &own.1).chain([&self.stock().0]).collect()
    }

    /// What is amiss in the files, and whatever they name that the world lacks.
    pub fn problems(&self, world: &World) -> Vec<Problem> {
        let (model, mut problems) = (&world.simulation.program().model, Vec::new());
        for (owner, (file, brain)) in &self.own {
            let stray = match owner {
                Owner::Role(name) => lacks("role", name, model.institution.roles.iter().map(|own| &*own.text)),
                Owner::Character(name) => lacks("character", name, world.ids()),
                Owner::Everyone => None,
            };
            let site = Site { file: file.clone(), line: 1 };
            problems.extend(stray.map(|message| {
                problem_at(&site, Severity::Warning, format!("nobody speaks from this file: {message}"))
            }));
            problems
                .extend(brain.warnings.iter().map(|own| problem_at(&own.site, Severity::Warning, own.message.clone())));
            problems.extend(
                brain
                    .mentions
                    .iter()
                    .filter_map(|own| Some(problem_at(&own.site, Severity::Error, fault(world, own)?))),
            );
        }
        problems
    }
}

fn lacks<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    let hint = || {
        crate::did_you_mean(name, known.clone()).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
    };
    known.clone().all(|own| own != name).then(|| format!("there is no {what} named `{name:.60}`{}", hint()))
}

fn fault(world: &World, Mention { attribute, value, .. }: &Mention) -> Option<String> {
    let model = &world.simulation.program().model;
    match *attribute {
        "exchange" => lacks(
            "exchange of two people",
            value,
            model
                .exchanges
                .iter()
                .filter(|own| own.target.is_some() && !own.is_bark && !own.is_step)
                .map(|own| &*own.name.text),
        ),
        "rumour" => lacks("secret or piece of news", value, model.mind.secrets.iter().map(|own| &*own.name.text)),
        "order" => lacks("order", value, ORDERS.into_iter()),
        _ => world
            .glossary()
            .conditions(value)
            .err()
            .map(|problem| format!("in `when=\"{value:.60}\"`: {}", problem.message)),
    }
}
