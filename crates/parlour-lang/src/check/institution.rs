//! Checks roles, scenes and norms.

use parlour_model::{Clause, Licence, Link, Modality, Name, Norm, PlaceScene, Problem, World};

use super::Checker;
use super::names::unknown;

/// Marks the states that are one clause on from a marked one, or back from it, until no more are.
fn spread(marked: &mut [bool], clauses: &[Clause], forward: bool) {
    let states = marked.len();
    let moves = || clauses.iter().filter_map(|own| Some((own.state, own.then?)));
    let moves = || {
        moves().flat_map(|(from, to)| {
            from.map_or(0..states, |from| from..from + 1).map(move |from| if forward { (from, to) } else { (to, from) })
        })
    };
    while let Some((_, next)) = moves().find(|&(from, to)| marked[from] && !marked[to]) {
        marked[next] = true;
    }
}

impl Checker<'_> {
    pub(super) fn institution(&mut self, World { institution, exchanges, .. }: &mut World) {
        institution.relations.iter().for_each(|(_, other, _)| _ = self.is_among(other, "role", &self.names.life.roles));
        institution.scenes.iter_mut().for_each(|scene| self.place_scene(scene));
        let people_in =
            |deed: &Name| exchanges.iter().find(|own| own.name.text == deed.text).map(|own| own.principals().count());
        institution.norms.iter_mut().for_each(|norm| self.norm(norm, people_in));
    }

    fn place_scene(&mut self, scene: &mut PlaceScene) {
        self.plain_text(&mut scene.called);
        self.standing(Link::At, &scene.place);
        for clause in &scene.clauses {
            clause.roles.iter().for_each(|role| self.personal_flag(role));
            match &clause.licence {
                Licence::Enter(Some(other)) | Licence::Leave(Some(other)) => drop(self.standing(Link::In, other)),
                Licence::Do(action) => drop(self.standing(Link::Doing, action)),
                _ => {}
            }
        }
        let of_sort = |leaves: bool| {
            scene.clauses.iter().filter(move |own| {
                if leaves { matches!(own.licence, Licence::Leave(_)) } else { matches!(own.licence, Licence::Enter(_)) }
            })
        };
        // `None` stands for someone of no role that the scene names.
        let mut visitors: Vec<_> = of_sort(false).flat_map(|own| &own.roles).map(Some).collect();
        visitors.extend((visitors.is_empty() || of_sort(false).any(|own| own.roles.is_empty())).then_some(None));
        let mut reached: Vec<_> = (0..scene.states.len()).map(|state| state == 0).collect();
        spread(&mut reached, &scene.clauses, true);
        for (state, _) in scene.states.iter().zip(&reached).filter(|own| !own.1) {
            let others = scene.states.iter().map(|own| &*own.text).filter(|own| *own != state.text);
            let problem = Problem::error(state.span, format!("nothing leads to the state `{}`", state.text));
            let twin = crate::closest(&state.text, others).map(|twin| format!("is `{twin}` meant to be the same?"));
            self.report(problem.help(twin.unwrap_or_else(|| format!("end some line with `, then {}`", state.text))));
        }
        for visitor in visitors.into_iter().filter(|_| of_sort(true).next().is_some()) {
            let covers = |own: &&Clause| {
                own.roles.is_empty() || own.roles.iter().any(|role| visitor.is_some_and(|own| own.text == role.text))
            };
            let mut free: Vec<_> = (0..reached.len())
                .map(|state| of_sort(true).filter(covers).any(|own| own.state.is_none_or(|own| own == state)))
                .collect();
            spread(&mut free, &scene.clauses, false);
            if let Some(state) =
                (0..reached.len()).find(|&state| reached[state] && !free[state]).map(|state| &scene.states[state])
            {
                let who = visitor.map_or("someone".to_owned(), |role| format!("the role `{}`", role.text));
                let problem = Problem::error(
                    state.span,
                    format!("{who} has no way out of `{}` once it is in `{}`", scene.name.text, state.text),
                );
                return self.report(
                    problem.help("let them leave in that state, or add a line that moves the scene on from it"),
                );
            }
        }
    }

    fn norm(&mut self, norm: &mut Norm, people_in: impl Fn(&Name) -> Option<usize>) {
        let pair = self.principals(&norm.roles);
        self.plain_text(&mut norm.called);
        // An obligation's action is checked with the goal that it raises.
        for precept in norm.precepts.iter() {
            self.conditions(&precept.conditions, &pair);
            match people_in(&precept.deed).or(self.names.life.actions.get(&precept.deed.text).copied()) {
                _ if matches!(precept.modality, Modality::Obliges(_)) => {}
                None => {
                    let known = self.names.facts.iter().filter(|own| own.1.is_exchange).map(|own| own.0);
                    self.report(unknown(&precept.deed, "exchange or action", known));
                }
                Some(people) if people < norm.roles.len() => {
                    self.report(Problem::error(precept.deed.span, "this is done alone"))
                }
                Some(_) => {}
            }
        }
        self.scene(&mut norm.breach, &pair, norm.roles.len(), true);
    }
}
