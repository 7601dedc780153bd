use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{KindId, Step};
use parlour_model::{
    self as model, Branch, Claim, Condition, Consideration, Leaning, Name, Number, Problem, Reach, Span, Want, Who,
    World, stable_hash,
};
use parlour_rules::text::Lexicon;
use parlour_rules::{Memory, Pattern, Role, Rule, Scope, Term, Vocabulary};

use super::Strain;
use super::knowledge::awaited_kinds;
use super::mind::frozen_kinds;
use super::salience::specificity;
use super::town::stirring_kinds;
use super::{
    EmotionRules, Exchange, Fates, Impact, Intent, Moment, Node, OpinionRules, Outcome, Program, Replies, RuleInfo,
    Scene, Trigger, Weights,
};
use crate::record::Credit;

impl Program {
    /// Compiles a checked world. Rules that are sure to explode in a cast of the size that it starts with are left
    /// out, each with an error in `problems`.
    pub(crate) fn new(
        model: World,
        vocabulary: Vocabulary,
        cast: usize,
        problems: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let lexicon = Lexicon::new(&model, &vocabulary)?;
        let mut memory = Memory::new(vocabulary.store_kinds());
        lexicon.note(&mut memory);
        let mut compiler = Compiler {
            model: &model,
            vocabulary: &vocabulary,
            lexicon: &lexicon,
            problems,
            memory: &mut memory,
            cast,
            made: Made::default(),
        };
        let (exchanges, triggers, backstory) = compiler.world()?;
        let (mind, town, precepts) = (compiler.mind()?, compiler.town()?, compiler.precepts()?);
        let (learning, plots) = (compiler.learning()?, compiler.plots()?);
        let drama = compiler.drama(&exchanges)?;
        let lives = compiler.lives()?;
        let knowledge = compiler.knowledge(&mind)?;
        let Made {
            intents,
            rules,
            scored,
            scored_rules,
            tables,
            outcomes,
            scenes,
            label_scenes,
            names,
            strains,
            sequenced,
            ..
        } = compiler.made;
        let this = Self {
            sequenced: (0..vocabulary.kind_count()).map(|kind| sequenced.contains(&kind)).collect(),
            stirring: stirring_kinds(town.as_ref(), &precepts, vocabulary.kind_count()),
            sieve: Default::default(),
            awaited: awaited_kinds(&plots, vocabulary.kind_count()),
            emotions: EmotionRules::new(&model, &vocabulary)?,
            opinions: OpinionRules::new(&model, &vocabulary)?,
            frozen: frozen_kinds(&model, &vocabulary),
            fates: Fates::new(&model, &vocabulary),
            mind,
            town,
            precepts,
            learning,
            lives,
            knowledge,
            plots,
            drama,
            scored: (scored.into(), scored_rules),
            model,
            vocabulary,
            lexicon,
            intents,
            rules,
            exchanges,
            outcomes,
            triggers,
            scenes,
            backstory,
            tables,
            label_scenes,
            memory,
            names,
            strains,
        };
        this.too_many_views(cast).map_or(Ok(this), Err)
    }
}

/// Whom a want is aimed at, if not at the one who has it, and whether the fact is that other person's.
pub(crate) fn target_of<'a>(who: &Who, intent: &'a model::Intent, reach: Reach) -> (Option<&'a Who>, bool) {
    let other = intent.fact.people.iter().position(|person| !person.same_as(who));
    (other.map(|at| &intent.fact.people[at]), other == Some(0) && reach != Reach::Mutual)
}

/// Whom a condition requires to be asleep. The author then means them to talk in their sleep.
fn sleeper_in<'a>(model: &World, condition: &'a Condition) -> Option<&'a Who> {
    let Claim::Fact(model::FactTest { fact, .. }) = &condition.claim else { return None };
    let is_sleep = model.life.actions.iter().any(|action| action.asleep && action.name.text == fact.name.text);
    fact.people.first().filter(|_| is_sleep && fact.link == Some(model::Link::Doing) && !condition.negated)
}

pub(super) fn credit(id: &str, name: &str, span: Span) -> Credit {
    Credit { id: id.to_owned(), name: name.to_owned(), span, ..Credit::default() }
}

#[derive(Default)]
pub(super) struct Made {
    intents: Vec<Intent>,
    pub rules: Vec<RuleInfo>,
    scored: Vec<Rule>,
    scored_rules: Vec<usize>,
    tables: usize,
    pub outcomes: Vec<Outcome>,
    pub scenes: Vec<Scene>,
    pub promises: Vec<super::drama::Promise>,
    label_scenes: BTreeMap<(KindId, usize), usize>,
    names: Vec<(Span, String)>,
    strains: Vec<Strain>,
    sequenced: std::collections::BTreeSet<usize>,
}

type Compiled = (Vec<Exchange>, Vec<Trigger>, Vec<Moment>);

pub(super) struct Compiler<'a> {
    pub model: &'a World,
    pub vocabulary: &'a Vocabulary,
    pub lexicon: &'a Lexicon,
    problems: &'a mut Vec<Problem>,
    cast: usize,
    pub memory: &'a mut Memory,
    pub made: Made,
}

impl<'a> Compiler<'a> {
    fn world(&mut self) -> Result<Compiled, Problem> {
        let (model, top) = (self.model, Scope::new(self.vocabulary));
        let gated =
            model.theories.iter().flat_map(|theory| theory.considerations.iter().map(move |c| (Some(theory), c)));
        for (theory, consideration) in model.considerations.iter().map(|c| (None, c)).chain(gated) {
            for want in consideration.wants.iter().filter(|_| !consideration.disabled) {
                self.want(theory, consideration, want)?;
            }
        }
        let mut exchanges = Vec::new();
        for (source, exchange) in model.exchanges.iter().enumerate() {
            exchanges.extend(self.exchange(source, exchange)?);
        }
        let (fates, mut triggers) = (Fates::new(model, self.vocabulary), Vec::new());
        for (source, trigger) in model.triggers.iter().enumerate().filter(|(_, trigger)| !trigger.disabled) {
            let (pattern, scope) = top.pattern(&trigger.conditions, trigger.name.span)?;
            let given = if trigger.is_yearly && pattern.role_count() > 0 { &[0][..] } else { &[] };
            if self.admit(&pattern, given, format!("the trigger \"{}\"", trigger.name.text)) {
                let scene = self.scene(
                    &trigger.scene,
                    &scope,
                    pattern.person_count(),
                    credit(&trigger.id, &trigger.name.text, pattern.span),
                )?;
                self.made.scenes[scene].once.extend(trigger.is_once.then(|| trigger.id.clone()));
                self.made.scenes[scene].is_quiet = trigger.is_quiet;
                for sleeper in trigger.conditions.iter().filter_map(|condition| sleeper_in(model, condition)) {
                    let sleeper = scope.term(sleeper)?;
                    self.made.scenes[scene].talkers.retain(|&talker| talker != sleeper);
                }
                let excused = fates.roles_for_the_dead(&trigger.conditions, &scope, self.vocabulary)?;
                let is_excused = |role| excused.iter().any(|&(other, _)| other == role);
                let roles = (0..pattern.role_count() as Role).filter(|&role| !is_excused(role)).map(Term::Role);
                let is_ghost = |talker: &Term| talker.role().is_some_and(|role| excused.contains(&(role, true)));
                let talkers = self.made.scenes[scene].talkers.iter().copied().filter(|talker| !is_ghost(talker));
                // The last word may well be about the dead.
                let roles = roles.filter(|_| trigger.part == model::Part::Fallout);
                let mut living: Vec<_> = roles.chain(talkers).filter(|_| fates.dead.is_some()).collect();
                if trigger.part == model::Part::Ending {
                    self.made.scenes[scene].spared_if_dead = std::mem::take(&mut living);
                }
                self.made.scenes[scene].interest = trigger.interest;
                let never = [Condition::new(Claim::Never, pattern.span)];
                triggers.push(Trigger {
                    watched: if trigger.is_yearly { top.pattern(&never, pattern.span)?.0 } else { pattern.clone() },
                    living,
                    source,
                    pattern,
                    scene,
                    is_fleeting: trigger.conditions.iter().any(is_fleeting),
                });
            }
        }
        let mut backstory = Vec::new();
        for moment in &model.backstory {
            let id = format!(
                "backstory/{:?}/{}",
                moment.turns_ago,
                moment.scene.summary.as_ref().map_or("", |text| &text.id)
            );
            let scene = self.scene(&moment.scene, &top, 0, credit(&id, "", moment.span))?;
            backstory.push(Moment { step: moment.turns_ago.map(|turns| -Step::from(turns)), scene });
        }
        backstory.sort_by_key(|moment| moment.step.unwrap_or(Step::MAX));
        for need in model.story_goals.iter().flat_map(|goal| &goal.needs) {
            self.memory.note(&top.pattern(&need.conditions, need.text.span)?.0);
        }
        model.facts.iter().try_for_each(|fact| self.label_scenes(fact))?;
        Ok((exchanges, triggers, backstory))
    }

    /// The roles of a fact's own lines: `x`, perhaps `y`, and its particulars.
    pub fn scope_of_fact(&self, fact: &'a model::FactKind, people: usize) -> Result<Scope<'a>, Problem> {
        let particulars = fact.particulars.iter().map(|particular| (&particular.role, particular.nature));
        Scope::of_roles(self.vocabulary, &model::narration::ROLES[..people]).with_natures(particulars)
    }

    fn label_scenes(&mut self, label: &'a model::FactKind) -> Result<(), Problem> {
        for (targets, summary) in
            label.summaries.iter().enumerate().filter_map(|(at, summary)| Some((at, summary.as_ref()?)))
        {
            let scene = model::Scene { summary: Some(summary.clone()), ..model::Scene::default() };
            let scope = self.scope_of_fact(label, targets + 1)?;
            let scene = self.scene(&scene, &scope, 0, credit(&summary.id, &label.name.text, summary.span))?;
            self.made.label_scenes.insert((self.vocabulary.fact(&label.name)?, targets), scene);
        }
        Ok(())
    }

    /// Takes note of a pattern, unless it is sure to explode.
    pub fn admit(&mut self, pattern: &Pattern, given: &[Role], name: String) -> bool {
        let loose = pattern.loose_roles(given.iter().copied());
        if loose > 0 {
            let strain = Strain { span: pattern.span, name: name.clone(), given: given.len(), loose };
            if let Some(problem) = strain.too_much_for(self.cast) {
                self.problems.push(problem);
                return false;
            }
            self.made.strains.push(strain);
        }
        self.made.sequenced.extend(pattern.sequenced_kinds().iter().map(|kind| kind.index()));
        self.memory.note(pattern);
        self.made.names.push((pattern.span, name));
        true
    }

    fn intent(&mut self, who: &Who, intent: &model::Intent) -> Result<usize, Problem> {
        let kind = Scope::new(self.vocabulary).kind(&intent.fact)?;
        let (up, (_, theirs)) = (intent.up, target_of(who, intent, self.vocabulary.kind(kind).declared.reach));
        let known = self.made.intents.iter().position(|i| (i.kind, i.up, i.theirs) == (kind, up, theirs));
        Ok(known.unwrap_or_else(|| {
            let table = self.table();
            self.made.intents.push(Intent { kind, up, theirs, table });
            self.made.intents.len() - 1
        }))
    }

    fn table(&mut self) -> usize {
        self.made.tables += 1;
        self.made.tables - 1
    }

    fn score(&mut self, table: usize, holder: Role, target: Option<Role>) {
        let at = self.made.rules.len() - 1;
        let RuleInfo { pattern, weight, once, .. } = &self.made.rules[at];
        self.made.scored.push(Rule { pattern: pattern.clone(), table, holder, target, weight: *weight, once: *once });
        self.made.scored_rules.push(at);
    }

    fn want(&mut self, theory: Option<&model::Theory>, rule: &Consideration, want: &Want) -> Result<(), Problem> {
        let intent = self.intent(&want.who, &want.intent)?;
        let Intent { kind, table, .. } = self.made.intents[intent];
        let (target, _) = target_of(&want.who, &want.intent, self.vocabulary.kind(kind).declared.reach);
        // A named character takes a role of their own, since totals are kept between roles.
        let mut casting = Vec::new();
        let mut role_of = |who: &Who| match who {
            Who::Character(name) => {
                let role = Name::new(format!("({})", name.text), name.span);
                casting.push(Condition::new(Claim::Is(Who::Role(role.clone()), who.clone()), name.span));
                role
            }
            _ => who.role().cloned().unwrap_or_default(),
        };
        let principals: Vec<Name> = std::iter::once(&want.who).chain(target).map(&mut role_of).collect();
        let wanted = rule.wants.iter().flat_map(|want| want.who.role().into_iter().chain(want.intent.fact.roles()));
        let scope = Scope::new(self.vocabulary).with(principals.iter().chain(wanted))?;
        let gate = theory.into_iter().flat_map(|theory| &theory.gate);
        let (pattern, scope) = scope.pattern(gate.chain(&rule.conditions).chain(&casting), rule.name.span)?;
        if self.admit(&pattern, &[0, 1][..principals.len()], format!("the consideration \"{}\"", rule.name.text)) {
            self.made.rules.push(RuleInfo {
                credit: Arc::new(Credit {
                    theory: theory.map(|theory| theory.name.text.clone()),
                    roles: scope.role_names(),
                    ..credit(&rule.id, &rule.name.text, rule.name.span)
                }),
                pattern,
                weight: want.weight,
                once: rule.once,
                given: principals.len() as Role,
            });
            self.score(table, 0, target.map(|_| 1));
        }
        Ok(())
    }

    fn exchange(&mut self, source: usize, exchange: &'a model::Exchange) -> Result<Option<Exchange>, Problem> {
        let scope = Scope::new(self.vocabulary).with(exchange.principals())?;
        let Some((root, scope)) = self.node(exchange, &exchange.root, &scope, &Impact::default())? else {
            return Ok(None);
        };
        let actor = Who::Role(exchange.actor.clone());
        let mut outcomes = exchange.root.descendants().into_iter().filter(|b| !b.disabled).filter_map(Branch::outcome);
        Ok(Some(Exchange {
            source,
            label: self.vocabulary.exchange_label(source),
            intent: exchange.intent.as_ref().map(|intent| self.intent(&actor, intent)).transpose()?,
            directed: exchange.target.is_some(),
            responses: self.weights(
                &exchange.name,
                &exchange.responses,
                &scope,
                Some(exchange.principals().count()),
            )?,
            refusable: self.model.settings.refusal_needs_outcome || outcomes.any(|outcome| !outcome.accepted),
            business: exchange.business,
            is_bark: exchange.is_bark,
            is_step: exchange.is_step,
            reads_news: reads_news(exchange),
            root,
        }))
    }

    /// `principals` is given for rules of an exchange as a whole, whose totals are worth keeping for every pair.
    pub fn weights(
        &mut self,
        owner: &Name,
        leanings: &'a [Leaning],
        scope: &Scope<'a>,
        principals: Option<usize>,
    ) -> Result<Weights, Problem> {
        let given: Vec<Role> = (0..scope.role_names().len() as Role).collect();
        let reads_news = leanings.iter().flat_map(|leaning| &leaning.conditions).any(Condition::reads_news);
        let tabled = !leanings.is_empty() && principals == Some(given.len()) && !reads_news;
        let mut weights = Weights { table: tabled.then(|| self.table()), searched: Vec::new() };
        for leaning in leanings {
            let (pattern, inside) = scope.pattern(&leaning.conditions, leaning.span)?;
            if !self.admit(&pattern, &given, format!("a rule of `{}`", owner.text)) {
                continue;
            }
            let credit =
                Arc::new(Credit { roles: inside.role_names(), ..credit(&leaning.id, &leaning.title, leaning.span) });
            let (weight, once, given) = (leaning.weight, leaning.once, given.len() as Role);
            self.made.rules.push(RuleInfo { credit, pattern, weight, once, given });
            match weights.table {
                Some(table) => self.score(table, 0, (given > 1).then_some(1)),
                None => weights.searched.push(self.made.rules.len() - 1),
            }
        }
        Ok(weights)
    }

    fn node(
        &mut self,
        exchange: &'a model::Exchange,
        branch: &'a Branch,
        outer: &Scope<'a>,
        inherited: &Impact,
    ) -> Result<Option<(Node, Scope<'a>)>, Problem> {
        let (pattern, scope) = outer.pattern(&branch.conditions, branch.span)?;
        let given: Vec<Role> = (0..outer.role_names().len() as Role).collect();
        if branch.disabled || !self.admit(&pattern, &given, format!("the exchange `{}`", exchange.name.text)) {
            return Ok(None);
        }
        let leanings = self.weights(
            &exchange.name,
            &branch.leanings,
            &scope,
            std::ptr::eq(branch, &exchange.root).then(|| exchange.principals().count()),
        )?;
        let impact = inherited.with(self.impact(&branch.impact, &scope, &branch.id)?);
        let (mut children, first_outcome) = (Vec::new(), self.made.outcomes.len());
        for child in branch.branches() {
            children.extend(self.node(exchange, child, &scope, &impact)?.map(|(node, _)| node));
        }
        let mut outcome = None;
        if let Some(model::Outcome { accepted, salience, scene, form, replies, is_refusal }) = branch.outcome() {
            let counted = || Number::whole(specificity(&branch.conditions, self.vocabulary));
            let salience = salience.or((!self.model.settings.salience_stated).then(counted)).unwrap_or_default();
            let scene = self.scene(
                scene,
                &scope,
                exchange.principals().count(),
                credit(&branch.id, &exchange.name.text, branch.span),
            )?;
            self.made.scenes[scene].impact = impact.with(self.made.scenes[scene].impact.clone());
            let onlookers = self.made.scenes[scene].impact.onlookers();
            let replies =
                replies.as_ref().map(|replies| self.replies(exchange, replies, &scope, &onlookers)).transpose()?;
            outcome = Some(self.made.outcomes.len());
            let (id, name) = (branch.id.clone(), branch.name.clone());
            self.made.outcomes.push(Outcome {
                id,
                name,
                accepted: *accepted,
                salience,
                scene,
                form: *form,
                replies,
                is_refusal: *is_refusal,
            });
        }
        for at in (first_outcome..self.made.outcomes.len()).filter(|_| branch.is_once) {
            if self.made.outcomes[at].form.is_none() || Some(at) == outcome {
                self.made.scenes[self.made.outcomes[at].scene].once.push(branch.id.clone());
            }
        }
        let (fingerprint, roles) = (stable_hash(&branch.id), scope.role_names());
        let fit = self.fit(branch, &exchange.actor)?;
        Ok(Some((Node { fingerprint, pattern, roles, children, outcome, leanings, fit, chance: branch.chance }, scope)))
    }

    fn replies(
        &mut self,
        exchange: &'a model::Exchange,
        replies: &'a model::Replies,
        scope: &Scope<'a>,
        onlookers: &Impact,
    ) -> Result<Replies, Problem> {
        let mut options = Vec::new();
        for option in &replies.options {
            options.extend(self.node(exchange, option, scope, onlookers)?.map(|(node, _)| node));
        }
        let (who, given) = (scope.term(&Who::Role(replies.who.clone()))?, scope.role_names().len() as Role);
        Ok(Replies { who, patience: replies.patience, options, given })
    }
}

fn reads_news(exchange: &model::Exchange) -> bool {
    let branches = exchange.root.descendants();
    let leanings = branches.iter().flat_map(|branch| &branch.leanings).chain(&exchange.responses);
    let conditions = branches.iter().flat_map(|branch| &branch.conditions);
    conditions.chain(leanings.flat_map(|leaning| &leaning.conditions)).any(Condition::reads_news)
}

/// Whether it asks for something recent, and so stops holding by itself.
fn is_fleeting(condition: &parlour_model::Condition) -> bool {
    use parlour_model::{Claim, FactTest};
    let is_recent = |test: &FactTest| test.window.is_some_and(|window| window.farthest.is_some());
    match &condition.claim {
        _ if condition.negated => false,
        Claim::Fact(test) => is_recent(test),
        Claim::Sequence { stages, .. } => stages.iter().flatten().any(is_recent),
        Claim::Either(parts) | Claim::All(parts) => parts.iter().any(is_fleeting),
        _ => false,
    }
}
