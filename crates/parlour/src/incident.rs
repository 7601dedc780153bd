//! Events that the game raises.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Key, KindId, Particulars};
use parlour_model::{Nature, Sort};
use serde::{Deserialize, Serialize};

use crate::{Error, World};

/// Something that happened in the game, for the characters to react to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Incident {
    label: String,
    actor: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    witnesses: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    effects: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// By the label's further roles, such as `loot`: what fills each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    roles: BTreeMap<String, String>,
    /// Where it happened, if not where the actor was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    /// The guise that the actor was in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guise: Option<String>,
    /// Who saw the deed but not who did it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    glimpsed_by: Vec<String>,
    /// The id of the event that led to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cause: Option<u64>,
    /// The step at which it happened, if that has passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    when: Option<i64>,
}

impl Incident {
    /// `label` is one that the world declares, such as `stole`.
    pub fn new(label: impl Into<String>, actor: impl Into<String>) -> Self {
        Self { label: label.into(), actor: actor.into(), ..Self::default() }
    }

    /// To whom it was done.
    #[must_use]
    pub fn target(self, target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// Who saw it. Rules ask with `z saw stole(x)`.
    #[must_use]
    pub fn seen_by(self, witnesses: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { witnesses: witnesses.into_iter().map(Into::into).collect(), ..self }
    }

    /// Facts that it changes, such as `Odo has purse, not Mara has purse`.
    #[must_use]
    pub fn effects(self, effects: impl Into<String>) -> Self {
        Self { effects: Some(effects.into()), ..self }
    }

    /// The event in plain words, in place of the label's own summary.
    #[must_use]
    pub fn text(self, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    /// Fills one of the label's further roles, as `role("loot", "ring")` does for `label stole of loot`.
    #[must_use]
    pub fn role(mut self, role: impl Into<String>, id: impl Into<String>) -> Self {
        self.roles.insert(role.into(), id.into());
        self
    }

    /// Where it happened, if not where the actor was.
    #[must_use]
    pub fn place(self, place: impl Into<String>) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    /// The guise that the actor was in, to which those who saw it put it down.
    #[must_use]
    pub fn guise(self, guise: impl Into<String>) -> Self {
        Self { guise: Some(guise.into()), ..self }
    }

    /// Who saw the deed but not who did it.
    #[must_use]
    pub fn glimpsed_by(self, people: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { glimpsed_by: people.into_iter().map(Into::into).collect(), ..self }
    }

    /// The event that led to it, which `why` then reaches.
    #[must_use]
    pub fn cause(self, event: u64) -> Self {
        Self { cause: Some(event), ..self }
    }

    /// The step at which it happened. People date it so, though its effects and their feelings come now.
    #[must_use]
    pub fn when(self, step: i64) -> Self {
        Self { when: Some(step), ..self }
    }
}

impl World {
    pub(crate) fn raise_now(&mut self, incident: &Incident) -> Result<(), Error> {
        let Incident { label, actor, target, witnesses, effects, text, guise, glimpsed_by, cause, when, .. } = incident;
        let (kind, first) = (self.find_label(label)?, self.find_party(actor)?);
        let second = target.as_deref().map_or(Ok(CharacterId::NOBODY), |target| self.find_party(target))?;
        let onlookers = |ids: &[String]| {
            let mut people = self.find_characters(ids)?;
            people.retain(|&person| person != first);
            people.sort_unstable();
            people.dedup();
            Ok(people)
        };
        let (witnesses, mut glimpsers) = (onlookers(witnesses)?, onlookers(glimpsed_by)?);
        glimpsers.retain(|person| !witnesses.contains(person));
        let happened = when.map(|step| self.find_past_step(step)).transpose()?.filter(|&step| step < self.now());
        if first == second {
            return Err(Error::Request("for something done alone, leave the target out".to_owned()));
        } else if first.is_person() && happened.is_none() {
            self.find_living(actor)?;
        }
        if self.simulation.program().is_death(kind) {
            return Err(Error::Request(format!(
                "for a death, set `dead({actor})`, or give that as an event's `effects`"
            )));
        } else if !glimpsers.is_empty() {
            self.require_edition("a glimpse")?;
        }
        if guise.is_some() && !first.is_person() {
            return Err(Error::Request(format!("only a character can be in disguise, and `{actor}` is none")));
        }
        let effects = effects.as_ref().map(|effects| self.find_effects(effects)).transpose()?.unwrap_or_default();
        let incident = parlour_sim::Incident {
            label: Key { kind, first, second },
            particulars: self.find_particulars(kind, incident)?,
            guise: guise.as_deref().map(|guise| self.find_as(Nature::Guise, guise)).transpose()?,
            witnesses,
            glimpsers,
            effects: &effects,
            text: text.as_deref().map(str::trim).filter(|text| !text.is_empty()),
            cause: cause.map(|id| self.find_cause(id)).transpose()?,
            happened,
        };
        let raised = self.simulation.raise(incident);
        self.checked(raised)
    }

    fn find_label(&self, label: &str) -> Result<KindId, Error> {
        let program = self.simulation.program();
        let labels = || program.model.facts.iter().filter(|fact| fact.sort == Sort::Label).map(|fact| &fact.name);
        let name = labels().find(|name| name.text == label);
        let name = name.ok_or_else(|| Error::unknown("label", label, labels().map(|name| &*name.text)))?;
        program.vocabulary.fact(name).map_err(Error::request)
    }

    /// An event that is forgotten was a cause all the same.
    fn find_cause(&self, id: u64) -> Result<parlour_core::EventId, Error> {
        match u32::try_from(id).ok().filter(|_| (1..self.next_event()).contains(&id)) {
            Some(id) => Ok(parlour_core::EventId(id)),
            None => self.find_event(id).map(|event| event.id),
        }
    }

    fn find_particulars(&self, label: KindId, Incident { roles, place, .. }: &Incident) -> Result<Particulars, Error> {
        let (kind, mut particulars) = (self.simulation.program().vocabulary.kind(label), Particulars::NONE);
        for (role, id) in roles {
            let Some(declared) = kind.particulars.iter().find(|particular| particular.role == *role) else {
                let known: Vec<_> =
                    kind.particulars.iter().map(|particular| format!("`{}`", particular.role)).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let label = &kind.declared.name.text;
                return Err(Error::Request(format!(
                    "`{label}` has no role `{role}`; besides its actor and its target it has {known}"
                )));
            };
            particulars.0[declared.slot] = self.find_as(declared.nature, id)?;
        }
        if let Some(place) = place {
            let place = self.find_place_of_deed(place)?;
            if particulars.place().is_some_and(|stated| stated != place) {
                return Err(Error::Request("its `place` and its `roles` name different places".to_owned()));
            }
            particulars.0[Particulars::PLACE] = place;
        }
        Ok(particulars)
    }

    /// A place that the game has added counts as its kind.
    fn find_place_of_deed(&self, id: &str) -> Result<CharacterId, Error> {
        match self.view().terrain().place_named(id) {
            Some(added) => Ok(CharacterId::entity(Nature::Place, self.view().kind_of(added))),
            None => self.find_as(Nature::Place, id),
        }
    }
}
