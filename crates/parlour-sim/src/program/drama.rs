//! Promises, chapters, goals and the director, with their names resolved, and what of the stock a world has.

use parlour_core::{CharacterId, KindId};
use parlour_model::{self as model, Claim, Name, Problem, Span, Terms, Who, World, stock};
use parlour_rules::{Binding, Pattern, Role, Scope, Slot, Term};

use super::compile::{Compiler, credit};
use super::scripts::Script;
use super::{Exchange, Node};

pub struct Drama {
    /// Without those that are disabled.
    pub scripts: Vec<Script>,
    pub(crate) promises: Vec<Promise>,
    /// These two are in the order of the model's. A goal has no needs here unless it is kept track of.
    pub(crate) chapters: Vec<Chapter>,
    pub(crate) goals: Vec<Option<Vec<Pattern>>>,
    pub(crate) peaks: Vec<KindId>,
    /// By exchange, if there is a director: the labels that it can leave, with their categories.
    pub(crate) labels: Vec<Vec<KindId>>,
    pub(crate) stock: Stock,
    /// There is anything here to keep up with.
    pub(crate) is_used: bool,
}

/// Each is absent from a world that has no use for it.
pub(crate) struct Stock {
    pub recruit: Option<usize>,
    pub sound_out: Option<usize>,
    pub take_aside: Option<usize>,
    pub inform: Option<usize>,
    pub ask_for_support: Option<usize>,
    pub look_for: Option<usize>,
    pub sided_with: Option<KindId>,
    pub promised: Option<KindId>,
    pub conscientiousness: Option<KindId>,
}

pub(crate) struct Promise {
    pub id: String,
    pub roles: Vec<String>,
    pub by: Term,
    pub to: Term,
    pub terms: Terms,
    pub pattern: Pattern,
    pub within: u32,
    /// The label of whatever would keep it.
    deed: Option<Slot>,
    /// That, if it is an exchange, with its two people.
    pub errand: Option<(usize, [Term; 2])>,
    /// For when it is kept, and for when it is broken.
    pub labels: [KindId; 2],
}

pub(crate) struct Chapter {
    pub lead: Option<CharacterId>,
    pub needs_a_lead: bool,
    pub cast: Vec<CharacterId>,
    pub until: Option<Pattern>,
    pub scene: usize,
}

impl Chapter {
    /// Whether it is played only because someone is the lead.
    pub fn is_for(&self, lead: Option<CharacterId>) -> bool {
        lead.is_some() && (self.needs_a_lead || self.lead == lead)
    }
}

pub(super) fn exchange_named(model: &World, exchanges: &[Exchange], name: &str) -> Option<usize> {
    exchanges.iter().position(|exchange| model.exchanges[exchange.source].name.text == name)
}

impl Drama {
    #[inline]
    pub fn scheme_of(&self, kind: KindId) -> Option<usize> {
        self.scripts.iter().position(|script| script.kind == kind && script.is_scheme())
    }

    /// Whether a label only says how a scheme has ended, which is the schemer's own affair.
    #[inline]
    pub fn is_upshot(&self, kind: KindId) -> bool {
        self.scripts.iter().any(|script| script.upshots.contains(&kind))
    }
}

impl Compiler<'_> {
    pub(super) fn drama(&mut self, exchanges: &[Exchange]) -> Result<Drama, Problem> {
        let (model, vocabulary, top) = (self.model, self.vocabulary, Scope::new(self.vocabulary));
        let (mut scripts, mut chapters, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        for source in (0..model.drama.scripts.len()).filter(|&source| !model.drama.scripts[source].gate.disabled) {
            scripts.push(self.script(source, exchanges)?);
        }
        let character = |name: &Name| top.term(&Who::Character(name.clone())).map(|term| Binding::EMPTY.person(term));
        for model::Chapter { name, lead, needs_a_lead, until, cast, scene, .. } in &model.drama.chapters {
            let id = format!("chapter/{}/{}", lead.as_ref().map_or("", |lead| &lead.text), name.text);
            chapters.push(Chapter {
                needs_a_lead: *needs_a_lead,
                lead: lead.as_ref().map(character).transpose()?,
                cast: cast.iter().map(character).collect::<Result<_, _>>()?,
                until: self.if_any(until, &top)?,
                scene: self.scene(scene, &top, 0, credit(&id, &name.text, name.span))?,
            });
        }
        for goal in &model.story_goals {
            let needs = goal.needs.iter().map(|need| Ok(top.pattern(&need.conditions, need.text.span)?.0));
            let is_tracked = model.drama.asks_about_goals || goal.within.is_some();
            goals.push(is_tracked.then(|| needs.collect::<Result<_, Problem>>()).transpose()?);
        }
        let mut promises = std::mem::take(&mut self.made.promises);
        for promise in &mut promises {
            let Some(Slot { kind, first, second }) = promise.deed else { continue };
            let Some(at) = exchanges.iter().position(|exchange| exchange.label == kind) else { continue };
            promise.errand = Some((at, [first, if exchanges[at].directed { second } else { first }]));
        }
        let peaks = model.drama.director.iter().flat_map(|director| &director.peaks);
        let fact = |name| vocabulary.fact(&Name::new(name, Span::NOWHERE)).ok();
        let exchange = |name| exchange_named(model, exchanges, name);
        Ok(Drama {
            is_used: !scripts.is_empty()
                || !promises.is_empty()
                || !chapters.is_empty()
                || goals.iter().any(Option::is_some),
            peaks: peaks.map(|peak| vocabulary.fact(peak)).collect::<Result<_, _>>()?,
            labels: exchanges
                .iter()
                .filter(|_| model.drama.director.is_some())
                .map(|each| self.labels_of(each))
                .collect(),
            stock: Stock {
                recruit: exchange(stock::RECRUIT),
                sound_out: exchange(stock::SOUND_OUT),
                take_aside: exchange(stock::TAKE_ASIDE),
                inform: exchange(stock::INFORM),
                ask_for_support: exchange(stock::ASK_FOR_SUPPORT),
                look_for: model
                    .life
                    .goals
                    .iter()
                    .position(|goal| goal.name.text == stock::LOOK_FOR && goal.roles.len() == 2),
                sided_with: fact(stock::SIDED_WITH),
                promised: fact(stock::PROMISED),
                conscientiousness: fact("conscientiousness"),
            },
            scripts,
            promises,
            chapters,
            goals,
        })
    }

    fn labels_of(&self, exchange: &Exchange) -> Vec<KindId> {
        let (mut labels, mut nodes): (_, Vec<&Node>) = (vec![exchange.label], vec![&exchange.root]);
        while let Some(node) = nodes.pop() {
            nodes.extend(&node.children);
            let Some(outcome) = node.outcome.map(|outcome| &self.made.outcomes[outcome]) else { continue };
            nodes.extend(outcome.replies.iter().flat_map(|replies| &replies.options));
            for write in &self.made.scenes[outcome.scene].writes {
                let kind = self.vocabulary.kind(write.slot.kind);
                labels.extend(kind.categories.iter().chain([&write.slot.kind]).filter(|_| kind.is_label()));
            }
        }
        labels
    }

    /// Gives its place among the drama's.
    pub(super) fn promise(&mut self, written: &model::Promise, scope: &Scope) -> Result<usize, Problem> {
        let ((pattern, inside), roles) = (scope.pattern(&written.conditions, written.span)?, scope.role_names());
        self.admit(&pattern, &(0..roles.len() as Role).collect::<Vec<_>>(), "this promise".to_owned());
        let (by, to, fact) = (scope.term(&written.by)?, scope.term(&written.to)?, |name| {
            self.vocabulary.fact(&Name::new(name, written.span))
        });
        let (deed, labels) = match (written.terms, &written.conditions[0].claim) {
            (Terms::Pay, _) => {
                (Some(Slot { kind: fact(stock::REPAY)?, first: by, second: to }), [stock::REPAID, stock::DEFAULTED])
            }
            (Terms::To, Claim::Fact(deed)) => (Some(inside.slot(&deed.fact)?), [stock::KEPT_WORD, stock::BROKE_WORD]),
            _ => (None, [stock::KEPT_WORD, stock::BROKE_WORD]),
        };
        let (labels, &model::Promise { terms, within, .. }) = ([fact(labels[0])?, fact(labels[1])?], written);
        self.made.promises.push(Promise {
            id: written.id.clone(),
            roles,
            by,
            to,
            terms,
            pattern,
            within,
            deed,
            errand: None,
            labels,
        });
        Ok(self.made.promises.len() - 1)
    }
}
