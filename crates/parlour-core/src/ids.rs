use parlour_model::Nature;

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
    /// A place in the cast, or past any cast an entity: a thing, a place, a group or a guise.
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

    /// Entities of the four natures take turns from here on. The first of each nature is the unknown one.
    const FIRST_ENTITY: u32 = 1 << 30;
    /// Who did a deed, to someone who did not see who.
    pub const SOMEBODY: Self = Self::unknown(Nature::Guise);

    /// An entity, by its place among those of its nature.
    pub const fn entity(nature: Nature, place: usize) -> Self {
        Self(Self::unknown(nature).0 + 4 * (place as u32 + 1))
    }

    /// What a line names where a particular is not known. No role is ever filled by it.
    pub const fn unknown(nature: Nature) -> Self {
        let nature = if matches!(nature, Nature::Person) { Nature::Guise } else { nature };
        Self(Self::FIRST_ENTITY + nature as u32 - 1)
    }

    #[inline]
    pub fn is_person(self) -> bool {
        self.0 < Self::FIRST_ENTITY
    }

    /// Whether it is a person or an entity, and not a blank.
    #[inline]
    pub fn is_named(self) -> bool {
        self < Self::FROM_ANYONE
    }

    #[inline]
    pub fn is_entity(self) -> bool {
        !self.is_person() && self.is_named()
    }

    pub fn is_unknown(self) -> bool {
        self.entity_slot().is_some_and(|slot| slot < 4)
    }

    /// Whether it is someone or something in particular.
    pub fn is_known(self) -> bool {
        self.is_named() && !self.is_unknown()
    }

    pub fn nature(self) -> Nature {
        self.entity_slot().map_or(Nature::Person, |slot| Nature::ALL[1 + slot % 4])
    }

    /// Whether it can fill a role of a nature.
    #[inline]
    pub fn is_a(self, nature: Nature) -> bool {
        if nature == Nature::Person { self.is_person() } else { self.nature() == nature && !self.is_unknown() }
    }

    /// A known entity's place among those of its nature.
    pub fn place_among_its_like(self) -> Option<usize> {
        (self.entity_slot()? / 4).checked_sub(1)
    }

    /// Its place among all entities.
    #[inline]
    pub fn entity_slot(self) -> Option<usize> {
        self.is_entity().then(|| (self.0 - Self::FIRST_ENTITY) as usize)
    }

    pub(crate) fn of_entity_slot(slot: usize) -> Self {
        Self(Self::FIRST_ENTITY + slot as u32)
    }
}
