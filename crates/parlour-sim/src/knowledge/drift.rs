//! How hearsay changes as it is passed on.

use parlour_core::{CharacterId, Key, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Name, Reach, Sort};

use crate::simulation::Simulation;

impl Simulation {
    /// Hearsay may grow into something worse, or its second person be taken for a lookalike whom the teller knows.
    pub(super) fn drifted(&self, belief: &Belief, teller: CharacterId, hearer: CharacterId) -> Option<Key> {
        let (knowledge, draw, about) =
            (self.program.knowledge.as_ref()?, self.own_stream("drift", teller), belief.about);
        // Nobody is in any doubt about what was done to themself.
        let is_fixed = belief.way != Way::Told
            || about.second == teller
            || [knowledge.lied, knowledge.betrayed].contains(&about.kind);
        if is_fixed || draw.below(1000) as i64 >= knowledge.drift.thousandths() {
            return None;
        }
        let muddled = match self.program.vocabulary.secret(about.kind)?.grows_into {
            Some(kind) => Key { kind, ..about },
            None => {
                let second = *draw.with(1).pick(&self.lookalikes(about, teller, hearer))?;
                Some(Key { second, ..about }).filter(|_| self.could_be_mistaken(belief, teller, second))?
            }
        };
        self.refutation(teller, &Belief { about: muddled, ..*belief }).is_none().then_some(muddled)
    }

    /// Of the teller's acquaintances, those who are most like a tale's second person.
    fn lookalikes(&self, about: Key, teller: CharacterId, hearer: CharacterId) -> Vec<CharacterId> {
        let Some([liking, ..]) = self.program.vocabulary.relations.filter(|_| about.second.is_person()) else {
            return Vec::new();
        };
        let mut others: Vec<_> = self.facts().ties_from(liking, teller).iter().map(|tie| tie.1).collect();
        others.retain(|other| ![about.first, about.second, hearer].contains(other));
        self.put_in_order(&mut others);
        let best = others.iter().map(|&other| self.resemblance(about.second, other)).max();
        others.retain(|&other| Some(self.resemblance(about.second, other)) == best);
        others
    }

    /// Whether two people have the same pronouns, and how many traits they were both written with.
    fn resemblance(&self, one: CharacterId, other: CharacterId) -> (bool, usize) {
        let [one, other] = [one, other].map(|person| &self.program.model.characters[person.index()]);
        let is_common = |name: &&Name| {
            self.program.vocabulary.fact(name).is_ok_and(|kind| self.program.vocabulary.secret(kind).is_none())
        };
        let shared =
            one.traits.iter().filter(is_common).filter(|name| other.traits.iter().any(|own| own.text == name.text));
        (one.pronouns.as_ref().map(|own| &own.text) == other.pronouns.as_ref().map(|own| &own.text), shared.count())
    }

    /// A stand-in is not where the tale came from, and is nothing to its first person that the real one is not.
    fn could_be_mistaken(&self, belief: &Belief, teller: CharacterId, stand_in: CharacterId) -> bool {
        let (about, outlook) = (belief.about, self.outlook(teller));
        if [belief.source, belief.origin].contains(&Some(stand_in)) {
            return false;
        }
        let is_known = |key: Key| {
            let is_it =
                |own: &Belief| self.is_same_fact(own.about, key) && own.value == Value::TRUE && own.is_believed();
            outlook.value(key) == Value::TRUE || self.beliefs(teller).any(is_it)
        };
        for (kind, info) in self.program.vocabulary.kinds() {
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
}
