//! What the host has pinned keeps its value through any edit, or the save is refused.

use parlour_core::{Key, Value, Viewpoint};
use parlour_model::{Domain, Link};

use super::SaveError;
use super::restore::{Checked, RestoreError, Restorer};
use super::snapshot::{self as saved, Second};

impl Restorer<'_> {
    /// The pin must have been through [`Restorer::key`], which checks its numbers.
    fn clash(&self, pin: saved::Key, trouble: &str) -> RestoreError {
        let kind = &self.snapshot.facts.kinds[pin.kind as usize];
        let name = |person: u32| self.snapshot.cast.people.get(person as usize).map_or("", |person| &person.id);
        let people = match pin.second {
            Second::Person(second) => format!("{}, {}", name(pin.first), name(second)),
            _ => name(pin.first).to_owned(),
        };
        let fact = match kind.namespace.as_str() {
            "fact" => format!("{}({people})", kind.name),
            link => format!("{people} {link} {}", kind.name),
        };
        let mend = "undo that edit, or unpin it before making the edit";
        RestoreError::Save(SaveError::Clash(format!("it has `{fact}` pinned, and {trouble}; {mend}")))
    }

    /// Refuses a value that today's range would move.
    pub(super) fn require_in_range(&self, pin: saved::Key, key: Key, value: Value) -> Checked<()> {
        match self.program.vocabulary.kind(key.kind).declared.domain {
            Domain::Score { low, high, .. } if !(low..=high).contains(&value.0) => {
                Err(self.clash(pin, &format!("its value of {} is outside the range from {low} to {high}", value.0)))
            }
            _ => Ok(()),
        }
    }

    /// Each pin, with the key that it has today.
    pub(super) fn pins(&self) -> Checked<Vec<(saved::Key, Key)>> {
        let mut pins = Vec::new();
        for &pin in &self.snapshot.facts.pinned {
            let key = self.key(pin)?;
            let mut people = key.into_iter().flat_map(|key| [key.first, key.second]).filter(|person| person.is_named());
            let trouble = match (key, people.find(|&person| self.roster.has_left(person))) {
                (Some(key), None) => {
                    pins.push((pin, key));
                    continue;
                }
                (None, _) => "the source no longer has that kind of fact, or has changed its sort".to_owned(),
                (_, Some(gone)) => {
                    format!("`{}` is no longer in the source", self.roster.id(gone))
                }
            };
            // A face that was put on goes with whoever wore it, or with the emotion layer.
            if self.snapshot.facts.kinds[pin.kind as usize].namespace != Link::Shows.name() {
                return Err(self.clash(pin, &trouble));
            }
        }
        Ok(pins)
    }

    /// A fact that was pinned at its usual value has no entry. It needs one if today's source would give it another.
    pub(super) fn value_to_hold(&self, pin: saved::Key, key: Key) -> Checked<Option<Value>> {
        let (value, kind) =
            (self.value(self.snapshot.facts.kinds[pin.kind as usize].usually)?, self.program.vocabulary.kind(key.kind));
        self.require_in_range(pin, key, value)?;
        let is_at_risk = value != kind.usually() || kind.declared.fills.is_some() || self.written.cell(key).is_some();
        Ok(Some(value).filter(|&value| is_at_risk && value != Value::UNSET))
    }
}
