//! A story file: its to-do list as goals, its levels as chapters, and its endings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use parlour_model::{
    Chapter, Claim, Condition, FactTest, Juncture, Line, Mark, Name, Need, Part, Problem, Scene, Sort, Span, StoryGoal,
    Text, Trigger, Who, roles_in,
};

use super::games::{bring_in, roles_used};
use super::predicates::Phase;
use super::templates::Setting;
use super::vocabulary::{CATEGORY_MARK, members};
use super::xml::Xml;
use super::{Importer, ROLES, role};
use crate::import::tidy;

/// By its name in small letters: a goal's name in the world, and its conditions.
type Goals = BTreeMap<String, (Name, Vec<Condition>)>;

fn title(xml: Xml, attribute: &str) -> Name {
    Name::new(xml.get(attribute).map_or("unnamed".to_owned(), tidy), xml.span_of(attribute))
}

/// Without the `###ICON###` marks that the game draws as pictures.
fn words(xml: Xml) -> Option<Text> {
    let parts: Vec<_> = xml.get("words").or(xml.text())?.split("###").step_by(2).collect();
    Some(Text::plain(tidy(&parts.join(" ")), xml.span()))
}

fn marked(mark: Mark, name: &Name) -> Condition {
    Condition::new(Claim::Juncture(Juncture::Mark(mark, name.clone())), name.span)
}

/// In a story's rules, the initiator is its lead.
fn with_lead(mut conditions: Vec<Condition>, lead: &Name, span: Span) -> Vec<Condition> {
    if roles_in(&conditions).iter().any(|role| role.text == ROLES[0][0]) {
        conditions.insert(0, Condition::new(Claim::Is(role(0, span), Who::Character(lead.clone())), span));
    }
    conditions
}

/// `name`, with a number after it if that is taken.
fn unique(name: &Name, is_taken: impl Fn(&str) -> bool) -> Name {
    let numbered = (2..).map(|number| format!("{} {number}", name.text));
    Name::new(
        std::iter::once(name.text.clone()).chain(numbered).find(|own| !is_taken(own)).unwrap_or_default(),
        name.span,
    )
}

impl Importer<'_> {
    /// Each character has one story at most, and where there are several it is the one with the most goals.
    pub(super) fn stories(&mut self, files: &[Xml]) {
        let mut stories: Vec<_> = files.iter().flat_map(|file| file.all("Story")).collect();
        stories.sort_by_key(|story| {
            (story.word("storyLeadCharacter"), Reverse(story.within("ToDoList", "ToDoItem").len()))
        });
        let mut left_out = BTreeMap::<&str, Vec<Xml>>::new();
        for story in stories {
            match self.lead_of(story) {
                Ok(lead) => self.story(story, &lead),
                Err(reason) => left_out.entry(reason).or_default().push(story),
            }
        }
        for (reason, stories) in left_out {
            let titles: Vec<_> = stories.iter().map(|&story| format!("\"{}\"", title(story, "title").text)).collect();
            self.problems.push(Problem::warning(
                stories[0].span(),
                format!("a story that {reason} is left out: {}", titles.join(", ")),
            ));
        }
    }

    /// Or else why the story cannot be played.
    fn lead_of(&self, story: Xml) -> Result<Name, &'static str> {
        let member = |name: &str| self.cast.get(&tidy(name).to_lowercase());
        let lead = story.get("storyLeadCharacter").ok_or("has no lead")?;
        if story.flag("isQuickPlay") {
            return Err("is a puzzle with a state of its own");
        } else if story.all("Ending").next().is_none() || story.all("Level").next().is_none() {
            return Err("has no levels or no endings");
        }
        let has_its_cast = story.all("CharacterName").filter_map(Xml::text).all(|name| member(name).is_some());
        let lead = member(lead).filter(|_| has_its_cast).ok_or("needs someone who is not in the cast")?;
        match self.world.drama.chapters.iter().any(|chapter| chapter.lead.as_ref().is_some_and(|own| own.text == *lead))
        {
            true => Err("is a second one for its lead"),
            false => Ok(Name::new(lead, story.span_of("storyLeadCharacter"))),
        }
    }

    fn story(&mut self, story: Xml, lead: &Name) {
        let mut goals = Goals::new();
        for item in story.within("ToDoList", "ToDoItem") {
            let name = title(item, "name");
            let goal = self.attempt(&format!("the goal \"{}\"", name.text), |this| this.goal(item, lead));
            goals.extend(goal.map(|goal| (name.text.to_lowercase(), goal)));
        }
        let mut opening = story.children("Description").find_map(words);
        for level in story.all("Level") {
            let what = format!("the level \"{}\"", title(level, "title").text);
            let chapter = self.attempt(&what, |this| this.level(level, lead, opening.take()));
            self.world.drama.chapters.extend(chapter);
        }
        // The first that fits is played, so the hardest won come first.
        let mut endings: Vec<_> = story.all("Ending").collect();
        endings.sort_by_key(|ending| Reverse((ending.all("ToDoItem").count(), ending.number("dramaScore").ok())));
        for ending in endings {
            let what = format!("the ending \"{}\"", title(ending, "name").text);
            let trigger = self.attempt(&what, |this| this.ending(ending, lead, &goals));
            self.world.triggers.extend(trigger);
        }
    }

    fn goal(&mut self, item: Xml, lead: &Name) -> Result<(Name, Vec<Condition>), Problem> {
        let (written, span, predicates) = (title(item, "name"), item.span(), item.within("Condition", "Predicate"));
        let mut whole = self.conditions(&predicates, Phase::Trigger)?;
        whole.iter_mut().for_each(|condition| self.discount_backstory(condition, lead));
        if whole.is_empty() {
            return Err(item.error("it asks for nothing"));
        }
        let tasks: Vec<_> = item.all("taskNaturalLanguage").filter_map(words).collect();
        // Tasks can be ticked off one by one only if no role but the lead's ties them together.
        let is_plain = tasks.len() == whole.len()
            && whole.len() == predicates.len()
            && roles_in(&whole).iter().all(|role| role.text == ROLES[0][0]);
        let needs = match is_plain {
            true => tasks
                .into_iter()
                .zip(&whole)
                .map(|(text, own)| Need { text, conditions: with_lead(vec![own.clone()], lead, span) })
                .collect(),
            false => {
                let tasks: Vec<_> = tasks.iter().filter_map(Text::as_plain).collect();
                let text = Text::plain(if tasks.is_empty() { written.text.clone() } else { tasks.join("; ") }, span);
                vec![Need { text, conditions: with_lead(whole.clone(), lead, span) }]
            }
        };
        let name = unique(&written, |name| self.world.story_goals.iter().any(|goal| goal.name.text == name));
        let (called, about) = (Text::plain(&name.text, name.span), item.all("GoalDescription").find_map(words));
        self.world.story_goals.push(StoryGoal {
            name: name.clone(),
            called,
            about,
            player: Some(lead.clone()),
            needs,
            within: None,
        });
        Ok((name, whole))
    }

    /// The original's count of a category misses the backstory, and without that some goals would be won at the start.
    fn discount_backstory(&self, condition: &mut Condition, lead: &Name) {
        let Claim::Fact(test @ FactTest { window: None, times: 2.., .. }) = &mut condition.claim else { return };
        let Some(members) =
            test.fact.name.text.strip_prefix(CATEGORY_MARK).and_then(|category| members(Sort::Label, category))
        else {
            return;
        };
        let is_meant = |(wanted, who): (&Who, &Who)| match wanted {
            Who::Anyone => true,
            Who::Role(own) => own.text == ROLES[0][0] && who.same_as(&Who::Character(lead.clone())),
            named => named.same_as(who),
        };
        let past = self
            .world
            .backstory
            .iter()
            .filter(|moment| moment.turns_ago.is_some())
            .flat_map(|moment| &moment.scene.effects);
        let counted = past.map(|effect| &effect.fact).filter(|deed| {
            members.contains(&&*deed.name.text)
                && deed.people.len() >= test.fact.people.len()
                && test.fact.people.iter().zip(&deed.people).all(is_meant)
        });
        test.times += counted.count() as u32;
    }

    fn level(&mut self, level: Xml, lead: &Name, opening: Option<Text>) -> Result<Chapter, Problem> {
        let is_taken = |name: &str| {
            let mut chapters = self.world.drama.chapters.iter();
            chapters.any(|own| own.name.text == name && own.lead.as_ref().is_some_and(|own| own.text == lead.text))
        };
        let (name, mut cast) = (unique(&title(level, "title"), is_taken), Vec::new());
        for member in level.within("Cast", "CharacterName") {
            if let Who::Character(name) = self.character(&tidy(member.text().unwrap_or_default()), member.span())? {
                cast.push(name);
            }
        }
        let texts = opening.into_iter().chain(level.children("Description").find_map(words));
        let lines = texts.map(|text| Line { speaker: None, listener: None, text, tags: Vec::new() }).collect();
        Ok(Chapter {
            called: Text::plain(&name.text, name.span),
            name,
            lead: Some(lead.clone()),
            needs_a_lead: false,
            lasts: Some(level.count("timeLimit")?.max(1)),
            until: Vec::new(),
            cast,
            is_directed: true,
            scene: Scene { lines, ..Scene::default() },
        })
    }

    /// Its roles are those of the goals that lead to it, so the friend who was made is the one who speaks.
    fn ending(&mut self, ending: Xml, lead: &Name, goals: &Goals) -> Result<Trigger, Problem> {
        let (name, span) = (title(ending, "name"), ending.span());
        let (mut marks, mut conditions) =
            (vec![marked(Mark::Lead, lead), marked(Mark::TimeUp, &Name::new("", span))], Vec::new());
        for item in ending.within("ToDoItems", "ToDoItem") {
            let linked = title(item, "name");
            match goals.get(&linked.text.to_lowercase()) {
                Some((goal, own)) => {
                    marks.push(marked(Mark::Won, goal));
                    conditions.extend(own.iter().cloned());
                }
                None => self.problems.push(Problem::warning(
                    linked.span,
                    format!(
                        "this story has no goal \"{}\", so the ending \"{}\" does without it",
                        linked.text, name.text
                    ),
                )),
            }
        }
        for rule in ending.children("Preconditions").flat_map(|all| all.children("Rule")) {
            conditions.extend(self.conditions(&rule.children("Predicate").collect::<Vec<_>>(), Phase::Trigger)?);
        }
        let mut setting = Setting::of_roles(span);
        let scene = ending
            .all("Instantiation")
            .next()
            .map_or(Ok(Scene::default()), |script| self.dialogue(script, &mut setting))?;
        bring_in(roles_used(&scene, &setting).chain([0]), &mut conditions, span);
        let conditions = [marks, with_lead(conditions, lead, span)].concat();
        Ok(Trigger {
            called: Text::plain(&name.text, span),
            name,
            conditions,
            part: Part::Ending,
            scene,
            ..Trigger::default()
        })
    }
}
