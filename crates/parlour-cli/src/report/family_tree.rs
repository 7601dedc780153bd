//! A family tree, drawn as lives along the years, with each child under their parent.

use std::collections::{BTreeMap, BTreeSet};

use parlour::{Family, History, Life};

use super::history::{Axis, ROW};
use super::html::escaped;

/// Draws people depth first, so that a line from a parent crosses only their elder children's lives.
struct Tree<'a> {
    lives: &'a BTreeMap<&'a str, &'a Life>,
    family: &'a Family,
    axis: Axis,
    last_year: i64,
    drawn: BTreeSet<&'a str>,
    marks: String,
}

impl<'a> Tree<'a> {
    /// Gives the height at which it is drawn.
    fn draw(&mut self, life: &'a Life, generation: usize) -> f64 {
        self.drawn.insert(&life.id);
        let y = Axis::TOP + ROW * self.drawn.len() as f64;
        let (left, right) = (self.axis.x(life.born), self.axis.x(life.died.or(life.left).unwrap_or(self.last_year)));
        let end = match (life.died, life.left) {
            (Some(year), _) => format!("–{year}"),
            (None, Some(year)) => format!(", left {year}"),
            (None, None) => "–".to_owned(),
        };
        let spouses =
            life.spouses.iter().filter_map(|id| self.lives.get(&**id)).map(|spouse| format!(", m. {}", spouse.name));
        // Their children under another name are in another tree.
        let elsewhere = life.children.iter().filter(|child| !self.family.members.contains(child)).count();
        let elsewhere = match elsewhere {
            0 => String::new(),
            1 => "; 1 child".to_owned(),
            _ => format!("; {elsewhere} children"),
        };
        let class = if life.died.or(life.left).is_some() { "span" } else { "span living" };
        self.marks += &format!(
            "<g class=\"c{}\"><path class=\"{class}\" d=\"M{left:.1} {y}H{:.1}\"/></g>\
             <text class=\"label\" x=\"{:.1}\" y=\"{}\"><tspan class=\"who\">{}</tspan> {}{end}{}{elsewhere}</text>",
            generation % 6,
            right.max(left + 2.0),
            left + 5.0,
            y - 4.0,
            escaped(&life.name),
            life.born,
            escaped(&spouses.collect::<String>()),
        );
        let mut children = Vec::from_iter(life.children.iter().filter_map(|id| self.lives.get(&**id).copied()));
        children.sort_by_key(|child| child.born);
        for child in children {
            if child.family == self.family.name && !self.drawn.contains(&*child.id) {
                let below = self.draw(child, generation + 1);
                self.marks.insert_str(
                    0,
                    &format!("<path class=\"descent\" d=\"M{:.1} {y}V{below}\"/>", self.axis.x(child.born)),
                );
            }
        }
        y
    }
}

/// All who have borne the name. Those who married into it are named beside them.
pub fn family_tree<'a>(history: &History, family: &'a Family, lives: &'a BTreeMap<&'a str, &'a Life>) -> String {
    let mut members = Vec::from_iter(family.members.iter().filter_map(|id| lives.get(&**id).copied()));
    let first_year = members.iter().map(|life| life.born).min().unwrap_or(history.first_year);
    let axis = Axis::new(first_year, history.last_year, 0.0, 230.0);
    let mut tree =
        Tree { lives, family, axis, last_year: history.last_year, drawn: BTreeSet::new(), marks: String::new() };
    members.retain(|life| life.parents.iter().all(|parent| !family.members.contains(parent)));
    let mut spouses = BTreeSet::new();
    for founder in members {
        let has_own_line =
            founder.children.iter().any(|child| family.members.contains(child) && !tree.drawn.contains(&**child));
        if has_own_line || !spouses.contains(&founder.id) {
            spouses.extend(&founder.spouses);
            tree.draw(founder, 0);
        }
    }
    axis.svg(&format!("The family tree of {}", family.name), ROW * (tree.drawn.len() as f64 + 0.5), &tree.marks)
}
