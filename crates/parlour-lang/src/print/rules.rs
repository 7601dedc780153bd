use parlour_model::{Branch, Condition, Consideration, Exchange, Leaning, Name, Number, Part, Scene, Sequel, Sort};

use super::conditions::{Inline, join, turns};
use super::declarations::{called, phrase};
use super::page::{Page, text};
use super::{name, quoted};

const INLINE: Inline = Inline { casting: &[], as_written: false };

impl Page<'_> {
    fn conditions(&mut self, depth: usize, keyword: &str, conditions: &[Condition]) {
        if !conditions.is_empty() {
            self.list(depth, keyword, conditions.iter().map(|condition| INLINE.condition(condition)), "");
        }
    }

    fn flag(&mut self, depth: usize, line: &str, on: bool) {
        if on {
            self.line(depth, line);
        }
    }

    fn scene(&mut self, depth: usize, scene: &Scene) {
        scene.summary.iter().for_each(|summary| self.line(depth, format!("summary {}", text(summary))));
        scene.phrases.iter().for_each(|each| self.line(depth, phrase("phrase", each)));
        for line in &scene.lines {
            let speaker = line.speaker.as_ref().map_or("narrator".to_owned(), |who| INLINE.who(who));
            let listener = line.listener.as_ref().map(|who| format!(" to {}", INLINE.who(who))).unwrap_or_default();
            let tags = if line.tags.is_empty() {
                String::new()
            } else {
                format!(" [{}]", join(&line.tags, ", ", |t| name(t)))
            };
            self.line(depth, format!("{speaker}{listener}: {}{tags}", text(&line.text)));
        }
        for effect in &scene.effects {
            let keyword = if self.sort(&effect.fact) == Some(Sort::Label) { "label " } else { "" };
            self.line(depth, format!("{keyword}{}", INLINE.effect(effect)));
        }
    }

    pub fn backstory(&mut self) {
        for moment in &self.world.backstory {
            self.line(0, moment.turns_ago.map_or("at start".to_owned(), |count| format!("{} ago", turns(count))));
            self.scene(1, &moment.scene);
            self.gap();
        }
    }

    pub fn considerations(&mut self) {
        self.world.considerations.iter().for_each(|consideration| self.consideration(0, consideration));
        for theory in &self.world.theories {
            self.line(0, format!("theory {}", quoted(&theory.name.text)));
            self.conditions(1, "when", &theory.gate);
            self.gap();
            theory.considerations.iter().for_each(|consideration| self.consideration(1, consideration));
        }
    }

    fn consideration(&mut self, depth: usize, rule: &Consideration) {
        self.line(depth, format!("consider {}", quoted(&rule.name.text)));
        self.flag(depth + 1, "disabled", rule.disabled);
        self.conditions(depth + 1, "when", &rule.conditions);
        self.flag(depth + 1, "counts once", rule.once);
        for want in &rule.wants {
            let intent = INLINE.intent(&want.intent, self.sort(&want.intent.fact));
            self.line(depth + 1, format!("{} wants {intent}: {:+}", INLINE.who(&want.who), want.weight));
        }
        self.gap();
    }

    /// The goals, the chapters and the endings.
    pub fn stories(&mut self) {
        let heading = |keyword, own: &Name, whose: &Option<Name>| {
            format!(
                "{keyword} {}{}",
                quoted(&own.text),
                whose.as_ref().map(|who| format!(" for {}", name(&who.text))).unwrap_or_default()
            )
        };
        for goal in &self.world.story_goals {
            self.line(0, heading("goal", &goal.name, &goal.player));
            goal.about.iter().for_each(|about| self.line(1, format!("about {}", text(about))));
            goal.needs
                .iter()
                .for_each(|need| self.conditions(1, &format!("needs {} when", text(&need.text)), &need.conditions));
            self.gap();
        }
        for chapter in &self.world.drama.chapters {
            self.line(0, heading("chapter", &chapter.name, &chapter.lead));
            chapter.lasts.iter().for_each(|&lasts| self.line(1, format!("lasts {}", turns(lasts))));
            if !chapter.cast.is_empty() {
                self.list(1, "cast", chapter.cast.iter().map(|member| name(&member.text)), "");
            }
            self.flag(1, "the player moves everyone", chapter.is_directed);
            self.scene(1, &chapter.scene);
            self.gap();
        }
        self.triggers(Part::Ending);
    }

    pub fn triggers(&mut self, part: Part) {
        for trigger in self.world.triggers.iter().filter(|trigger| trigger.part == part) {
            self.line(
                0,
                format!("{} {}", if part == Part::Ending { "ending" } else { "trigger" }, quoted(&trigger.name.text)),
            );
            self.flag(1, "disabled", trigger.disabled);
            self.conditions(1, if trigger.repeats { "while" } else { "when" }, &trigger.conditions);
            self.scene(1, &trigger.scene);
            self.gap();
        }
    }

    pub fn exchange(&mut self, exchange: &Exchange) {
        let intent = exchange.intent.as_ref().map(|intent| match self.sort(&intent.fact) {
            sort @ Some(Sort::Score) => format!(" to make {}", INLINE.intent(intent, sort)),
            sort => format!(" {}", INLINE.intent(intent, sort)),
        });
        let roles = join(exchange.principals(), ", ", |role| role.text.clone());
        self.line(0, format!("exchange {}({roles}){}", name(&exchange.name.text), intent.unwrap_or_default()));
        called(&exchange.called, &exchange.name).into_iter().for_each(|line| self.line(1, line));
        self.flag(1, "only as a bark", exchange.is_bark);
        self.gate(1, &exchange.root, &exchange.actor);
        let responder = exchange.target.as_ref().unwrap_or(&exchange.actor);
        exchange.responses.iter().for_each(|leaning| self.leaning(1, responder, ["welcomes", "resists"], leaning));
        for branch in exchange.root.branches() {
            self.gap();
            self.branch(1, branch, &exchange.actor);
        }
    }

    fn gate(&mut self, depth: usize, branch: &Branch, actor: &Name) {
        self.flag(depth, "disabled", branch.disabled);
        self.conditions(depth, "when", &branch.conditions);
        branch.leanings.iter().for_each(|leaning| self.leaning(depth, actor, ["prefers", "avoids"], leaning));
    }

    fn leaning(&mut self, depth: usize, who: &Name, verbs: [&str; 2], leaning: &Leaning) {
        let verb = verbs[usize::from(leaning.weight < Number::ZERO)];
        let once = if leaning.once { " once" } else { "" };
        let when = if leaning.conditions.is_empty() { "" } else { " when" };
        let because = leaning.name.as_ref().map(|reason| format!(" because {}", quoted(reason))).unwrap_or_default();
        let conditions = leaning.conditions.iter().map(|condition| INLINE.condition(condition));
        self.list(depth, &format!("{} {verb} {:+}{once}{when}", who.text, leaning.weight.abs()), conditions, &because);
    }

    fn branch(&mut self, depth: usize, branch: &Branch, actor: &Name) {
        let keyword = branch.outcome().map_or("way", |outcome| if outcome.accepted { "accepted" } else { "rejected" });
        self.line(depth, branch.name.as_ref().map_or(keyword.to_owned(), |own| format!("{keyword} {}", quoted(own))));
        self.gate(depth + 1, branch, actor);
        match &branch.sequel {
            Sequel::Branches(branches) => branches.iter().for_each(|child| self.branch(depth + 1, child, actor)),
            Sequel::Outcome(outcome) => {
                outcome.salience.iter().for_each(|salience| self.line(depth + 1, format!("salience {salience}")));
                self.scene(depth + 1, &outcome.scene);
            }
        }
    }
}
