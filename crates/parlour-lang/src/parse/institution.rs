//! Roles, scenes and norms.

use parlour_model::{
    Appraisal, Clause, FactKind, Goal, Licence, Modality, Name, Norm, PlaceScene, Plan, PlanStep, Precept, Problem,
    Reach, Scene, Sort, Text, USUAL_PRIORITY,
};

use super::declarations::declared_names;
use super::plans::{bare_goal, gate, priority};
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

/// A state's place among those of its scene, which it joins if it is new.
fn state(cursor: &mut Cursor, states: &mut Vec<Name>) -> Parsed<usize> {
    let name = cursor.name("a state")?;
    Ok(states.iter().position(|own| own.text == name.text).unwrap_or_else(|| {
        states.push(name);
        states.len() - 1
    }))
}

fn clause(cursor: &mut Cursor, states: &mut Vec<Name>) -> Parsed<Clause> {
    let (start, mut roles) = (cursor.here(), Vec::new());
    let mut during = cursor.eat("in").then(|| state(cursor, states)).transpose()?;
    during.iter().try_for_each(|_| cursor.expect(","))?;
    let licence = if during.is_some() && cursor.eat("after") {
        Licence::After(cursor.turns(1)?)
    } else {
        if !cursor.eat("anyone") {
            roles = cursor.list(|cursor| cursor.name("a role, or `anyone`"))?;
        }
        cursor.expect("may")?;
        if let Some(enters) = cursor.choose(&[("enter", true), ("leave", false)]) {
            let mut scene = None;
            loop {
                if during.is_none() && cursor.eat("in") {
                    during = Some(state(cursor, states)?);
                } else if scene.is_none() && cursor.eat(if enters { "from" } else { "for" }) {
                    scene = Some(cursor.name("a scene")?);
                } else {
                    break;
                }
            }
            let licence = if enters { Licence::Enter(scene) } else { Licence::Leave(scene) };
            return Ok(Clause { roles, state: during, then: None, licence, span: start.to(cursor.previous) });
        }
        Licence::Do(cursor.name("an action, `enter` or `leave`")?)
    };
    let then = cursor.eat(", then").then(|| state(cursor, states)).transpose()?;
    if then.is_none() && matches!(licence, Licence::After(_)) {
        return Err(cursor.expected("`, then` and a state"));
    }
    Ok(Clause { roles, state: during, then, licence, span: start.to(cursor.previous) })
}

impl Parser<'_> {
    pub(super) fn roles(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let names = declared_names(cursor, "a name for the role")?;
        self.each_line(block, |parser, cursor| {
            cursor.expect("related to")?;
            let others = cursor.list(|cursor| cursor.name("a role"))?;
            cursor.expect("by")?;
            let strength = cursor.number_from(0, 1, "a strength")?;
            let pairs = names.iter().flat_map(|one| others.iter().map(|other| (one.clone(), other.clone(), strength)));
            parser.draft.world.institution.relations.extend(pairs);
            Ok(())
        });
        self.draft
            .world
            .facts
            .extend(names.iter().map(|name| FactKind::new(name.clone(), Sort::Trait, Reach::Personal)));
        self.draft.world.institution.roles.extend(names);
        Ok(Took::Block)
    }

    pub(super) fn place_scene(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the scene")?;
        cursor.expect("at").map_err(|problem| problem.help("say where it is held, as in `scene worship at temple`"))?;
        let mut scene = PlaceScene {
            called: Text::naming(&name),
            name,
            place: cursor.name("a place")?,
            states: Vec::new(),
            clauses: Vec::new(),
        };
        self.each_line(block, |parser, cursor| match cursor.eat("called") {
            true => parser.text(cursor).map(|called| scene.called = called),
            false => clause(cursor, &mut scene.states).map(|clause| scene.clauses.push(clause)),
        });
        // It begins in the first state in which something happens, wherever the lines on entering and leaving stand.
        let moves = scene.clauses.iter().filter(|own| matches!(own.licence, Licence::Do(_) | Licence::After(_)));
        if let Some(first) = moves.filter_map(|own| own.state).next() {
            scene.states.swap(0, first);
            for state in scene.clauses.iter_mut().flat_map(|own| own.state.iter_mut().chain(&mut own.then)) {
                *state = [(0, first), (first, 0)].into_iter().find(|own| own.0 == *state).map_or(*state, |own| own.1);
            }
        }
        if scene.states.is_empty() {
            scene.states.push(Name::new("open", scene.name.span));
        }
        self.draft.world.institution.scenes.push(scene);
        Ok(Took::Block)
    }

    pub(super) fn norm(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let (name, mut rank) = (cursor.name("a name in \"double quotes\"")?, USUAL_PRIORITY + 1);
        let mut norm = Norm {
            called: Text::plain(&name.text, name.span),
            name,
            roles: Vec::new(),
            precepts: Vec::new(),
            breach: Scene::default(),
        };
        self.each_line(block, |parser, cursor| {
            let modalities =
                [("forbids", Modality::Forbids), ("permits", Modality::Permits), ("obliges", Modality::Obliges(0))];
            match cursor.choose(&modalities) {
                Some(modality) => parser.precept(cursor, modality, &mut norm),
                None if cursor.eat("priority") => priority(cursor).map(|stated| rank = stated),
                None => parser.scene_line(cursor, &mut norm.breach),
            }
        });
        if norm.precepts.is_empty() {
            let help = "add a line such as `forbids x to jeer when x is at temple`";
            return Err(Problem::error(norm.name.span, "this norm forbids, permits and obliges nothing").help(help));
        } else if norm.breach.impact.appraisals.is_empty() {
            norm.breach.impact.appraisals.push(Appraisal::usual_blame(norm.name.span));
        }
        // An obligation is met by way of a goal, which only the norm raises.
        for Precept { deed, span, .. } in
            norm.precepts.iter().filter(|own| matches!(own.modality, Modality::Obliges(_)))
        {
            let plans = vec![Plan {
                gate: gate(None, *span),
                steps: vec![(PlanStep::Do(deed.clone(), norm.roles.len() > 1), *span)],
            }];
            let goal = bare_goal(Name::new(norm.goal_name(deed), deed.span), norm.roles.clone());
            self.draft.world.life.goals.push(Goal {
                priority: rank,
                is_passive: true,
                plans,
                called: Text::naming(deed),
                ..goal
            });
        }
        self.draft.world.institution.norms.push(norm);
        Ok(Took::Block)
    }

    fn precept(&self, cursor: &mut Cursor, mut modality: Modality, norm: &mut Norm) -> Parsed<()> {
        let (start, mut roles) = (cursor.previous, vec![self.grammar.role(cursor)?]);
        cursor.expect("to")?;
        let deed = cursor.name("an exchange or an action")?;
        roles.extend(cursor.eat("to").then(|| self.grammar.role(cursor)).transpose()?);
        if norm.roles.is_empty() {
            norm.roles = roles;
        } else if !roles.iter().map(|role| &role.text).eq(norm.roles.iter().map(|role| &role.text)) {
            return Err(Problem::error(start.to(cursor.previous), "each line of a norm names the same roles"));
        }
        if let Modality::Obliges(within) = &mut modality {
            cursor.expect("within")?;
            *within = cursor.turns(1)?;
        }
        let mut conditions = Vec::new();
        self.when(cursor, &mut conditions)?;
        norm.precepts.push(Precept { modality, deed, conditions, span: start.to(cursor.previous) });
        Ok(())
    }
}
