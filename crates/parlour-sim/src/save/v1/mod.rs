//! Version 1 of the parts of a save that have the same shape as a live type had in release 0.1.
//!
//! These never change. When a live type does, its conversion here stops compiling, and is then written out by hand.

mod talk;
mod town;

use parlour_core::{CharacterId, EventId};
use parlour_life::Place;
use serde::{Deserialize, Serialize};

pub(super) use self::talk::{Conversation, Route, Shown};
pub(super) use self::town::{Intention, Leg, Life, Pose, Resident};

/// The form in a save of some live type.
pub(super) trait Frozen<Live> {
    fn freeze(live: &Live) -> Self;
    fn thaw(&self) -> Live;
}

/// Declares a frozen type, and converts it field by field to and from a live one with the same names.
macro_rules! frozen {
    ($(#[$own:meta])* struct $name:ident = $live:path { $($(#[$each:meta])* $field:ident: $type:ty),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$own])*
        pub(in crate::save) struct $name { $($(#[$each])* pub $field: $type),* }

        impl Frozen<$live> for $name {
            fn freeze(live: &$live) -> Self {
                Self { $($field: Frozen::freeze(&live.$field)),* }
            }

            fn thaw(&self) -> $live {
                $live { $($field: self.$field.thaw()),* }
            }
        }
    };
    ($(#[$own:meta])* enum $name:ident = $live:ty { $($variant:ident $(($($part:ident: $type:ty),*))?),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$own])*
        pub(in crate::save) enum $name { $($variant $(($($type),*))?),* }

        const _: () = {
            type Live = $live;
            impl Frozen<Live> for $name {
                fn freeze(live: &Live) -> Self {
                    match live { $(Live::$variant $(($($part),*))? => Self::$variant $(($(Frozen::freeze($part)),*))?),* }
                }

                fn thaw(&self) -> Live {
                    match self { $(Self::$variant $(($($part),*))? => Live::$variant $(($($part.thaw()),*))?),* }
                }
            }
        };
    };
}
use frozen;

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Frozen<$type> for $type {
            fn freeze(live: &Self) -> Self {
                live.clone()
            }

            fn thaw(&self) -> Self {
                self.clone()
            }
        }
    )*};
}

unchanged!(bool, i8, u8, i16, u16, i32, u32, i64, u64, usize, String, [String; 2]);
unchanged!(std::collections::VecDeque<String>, std::collections::BTreeMap<String, String>);

/// An id is saved as its number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Id(u32);

macro_rules! ids {
    ($($type:ident),*) => {$(
        impl Frozen<$type> for Id {
            fn freeze(live: &$type) -> Self {
                Self(live.0)
            }

            fn thaw(&self) -> $type {
                $type(self.0)
            }
        }
    )*};
}

ids!(CharacterId, EventId, Place);

impl<Live, Saved: Frozen<Live>> Frozen<Option<Live>> for Option<Saved> {
    fn freeze(live: &Option<Live>) -> Self {
        live.as_ref().map(Saved::freeze)
    }

    fn thaw(&self) -> Option<Live> {
        self.as_ref().map(Saved::thaw)
    }
}

impl<Live, Saved: Frozen<Live>> Frozen<Vec<Live>> for Vec<Saved> {
    fn freeze(live: &Vec<Live>) -> Self {
        live.iter().map(Saved::freeze).collect()
    }

    fn thaw(&self) -> Vec<Live> {
        self.iter().map(Saved::thaw).collect()
    }
}

impl<A, B, SavedA: Frozen<A>, SavedB: Frozen<B>> Frozen<(A, B)> for (SavedA, SavedB) {
    fn freeze((first, second): &(A, B)) -> Self {
        (SavedA::freeze(first), SavedB::freeze(second))
    }

    fn thaw(&self) -> (A, B) {
        (self.0.thaw(), self.1.thaw())
    }
}

frozen! {
    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    enum Presence = parlour_core::Presence { Onstage, Offstage, Left, Cut }
}

impl Presence {
    pub fn is_gone(self) -> bool {
        self.thaw().is_gone()
    }
}

frozen! { struct Context = crate::layers::learning::Context { temperament: usize, met: u16 } }
frozen! { struct Marker = crate::layers::learning::Marker { value: i16, times: u32, shaped_by: Vec<(Id, i16)> } }
frozen! { struct Episode = crate::layers::learning::Episode { context: Context, before: u32, ways: Vec<usize> } }
