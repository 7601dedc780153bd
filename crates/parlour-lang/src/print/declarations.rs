use parlour_model::{Domain, FactKind, Link, Name, Phrase, Reach, Settings, Sort, Text, Truth};

use super::conditions::{join, truth, turns};
use super::name;
use super::page::{Page, text};
use crate::parse::SWITCHES;

fn names<'a>(names: impl IntoIterator<Item = &'a Name>) -> impl Iterator<Item = String> {
    names.into_iter().map(|each| name(&each.text))
}

/// The `called` line, unless the name says the same.
pub(super) fn called(called: &Text, own: &Name) -> Option<String> {
    (called.as_plain() != Text::naming(own).as_plain()).then(|| format!("called {}", text(called)))
}

pub(super) fn phrase(keyword: &str, phrase: &Phrase) -> String {
    format!("{keyword} {} {}", name(&phrase.name.text), text(&phrase.text))
}

fn fact_head(fact: &FactKind) -> String {
    let sort = match fact.sort {
        Sort::Trait => "trait",
        Sort::Status => "status",
        Sort::Relationship => "relationship",
        Sort::Score => "score",
        Sort::Label => "label",
    };
    match fact.reach {
        reach if reach == fact.sort.usual_reach() => sort.to_owned(),
        Reach::Personal => format!("personal {sort}"),
        Reach::Directed => format!("directed {sort}"),
        Reach::Mutual => format!("mutual {sort}"),
    }
}

fn fact_tail(domain: Domain) -> String {
    match domain {
        Domain::Score { usually, low, high } => format!(" from {low} to {high}, usually {usually}"),
        Domain::Flag { usually, lasts } => {
            let lasts = lasts.map(|count| format!(" lasts {}", turns(count))).unwrap_or_default();
            if usually == Truth::False { lasts } else { format!("{lasts}, usually {}", truth(usually)) }
        }
    }
}

impl Page<'_> {
    pub fn declarations(&mut self) {
        let world = self.world;
        self.settings();
        let plain = |fact: &FactKind| called(&fact.called, &fact.name).is_none();
        let alike = |a: &FactKind, b: &FactKind| (a.sort, a.reach, a.domain) == (b.sort, b.reach, b.domain);
        for run in world.facts.chunk_by(|a, b| alike(a, b) && plain(a) && plain(b)) {
            self.list(0, &fact_head(&run[0]), names(run.iter().map(|fact| &fact.name)), &fact_tail(run[0].domain));
            called(&run[0].called, &run[0].name).into_iter().for_each(|line| self.line(1, line));
        }
        self.gap();
        for category in &world.categories {
            self.list(0, &format!("category {}:", name(&category.name.text)), names(&category.members), "");
        }
        self.gap();
        for thing in &world.things {
            let is = if thing.qualities.is_empty() { "" } else { " is" };
            self.list(0, &format!("thing {}{is}", name(&thing.name.text)), names(&thing.qualities), "");
            called(&thing.called, &thing.name).into_iter().for_each(|line| self.line(1, line));
        }
        self.gap();
        for set in world.pronouns.iter().filter(|set| !set.built_in) {
            let words = join(&set.words, ", ", |word| name(word.as_plain().unwrap_or_default()));
            self.line(
                0,
                format!("pronouns {}{}: {words}", name(&set.name.text), if set.plural { " plural" } else { "" }),
            );
        }
        world.phrases.iter().filter(|each| !each.built_in).for_each(|each| self.line(0, phrase("phrase", each)));
    }

    fn settings(&mut self) {
        let (world, mut usual) = (self.world, Settings::default());
        let mut own = world.settings.clone();
        self.line(0, world.title.as_ref().map_or("world".to_owned(), |title| format!("world {}", text(title))));
        let mut lines: Vec<_> = world.about.iter().map(|about| format!("about {}", text(about))).collect();
        lines.extend(world.language.iter().map(|language| format!("language {}", name(language))));
        for (on, off, switch) in SWITCHES {
            let value = *switch(&mut own);
            lines.extend((value != *switch(&mut usual)).then(|| if value { on } else { off }.to_owned()));
        }
        let stale = own.stale_turns != usual.stale_turns;
        lines.extend(stale.then(|| format!("outcomes stay stale for {}", turns(own.stale_turns))));
        lines.extend((own.repeat_cost != usual.repeat_cost).then(|| format!("repeating costs {}", own.repeat_cost)));
        lines.extend((own.accept_from != usual.accept_from).then(|| format!("accept from {}", own.accept_from)));
        lines.into_iter().for_each(|line| self.line(1, line));
        self.gap();
    }

    pub fn cast(&mut self) {
        for character in &self.world.characters {
            let is = if character.traits.is_empty() { "" } else { " is" };
            self.list(0, &format!("character {}{is}", name(&character.name.text)), names(&character.traits), "");
            let mut lines: Vec<_> = called(&character.called, &character.name).into_iter().collect();
            lines.extend(character.about.iter().map(|about| format!("about {}", text(about))));
            lines.extend(character.pronouns.iter().map(|set| format!("pronouns {}", name(&set.text))));
            lines.extend(character.locutions.iter().map(|locution| phrase("says", locution)));
            lines.iter().for_each(|line| self.line(1, line));
            for link in Link::ALL.into_iter().filter(|link| character.things.iter().any(|own| own.0 == *link)) {
                let things = character.things.iter().filter(|own| own.0 == link).map(|own| &own.1);
                self.list(1, link.name(), names(things), "");
            }
            if !lines.is_empty() {
                self.gap();
            }
        }
    }
}
