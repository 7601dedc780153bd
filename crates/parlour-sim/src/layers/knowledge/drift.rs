//! How hearsay changes as it is passed on.

use parlour_core::{CharacterId, Key, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Name, Reach, Sort};

use super::claims::{affirms, beliefs};
use super::confront::refutation;
use crate::view::View;

/// Hearsay may grow into something worse, or its second person be taken for a lookalike whom the teller knows.
pub(super) fn drifted(view: View, belief: &Belief, teller: CharacterId, hearer: CharacterId) -> Option<Key> {
    let (rules, draw, about) = (view.program.knowledge.as_ref()?, view.own_stream("drift", teller), belief.about);
    // Nobody is in any doubt about what was done to themself, or about who it was that died of it.
    let is_fixed = belief.way != Way::Told
        || about.second == teller
        || (about.second.is_person() && view.is_dead(about.second))
        || [rules.lied, rules.betrayed].contains(&about.kind);
    if is_fixed || draw.below(1000) as i64 >= rules.drift.thousandths() {
        return None;
    }
    let muddled = match view.program.vocabulary.secret(about.kind)?.grows_into {
        Some(kind) => Key { kind, ..about },
        None => {
            let second = *draw.with(1).pick(&lookalikes(view, about, teller, hearer))?;
            could_be_mistaken(view, belief, teller, second).then_some(Key { second, ..about })?
        }
    };
    refutation(view, teller, &Belief { about: muddled, ..*belief }).is_none().then_some(muddled)
}

/// Of the teller's acquaintances, those who are most like a tale's second person.
fn lookalikes(view: View, about: Key, teller: CharacterId, hearer: CharacterId) -> Vec<CharacterId> {
    let Some([liking, ..]) = view.program.vocabulary.relations.filter(|_| about.second.is_person()) else {
        return Vec::new();
    };
    let mut others: Vec<_> = view.facts().ties_from(liking, teller).iter().map(|&(_, other)| other).collect();
    others.retain(|other| ![about.first, about.second, hearer].contains(other));
    view.roster().put_in_order(&mut others);
    let best = others.iter().map(|&other| resemblance(view, about.second, other)).max();
    others.retain(|&other| Some(resemblance(view, about.second, other)) == best);
    others
}

/// Whether two people have the same pronouns, and how many traits they were both written with.
fn resemblance(view: View, one: CharacterId, other: CharacterId) -> (bool, usize) {
    let (program, roster) = (view.program, view.roster());
    let traits = |person: CharacterId| {
        program.model.characters.get(person.index()).into_iter().flat_map(|written| &written.traits)
    };
    let is_common =
        |name: &&Name| program.vocabulary.fact(name).is_ok_and(|kind| program.vocabulary.secret(kind).is_none());
    let shared = traits(one).filter(is_common).filter(|name| traits(other).any(|theirs| theirs.text == name.text));
    (roster.person(one).pronouns == roster.person(other).pronouns, shared.count())
}

/// A stand-in is not where the tale came from, and is nothing to its first person that the real one is not.
fn could_be_mistaken(view: View, belief: &Belief, teller: CharacterId, stand_in: CharacterId) -> bool {
    let (about, outlook) = (belief.about, view.outlook(teller));
    if [belief.source, belief.origin].contains(&Some(stand_in)) {
        return false;
    }
    let is_known =
        |key: Key| outlook.value(key) == Value::TRUE || beliefs(view, teller).any(|belief| affirms(view, belief, key));
    for (kind, info) in view.program.vocabulary.kinds() {
        let is_bond = matches!(info.declared.sort, Sort::Relationship | Sort::Trait);
        if !is_bond || info.link.is_some() || info.declared.reach == Reach::Personal {
            continue;
        }
        let ways =
            |other| [(about.first, other), (other, about.first)].map(|(first, second)| Key { kind, first, second });
        if ways(stand_in).into_iter().zip(ways(about.second)).any(|(new, old)| is_known(new) && !is_known(old)) {
            return false;
        }
    }
    true
}
