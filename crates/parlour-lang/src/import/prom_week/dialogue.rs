//! An instantiation's lines, as a scene.

use parlour_model::{Line, Name, Phrase, Problem, Scene};

use super::predicates::Phase;
use super::templates::Setting;
use super::xml::Xml;
use super::{Importer, ROLES, role};

const TOPICS: [&str; 3] = ["ToC1", "ToC2", "ToC3"];
/// Attributes whose values become a line's tags.
const STAGING: [&str; 3] = ["BodyAnimation", "FaceAnimation", "FaceState"];

impl Importer<'_> {
    pub(super) fn dialogue(&mut self, script: Xml, setting: &mut Setting) -> Result<Scene, Problem> {
        let mut scene = Scene::default();
        for rule in script.within("ConditionalRules", "Rule") {
            setting.rules.push(self.conditions(&rule.children("Predicate").collect::<Vec<_>>(), Phase::Exchange)?);
        }
        for topic in TOPICS {
            if let Some((xml, words)) = script.children(topic).find_map(|xml| Some((xml, xml.text()?))) {
                let (name, text) = (Name::new(topic.to_lowercase(), xml.span()), self.text(words, xml.span(), setting));
                scene.phrases.push(Phrase::new(name, text));
            }
        }
        setting.topics = scene.phrases.iter().map(|phrase| phrase.name.text.clone()).collect();
        for line in script.children("LineOfDialogue") {
            // Several people can speak in one beat. The primary speaker goes first.
            let mut speakers = [0, 1, 2];
            speakers.sort_by_key(|&at| line.word("primarySpeaker").as_deref() != Some(ROLES[at][1]));
            scene.lines.extend(speakers.into_iter().filter_map(|speaker| self.line(line, speaker, setting)));
            if let Some(chorus) = line.within("ChorusRule", "Predicate").first() {
                self.problems.push(Problem::warning(
                    chorus.span(),
                    "this `ChorusRule` is left out, so the third person speaks the line",
                ));
            }
        }
        setting.listener = None;
        Ok(scene)
    }

    fn line(&mut self, line: Xml, speaker: usize, setting: &mut Setting) -> Option<Line> {
        let attribute = |name: &str| format!("{}{name}", ROLES[speaker][1]);
        let (words, span) = (line.get(&attribute("Line"))?, line.span_of(&attribute("Line")));
        let addressed = line.word(&attribute("Addressing"));
        let usual = usize::from(speaker == 0);
        let listener = ROLES
            .iter()
            .position(|own| Some(own[1]) == addressed.as_deref())
            .filter(|at| *at != speaker)
            .unwrap_or(usual);
        setting.listener = Some(role(listener, span));
        let mut tags: Vec<_> = line.flag(&attribute("IsThought")).then(|| "thought".to_owned()).into_iter().collect();
        tags.extend(STAGING.iter().filter_map(|name| line.word(&attribute(name))));
        let (text, listener) = (self.text(words, span, setting), (listener != usual).then(|| role(listener, span)));
        Some(Line { speaker: Some(role(speaker, span)), listener, text, tags })
    }
}
