//! A world's rules and templates, with their names resolved. It never changes, so copies of a running world share it.
//! It holds no cast and no terrain.

mod compile;
pub(crate) mod drama;
mod fates;
mod knowledge;
mod learning;
mod lives;
mod mind;
mod norms;
mod opinions;
mod planning;
mod reactions;
mod salience;
mod scene;
pub(crate) mod scripts;
mod strain;
mod telling;
mod town;
mod write;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use parlour_core::{CharacterId, KindId, Step};
use parlour_model::{Number, Operation, Problem, ReplyForm, Span, World};
use parlour_rules::text::{Lexicon, Wording};
use parlour_rules::{Memory, Overrun, Pattern, Role, Rule, Sieve, Slot, Term, Vocabulary};

pub(crate) use self::compile::target_of;
pub use self::drama::Drama;
pub use self::fates::Fates;
pub(crate) use self::knowledge::{Cue, KnowledgeRules, Plot};
pub(crate) use self::learning::{LearningRules, Measure};
pub use self::lives::LivesRules;
pub(crate) use self::lives::Passage;
pub use self::mind::EmotionRules;
pub(crate) use self::mind::{Appraisal, CANDIDATE, Fit, Guard, Impact, Mind, Onlookers};
pub(crate) use self::norms::{Clause, Licence, PlaceScene, Precept};
pub(crate) use self::opinions::{Manner, Pursuit, Review, Topic};
pub use self::opinions::{OpinionRules, Subject, ViewKinds};
pub(crate) use self::planning::Planned;
use self::strain::Strain;
pub(crate) use self::telling::{Assertion, Disclosure, Matter, Silence};
pub(crate) use self::town::{Action, Goal, Handling};
pub use self::town::{Destination, PlanStep, Town};
use crate::record::Credit;

pub struct Program {
    pub model: World,
    pub vocabulary: Vocabulary,
    pub lexicon: Lexicon,

    pub intents: Vec<Intent>,
    pub rules: Vec<RuleInfo>,
    pub exchanges: Vec<Exchange>,
    pub outcomes: Vec<Outcome>,
    pub triggers: Vec<Trigger>,
    pub scenes: Vec<Scene>,
    /// With the emotion layer.
    pub emotions: Option<EmotionRules>,
    pub(crate) mind: Mind,
    pub fates: Fates,
    /// With the opinions layer.
    pub opinions: Option<OpinionRules>,
    /// With the life layer.
    pub town: Option<Town>,
    pub lives: Option<LivesRules>,
    pub(crate) learning: LearningRules,
    pub(crate) knowledge: Option<KnowledgeRules>,
    pub(crate) plots: Vec<Plot>,
    /// By kind: a story that has begun could be waiting for it.
    pub(crate) awaited: Vec<bool>,
    pub drama: Drama,
    pub(crate) precepts: Vec<Precept>,
    /// By kind: its layer is switched off, so it keeps its starting values.
    pub(crate) frozen: Vec<bool>,
    pub(crate) backstory: Vec<Moment>,
    /// The rules that have totals, each with its place in `rules`.
    pub(crate) scored: (Arc<[Rule]>, Vec<usize>),
    pub(crate) tables: usize,
    /// Those of them that say what people wish to do. It is made when first needed.
    sieve: OnceLock<Sieve>,
    /// The scenes that tell a label which the host raises, by how many targets it has.
    pub(crate) label_scenes: BTreeMap<(KindId, usize), usize>,
    pub(crate) memory: Memory,
    /// By kind: a sequence tests it, so a write counts even when it changes nothing.
    pub(crate) sequenced: Vec<bool>,
    /// By kind: a personal fact that could give someone cause to look about.
    pub(crate) stirring: Vec<bool>,
    /// What to call the rule written at each place.
    names: Vec<(Span, String)>,
    strains: Vec<Strain>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intent {
    pub kind: KindId,
    pub up: bool,
    /// The fact is the other person's, and not that of the one who wants it changed.
    pub theirs: bool,
    pub(crate) table: usize,
}

/// A consideration, or one of an exchange's own rules.
#[derive(Debug)]
pub struct RuleInfo {
    pub credit: Arc<Credit>,
    pub pattern: Pattern,
    pub weight: Number,
    pub(crate) once: bool,
    /// How many of its roles are filled before it is asked.
    pub(crate) given: Role,
}

/// An exchange's rules, of its initiator or of its responder.
#[derive(Debug, Default)]
pub(crate) struct Weights {
    /// Where their totals are kept, when they depend on the pair alone.
    pub table: Option<usize>,
    /// Otherwise their places in [`Program::rules`], to be searched for each third party.
    pub searched: Vec<usize>,
}

#[derive(Debug)]
pub struct Exchange {
    /// Its place among the model's exchanges.
    pub source: usize,
    pub label: KindId,
    pub intent: Option<usize>,
    pub directed: bool,
    pub root: Node,
    pub(crate) responses: Weights,
    pub(crate) refusable: bool,
    pub(crate) business: Option<parlour_model::Business>,
    pub is_bark: bool,
    /// Nobody has it to choose unless a plot calls for it.
    pub is_step: bool,
    /// Some condition of its asks what the news is.
    pub(crate) reads_news: bool,
}

/// An exchange, one of its ways, or one of its outcomes. Its roles begin with its parent's.
#[derive(Debug)]
pub struct Node {
    pub fingerprint: u64,
    pub pattern: Pattern,
    pub roles: Vec<String>,
    pub children: Vec<Node>,
    pub outcome: Option<usize>,
    pub(crate) leanings: Weights,
    pub(crate) fit: Option<Fit>,
    pub(crate) chance: Option<Number>,
}

#[derive(Debug)]
pub struct Outcome {
    pub id: String,
    pub name: Option<String>,
    pub accepted: bool,
    pub salience: Number,
    pub scene: usize,
    /// If it is itself a reply.
    pub form: Option<ReplyForm>,
    pub replies: Option<Replies>,
    pub(crate) is_refusal: bool,
}

#[derive(Debug)]
pub struct Replies {
    pub(crate) who: Term,
    pub(crate) patience: Option<u32>,
    /// Each has an outcome.
    pub(crate) options: Vec<Node>,
    /// How many roles the scene before them fills, without the things that it makes.
    pub(crate) given: Role,
}

#[derive(Debug)]
pub struct Trigger {
    /// It asks for something recent, so it cannot wait.
    pub is_fleeting: bool,
    /// Its place among the model's triggers.
    pub source: usize,
    pub pattern: Pattern,
    /// What is kept up to date as facts change. A yearly trigger is searched for only when its chance comes up.
    pub(crate) watched: Pattern,
    pub scene: usize,
    /// It does not fire while any of these is dead.
    pub(crate) living: Vec<Term>,
}

#[derive(Debug)]
pub(crate) struct Moment {
    /// `None` for how things stand at the start.
    pub step: Option<Step>,
    pub scene: usize,
}

#[derive(Clone, Debug)]
pub struct Write {
    pub slot: Slot,
    pub operation: Operation,
    pub only_if: Option<Slot>,
    /// Scores that are added to its number, each times a factor.
    pub terms: Box<[(Slot, Number)]>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Scene {
    pub credit: Arc<Credit>,
    pub summary: Option<Wording>,
    /// Its summary, if it has one, can be worded at any later time.
    pub(crate) summary_can_wait: bool,
    pub writes: Vec<Write>,
    pub(crate) lines: Vec<Line>,
    /// Those who speak, tell or are told in it, and so must be awake.
    pub(crate) talkers: Vec<Term>,
    /// Of an ending, which must not wait for them: the talkers whose lines are left out if they have died.
    pub(crate) spared_if_dead: Vec<Term>,
    pub(crate) impact: Impact,
    pub(crate) disclosures: Vec<Disclosure>,
    pub(crate) pursuits: Vec<Pursuit>,
    /// The role of each thing that it makes, and the declared thing that that is like.
    pub(crate) makings: Vec<(Role, CharacterId)>,
    pub(crate) passages: Vec<Passage>,
    /// By their places among the drama's.
    pub(crate) promises: Vec<usize>,
    /// The ids of itself and of whatever it is a part of, where those are played only once.
    pub(crate) once: Vec<String>,
    pub is_quiet: bool,
    /// How much the chronicle of a history wants to tell it.
    pub interest: Number,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub id: String,
    pub speaker: Option<Term>,
    pub listener: Option<Term>,
    pub wording: Wording,
    /// It can be worded at any later time, and will not come to nothing.
    pub can_wait: bool,
    pub tags: Vec<String>,
}

const EXPLOSION_HELP: &str = "tie each role to another with a fact that holds for few people, such as `friends(x, z)`, \
                              or test it inside `some z with …`";

impl Program {
    pub(crate) fn sieve(&self) -> &Sieve {
        self.sieve.get_or_init(|| {
            let mut is_wanted = vec![false; self.tables];
            for exchange in self.exchanges.iter().filter(|exchange| !exchange.is_bark && !exchange.is_step) {
                let of_intent = exchange.intent.map(|intent| self.intents[intent].table);
                let own = exchange.root.leanings.table.filter(|_| !self.model.settings.intent_first);
                for table in of_intent.into_iter().chain(own) {
                    is_wanted[table] = true;
                }
            }
            Sieve::new(&self.scored.0, &is_wanted)
        })
    }

    /// Whether a label is the engine's own for a death.
    pub fn is_death(&self, label: parlour_core::KindId) -> bool {
        self.fates.died == Some(label)
    }
    pub(crate) fn exploded(&self, Overrun(span): Overrun) -> Problem {
        let name = self.names.iter().find(|(place, _)| *place == span).map_or("this rule", |(_, name)| name);
        Problem::fatal(span, format!("{name} has too many ways to fill its roles")).help(EXPLOSION_HELP)
    }

    /// Whether starting values of a kind can depend on generated people, or on a draw. A save must keep those itself.
    pub(crate) fn is_worked_out(&self, kind: KindId, has_unwritten: bool) -> bool {
        let impressions = self.mind.first_impressions.iter().flat_map(|own| &own.1);
        let info = self.vocabulary.kind(kind);
        info.is_of_opinions()
            || info.link == Some(parlour_model::Link::Knows)
            || info.declared.fills.is_some()
            || self.lives.as_ref().is_some_and(|lives| kind != lives.parent && lives.is_of_family(kind))
            || info.link.is_some_and(|link| link.is_of_life() || link == parlour_model::Link::Habit)
            || self.opinions.as_ref().is_some_and(|opinions| opinions.bias == kind)
            || (has_unwritten && impressions.clone().any(|write| write.slot.kind == kind))
    }

    /// Whether anything in the world is appraised, or states an emotion outright.
    pub fn stirs_emotion(&self) -> bool {
        let prospects = self.mind.prospects.values().map(|own| &own.1);
        let mut impacts = self.scenes.iter().map(|own| &own.impact).chain(self.mind.labels.values()).chain(prospects);
        impacts.any(|own| !own.appraisals.is_empty() || !own.stated.is_empty())
            || self.scenes.iter().flat_map(|own| &own.writes).any(|own| matches!(own.operation, Operation::Stir(_)))
    }

    pub fn is_prospect(&self, kind: KindId) -> bool {
        self.mind.prospects.contains_key(&kind)
    }

    pub fn roles_of_story(&self, story: usize) -> &[String] {
        &self.scenes[self.plots[story].scene].credit.roles
    }

    pub fn way_name(&self, way: usize) -> &str {
        &self.learning.ways[way].name.text
    }

    pub fn exchange_name(&self, exchange: usize) -> &str {
        &self.model.exchanges[self.exchanges[exchange].source].name.text
    }
}
