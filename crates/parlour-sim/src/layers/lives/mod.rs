//! Whole lives. Ages, kinship and households are facts, and the lineage keeps what must outlast those.

mod bars;
mod births;
mod circle;
mod destiny;
mod era;
mod kin;
mod legacies;

use parlour_core::{Cause, CharacterId, Key, Step, Stream};
use parlour_model::{Number, Operation, Span};

pub use self::bars::is_courting_barred;
pub(crate) use self::bars::{barred_at_start, end_barred_courting, is_barred, is_scene_barred, is_told_in_vain};
pub(crate) use self::births::{Arrival, inborn, name_for};
pub(crate) use self::circle::circle_of;
pub(crate) use self::destiny::{play_fixed, prepare};
pub(crate) use self::era::Era;
pub use self::era::is_awaited;
pub(crate) use self::kin::{moving, settle_kin};
pub(crate) use self::legacies::{bequeath, pass_on_secrets};
use crate::commit::Commit;
use crate::program::LivesRules;
use crate::shared::{Biography, End};
use crate::view::View;

/// In whole years.
pub fn age_of(view: View, rules: &LivesRules, person: CharacterId) -> i64 {
    view.number(rules.age, person, CharacterId::NOBODY).thousandths().div_euclid(1000)
}

/// Whether someone has neither died nor left.
pub fn is_living(view: View, person: CharacterId) -> bool {
    view.roster().is_present(person) && !view.is_dead(person)
}

/// It is false of nobody, and of anyone in a world without `lives`.
pub(crate) fn is_child(view: View, person: CharacterId) -> bool {
    view.program.lives.as_ref().is_some_and(|rules| person.is_person() && age_of(view, rules, person) < rules.adulthood)
}

/// Whether something is so long past that it is a memory, and no longer news.
pub(crate) fn is_long_ago(view: View, step: Step) -> bool {
    view.program.lives.as_ref().is_some_and(|rules| view.now() - step >= rules.year / 2)
}

/// Whether something that is long past concerns anyone living, or else one of someone's own parents or grandparents.
pub(crate) fn still_matters(view: View, me: CharacterId, Key { first, second, .. }: Key) -> bool {
    let parents = |person| view.lineage().of(person).map_or(&[][..], |own| &own.parents[..]);
    let is_forebear = |one| parents(me).iter().any(|&parent| parent == one || parents(parent).contains(&one));

    [first, second].into_iter().any(|one| one.is_person() && (is_living(view, one) || is_forebear(one)))
}

/// The step that this one stands for. They differ only in a history, whose few days stand for a whole year.
fn today(view: View) -> Step {
    view.era().map_or(view.now(), |era| era.date_of(view.now()))
}

/// The longest listed surname that a name ends in, or else its last word.
fn family_of(view: View, name: &str) -> String {
    let listed = view.program.model.population.name_lists.iter().flat_map(|list| &list.names);
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    let fitting =
        listed.map(|own| &*own.text).filter(|own| name.strip_suffix(own).is_some_and(|rest| rest.ends_with(' ')));
    fitting.max_by_key(|own| own.len()).or(name.rsplit(' ').next()).unwrap_or(name).to_owned()
}

/// Gives a biography to those of some people who lack one, and with that their kin and their housemates.
pub(crate) fn arrive(commit: &mut Commit, people: &[CharacterId]) {
    let Some(rules) = &commit.program.lives else { return };
    let new = Vec::from_iter(people.iter().copied().filter(|&person| commit.view().lineage().of(person).is_none()));
    let is_under_way = commit.view().lineage().all().next().is_some();
    for &person in &new {
        let (view, age) = (commit.view(), age_of(commit.view(), rules, person));
        let parent = kin::tied_to(view, rules.parent, person).next().filter(|_| is_under_way && age == 0);
        let since_birthday = match parent {
            Some(_) => 0,
            None => view.mix_people(Stream::new(view.seed(), "birthday"), [person]).below(rules.year as usize) as Step,
        };
        let last_birthday = today(view) - since_birthday;
        let biography = Biography {
            family: family_of(view, view.roster().name(person)).into(),
            born: last_birthday - age * rules.year,
            next_birthday: last_birthday + rules.year,
            ..Biography::default()
        };
        commit.lineage().insert(person, biography);
    }
    kin::arrive(commit, rules, &new);
    for &person in people {
        mind_infancy(commit, rules, person);
    }
}

/// Someone is kept off stage while they are too young, or are awaited.
fn mind_infancy(commit: &mut Commit, rules: &LivesRules, person: CharacterId) {
    let is_too_young = age_of(commit.view(), rules, person) < rules.infancy || is_awaited(commit.view(), person);
    if commit
        .lineage()
        .of_mut(person)
        .is_some_and(|own| std::mem::replace(&mut own.is_too_young, is_too_young) != is_too_young)
    {
        commit.set_offstage(person, is_too_young);
    }
}

/// Everyone whose birthday has come by a date is a year older. That is no event.
pub(crate) fn keep_birthdays(commit: &mut Commit, date: Step) {
    let Some(rules) = &commit.program.lives else { return };
    let view = commit.view();
    let is_due = |&person: &CharacterId| view.lineage().of(person).is_some_and(|own| own.next_birthday <= date);
    let mut due = Vec::from_iter(view.cast().filter(is_due));
    view.roster().put_in_order(&mut due);
    for person in due {
        let older = Operation::Add(Number::ONE);
        commit.write(Key::personal(rules.age, person), older, Cause::given(Span::NOWHERE));
        let age = age_of(commit.view(), rules, person);
        if let Some(own) = commit.lineage().of_mut(person) {
            (own.born, own.next_birthday) = (own.next_birthday - age * rules.year, own.next_birthday + rules.year);
        }
        if is_awaited(commit.view(), person) {
            destiny::bring_on_if_due(commit, rules, person);
        }
    }
    settle_kin(commit);
}

/// Someone has died, left or come back to life.
pub(crate) fn note_fate(commit: &mut Commit, person: CharacterId, has_left: bool) {
    let (view, Some(rules)) = (commit.view(), &commit.program.lives) else { return };
    let (is_death, step) = (view.is_dead(person), today(view));
    let end = End { step, age: age_of(view, rules, person), is_death };
    let Some(own) = commit.lineage().of_mut(person) else { return };
    if is_death || has_left {
        own.end.get_or_insert(end);
    } else if own.end.take().is_some() && own.next_birthday < step {
        // Nobody ages in the grave.
        own.next_birthday += (step - own.next_birthday + rules.year) / rules.year * rules.year;
    }
}
