//! What a scene or the host has someone say, and whether they mean it.

use parlour_core::{CharacterId, Key, Particulars, Step, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Flaw, Way};
use parlour_model::Reach;
use parlour_rules::{Binding, Confidence, Evidence};

use super::accounts::conflict;
use super::ask::{Question, answer, time_in_question, time_to_ask_about, whereabouts};
use super::claims::{affirms, beliefs, current_rules, is_same_claim, is_whereabouts, minor, said, version_of};
use super::tell::{Disclosed, Telling, disclose};
use super::truth::{is_true, occurrences};
use crate::commit::{Commit, Occasion};
use crate::program::{Assertion, Disclosure, Matter};
use crate::view::View;

/// What a scene has its people tell, ask and find out.
pub(crate) fn disclosures(view: View, occasion: &Occasion) -> Vec<Telling> {
    let written = occasion.scene.into_iter().flat_map(|scene| &view.program.scenes[scene].disclosures);
    let is_between_those_there = |disclosure: &&Disclosure| {
        let mut people =
            disclosure.teller.into_iter().chain([disclosure.hearer]).map(|term| occasion.binding.person(term));
        people.all(|person| person != CharacterId::SOMEBODY && occasion.is_there(person))
    };
    written
        .filter(is_between_those_there)
        .filter_map(|disclosure| resolve(view, disclosure, &occasion.binding))
        .collect()
}

fn resolve(view: View, disclosure: &Disclosure, people: &Binding) -> Option<Telling> {
    let (teller, hearer) = (disclosure.teller.map(|teller| people.person(teller)), people.person(disclosure.hearer));
    let is_absent = |person| view.roster().has_left(person) || view.is_dead(person);
    if teller == Some(hearer) || teller.is_some_and(is_absent) || is_absent(hearer) || view.is_asleep(hearer) {
        return None;
    }
    let Some(teller) = teller else {
        let Matter::Assertion(assertion) = &disclosure.matter else { return None };
        return Some(Telling::Finding(hearer, as_stated(view, assertion, people, [hearer; 2])))
            .filter(|_| view.has_beliefs());
    };
    let (outlook, asking) =
        (view.outlook(teller), |question| Some(answer(view, hearer, teller, question)).filter(|_| view.has_beliefs()));
    let (stated, liking) = match &disclosure.matter {
        Matter::Subject(subject) => return asking(Question::About(people.person(*subject))),
        Matter::Whereabouts(who, turns_ago) => {
            let (who, stated) = (people.person(*who), turns_ago.map(|turns| view.now() - Step::from(turns)));
            return asking(Question::Whereabouts(
                who,
                stated.unwrap_or_else(|| time_to_ask_about(view, [hearer, teller], who)),
            ));
        }
        Matter::Assertion(assertion) => (as_stated(view, assertion, people, [hearer, teller]), None),
        Matter::Confidence => {
            let secret = view.program.vocabulary.confidences().find_map(|secret| {
                let is_news = outlook.value(Key { kind: secret.known, first: hearer, second: teller }) == Value::FALSE;
                (is_news && view.liking(teller, hearer) >= secret.confidentiality)
                    .then(|| own_secret(view, secret, teller))?
            })?;
            (Belief::certain(secret, Way::Saw, view.now(), None), view.liking_key(teller, hearer))
        }
    };
    let evidence = liking.into_iter().chain([stated.about]).filter_map(|key| Evidence::of(&outlook, key)).collect();
    let told =
        Disclosed { evidence, is_wordless: disclosure.is_quiet, ..assertion(view, Some(teller), hearer, stated) };
    (!has_told(view, teller, hearer, &told.claim)).then_some(Telling::Told(told))
}

/// Whether, by the rules of edition 0.2, someone knows that another has this from them or with them already.
fn has_told(view: View, teller: CharacterId, hearer: CharacterId, claim: &Belief) -> bool {
    let spoken = said(view, teller).filter(|held| is_same_claim(view, &held.belief, claim));
    let told = version_of(view, teller, claim).filter(|held| held.times_told > 0);
    current_rules(view).is_some() && spoken.chain(told).any(|held| held.shared.contains(&hearer))
}

/// The claim in the author's words alone. Whereabouts with no time are of the time that `people` have in question.
fn as_stated(view: View, assertion: &Assertion, roles: &Binding, people: [CharacterId; 2]) -> Belief {
    let (mut about, mut particulars) = (assertion.slot.key(roles), Particulars::NONE);
    if about.second == CharacterId::FROM_ANYONE && current_rules(view).is_some() {
        (about.first, about.second) = (CharacterId::SOMEBODY, about.first);
    }
    for &(slot, term) in &assertion.particulars {
        particulars.0[slot] = roles.person(term);
    }
    let mut claim = Belief {
        value: if assertion.is_denial { Value::FALSE } else { Value::TRUE },
        particulars,
        is_dated: assertion.turns_ago.is_some(),
        ..Belief::certain(about, Way::Saw, view.now() - assertion.turns_ago.map_or(0, Step::from), None)
    };
    if is_whereabouts(view, &claim) && !claim.is_dated {
        (claim.since, claim.is_dated) = (time_in_question(view, people, about.first), true);
    }
    claim
}

/// Someone says that a thing is so. With the knowledge layer, it is a lie unless they believe it.
pub(super) fn assertion(view: View, teller: Option<CharacterId>, hearer: CharacterId, stated: Belief) -> Disclosed {
    let sincere = teller.and_then(|teller| as_believed(view, teller, &stated));
    let flaw = (sincere.is_none() && teller.is_some() && view.has_beliefs()).then_some(Flaw::Lie);
    let made_up = || teller.map_or(stated, |liar| covering(view, liar, stated));
    Disclosed { flaw, ..Disclosed::new(teller, hearer, sincere.unwrap_or_else(made_up)) }
}

/// A teller's own belief that says what is stated, and perhaps more.
fn as_believed(view: View, teller: CharacterId, stated: &Belief) -> Option<Belief> {
    let (about, rules) = (stated.about, current_rules(view));
    let is_own = view.program.vocabulary.is_about(teller, about);
    if is_whereabouts(view, stated) {
        let known = whereabouts(view, teller, about.first, stated.since)?;
        let is_same = known.about == about && known.value == stated.value;
        let is_elsewhere = stated.value == Value::FALSE && known.value == Value::TRUE && known.about != about;
        return (is_same || is_elsewhere).then_some(Belief { about, value: stated.value, ..known });
    } else if stated.value != Value::TRUE {
        let knows_better =
            |known: &Belief| known.is_affirmed() && (known.about == about || conflict(view, known, stated));
        let is_meant = if is_own { is_true(view, stated) } else { !beliefs(view, teller).any(knows_better) };
        return is_meant.then_some(Belief { way: if is_own { Way::Did } else { Way::Inferred }, ..*stated });
    }
    let is_in_time =
        |step: Step| !stated.is_dated || rules.is_some_and(|rules| (step - stated.since).abs() <= rules.moment);
    let own = match view.facts().cell(about).and_then(|cell| cell.entries().last()) {
        Some(_) if is_own && view.is_label(about) => {
            occurrences(view, stated).filter(|entry| is_in_time(entry.step)).last()
        }
        last => last.filter(|last| is_own && last.value == Value::TRUE),
    };
    if let Some(entry) = own {
        let since = if view.is_label(about) { entry.step } else { view.now() };
        let deed =
            entry.cause.event().and_then(|id| view.event(id)).filter(|_| rules.is_some() && view.is_label(about));
        let particulars =
            deed.map_or(stated.particulars, |deed| deed.detail.particulars_of(&view.program.vocabulary, about));
        return Some(Belief {
            deed: entry.cause.event(),
            particulars,
            ..Belief::certain(about, Way::Did, since, None)
        });
    }
    let says_so = |belief: &&Belief| {
        // Someone can tell a deed and leave out who did it.
        let unnamed = Belief { about: Key { first: CharacterId::SOMEBODY, ..belief.about }, ..**belief };
        affirms(view, if about.first.is_unknown() { &unnamed } else { belief }, about)
            && stated.particulars.are_among(belief.particulars)
            && is_in_time(belief.since)
    };
    let belief = beliefs(view, teller).filter(says_so).last()?;
    Some(Belief {
        about: if about.first.is_unknown() { about } else { belief.about },
        is_dated: stated.is_dated,
        ..*belief
    })
}

/// A lie about a real deed keeps that deed's time, and whichever of its particulars the liar does not change.
fn covering(view: View, liar: CharacterId, lie: Belief) -> Belief {
    let is_covered = |deed: &&Belief| {
        deed.is_affirmed()
            && deed.about.kind == lie.about.kind
            && (deed.about.second == lie.about.second || deed.particulars.share_a_role_with(lie.particulars))
    };
    let is_of_a_deed = current_rules(view).is_some()
        && view.is_label(lie.about)
        && lie.value == Value::TRUE
        && !is_whereabouts(view, &lie);
    match beliefs(view, liar)
        .filter(is_covered)
        .last()
        .filter(|deed| is_of_a_deed && view.now() - deed.since <= minor(view))
    {
        Some(deed) => Belief {
            since: if lie.is_dated { lie.since } else { deed.since },
            particulars: lie.particulars.filled_from(deed.particulars),
            ..lie
        },
        None => lie,
    }
}

/// A fact of this kind that holds of the teller.
fn own_secret(view: View, &Confidence { kind, .. }: &Confidence, teller: CharacterId) -> Option<Key> {
    let mut others = vec![CharacterId::NOBODY];
    if view.program.vocabulary.kind(kind).declared.reach != Reach::Personal {
        others = match view.facts().kind(kind).usually == Value::TRUE {
            true => view.cast().filter(|other| *other != teller).collect(),
            false => view.facts().ties_from(kind, teller).iter().map(|&(_, other)| other).collect(),
        };
        view.roster().put_in_order(&mut others);
    }
    let mut keys = others.into_iter().map(|second| Key { kind, first: teller, second });
    keys.find(|&key| view.facts().value(key) == Value::TRUE)
}

/// Has someone hear that a thing is so, from another or from nobody in particular.
pub(crate) fn plant(commit: &mut Commit, written: &Assertion, hearer: CharacterId, teller: Option<CharacterId>) {
    let view = commit.view();
    let stated = as_stated(view, written, &Binding::EMPTY, [hearer, teller.unwrap_or(hearer)]);
    let told = assertion(view, teller, hearer, stated);
    disclose(commit, Telling::Told(told), None);
}
