//! Shares out the ground among places that overlap, or lie one within another.

use std::cmp::Reverse;

use parlour_model::{Map, Patch, Problem, Tile};

use super::survey::Warrant;
use crate::map::main_region;

/// A place with all the cells that are drawn for it.
pub(super) struct Claim {
    pub patch: Patch,
    pub warrant: Warrant,
}

fn complaint(Claim { patch, warrant }: &Claim, fault: &str) -> Problem {
    let message = format!("this `{}` {fault}", patch.kind.text);
    match warrant {
        Warrant::Class => Problem::fatal(patch.span, message),
        _ => Problem::warning(patch.span, format!("{message}, so it is not taken for a place")),
    }
}

/// Leaves each claim its open ground, without any corner that is cut off from the rest of the map.
fn keep_to_open_ground(claims: &mut Vec<Claim>, map: &Map, problems: &mut Vec<Problem>) {
    let main = main_region(map, claims.iter().map(|claim| &claim.patch));
    claims.retain_mut(|claim| {
        let Patch { kind, cells, span, .. } = &mut claim.patch;
        cells.retain(|&cell| map.tiles[cell as usize] == Tile::Ground);
        let reached: Vec<_> = cells.iter().copied().filter(|cell| main.binary_search(cell).is_ok()).collect();
        if !reached.is_empty() && reached.len() < cells.len() {
            let lost = cells.len() - reached.len();
            let message =
                format!("nobody can walk to {lost} of the cells of this `{}`, so they are left out", kind.text);
            problems.push(Problem::warning(*span, message));
            *cells = reached;
        }
        if cells.is_empty() {
            problems.push(complaint(claim, "covers no open ground of its own"));
        }
        !claim.patch.cells.is_empty()
    });
}

/// Finds the smallest place round each, and gives how many are round each in all.
fn nest(claims: &mut [Claim], cells: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..claims.len()).collect();
    order.sort_by_key(|&at| Reverse(claims[at].patch.cells.len()));
    let (mut smallest, mut depths) = (vec![None::<u32>; cells], vec![0; claims.len()]);
    for at in order {
        let own = &claims[at].patch.cells;
        let holds = |outer: usize| own.iter().all(|cell| claims[outer].patch.cells.binary_search(cell).is_ok());
        let mut outer = smallest[own[0] as usize].map(|outer| outer as usize);
        while let Some(overlapping) = outer.filter(|&outer| !holds(outer)) {
            outer = claims[overlapping].patch.within;
        }
        for &cell in own {
            smallest[cell as usize] = Some(at as u32);
        }
        depths[at] = outer.map_or(0, |outer| depths[outer] + 1);
        claims[at].patch.within = outer;
    }
    depths
}

/// A cell goes to the innermost place that claims it, and among equals to the first.
pub(super) fn share_out(mut claims: Vec<Claim>, map: &Map, problems: &mut Vec<Problem>) -> Vec<Patch> {
    let surer: Vec<_> = claims
        .iter()
        .filter(|claim| claim.warrant != Warrant::Layer)
        .map(|claim| claim.patch.kind.text.clone())
        .collect();
    claims.retain(|claim| claim.warrant != Warrant::Layer || !surer.contains(&claim.patch.kind.text));
    keep_to_open_ground(&mut claims, map, problems);
    nest(&mut claims, map.tiles.len());
    // Something named Home inside a home is its sign or its door.
    let is_sign = |claim: &Claim| {
        let is_namesake = |outer: usize| claims[outer].patch.kind.text == claim.patch.kind.text;
        claim.warrant == Warrant::Name && claim.patch.within.is_some_and(is_namesake)
    };
    let mut signs = claims.iter().map(is_sign).collect::<Vec<_>>().into_iter();
    claims.retain(|_| signs.next() == Some(false));
    loop {
        let depths = nest(&mut claims, map.tiles.len());
        let mut order: Vec<_> = (0..claims.len()).collect();
        order.sort_by_key(|&at| Reverse(depths[at]));
        let (mut owners, mut shares) = (vec![None::<u32>; map.tiles.len()], vec![Vec::new(); claims.len()]);
        for at in order {
            let drawn = &claims[at].patch.cells;
            shares[at] = drawn.iter().copied().filter(|&cell| owners[cell as usize].is_none()).collect();
            // A house that is all rooms keeps one cell, for those who are bound for the house itself.
            let owner = |cell: u32| owners[cell as usize].map(|owner| owner as usize);
            let can_spare = |room: usize| depths[room] > depths[at] && shares[room].len() > 1;
            let spare = drawn.iter().find_map(|&cell| Some((cell, owner(cell).filter(|&room| can_spare(room))?)));
            if let Some((cell, room)) = spare.filter(|_| shares[at].is_empty()) {
                shares[room].retain(|&own| own != cell);
                shares[at].push(cell);
            }
            for &cell in &shares[at] {
                owners[cell as usize] = Some(at as u32);
            }
        }
        if shares.iter().all(|share| !share.is_empty()) {
            for (at, Claim { patch, .. }) in claims.iter().enumerate() {
                let owners = patch.cells.iter().filter_map(|&cell| owners[cell as usize]).map(|owner| owner as usize);
                let lost = owners
                    .filter(|&owner| owner != at && depths[owner] <= depths[at] && patch.within != Some(owner))
                    .count();
                if lost > 0 && 2 * lost >= patch.cells.len() {
                    let message = format!(
                        "this `{}` loses {lost} of its {} cells to a place that it overlaps",
                        patch.kind.text,
                        patch.cells.len()
                    );
                    problems.push(
                        Problem::warning(patch.span, message)
                            .help("to make it a room of that place, draw it wholly inside"),
                    );
                }
            }
            return claims.into_iter().zip(shares).map(|(claim, cells)| Patch { cells, ..claim.patch }).collect();
        }
        let mut shares = shares.into_iter();
        claims.retain(|claim| {
            let has_share = shares.next().is_some_and(|share| !share.is_empty());
            if !has_share {
                problems.push(complaint(claim, "covers no open ground of its own"));
            }
            has_share
        });
    }
}
