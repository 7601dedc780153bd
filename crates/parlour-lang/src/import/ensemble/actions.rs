//! Action trees. A root becomes an exchange, a group a way, and a terminal an outcome.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{
    Branch, Exchange, Fact, Intent, Leaning, Line, Name, Outcome, Piece, Problem, Reach, Scene, Sequel, Span, Template,
    Text, limits,
};

use super::json::Json;
use super::predicates::{Roles, anyone, people};
use super::rules::direction;
use super::{Importer, quirk};
use crate::import::tidy;
use crate::suggest::suggest;

/// An action under several groups is copied into each, so a small file could unfold into a huge tree.
const MOST_NODES: usize = 50_000;

struct Library<'a> {
    actions: BTreeMap<&'a str, Json<'a>>,
    reached: BTreeSet<&'a str>,
    /// The groups above the action in hand.
    lineage: Vec<&'a str>,
    nodes: usize,
}

/// What an action takes from those above and before it.
#[derive(Clone)]
struct Inherited<'a> {
    roles: Roles,
    /// Roles of earlier siblings, which Ensemble fills here too.
    leaked: BTreeSet<&'a str>,
    /// A group above is only for acceptance, or only for rejection.
    only: Option<bool>,
}

/// Text in which `{initiator}` and the like stand for the roles.
fn wording(text: &str, roles: &Roles) -> Template {
    let (mut pieces, mut rest) = (Vec::new(), text);
    let next_role = |rest: &str| {
        let places =
            roles.bound.iter().filter_map(|(own, role)| Some((rest.find(&format!("{{{own}}}"))?, own.len() + 2, role)));
        places.min_by_key(|place| place.0).map(|(at, length, role)| (at, length, role.clone()))
    };
    while let Some((at, length, role)) = next_role(rest) {
        pieces.extend((at > 0).then(|| Piece::Words(rest[..at].to_owned())).into_iter().chain([Piece::Name(role)]));
        rest = &rest[at + length..];
    }
    pieces.extend((!rest.is_empty()).then(|| Piece::Words(rest.to_owned())));
    pieces
}

/// Games keep an action's prose in fields of their own. These are the customary ones.
fn prose<'a>(json: Json<'a>, into: &mut Vec<Json<'a>>) {
    match (json.as_str(), json.get("text")) {
        (Some(_), _) => into.push(json),
        (_, Some(text)) => prose(text, into),
        _ => json.items().unwrap_or_default().into_iter().for_each(|item| prose(item, into)),
    }
}

impl Importer<'_> {
    pub(super) fn actions<'a>(&mut self, documents: impl Iterator<Item = Json<'a>>) {
        let mut library = Library { actions: BTreeMap::new(), reached: BTreeSet::new(), lineage: Vec::new(), nodes: 0 };
        let mut in_order = Vec::new();
        for document in documents {
            for action in self.attempt(|_| document.list("actions")).unwrap_or_default() {
                let Some(name) = self.attempt(|_| action.require("name")?.text()) else { continue };
                if library.actions.contains_key(name) {
                    let message =
                        format!("there is already an action named `{name}`, so this one is left out, as in Ensemble");
                    self.problems.push(Problem::warning(action.span(), message));
                    continue;
                }
                library.actions.insert(name, action);
                in_order.push((name, action));
            }
        }
        let mut served = BTreeSet::new();
        for &(name, root) in in_order.iter().filter(|(_, action)| action.get("intent").is_some()) {
            library.reached.insert(name);
            let Some(mut exchange) = self.attempt(|this| this.exchange(name, root, &mut library)) else { continue };
            if exchange.intent.as_ref().is_some_and(|intent| !served.insert((intent.fact.name.text.clone(), intent.up)))
            {
                let message =
                    format!("Ensemble uses only the first action for an intent, so `{name}` is imported as `disabled`");
                self.problems.push(Problem::warning(exchange.name.span, message));
                exchange.root.disabled = true;
            }
            self.world.exchanges.push(exchange);
        }
        for (name, action) in in_order.into_iter().filter(|(name, _)| !library.reached.contains(name)) {
            let span = action.get("name").unwrap_or(action).span();
            self.problems
                .push(Problem::warning(span, format!("no intent leads to the action `{name}`, so it is left out")));
        }
    }

    fn exchange<'a>(&mut self, name: &'a str, root: Json<'a>, library: &mut Library<'a>) -> Result<Exchange, Problem> {
        let (intent, span) = (root.require("intent")?, root.require("name")?.span());
        let (fact, traits) = self.schema.resolve(intent, false, self.problems)?;
        let goal = intent.require("intentType")?;
        let up = direction(goal, traits.sort)?;
        if goal.as_str().is_some() {
            self.problems.push(quirk(
                4,
                goal.span(),
                "Ensemble never matches an action's intent given in words, but Parlour does",
            ));
        }
        let mut roles = Roles { open: true, ..Roles::default() };
        let principals = &["x", "y"][..if traits.reach == Reach::Personal { 1 } else { 2 }];
        let people: Vec<_> = principals.iter().map(|role| self.who(role, span, &mut roles)).collect();
        let (actor, target) = (roles.bound[0].1.clone(), roles.bound.get(1).map(|role| role.1.clone()));
        let responder = target.as_ref().unwrap_or(&actor).clone();
        roles.bound = vec![("initiator".to_owned(), actor.clone()), ("responder".to_owned(), responder)];

        let mut inherited = Inherited { roles, leaked: BTreeSet::new(), only: None };
        let mut branch = self.node(None, root, &mut inherited)?;
        if inherited.roles.bound.len() > 2 && !branch.leanings.is_empty() {
            self.problems.push(quirk(
                13,
                span,
                "Ensemble piles up this action's influences over its third roles, but Parlour does not",
            ));
        }
        if let Some(effects) = root.get("effects").filter(|effects| effects.items().is_ok_and(|all| !all.is_empty())) {
            let help = format!("move them to an action of their own, and name that in the `leadsTo` of `{name}`");
            let message = "Ensemble ignores a root action's `effects`, and so does Parlour";
            self.problems.push(Problem::warning(effects.span(), message).help(help));
        }
        library.lineage = vec![name];
        branch.sequel = Sequel::Branches(self.children(root, &inherited, library)?);
        let name = Name::new(name, span);
        let called = root
            .get("displayName")
            .and_then(Json::as_str)
            .map_or(Text::naming(&name), |text| Text::plain(tidy(text), span));
        let intent = Some(Intent { fact: Fact::new(fact, people), up });
        Ok(Exchange {
            name,
            called,
            actor,
            target,
            intent,
            responses: Vec::new(),
            business: None,
            is_bark: false,
            is_step: false,
            root: branch,
        })
    }

    /// An action's conditions and influence rules. Its roles are added to `inherited`.
    fn node(&mut self, name: Option<&str>, action: Json, inherited: &mut Inherited) -> Result<Branch, Problem> {
        let span = action.require("name")?.span();
        let mut branch = Branch::new(name.map(str::to_owned), Sequel::Branches(Vec::new()), span);
        let (before, roles) = (inherited.roles.bound.len(), &mut inherited.roles);
        branch.conditions = self.conditions(&action.list("conditions")?, roles)?;
        if roles.bound.len() > before + 1 {
            self.problems.push(quirk(
                11,
                span,
                "Ensemble lets one person fill two of this action's new roles, but Parlour does not",
            ));
        }
        for key in ["conditions", "influenceRules"].into_iter().filter(|key| action.get(key).is_none()) {
            self.problems.push(quirk(
                4,
                span,
                format!("Ensemble stops at an action with no `{key}`, but Parlour goes on"),
            ));
        }
        let rules = action.list("influenceRules")?;
        let tests = rules.iter().map(|rule| rule.list("conditions")).collect::<Result<Vec<_>, _>>()?;
        for name in people(&[tests.concat(), action.list("effects")?].concat()) {
            if roles.bound.iter().any(|role| role.0 == name) {
                continue;
            }
            if inherited.leaked.contains(name) {
                branch.conditions.push(anyone(self.who(name, span, roles), span));
            } else if self.cast.contains(name) {
                self.problems.push(quirk(
                    10,
                    span,
                    format!("Ensemble takes `{name}` here for anyone, and Parlour for that character"),
                ));
            } else if people(&tests.concat()).contains(&name) {
                let message = format!(
                    "no condition fills the role `{name}`, so Ensemble tests every fact that was ever set, and Parlour tests anyone"
                );
                self.problems.push(quirk(10, span, message));
            }
        }
        let own = roles.bound.iter().map(|role| role.0.as_str());
        if own.chain(inherited.leaked.iter().copied()).collect::<BTreeSet<_>>().len()
            > self.cast.len().max(roles.bound.len())
        {
            self.problems.push(quirk(
                12,
                span,
                "earlier actions' roles make this one vanish in Ensemble, but not in Parlour",
            ));
        }
        for (rule, tests) in rules.into_iter().zip(tests) {
            let weight = rule.require("weight").and_then(|weight| weight.weight(self.problems));
            let Ok(weight) = weight.map_err(|problem| self.leave_out("influence rule", problem)) else { continue };
            branch.leanings.push(Leaning {
                name: rule.get("name").and_then(Json::as_str).map(tidy).filter(|name| !name.is_empty()),
                conditions: self.conditions(&tests, &mut Roles { open: false, ..roles.clone() })?,
                weight,
                span: rule.span(),
                ..Leaning::default()
            });
        }
        Ok(branch)
    }

    fn children<'a>(
        &mut self,
        parent: Json<'a>,
        above: &Inherited<'a>,
        library: &mut Library<'a>,
    ) -> Result<Vec<Branch>, Problem> {
        let (mut branches, mut above) = (Vec::new(), above.clone());
        for lead in parent.list("leadsTo")? {
            let name = lead.text()?;
            let Some(&action) = library.actions.get(name) else {
                let problem =
                    Problem::warning(lead.span(), format!("there is no action named `{name}`, so it is left out"));
                self.problems.push(suggest(problem, name, library.actions.keys().copied()));
                continue;
            };
            library.reached.insert(name);
            library.nodes += 1;
            if library.nodes > MOST_NODES {
                return Err(parent.error(format!("the action trees unfold into more than {MOST_NODES} actions")));
            }
            match self.child(name, action, above.clone(), library) {
                Ok(made) => branches.extend(made),
                Err(problem) if library.nodes > MOST_NODES => return Err(problem),
                Err(problem) => self.problems.push(problem),
            }
            above.leaked.extend(people(&action.list("conditions").unwrap_or_default()));
        }
        let salient = |branch: &Branch| branch.outcome().is_some_and(|outcome| outcome.salience.is_some());
        if branches.iter().any(salient) && branches.iter().any(|branch| branch.outcome().is_none()) {
            let message = "salience here also counts against the groups beside it, which it does not in Ensemble";
            self.problems.push(Problem::warning(parent.span(), message));
        }
        Ok(branches)
    }

    fn child<'a>(
        &mut self,
        name: &'a str,
        action: Json<'a>,
        mut own: Inherited<'a>,
        library: &mut Library<'a>,
    ) -> Result<Vec<Branch>, Problem> {
        let mut branch = self.node(Some(name), action, &mut own)?;
        let (terminal, stated) = (action.get("effects").is_some(), action.get("isAccept").and_then(Json::as_bool));
        let accepts = stated.or((terminal && action.get("leadsTo").is_none()).then_some(true));
        let contradicts = own.only.zip(accepts).is_some_and(|(above, own)| above != own);
        own.only = accepts.or(own.only);
        branch.disabled = contradicts || action.get("isActive").and_then(Json::as_bool) == Some(false);
        if !terminal {
            if library.lineage.contains(&name) {
                return Err(action.error(format!("the action `{name}` leads back to itself")));
            } else if library.lineage.len() == limits::WAY_DEPTH {
                return Err(action.error(format!("actions may be nested {} deep at most", limits::WAY_DEPTH)));
            }
            library.lineage.push(name);
            let children = self.children(action, &own, library);
            library.lineage.pop();
            return Ok(vec![Branch { sequel: Sequel::Branches(children?), ..branch }]);
        }
        let salience = action.get("salience").map(|salience| salience.weight(self.problems)).transpose()?;
        let mut outcomes = Vec::new();
        for accepted in [true, false].into_iter().filter(|accepted| own.only.is_none_or(|only| only == *accepted)) {
            let scene =
                self.scene(name, action, accepted, &mut Roles { open: false, ..own.roles.clone() }, branch.span)?;
            outcomes.push(Branch {
                sequel: Sequel::Outcome(Box::new(Outcome::new(accepted, salience, scene))),
                ..branch.clone()
            });
        }
        Ok(outcomes)
    }

    fn scene(
        &mut self,
        name: &str,
        action: Json,
        accepted: bool,
        roles: &mut Roles,
        span: Span,
    ) -> Result<Scene, Problem> {
        let mut scene = Scene::default();
        for effect in action.list("effects")? {
            scene.effects.extend(self.lenient_effect(effect, roles));
        }
        let alone = roles.bound[0].1.text == roles.bound[1].1.text;
        let title = tidy(action.get("displayName").and_then(Json::as_str).unwrap_or(name));
        let (people, answer) = (
            if alone { "{initiator}" } else { "{initiator} to {responder}" },
            if accepted { "" } else { " (rejected)" },
        );
        scene.summary = Some(Text::new(wording(&format!("{people}: {title}{answer}"), roles), span));
        let mut texts = Vec::new();
        let messages = if accepted { ["successMessage", "failMessage"] } else { ["failMessage", "successMessage"] };
        let fields = messages.into_iter().find_map(|key| action.get(key)).into_iter().chain(action.get("performance"));
        fields.for_each(|field| prose(field, &mut texts));
        for json in texts {
            let text = Text::new(wording(&tidy(json.as_str().unwrap_or_default()), roles), json.span());
            scene.lines.extend((!text.template.is_empty()).then(|| Line {
                speaker: None,
                listener: None,
                text,
                tags: Vec::new(),
            }));
        }
        Ok(scene)
    }
}
