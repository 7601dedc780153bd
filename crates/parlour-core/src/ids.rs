/// A count of steps. Play starts at 0, and backstory lies before it.
pub type Step = i64;

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type!(
    /// A place in the cast.
    CharacterId
);
index_type!(
    /// A kind of fact.
    KindId
);
index_type!(
    /// A place in the chronicle, counted from 1.
    EventId
);

impl CharacterId {
    /// The second person of a personal fact. With a label it means "to anyone, or to no one".
    pub const NOBODY: Self = Self(u32::MAX);
    /// The second person under which a label is filed with its target, whoever did it.
    pub const FROM_ANYONE: Self = Self(u32::MAX - 1);

    pub fn is_person(self) -> bool {
        self < Self::FROM_ANYONE
    }
}
