//! What passes to an heir.

use parlour_core::{CharacterId, EventId, Key, Value};
use parlour_model::{Domain, Link, Operation};
use parlour_rules::{Binding, Evidence};

use crate::commit::{Commit, Occasion};
use crate::layers::knowledge;
use crate::program::Passage;
use crate::view::View;

/// Adds a scene's legacies to its writes. The dead give up what they leave, and the living keep it too, but for things.
pub(crate) fn bequeath(view: View, occasion: &mut Occasion, passage: &Passage) {
    let &Passage::Legacy { heir, from, ref kinds, has_things, .. } = passage else { return };
    let [heir, from] = [heir, from].map(|term| occasion.binding.person(term));
    if heir == from || !heir.is_person() || !from.is_person() {
        return;
    }
    for (key, _) in view.facts().cells_of(from) {
        let (kind, value) = (view.program.vocabulary.kind(key.kind), view.value(key));
        let is_thing = has_things && matches!(kind.link, Some(Link::Has | Link::Owns));
        if value == kind.usually() || !(is_thing || kinds.contains(&key.kind)) {
            continue;
        }
        let (gain, loss) = match kind.declared.domain {
            Domain::Score { usually, .. } => (Operation::Add(value.0 - usually), Operation::Set(usually)),
            Domain::Flag { .. } if value == Value::TRUE => (Operation::START, Operation::End),
            Domain::Flag { .. } => continue,
        };
        // Nobody owes themself, or bears themself a grudge.
        occasion.writes.extend((key.second != heir).then_some((Key { first: heir, ..key }, gain)));
        occasion.writes.extend((is_thing || view.is_dead(from)).then_some((key, loss)));
        occasion.evidence.extend(Evidence::of(view.facts(), key));
    }
}

/// The heirs of a scene that has just been played are told the secrets that it leaves them.
pub(crate) fn pass_on_secrets(commit: &mut Commit, scene: usize, people: Binding, event: EventId) {
    for passage in &commit.program.scenes[scene].passages {
        if let &Passage::Legacy { heir, from, has_secrets: true, .. } = passage {
            let pair @ [_, heir] = [from, heir].map(|term| people.person(term));
            if pair.into_iter().all(CharacterId::is_person) && commit.view().is_onstage(heir) {
                knowledge::hand_down_secrets(commit, pair, event);
            }
        }
    }
}
