use parlour::{Because, Differences, EventKind, FactStory, Ground, Question, Reason, Value, Weighing, WhyNot, World};

use super::story::{self, MARGIN, Storyteller, change_text};
use crate::failure::Outcome;
use crate::output::{BAD, BOLD, DIM, GOOD, Output, PLAIN};
use crate::view::phrases::counted;

/// Below the first level, only the latest causes of each event are shown.
const CAUSES_SHOWN: usize = 3;

fn ground_text(world: &World, ground: &Ground) -> String {
    let fact = match ground.value {
        Value::Flag(true) => ground.fact.clone(),
        Value::Flag(false) => format!("not {}", ground.fact),
        value => world.phrase("why.is", &[&ground.fact, &value]),
    };
    match ground.event {
        Some(event) if ground.rises => world.phrase("why.rising", &[&fact, &event]),
        None if ground.rises => world.phrase("why.rising_from_the_start", &[&fact]),
        Some(event) => world.phrase("why.from_event", &[&fact, &event]),
        None => world.phrase("why.from_the_start", &[&fact]),
    }
}

fn grounds(world: &World, grounds: &[Ground], indent: &str, out: &mut Output) -> Outcome {
    grounds.iter().try_for_each(|ground| out.wrapped(&[(PLAIN, indent)], DIM, &ground_text(world, ground)))
}

fn weighing(world: &World, title: &str, weighing: &Weighing, out: &mut Output) -> Outcome {
    out.gap()?;
    out.line(&[(BOLD, title), (PLAIN, &format!(" ({:+})", weighing.total))])?;
    if weighing.reasons.is_empty() {
        return out.line(&[(DIM, &format!("  {}", world.phrase("why.no_rule", &[])))]);
    }
    rules(world, &weighing.reasons, out)
}

fn rules(world: &World, reasons: &[Reason], out: &mut Output) -> Outcome {
    for reason in reasons {
        let theory = reason.theory.as_ref().map(|theory| format!(" [{theory}]")).unwrap_or_default();
        let more = if reason.matches > 1 { world.phrase("why.matches", &[&reason.matches]) } else { String::new() };
        let weight = (if reason.weight < 0.0 { BAD } else { GOOD }, &*format!("{:>+4}  ", reason.weight));
        out.wrapped(&[weight], PLAIN, &format!("{}{theory}{more}", reason.rule))?;
        let people: Vec<_> = reason.bindings.iter().map(|(role, person)| format!("{role} = {person}")).collect();
        let source = reason.source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default();
        out.wrapped(&[(PLAIN, MARGIN)], DIM, (people.join(", ") + &source).trim_start())?;
        grounds(world, &reason.facts, MARGIN, out)?;
    }
    Ok(())
}

fn repeat_cost(world: &World, cost: f64, out: &mut Output) -> Outcome {
    if cost == 0.0 { Ok(()) } else { out.line(&[(DIM, &format!("  {}", world.phrase("why.repeat_cost", &[&cost])))]) }
}

fn causes(world: &World, why: &Because, indent: &str, most: usize, out: &mut Output) -> Outcome {
    let events = &why.because;
    let hidden = events.len().saturating_sub(most);
    for cause in events[hidden..].iter().rev() {
        let number = format!("{indent}{:>4}  ", cause.event.id);
        out.wrapped(&[(DIM, &number)], PLAIN, &cause.event.text)?;
        if cause.event.kind == EventKind::Goal {
            let margin = format!("{indent}{MARGIN}");
            cause.event.lines.iter().try_for_each(|plan| out.wrapped(&[(PLAIN, &margin)], DIM, &plan.text))?;
            grounds(world, &cause.facts, &margin, out)?;
        }
        causes(world, cause, &format!("{indent}    "), CAUSES_SHOWN, out)?;
    }
    if why.faded {
        out.line(&[(DIM, &format!("{indent}{MARGIN}{}", world.phrase("why.faded", &[])))])?;
    } else if !why.forgotten.is_empty() {
        out.line(&[(DIM, &format!("{indent}{MARGIN}{}", counted(world, "why.forgotten", why.forgotten.len())))])?;
    }
    if hidden > 0 {
        out.line(&[(DIM, &format!("{indent}{MARGIN}{}", world.phrase("why.earlier", &[&hidden])))])
    } else {
        Ok(())
    }
}

pub fn tree(world: &World, question: &Question, depth: usize, out: &mut Output) -> Outcome {
    match question {
        Question::Event(id) => event(world, &world.why(*id, depth)?, &Storyteller::new(world, true), out),
        Question::Fact(own) => fact(world, &world.why_fact(own, depth)?, out),
        Question::Not(made) => why_not(world, &world.why_not(&made.exchange, &made.actor, &made.target)?, out),
        _ => out.say(PLAIN, &world.explain(question)?.text),
    }
}

fn event(world: &World, why: &Because, teller: &Storyteller, out: &mut Output) -> Outcome {
    let event = &why.event;
    teller.scene(world, event, out)?;
    if why.faded {
        out.gap()?;
        return out.say(DIM, &world.phrase("why.all_faded", &[]));
    }
    let [actor, target] = [&event.actor, &event.target].map(|id| id.as_deref().map(|id| story::name(world, id)));
    let (actor, name) = (actor.unwrap_or_default(), event.name.as_deref().unwrap_or_default());
    if let Some(desire) = why.desire.as_ref().filter(|own| event.kind != EventKind::Goal || !own.reasons.is_empty()) {
        let title = if event.kind == EventKind::Exchange && why.response.is_none() {
            world.phrase("why.reply", &[&actor])
        } else if !matches!(event.kind, EventKind::Exchange | EventKind::Goal) {
            world.phrase("why.weighed", &[])
        } else if why.chosen {
            world.phrase("why.chose", &[&actor, &name])
        } else {
            world.phrase("why.was_told", &[&actor, &name])
        };
        weighing(world, &title, desire, out)?;
        repeat_cost(world, why.repeat_cost, out)?;
    }
    if let Some(response) = why.response.as_ref().filter(|response| target.is_some() || !response.reasons.is_empty()) {
        let phrase = if event.accepted == Some(true) { "why.accepted" } else { "why.rejected" };
        weighing(world, &world.phrase(phrase, &[&target.unwrap_or(actor)]), response, out)?;
    }
    for (title, reasons) in [
        (world.phrase("why.appraisals", &[&actor]), &why.appraisals),
        (world.phrase("why.displays", &[]), &why.displays),
    ] {
        if !reasons.is_empty() {
            out.gap()?;
            out.line(&[(BOLD, &title)])?;
            rules(world, reasons, out)?;
        }
    }
    let title = match event.kind {
        EventKind::Exchange if why.response.is_none() => world.phrase("why.written", &[]),
        EventKind::Exchange => world.phrase("why.outcome", &[]),
        EventKind::Emotion | EventKind::Relation | EventKind::Told | EventKind::Regrouping if why.facts.is_empty() => {
            String::new()
        }
        EventKind::Goal | EventKind::Activity | EventKind::Setback | EventKind::Breach if why.facts.is_empty() => {
            String::new()
        }
        EventKind::Goal | EventKind::Setback => world.phrase("why.goal", &[]),
        EventKind::Habit | EventKind::Exposure => String::new(),
        EventKind::Story => world.phrase("why.story", &[&name]),
        EventKind::Activity => world.phrase("why.activity", &[]),
        EventKind::Breach => world.phrase("why.breach", &[&name]),
        EventKind::Discussion => world.phrase("why.discussion", &[]),
        EventKind::Reading | EventKind::Regrouping => world.phrase("why.bearing", &[]),
        EventKind::Emotion | EventKind::Relation | EventKind::Told => world.phrase("why.bearing", &[]),
        EventKind::Trigger => world.phrase("why.trigger", &[&name]),
        EventKind::Ending => world.phrase("why.ending", &[&name]),
        EventKind::Scheme | EventKind::Gathering | EventKind::Promise | EventKind::Chapter => {
            world.phrase("why.plot", &[])
        }
        EventKind::Backstory => world.phrase("why.backstory", &[]),
        EventKind::Expiry => world.phrase("why.expiry", &[]),
        _ => world.phrase("why.outside", &[]),
    };
    if !title.is_empty() {
        out.gap()?;
        out.line(&[
            (BOLD, &title),
            (DIM, &why.source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default()),
        ])?;
    }
    if why.facts.is_empty() && why.response.is_some() {
        out.line(&[(PLAIN, MARGIN), (DIM, &world.phrase("why.nothing_fresher", &[]))])?;
    }
    grounds(world, &why.facts, MARGIN, out)?;
    if !why.because.is_empty() || !why.forgotten.is_empty() {
        out.gap()?;
        out.line(&[(BOLD, &world.phrase("why.causes", &[]))])?;
    }
    causes(world, why, "", usize::MAX, out)
}

fn is_reaction(why: &Because) -> bool {
    matches!(why.event.kind, EventKind::Emotion | EventKind::Relation | EventKind::Told)
}

/// Follows a relation or an emotion back to the scene that it came of, and no further.
fn stirred_by(why: &Because, indent: &str, out: &mut Output) -> Outcome {
    // An emotion's earlier causes are the likings that bore on it. Its latest is the scene.
    let skipped = if why.event.kind == EventKind::Relation { 0 } else { why.because.len().saturating_sub(1) };
    for cause in &why.because[skipped..] {
        out.wrapped(&[(DIM, &format!("{indent}{:>4}  ", cause.event.id))], PLAIN, &cause.event.text)?;
        if is_reaction(cause) {
            stirred_by(cause, &format!("{indent}    "), out)?;
        }
    }
    Ok(())
}

fn fact(world: &World, story: &FactStory, out: &mut Output) -> Outcome {
    if story.label {
        let times = counted(world, "why.times", story.because.len());
        let headline = match (story.partly_forgotten, story.because.len()) {
            (false, _) => world.phrase("why.happened", &[&story.fact, &times]),
            (true, 0) => world.phrase("why.happened_once", &[&story.fact]),
            (true, _) => world.phrase("why.happened_at_least", &[&story.fact, &times]),
        };
        out.line(&[(BOLD, &headline)])?;
    } else {
        out.line(&[(BOLD, &world.phrase("why.is", &[&story.fact, &story.value]))])?;
        let origin = story.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        if story.source.is_some() || !story.partly_forgotten {
            out.line(&[(PLAIN, MARGIN), (DIM, &world.phrase("why.began_as", &[&story.began_as, &origin]))])?;
        }
    }
    if story.partly_forgotten {
        out.line(&[(PLAIN, MARGIN), (DIM, &world.phrase("why.older", &[]))])?;
    }
    for why @ Because { event, .. } in &story.because {
        out.wrapped(&[(DIM, &format!("{:>4}  ", event.id))], PLAIN, &event.text)?;
        for change in event.changes.iter().filter(|change| change.fact == story.fact) {
            out.line(&[(PLAIN, MARGIN), (DIM, &change_text(change))])?;
        }
        if is_reaction(why) {
            stirred_by(why, "    ", out)?;
        }
    }
    Ok(())
}

pub fn differences(world: &World, differences: &Differences, event: u64, step: i64, out: &mut Output) -> Outcome {
    let lists = [
        (world.phrase("why.without", &[&event]), &differences.only_here),
        (world.phrase("why.instead", &[]), &differences.only_there),
    ];
    for (title, events) in lists {
        out.say(BOLD, &title)?;
        let mut told = events.iter().filter(|event| event.is_worth_telling());
        told.try_for_each(|event| out.wrapped(&[(DIM, &format!("{:>4}  ", event.id))], PLAIN, &event.text))?;
        out.gap()?;
    }
    if differences.partly_forgotten {
        out.say(DIM, &world.phrase("why.lists_short", &[]))?;
    }
    let shown = |value: Option<Value>| value.map_or("-".to_owned(), |value| value.to_string());
    let rows: Vec<_> =
        differences.facts.iter().map(|each| [each.fact.clone(), shown(each.here), shown(each.there)]).collect();
    out.table(
        [
            &world.phrase("why.after", &[&counted(world, "play.turns", step as usize)]),
            &world.phrase("why.column_is", &[]),
            &world.phrase("why.column_would_be", &[]),
        ],
        &rows,
    )
}

fn why_not(world: &World, answer: &WhyNot, out: &mut Output) -> Outcome {
    out.say(BOLD, &answer.text)?;
    answer.source.iter().try_for_each(|source| out.line(&[(PLAIN, MARGIN), (DIM, &source.to_string())]))?;
    grounds(world, &answer.facts, MARGIN, out)?;
    answer
        .desire
        .iter()
        .try_for_each(|desire| weighing(world, &world.phrase("why.for_and_against", &[]), desire, out))?;
    repeat_cost(world, answer.repeat_cost, out)?;
    answer.instead.iter().try_for_each(|rival| weighing(world, &world.phrase("why.for_the_rival", &[]), rival, out))?;
    let title = if answer.accepted == Some(true) {
        &world.phrase("why.would_accept", &[])
    } else {
        &world.phrase("why.would_reject", &[])
    };
    answer.response.iter().try_for_each(|response| weighing(world, title, response, out))
}
