//! Gives rules, outcomes and texts ids that come from their names or their words, and never from their places.

use parlour_model::{
    Branch, Consideration, Leaning, Name, Number, Opinions, Part, Phrase, Rename, Replies, ReplyForm, Scale, Scene,
    Script, Sequel, Span, Task, Text, World, stable_hash,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::print::{Inline, name, template};
use crate::syntax::{lex, unescape};
use crate::titles::Titles;

/// A name in small letters, with hyphens for whatever is not a letter or a digit.
pub(crate) fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase()
}

pub(crate) fn digest(text: &str) -> String {
    let hash = stable_hash(text);
    format!("{:08x}", (hash ^ hash >> 32) as u32)
}

/// Hands out ids, and tells apart those that would be the same.
#[derive(Default)]
struct Issued {
    ids: FxHashSet<String>,
    copies: FxHashMap<String, u32>,
    /// What each renamed thing was first called.
    originals: FxHashMap<String, String>,
    /// Those of the rules, if they are wanted.
    titles: Option<Titles>,
}

impl Issued {
    /// A digest of some code, as it read before anything in it was renamed.
    fn digest(&self, code: &str) -> String {
        let mut code = code.to_owned();
        let names = lex(&code, 0, 0).0.into_iter().filter(|token| token.is_name());
        let renamed: Vec<_> =
            names.filter_map(|token| Some((token.span, self.originals.get(&unescape(token.text))?))).collect();
        for (span, original) in renamed.into_iter().rev() {
            code.replace_range(span.start as usize..span.end as usize, &name(original));
        }
        digest(&code)
    }

    /// `base` if it is free, and otherwise with a digest of what sets this one apart, and at the last a number.
    fn unique(&mut self, base: String, difference: impl FnOnce() -> String) -> String {
        let mut id = if self.ids.contains(&base) { format!("{base}-{}", self.digest(&difference())) } else { base };
        if self.ids.contains(&id) {
            let copies = self.copies.entry(id.clone()).or_insert(1);
            *copies += 1;
            id = format!("{id}-{copies}");
        }
        self.ids.insert(id.clone());
        id
    }

    fn note_title(&mut self, title: &str, span: Span) {
        if let Some(titles) = &mut self.titles {
            titles.entry(title.to_owned()).or_insert(span);
        }
    }

    fn consideration(&mut self, parent: &str, rule: &mut Consideration) {
        self.note_title(&rule.name.text, rule.name.span);
        let conditions = || Inline::default().conditions(&rule.conditions);
        rule.id = self.unique(format!("{parent}/{}", rule.name.text), conditions);
    }

    /// `owner` is the role whose rule it is.
    fn leaning(&mut self, parent: &str, owner: &Name, leaning: &mut Leaning) {
        let conditions = Inline::default().conditions(&leaning.conditions);
        let own = leaning.name.clone().unwrap_or_else(|| self.digest(&conditions));
        let unnamed = || match (leaning.conditions.is_empty(), leaning.weight < Number::ZERO) {
            (false, _) => format!("when {}", Inline { casting: &[], as_written: true }.conditions(&leaning.conditions)),
            (true, false) => format!("{{{}}} had a standing wish for it", owner.text),
            (true, true) => format!("{{{}}} had a standing wish to avoid it", owner.text),
        };
        leaning.title = leaning.name.clone().unwrap_or_else(unnamed);
        // Conditions are quoted as they are written.
        if leaning.name.is_some() || leaning.conditions.is_empty() {
            self.note_title(&leaning.title, leaning.span);
        }
        leaning.id = self.unique(format!("{parent}/{own}"), || conditions);
    }

    fn replies(&mut self, parent: &str, Replies { who, options, .. }: &mut Replies) {
        for option in options {
            let own = match option.outcome().and_then(|outcome| Some((outcome.form?, outcome.scene.lines.first()))) {
                Some((ReplyForm::Words, Some(line))) => format!("reply-{}", digest(&template(&line.text.template))),
                Some((ReplyForm::Leaving, _)) => "leaving".to_owned(),
                _ => "silence".to_owned(),
            };
            option.id = self.unique(format!("{parent}/{own}"), || Inline::default().conditions(&option.conditions));
            self.branches(who, option);
        }
    }

    fn script(&mut self, script: &mut Script) {
        let (id, actor) = (script_id(script), script.roles.first().cloned().unwrap_or_default());
        script.gate.id.clone_from(&id);
        self.branches(&actor, &mut script.gate);
        for (plan, number) in script.plans.iter_mut().zip(1..) {
            let own = plan.gate.name.clone().unwrap_or_else(|| format!("plan-{number}"));
            plan.gate.id = self.unique(format!("{id}/{own}"), String::new);
            self.branches(&actor, &mut plan.gate);
        }
        for stage in script.stages_mut() {
            let role = stage.role.clone().unwrap_or_else(|| actor.clone());
            let words =
                stage.task.scenes().iter().flat_map(|scene| &scene.lines).map(|line| template(&line.text.template));
            let own = self.digest(&format!(
                "{} {}",
                Inline::default().conditions(&stage.gate.conditions),
                words.collect::<String>()
            ));
            stage.gate.id = self.unique(format!("{id}/{}-{own}", role.text), String::new);
            self.branches(&role, &mut stage.gate);
            if let Task::Recruit { responses, .. } = &mut stage.task {
                responses
                    .iter_mut()
                    .for_each(|leaning| self.leaning(&format!("{}/response", stage.gate.id), &role, leaning));
            }
        }
    }

    fn branches(&mut self, actor: &Name, parent: &mut Branch) {
        self.note_title(&parent.title_of_blend(), parent.span);
        parent.leanings.iter_mut().for_each(|leaning| self.leaning(&format!("{}/rule", parent.id), actor, leaning));
        let branches = match &mut parent.sequel {
            Sequel::Branches(branches) => branches,
            Sequel::Outcome(outcome) => {
                return outcome.replies.iter_mut().for_each(|replies| self.replies(&parent.id, replies));
            }
        };
        for branch in branches {
            let (inline, outcome) = (Inline::default(), branch.outcome());
            let scene = outcome.map(|outcome| &outcome.scene);
            let own = branch.name.clone().unwrap_or_else(|| {
                let sort = outcome.map_or("way", |outcome| if outcome.accepted { "accepted" } else { "rejected" });
                let effects: String =
                    scene.into_iter().flat_map(|s| &s.effects).map(|e| inline.effect(e) + " ").collect();
                format!("{sort}-{}", self.digest(&format!("{} {effects}", inline.conditions(&branch.conditions))))
            });
            let words = || scene.into_iter().flat_map(|s| &s.lines).map(|line| template(&line.text.template)).collect();
            branch.id = self.unique(format!("{}/{own}", parent.id), words);
            self.branches(actor, branch);
        }
    }
}

fn script_id(script: &Script) -> String {
    format!("{}/{}", if script.is_scheme() { "scheme" } else { "gathering" }, script.name.text)
}

pub(crate) fn assign(world: &mut World) {
    assign_noting(world, None);
}

/// The titles of a world's rules.
pub(crate) fn titles(world: &World) -> Vec<parlour_model::Title> {
    crate::titles::as_texts(assign_noting(&mut world.clone(), Some(Titles::new())).unwrap_or_default())
}

fn assign_noting(world: &mut World, titles: Option<Titles>) -> Option<Titles> {
    let original =
        |rename: &Rename| (rename.new.text.clone(), world.original_name(rename.what, &rename.new.text).to_owned());
    let mut issued = Issued { originals: world.renames.iter().map(original).collect(), titles, ..Issued::default() };
    world.mind.displays.iter().for_each(|display| issued.note_title(&display.name.text, display.name.span));
    world.considerations.iter_mut().for_each(|rule| issued.consideration("consider", rule));
    for theory in &mut world.theories {
        let parent = format!("theory/{}", theory.name.text);
        theory.considerations.iter_mut().for_each(|rule| issued.consideration(&parent, rule));
    }
    for exchange in &mut world.exchanges {
        exchange.root.id = format!("exchange/{}", exchange.name.text);
        let responses = format!("{}/response", exchange.root.id);
        let responder = exchange.target.as_ref().unwrap_or(&exchange.actor);
        exchange.responses.iter_mut().for_each(|leaning| issued.leaning(&responses, responder, leaning));
        issued.branches(&exchange.actor, &mut exchange.root);
    }
    for trigger in &mut world.triggers {
        let conditions = || Inline::default().conditions(&trigger.conditions);
        let sort = if trigger.part == Part::Fallout { "trigger" } else { "ending" };
        let epilogue = if matches!(trigger.part, Part::Epilogue(_)) { "/epilogue" } else { "" };
        trigger.id = issued.unique(format!("{sort}/{}{epilogue}", trigger.name.text), conditions);
    }
    for goal in &mut world.life.goals {
        goal.gate.id = format!("aim/{}", goal.name.text);
        let actor = goal.roles.first().cloned().unwrap_or_default();
        issued.branches(&actor, &mut goal.gate);
        for (plan, number) in goal.plans.iter_mut().zip(1..) {
            let own = plan.gate.name.clone().unwrap_or_else(|| format!("plan-{number}"));
            plan.gate.id = issued.unique(format!("{}/{own}", goal.gate.id), String::new);
            issued.branches(&actor, &mut plan.gate);
        }
    }
    world.drama.scripts.iter_mut().for_each(|script| issued.script(script));
    each_text(world, &mut |text, place| {
        text.id = match place.by_words {
            true => format!("{}/{}", place.parent, digest(&format!("{}{}", place.part, template(&text.template)))),
            false => format!("{}/{}", place.parent, place.part),
        };
    });
    issued.titles
}

/// The id and the place of each text of a world.
pub fn texts(world: &World) -> Vec<(String, Span)> {
    let mut texts = Vec::new();
    each_text(&mut world.clone(), &mut |text, _| texts.push((text.id.clone(), text.span)));
    texts
}

/// Where a text stands in its world.
pub(crate) struct Place<'a> {
    pub parent: &'a str,
    /// What it is within its parent: a field's name, or for a line its speaker.
    pub part: &'a str,
    /// Its parent may have many like it, so its id comes from its words.
    pub by_words: bool,
}

type Visit<'v> = dyn FnMut(&mut Text, Place) + 'v;

/// Visits every text of a world, in the order in which a translator would like to meet them.
pub(crate) fn each_text(world: &mut World, visit: &mut Visit) {
    let mut field = |parent: &str, part: &str, text: Option<&mut Text>| {
        text.into_iter().for_each(|text| visit(text, Place { parent, part, by_words: false }));
    };
    field("world", "title", world.title.as_mut());
    field("world", "about", world.about.as_mut());
    for character in &mut world.characters {
        let parent = format!("character/{}", character.name.text);
        field(&parent, "called", Some(&mut character.called));
        field(&parent, "about", character.about.as_mut());
        for Phrase { name, text, .. } in &mut character.locutions {
            field(&parent, &format!("says/{}", name.text), Some(text));
        }
    }
    for archetype in &mut world.population.archetypes {
        let parent = format!("template/{}", archetype.name.text);
        field(&parent, "about", archetype.about.as_mut());
        for Phrase { name, text, .. } in &mut archetype.locutions {
            field(&parent, &format!("says/{}", name.text), Some(text));
        }
    }
    for voice in &mut world.voices {
        for Phrase { name, text, .. } in &mut voice.locutions {
            field(&format!("voice/{}", voice.name.text), &format!("says/{}", name.text), Some(text));
        }
    }
    for fact in &mut world.facts {
        for (summary, part) in fact.summaries.iter_mut().zip(["summary alone", "summary"]) {
            field(&format!("fact/{}", fact.name.text), part, summary.as_mut());
        }
    }
    for secret in &mut world.mind.secrets {
        field(&format!("fact/{}", secret.name.text), "told", secret.told.as_mut());
        for reaction in &mut secret.reactions {
            let part = format!("heard-{}", digest(&template(&reaction.text.template)));
            field(&format!("fact/{}", secret.name.text), &part, Some(&mut reaction.text));
        }
    }
    for set in &mut world.pronouns {
        for (word, case) in set.words.iter_mut().zip(["they", "them", "their", "theirs", "themself"]) {
            field(&format!("pronouns/{}", set.name.text), case, Some(word));
        }
    }
    world.phrases.iter_mut().for_each(|phrase| field("phrase", &phrase.name.text, Some(&mut phrase.text)));
    world.facts.iter_mut().for_each(|fact| field("fact", &fact.name.text, Some(&mut fact.called)));
    world.things.iter_mut().for_each(|thing| field("thing", &thing.name.text, Some(&mut thing.called)));
    for group in world.groups.iter_mut().filter(|group| group.opinion.is_none()) {
        field("group", &group.name.text, Some(&mut group.called));
    }
    world.guises.iter_mut().for_each(|guise| field("guise", &guise.name.text, Some(&mut guise.called)));
    let Opinions { scales, topics, sources, items, .. } = &mut world.opinions;
    for Scale { name, labels } in scales {
        labels.iter_mut().for_each(|(label, text)| field(&format!("scale/{}", name.text), &label.text, Some(text)));
    }
    topics.iter_mut().for_each(|topic| field("topic", &topic.name.text, Some(&mut topic.called)));
    sources.iter_mut().for_each(|source| field("source", &source.name.text, Some(&mut source.called)));
    items.iter_mut().for_each(|item| field("item", &item.name.text, Some(&mut item.called)));
    let (life, institution) = (&mut world.life, &mut world.institution);
    life.places.iter_mut().for_each(|place| field("place", &place.name.text, Some(&mut place.called)));
    life.objects.iter_mut().for_each(|object| field("object", &object.name.text, Some(&mut object.called)));
    institution.scenes.iter_mut().for_each(|scene| field("scene", &scene.name.text, Some(&mut scene.called)));
    for goal in &mut life.goals {
        field(&format!("aim/{}", goal.name.text), "called", Some(&mut goal.called));
        field(&format!("aim/{}", goal.name.text), "summary", goal.summary.as_mut());
    }
    let actions =
        life.actions.iter_mut().map(|own| (format!("action/{}", own.name.text), &mut own.called, &mut own.scene));
    let norms =
        institution.norms.iter_mut().map(|own| (format!("norm/{}", own.name.text), &mut own.called, &mut own.breach));
    for (parent, called, scene) in actions.chain(norms) {
        visit(called, Place { parent: &parent, part: "called", by_words: false });
        scene_texts(&parent, scene, visit);
    }

    world.backstory.iter_mut().for_each(|moment| scene_texts("backstory", &mut moment.scene, visit));
    for moment in world.lives.iter_mut().flat_map(|lives| &mut lives.fixed) {
        scene_texts("history", &mut moment.scene, visit);
    }
    for exchange in &mut world.exchanges {
        let parent = format!("exchange/{}", exchange.name.text);
        visit(&mut exchange.called, Place { parent: &parent, part: "called", by_words: false });
        branch_texts(&parent, &mut exchange.root, visit);
    }
    for trigger in &mut world.triggers {
        let parent = format!("trigger/{}", trigger.name.text);
        if trigger.scene.summary.is_none() {
            visit(&mut trigger.called, Place { parent: &parent, part: "called", by_words: false });
        }
        scene_texts(&parent, &mut trigger.scene, visit);
    }
    drama_texts(&mut world.drama, visit);
    for story in &mut world.stories {
        let parent = &format!("story/{}", story.name.text);
        story.summary.iter_mut().for_each(|text| visit(text, Place { parent, part: "summary", by_words: false }));
    }
    for goal in &mut world.story_goals {
        let parent = &format!("goal/{}", goal.name.text);
        visit(&mut goal.called, Place { parent, part: "called", by_words: false });
        goal.about.iter_mut().for_each(|about| visit(about, Place { parent, part: "about", by_words: false }));
        goal.needs.iter_mut().for_each(|need| visit(&mut need.text, Place { parent, part: "needs", by_words: true }));
    }
}

fn drama_texts(drama: &mut parlour_model::Drama, visit: &mut Visit) {
    for script in &mut drama.scripts {
        let parent = script_id(script);
        scene_texts(&parent, &mut script.opening, visit);
        for scene in script.stages_mut().flat_map(|stage| stage.task.scenes_mut()) {
            scene_texts(&parent, scene, visit);
        }
        script.closings.iter_mut().for_each(|closing| scene_texts(&parent, &mut closing.scene, visit));
    }
    for chapter in &mut drama.chapters {
        let parent = &format!("chapter/{}", chapter.name.text);
        visit(&mut chapter.called, Place { parent, part: "called", by_words: false });
        scene_texts(parent, &mut chapter.scene, visit);
    }
    for (day, called) in &mut drama.days {
        visit(called, Place { parent: "day", part: &day.text, by_words: false });
    }
}

fn branch_texts(parent: &str, branch: &mut Branch, visit: &mut Visit) {
    let parent = &branch.name.as_ref().map_or(parent.to_owned(), |name| format!("{parent}/{name}"));
    match &mut branch.sequel {
        Sequel::Branches(branches) => branches.iter_mut().for_each(|child| branch_texts(parent, child, visit)),
        Sequel::Outcome(outcome) => {
            scene_texts(parent, &mut outcome.scene, visit);
            for option in outcome.replies.iter_mut().flat_map(|replies| &mut replies.options) {
                branch_texts(parent, option, visit);
            }
        }
    }
}

fn scene_texts(parent: &str, scene: &mut Scene, visit: &mut Visit) {
    let mut text = |part: &str, text: &mut Text| visit(text, Place { parent, part, by_words: true });
    scene.summary.iter_mut().for_each(|summary| text("summary", summary));
    scene.phrases.iter_mut().for_each(|phrase| text(&format!("phrase {}", phrase.name.text), &mut phrase.text));
    for line in &mut scene.lines {
        let speaker = line.speaker.as_ref().map_or("narrator".to_owned(), |who| Inline::default().who(who));
        text(&format!("said by {speaker}"), &mut line.text);
    }
}
