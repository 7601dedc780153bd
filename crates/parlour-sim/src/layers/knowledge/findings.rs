//! What people believe of where objects lie. These are not told, and take up none of their memory for deeds.

use parlour_core::{CharacterId, Step};

use super::Knowledge;
use crate::view::View;

/// Minutes after which something that was missing is expected back.
const EXPECTED_BACK: f64 = 360.0;

/// What someone last knew of an object at their place of a kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    pub object: usize,
    pub place: usize,
    pub was_there: bool,
    pub step: Step,
}

impl Knowledge {
    pub fn find(&mut self, person: CharacterId, finding: Finding) {
        let findings = self.findings.entry(person);
        findings.retain(|earlier| (earlier.object, earlier.place) != (finding.object, finding.place));
        findings.push(finding);
    }
}

/// The earliest first.
pub fn findings(view: View<'_>, person: CharacterId) -> &[Finding] {
    &view.knowledge().findings[person]
}

/// Whether someone believes that an object lies at their place of a kind.
pub fn expects(view: View, person: CharacterId, object: usize, place: usize) -> bool {
    let model = &view.program.model;
    let is_fresh =
        |step| model.settings.clock.is_some_and(|clock| view.now() - step < clock.minutes(EXPECTED_BACK).into());
    match findings(view, person).iter().find(|finding| (finding.object, finding.place) == (object, place)) {
        Some(finding) if finding.was_there || is_fresh(finding.step) => finding.was_there,
        _ => model.life.objects[object].stocks.iter().any(|(_, kind)| kind.text == model.life.places[place].name.text),
    }
}
