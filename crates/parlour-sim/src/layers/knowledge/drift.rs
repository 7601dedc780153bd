//! How hearsay changes as it is passed on.

use parlour_core::{CharacterId, Key, KindId, Particulars, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Link, Name, Nature, Reach, Sort};

use super::claims::{affirms, beliefs, names};
use super::confront::refutation;
use crate::layers::lives;
use crate::view::View;

/// Hearsay may grow into something worse, lose or change a particular, or have its second person taken for a lookalike.
pub(super) fn drifted(view: View, belief: &Belief, teller: CharacterId, hearer: CharacterId) -> Option<Belief> {
    let (rules, draw, about) = (view.program.knowledge.as_ref()?, view.own_stream("drift", teller), belief.about);
    // Nobody is in any doubt about what was done to themself, or about who it was that died of it.
    let is_fixed = belief.way != Way::Told
        || about.second == teller
        || (about.second.is_person() && view.is_dead(about.second))
        || [rules.lied, rules.betrayed].contains(&about.kind)
        || [rules.wore, rules.was_at].contains(&Some(about.kind));
    if is_fixed || draw.below(1000) as i64 >= rules.drift.thousandths() {
        return None;
    }
    let declared = view.program.vocabulary.kind(about.kind).particulars.iter().map(|particular| particular.slot);
    let known: Vec<_> = declared.filter(|&slot| belief.particulars.0[slot].is_known()).collect();
    // Each particular is as likely to go astray as the rest of the tale.
    let mut muddled = *belief;
    muddled.about = match view.program.vocabulary.secret(about.kind)?.grows_into {
        _ if let Some(&slot) = known.get(draw.with(2).below(known.len() + 1)) => {
            let others = others_like(view, belief, belief.particulars.0[slot], [teller, hearer]);
            muddled.particulars.0[slot] = draw.with(3).pick(&others).copied().unwrap_or(CharacterId::NOBODY);
            about
        }
        Some(kind) => {
            muddled.particulars = carried_over(view, belief, kind);
            Key { kind, ..about }
        }
        None => {
            let second = *draw.with(1).pick(&lookalikes(view, about, teller, hearer))?;
            could_be_mistaken(view, belief, teller, second).then_some(Key { second, ..about })?
        }
    };
    (refutation(view, teller, &muddled).is_none() && !lives::is_told_in_vain(view, &muddled)).then_some(muddled)
}

/// The particulars of a tale that has grown into another kind, which keeps those that it has a word for.
fn carried_over(view: View, belief: &Belief, grown: KindId) -> Particulars {
    let (vocabulary, mut particulars) = (&view.program.vocabulary, Particulars::NONE);
    particulars.0[Particulars::PLACE] = belief.particulars.0[Particulars::PLACE];
    for new in &vocabulary.kind(grown).particulars {
        if let Some(old) =
            vocabulary.kind(belief.about.kind).particular(&new.word).filter(|old| old.nature == new.nature)
        {
            particulars.0[new.slot] = belief.particulars.0[old.slot];
        }
    }
    particulars
}

/// What a particular could be taken for: a thing with a quality in common, another public place, or a lookalike.
fn others_like(view: View, belief: &Belief, real: CharacterId, [teller, hearer]: [CharacterId; 2]) -> Vec<CharacterId> {
    let (model, roster) = (&view.program.model, view.roster());
    let qualities = |thing: CharacterId| {
        let declared = roster.entity(thing).and_then(|thing| model.things.get(thing.like?));
        declared.into_iter().flat_map(|thing| &thing.qualities).map(|quality| &quality.text)
    };
    let mut others = match real.nature() {
        Nature::Person => lookalikes(view, Key { second: real, ..belief.about }, teller, hearer),
        Nature::Thing => {
            let declared = roster.entities(Nature::Thing).take(model.things.len());
            declared
                .filter(|&other| {
                    roster.name(other) != roster.name(real)
                        && qualities(other).any(|quality| qualities(real).any(|own| own == quality))
                })
                .collect()
        }
        Nature::Place => {
            let places = roster.entities(Nature::Place).zip(&model.life.places);
            places.filter(|(_, kind)| kind.tenant.is_none()).map(|(place, _)| place).collect()
        }
        Nature::Group | Nature::Guise => Vec::new(),
    };
    others.retain(|&other| !names(belief, other));
    roster.put_named_in_order(&mut others);
    others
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
    // Everyone knows whose a thing is.
    let is_owner = |thing| {
        view.program
            .vocabulary
            .link_key(Link::Owns, about.second, thing)
            .is_some_and(|key| view.value(key) == Value::TRUE)
    };
    if [belief.source, belief.origin].contains(&Some(stand_in)) || belief.particulars.0.into_iter().any(is_owner) {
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
