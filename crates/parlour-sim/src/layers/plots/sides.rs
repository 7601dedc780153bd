//! Everyone at a gathering takes one of two people's sides.

use parlour_core::{Cause, CharacterId, Key, KindId};
use parlour_model::{Number, Operation, plot_words};
use parlour_rules::{Binding, Evidence};

use super::casting::narrowed;
use super::gatherings::{Beat, occasion};
use super::helpers::liking_term;
use super::{Errand, Thread, worded};
use crate::commit::{Commit, Occasion};
use crate::decision::searched_terms;
use crate::layers::lives;
use crate::layers::prompts::Prompts;
use crate::program::scripts::{Stage, Task};
use crate::record::{Gist, PlotSort, Reason, SpokenLine, Twist};
use crate::text::plots::{names_of, series};
use crate::text::stock_sentence;
use crate::view::View;

/// What it weighs to be a whole point nearer to one side's opinion than to the other's.
const AGREEMENT: i64 = 10;
/// So many of the winner's backers have their chief reasons kept.
const EXPLAINED: usize = 12;

/// What weighs with someone for the first of two.
fn reasons(
    view: View,
    (thread, stage): (&Thread, &Stage),
    me: CharacterId,
    sides: [CharacterId; 2],
    topic: Option<KindId>,
) -> Vec<Reason> {
    let (mut reasons, mut binding) = (Vec::new(), narrowed(thread.binding, stage.given.into()));
    liking_term(&mut reasons, view, (me, sides[0]), 1);
    liking_term(&mut reasons, view, (me, sides[1]), -1);
    if let Some(kind) = topic {
        let opinion = |person| view.number(kind, person, CharacterId::NOBODY);
        let weight =
            ((opinion(me) - opinion(sides[1])).abs() - (opinion(me) - opinion(sides[0])).abs()).times(AGREEMENT);
        let (nearer, evidence) =
            (sides[usize::from(weight < Number::ZERO)], Evidence::of(view.facts(), Key::personal(kind, me)));
        let words = (plot_words::AGREED_WITH, &[view.program.lexicon.kind_name(kind)][..]);
        reasons.push(worded(view, words, Binding::of([me, nearer]), weight, Vec::from_iter(evidence)));
    }
    if let Some(role) = stage.role {
        // Those who have parts take sides too, and nobody can be in two roles of one rule.
        binding = binding.map(|person| if person == me { CharacterId::SOMEBODY } else { person });
        binding[role] = me;
        searched_terms(&mut reasons, view, &view.reader(&view.outlook(me)), &stage.gate.leanings, &binding);
    }
    reasons
}

/// Players are asked first. Whoever cannot choose takes neither side, and a tie goes to the second.
pub(super) fn take_sides(commit: &mut Commit, thread: &mut Thread, stage: &Stage, prompts: &Prompts) -> Beat {
    let (view, &Task::Sides { between, topic, wins }) = (commit.view(), &stage.task) else {
        return Beat::Over { has_worked: false };
    };
    let (sides, stock) = (between.map(|term| thread.binding.person(term)), &commit.program.drama.stock);
    if !sides.iter().all(|side| thread.company.contains(side)) {
        return Beat::Over { has_worked: false };
    }
    let has_a_voice = |&person: &CharacterId| !sides.contains(&person) && !lives::is_child(view, person);
    let voters: Vec<_> = thread.company.iter().copied().filter(has_a_voice).collect();
    let is_unasked = |&&person: &&CharacterId| {
        view.is_player(person) && prompts.answering.contains(&person) && !thread.approached.contains(&person)
    };
    if let Some((&target, exchange)) = voters.iter().find(is_unasked).zip(stock.ask_for_support) {
        return Beat::Calls(Errand {
            actor: sides[0],
            target,
            exchange: Some(exchange),
            binding: narrowed(thread.binding, stage.given.into()),
        });
    }
    let (mut backers, mut chief) = (sides.map(|side| vec![side]), [Vec::new(), Vec::new()]);
    for voter in voters {
        if thread.approached.contains(&voter) {
            backers[usize::from(!thread.agreed.contains(&voter))].push(voter);
            continue;
        }
        let reasons = reasons(view, (thread, stage), voter, sides, topic);
        let total: Number = reasons.iter().map(|reason| reason.weight).sum();
        let (side, sign) = if total > Number::ZERO { (0, 1) } else { (1, -1) };
        if total != Number::ZERO {
            backers[side].push(voter);
            let signed = reasons.into_iter().map(|reason| Reason { weight: reason.weight.times(sign), ..reason });
            chief[side].extend(signed.max_by_key(|reason| reason.weight));
        }
    }
    let winner = usize::from(backers[0].len() <= backers[1].len());
    let line = |side: usize| {
        let words = ["", "", &series(view, names_of(view, &backers[side][1..]))];
        let text = stock_sentence(view, plot_words::ON_THE_SIDE_OF, Binding::of([sides[side]]), &words);
        SpokenLine {
            id: format!("phrase/{}", plot_words::ON_THE_SIDE_OF),
            speaker: None,
            listener: None,
            text,
            tags: Vec::new(),
        }
    };
    let order = [winner, 1 - winner];
    let lines = order.into_iter().filter(|&side| backers[side].len() > 1).map(line);
    let lines = lines.filter(|line| !line.text.is_empty()).map(Into::into).collect();
    let twist =
        Twist { reasons: chief[winner].iter().take(EXPLAINED).cloned().collect(), ..Twist::of(PlotSort::Gathering) };
    let gist = Gist::handed(
        if backers[0].len() == backers[1].len() { plot_words::TIED } else { plot_words::TOOK_SIDES },
        order.map(|side| backers[side].len().to_string()),
    );
    let principals = Binding::of(order.map(|side| sides[side]));
    let count = commit.happen(Occasion { lines, principals, ..occasion(view, thread, twist, gist) });
    for (backers, second) in backers.iter().zip(sides) {
        for (&first, kind) in backers[1..].iter().zip(stock.sided_with.into_iter().cycle()) {
            commit.write(Key { kind, first, second }, Operation::START, Cause::Event(count));
        }
    }
    thread.note(commit.view(), count);
    if let Some(scene) = wins[winner] {
        let (view, binding) = (commit.view(), narrowed(thread.binding, stage.given.into()));
        let plain = occasion(
            view,
            thread,
            Twist::of(PlotSort::Gathering),
            Gist::naming(plot_words::WENT_ON, thread.script(view).kind),
        );
        let event = commit.happen(Occasion {
            scene: Some(scene),
            credit: None,
            binding,
            principals,
            causes: vec![count],
            ..plain
        });
        thread.note(commit.view(), event);
    }
    Beat::Over { has_worked: true }
}
