//! Checks what is said of knowledge, and stories.

use std::collections::BTreeSet;

use parlour_model::{
    BETRAYED, CONFESSED, Claim, Condition, DENIED, EXPOSED, LIED, Layer, Number, Problem, Reach, Sort, Story, Test,
    Truth, Who, World, limits,
};

use super::names::{keep_first, unknown};
use super::{Checker, Context};

pub(super) const NEEDS_LAYER: &str =
    "add a line `knowledge` at the margin, and people will know only what reaches them";

impl Checker<'_> {
    pub(super) fn knowledge_layer(&mut self, world: &mut World) {
        let names = self.names;
        for exchange in &mut world.exchanges {
            let span = exchange.name.span;
            if exchange.business.take_if(|_| world.knowledge.is_none()).is_some() {
                self.report(Problem::error(span, "this exchange needs the knowledge layer").help(NEEDS_LAYER));
            } else if exchange.business.take_if(|_| exchange.target.is_none()).is_some() {
                self.report(Problem::error(span, "an exchange that passes on news, or confronts, needs two roles"));
            }
        }
        for secret in &mut world.mind.secrets {
            if world.knowledge.is_none() && secret.news > Number::ZERO {
                self.report(Problem::warning(secret.name.span, "nobody will pass this on").help(NEEDS_LAYER));
            }
            let is_scheme = world.drama.scripts.iter().any(|script| script.name.text == secret.name.text);
            let has_summary = world
                .facts
                .iter()
                .any(|own| own.name.text == secret.name.text && own.summaries.iter().any(Option::is_some));
            if world.knowledge.is_some()
                && secret.news > Number::ZERO
                && secret.told.is_none()
                && !has_summary
                && !is_scheme
            {
                let help = "give a label a `summary`, and anything else a `told` line, such as \"{x} robbed {y}\"";
                self.report(Problem::warning(secret.name.span, "this news has no words to be told in").help(help));
            }
            let shape = |name: &str| names.facts.get(name).map(|own| (own.sort == Sort::Label, own.reach));
            let is_unfit = |worse: &mut parlour_model::Name| {
                !names.secrets.contains(&worse.text) || shape(&worse.text) != shape(&secret.name.text)
            };
            if let Some(worse) = secret.grows_into.take_if(is_unfit) {
                let mut problem = unknown(&worse, "piece of news of this sort", &names.secrets);
                problem.help.get_or_insert_with(|| "declare it in the same way, with a `news` line".to_owned());
                self.report(problem);
            }
        }
        let Some(knowledge) = &mut world.knowledge else { return };
        [Layer::Knowledge, Layer::Emotion].into_iter().for_each(|layer| self.used.add(layer));
        knowledge.common.retain(|name| {
            let problem = match names.facts.get(&name.text) {
                None => unknown(name, "fact", names.facts.keys()),
                Some(_) if names.secrets.contains(&name.text) => {
                    Problem::error(name.span, "what everyone knows can be neither news nor a secret")
                }
                Some(_) => return true,
            };
            self.report(problem);
            false
        });
        for fact in
            world.facts.iter().filter(|own| [LIED, BETRAYED, EXPOSED, CONFESSED, DENIED].contains(&&*own.name.text))
        {
            if fact.sort != Sort::Label || fact.reach != Reach::Directed {
                self.report(Problem::fatal(fact.name.span, "the knowledge layer needs this name for a label"));
            }
        }
    }

    /// A reason's title can name its rule's roles in braces.
    pub(super) fn title(&mut self, title: &str, context: &Context, span: parlour_model::Span) {
        let named =
            title.split('{').skip(1).filter_map(|rest| Some(parlour_model::possessive(rest.split_once('}')?.0).0));
        for role in named.filter(|role| !context.has_role(role) && !self.incomplete).collect::<Vec<_>>() {
            self.report(Problem::warning(
                span,
                format!("this rule has no role `{role:.40}`, so the braces will be printed"),
            ));
        }
    }

    pub(super) fn stories(&mut self, stories: &mut Vec<Story>) {
        keep_first(stories, |story| &story.name, "a story", &mut BTreeSet::new(), self.problems);
        stories.retain_mut(|story| self.sound(story.name.span, |checker| checker.story(story)));
    }

    fn story(&mut self, story: &mut Story) {
        if !(1..=limits::STAGES).contains(&story.stages.len()) && !self.incomplete {
            let problem = Problem::error(story.name.span, format!("a story needs from 1 to {} stages", limits::STAGES));
            self.report(problem.help("write `first mocked(x, y)`, and on the next line `then struck(y, x)`"));
        }
        let mut context = Context::default();
        for stage in &story.stages {
            context = self.conditions(stage, &context);
            stage.iter().take(1).for_each(|cue| self.cue(cue));
        }
        for spoiler in &story.spoilers {
            if self.conditions(std::slice::from_ref(spoiler), &context).roles.len() > context.roles.len() {
                self.report(Problem::error(spoiler.span, "this has a role that none of the stages has"));
            }
            self.cue(spoiler);
            if let Claim::Fact(test) = &spoiler.claim {
                self.one_cell(&test.fact, &context);
            }
        }
        story.summary.iter_mut().for_each(|summary| self.text(summary, &context, None));
    }

    fn cue(&mut self, condition: &Condition) {
        let is_event = match &condition.claim {
            Claim::Fact(own) if !condition.negated && own.window.is_none() && own.times == 1 => {
                if own.fact.linked_entity().is_some() {
                    self.one_cell(&own.fact, &Context::default());
                }
                let shape = self.names.facts.get(&own.fact.name.text);
                let is_label = shape.is_none_or(|own| own.sort == Sort::Label);
                let is_one = shape.is_none_or(|own| own.members.is_empty());
                let is_named = own.fact.people.iter().all(|who| !matches!(who, Who::Anyone));
                match own.test {
                    Test::Changed(_) => is_named && is_one,
                    test => {
                        test == Test::Is(Truth::True) && is_label && own.fact.link != Some(parlour_model::Link::Knows)
                    }
                }
            }
            _ => false,
        };
        if !is_event {
            let help = "name a label, an exchange or an action, or one fact that `started`, `ended`, `rose` or `fell`, with no \
                        time after it; other conditions can follow a comma";
            self.report(Problem::error(condition.span, "this is not something that happens").help(help));
        }
    }
}
