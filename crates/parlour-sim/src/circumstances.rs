//! What few events have: particulars, a time in the past, and people who are not seen for who they are.

use parlour_core::{CharacterId, Key, Particulars, Step};
use parlour_model::Nature;
use parlour_rules::{Binding, Vocabulary};

use crate::record::{Event, Record};

#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    /// The further labels that give the particulars of its own.
    pub particulars: Vec<Key>,
    /// When it happened, if that was before it was recorded.
    pub happened: Option<Step>,
    /// The first that fools someone counts.
    pub masks: Vec<Mask>,
}

/// Someone who seemed to be a guise, or to those who only glimpsed them, nobody in particular.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    pub wearer: CharacterId,
    pub guise: CharacterId,
    /// Those who saw through a guise, or those who had only a glimpse.
    pub viewers: Vec<CharacterId>,
}

impl Mask {
    pub fn fools(&self, viewer: CharacterId) -> bool {
        viewer != self.wearer && self.viewers.contains(&viewer) == self.guise.is_unknown()
    }
}

impl Circumstances {
    pub(crate) fn is_plain(&self) -> bool {
        self.particulars.is_empty() && self.happened.is_none() && self.masks.is_empty()
    }

    /// Whom a viewer took someone for.
    #[inline]
    pub fn seen_by(&self, viewer: CharacterId, person: CharacterId) -> CharacterId {
        self.masks.iter().find(|mask| mask.wearer == person && mask.fools(viewer)).map_or(person, |mask| mask.guise)
    }

    pub fn fools(&self, viewer: CharacterId) -> bool {
        self.masks.iter().any(|mask| mask.fools(viewer))
    }

    pub fn key_seen_by(&self, viewer: CharacterId, key: Key) -> Key {
        Key { first: self.seen_by(viewer, key.first), second: self.seen_by(viewer, key.second), ..key }
    }

    /// With no viewer, as they were.
    #[inline]
    pub fn binding_seen_by(&self, viewer: Option<CharacterId>, binding: Binding) -> Binding {
        match viewer.filter(|_| !self.masks.is_empty()) {
            Some(viewer) => binding.map(|person| self.seen_by(viewer, person)),
            None => binding,
        }
    }

    /// The guise that someone was in.
    pub fn guise_of(&self, person: CharacterId) -> Option<CharacterId> {
        self.masks.iter().find(|mask| mask.wearer == person && mask.guise.is_known()).map(|mask| mask.guise)
    }
}

impl Record {
    #[inline]
    pub fn circumstances(&self) -> &Circumstances {
        static PLAIN: Circumstances = Circumstances { particulars: Vec::new(), happened: None, masks: Vec::new() };
        self.unusual.as_deref().unwrap_or(&PLAIN)
    }

    /// Those of one of its labels. Their place is the event's.
    pub fn particulars_of(&self, vocabulary: &Vocabulary, label: Key) -> Particulars {
        let mut particulars = vocabulary.particulars_among(label, self.circumstances().particulars.iter().copied());
        if particulars.place().is_none() {
            particulars.0[Particulars::PLACE] = self.place.unwrap_or(CharacterId::NOBODY);
        }
        particulars
    }
}

/// The step at which an event happened.
pub fn time_of(event: &Event) -> Step {
    event.detail.circumstances().happened.unwrap_or(event.step)
}

/// Whoever fills the roles of a fact's own lines: so many people, and then its particulars, known or not.
pub fn roles_of_fact(vocabulary: &Vocabulary, about: Key, people: usize, particulars: Particulars) -> Binding {
    let filler =
        |known: CharacterId, nature: Nature| if known.is_named() { known } else { CharacterId::unknown(nature) };
    let declared = vocabulary.kind(about.kind).particulars.iter();
    let declared = declared.map(|particular| filler(particulars.0[particular.slot], particular.nature));
    Binding::of([about.first, about.second].into_iter().take(people).chain(declared))
}
