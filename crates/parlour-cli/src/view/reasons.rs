use parlour::{Because, Differences, EventKind, FactStory, Ground, Question, Reason, Value, Weighing, WhyNot, World};

use super::story::{self, MARGIN, Storyteller, change_text};
use crate::failure::Outcome;
use crate::output::{BAD, BOLD, DIM, GOOD, Output, PLAIN, counted};

/// Below the first level, only the latest causes of each event are shown.
const CAUSES_SHOWN: usize = 3;

fn ground_text(ground: &Ground) -> String {
    let fact = match ground.value {
        Value::Flag(true) => ground.fact.clone(),
        Value::Flag(false) => format!("not {}", ground.fact),
        value => format!("{} is {value}", ground.fact),
    };
    match ground.event {
        Some(event) if ground.rises => format!("{fact}, rising since event {event}"),
        None if ground.rises => format!("{fact}, rising since the start"),
        Some(event) => format!("{fact}, from event {event}"),
        None => format!("{fact}, from the start"),
    }
}

fn grounds(grounds: &[Ground], indent: &str, out: &mut Output) -> Outcome {
    grounds.iter().try_for_each(|ground| out.wrapped(&[(PLAIN, indent)], DIM, &ground_text(ground)))
}

fn weighing(title: &str, weighing: &Weighing, out: &mut Output) -> Outcome {
    out.gap()?;
    out.line(&[(BOLD, title), (PLAIN, &format!(" ({:+})", weighing.total))])?;
    if weighing.reasons.is_empty() {
        return out.line(&[(DIM, "  No rule counts for it or against it.")]);
    }
    rules(&weighing.reasons, out)
}

fn rules(reasons: &[Reason], out: &mut Output) -> Outcome {
    for reason in reasons {
        let theory = reason.theory.as_ref().map(|theory| format!(" [{theory}]")).unwrap_or_default();
        let more = if reason.matches > 1 { format!(", {} matches", reason.matches) } else { String::new() };
        let weight = (if reason.weight < 0.0 { BAD } else { GOOD }, &*format!("{:>+4}  ", reason.weight));
        out.wrapped(&[weight], PLAIN, &format!("{}{theory}{more}", reason.rule))?;
        let people: Vec<_> = reason.bindings.iter().map(|(role, person)| format!("{role} = {person}")).collect();
        let source = reason.source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default();
        out.wrapped(&[(PLAIN, MARGIN)], DIM, (people.join(", ") + &source).trim_start())?;
        grounds(&reason.facts, MARGIN, out)?;
    }
    Ok(())
}

fn repeat_cost(cost: f64, out: &mut Output) -> Outcome {
    if cost == 0.0 {
        Ok(())
    } else {
        out.line(&[(DIM, &format!("  Less {cost} when choosing, for having done the same lately."))])
    }
}

fn causes(why: &Because, indent: &str, most: usize, out: &mut Output) -> Outcome {
    let events = &why.because;
    let hidden = events.len().saturating_sub(most);
    for cause in events[hidden..].iter().rev() {
        let number = format!("{indent}{:>4}  ", cause.event.id);
        out.wrapped(&[(DIM, &number)], PLAIN, &cause.event.text)?;
        if cause.event.kind == EventKind::Goal {
            let margin = format!("{indent}{MARGIN}");
            cause.event.lines.iter().try_for_each(|plan| out.wrapped(&[(PLAIN, &margin)], DIM, &plan.text))?;
            grounds(&cause.facts, &margin, out)?;
        }
        causes(cause, &format!("{indent}    "), CAUSES_SHOWN, out)?;
    }
    if why.faded {
        out.line(&[(DIM, &format!("{indent}{MARGIN}(what led to this is forgotten)"))])?;
    } else if !why.forgotten.is_empty() {
        out.line(&[(
            DIM,
            &format!("{indent}{MARGIN}({} that nobody remembers)", counted(why.forgotten.len(), "older event")),
        )])?;
    }
    if hidden > 0 { out.line(&[(DIM, &format!("{indent}{MARGIN}and {hidden} earlier"))]) } else { Ok(()) }
}

pub fn tree(world: &World, question: &Question, depth: usize, out: &mut Output) -> Outcome {
    match question {
        Question::Event(id) => event(world, &world.why(*id, depth)?, &Storyteller::new(world, true), out),
        Question::Fact(own) => fact(&world.why_fact(own, depth)?, out),
        Question::Not(made) => why_not(&world.why_not(&made.exchange, &made.actor, &made.target)?, out),
        _ => out.say(PLAIN, &world.explain(question)?.text),
    }
}

fn event(world: &World, why: &Because, teller: &Storyteller, out: &mut Output) -> Outcome {
    let event = &why.event;
    teller.scene(world, event, out)?;
    if why.faded {
        out.gap()?;
        return out.say(DIM, "That much is remembered. The words, the reasons and the causes are forgotten.");
    }
    let [actor, target] = [&event.actor, &event.target].map(|id| id.as_deref().map(|id| story::name(world, id)));
    let (actor, name) = (actor.unwrap_or_default(), event.name.as_deref().unwrap_or_default());
    if let Some(desire) = why.desire.as_ref().filter(|own| event.kind != EventKind::Goal || !own.reasons.is_empty()) {
        let title = if event.kind == EventKind::Exchange && why.response.is_none() {
            format!("Why {actor} gave this reply")
        } else if !matches!(event.kind, EventKind::Exchange | EventKind::Goal) {
            "What weighed in it".to_owned()
        } else if why.chosen {
            format!("Why {actor} chose {name}")
        } else {
            format!("{actor} was told to {name}. Their own reasons")
        };
        weighing(&title, desire, out)?;
        repeat_cost(why.repeat_cost, out)?;
    }
    if let Some(response) = why.response.as_ref().filter(|response| target.is_some() || !response.reasons.is_empty()) {
        let answer = if event.accepted == Some(true) { "accepted" } else { "rejected" };
        weighing(&format!("Why {} {answer} it", target.unwrap_or(actor)), response, out)?;
    }
    for (title, reasons) in
        [(format!("How {actor} saw it"), &why.appraisals), ("What they showed".to_owned(), &why.displays)]
    {
        if !reasons.is_empty() {
            out.gap()?;
            out.line(&[(BOLD, &title)])?;
            rules(reasons, out)?;
        }
    }
    let title = match event.kind {
        EventKind::Exchange if why.response.is_none() => "Where it is written".to_owned(),
        EventKind::Exchange => "Why this outcome".to_owned(),
        EventKind::Emotion | EventKind::Relation | EventKind::Told | EventKind::Regrouping if why.facts.is_empty() => {
            String::new()
        }
        EventKind::Goal | EventKind::Activity | EventKind::Setback | EventKind::Breach if why.facts.is_empty() => {
            String::new()
        }
        EventKind::Goal | EventKind::Setback => "What raised the goal".to_owned(),
        EventKind::Habit | EventKind::Exposure => String::new(),
        EventKind::Story => format!("This is the story \"{name}\""),
        EventKind::Activity => "What made it possible".to_owned(),
        EventKind::Breach => format!("Why it broke \"{name}\""),
        EventKind::Discussion => "What they thought before".to_owned(),
        EventKind::Reading | EventKind::Regrouping => "What bore on it".to_owned(),
        EventKind::Emotion | EventKind::Relation | EventKind::Told => "What bore on it".to_owned(),
        EventKind::Trigger => format!("The trigger \"{name}\" fired"),
        EventKind::Ending => format!("The story came to the ending \"{name}\""),
        EventKind::Scheme | EventKind::Gathering | EventKind::Promise | EventKind::Chapter => {
            "What it rested on".to_owned()
        }
        EventKind::Backstory => "This is backstory".to_owned(),
        EventKind::Expiry => "Its time ran out".to_owned(),
        _ => "This was changed from outside the story".to_owned(),
    };
    if !title.is_empty() {
        out.gap()?;
        out.line(&[
            (BOLD, &title),
            (DIM, &why.source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default()),
        ])?;
    }
    if why.facts.is_empty() && why.response.is_some() {
        out.line(&[(PLAIN, MARGIN), (DIM, "Nothing more specific and fresh fitted.")])?;
    }
    grounds(&why.facts, MARGIN, out)?;
    if !why.because.is_empty() || !why.forgotten.is_empty() {
        out.gap()?;
        out.line(&[(BOLD, "What led to it")])?;
    }
    causes(why, "", usize::MAX, out)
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

fn fact(story: &FactStory, out: &mut Output) -> Outcome {
    if story.label {
        let times = counted(story.because.len(), "time");
        let headline = match (story.partly_forgotten, story.because.len()) {
            (false, _) => format!("{} has happened {times}", story.fact),
            (true, 0) => format!("{} has happened, but when is forgotten", story.fact),
            (true, _) => format!("{} has happened at least {times}", story.fact),
        };
        out.line(&[(BOLD, &headline)])?;
    } else {
        out.line(&[(BOLD, &format!("{} is {}", story.fact, story.value))])?;
        let origin = story.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        if story.source.is_some() || !story.partly_forgotten {
            out.line(&[(PLAIN, MARGIN), (DIM, &format!("It began as {}{origin}.", story.began_as))])?;
        }
    }
    if story.partly_forgotten {
        out.line(&[(PLAIN, MARGIN), (DIM, "Older events may be forgotten.")])?;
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

pub fn differences(differences: &Differences, event: u64, step: i64, out: &mut Output) -> Outcome {
    let lists = [
        (format!("Without event {event}, these would not have happened"), &differences.only_here),
        ("These would have happened instead".to_owned(), &differences.only_there),
    ];
    for (title, events) in lists {
        out.say(BOLD, &title)?;
        let mut told = events.iter().filter(|event| event.is_worth_telling());
        told.try_for_each(|event| out.wrapped(&[(DIM, &format!("{:>4}  ", event.id))], PLAIN, &event.text))?;
        out.gap()?;
    }
    if differences.partly_forgotten {
        out.say(DIM, "Some events since then are forgotten, so these lists may be short. Try fewer steps.")?;
    }
    let shown = |value: Option<Value>| value.map_or("-".to_owned(), |value| value.to_string());
    let rows: Vec<_> =
        differences.facts.iter().map(|each| [each.fact.clone(), shown(each.here), shown(each.there)]).collect();
    out.table([&format!("After {}", counted(step as usize, "turn")), "is", "would be"], &rows)
}

fn why_not(answer: &WhyNot, out: &mut Output) -> Outcome {
    out.say(BOLD, &answer.text)?;
    answer.source.iter().try_for_each(|source| out.line(&[(PLAIN, MARGIN), (DIM, &source.to_string())]))?;
    grounds(&answer.facts, MARGIN, out)?;
    answer.desire.iter().try_for_each(|desire| weighing("The reasons for and against it", desire, out))?;
    repeat_cost(answer.repeat_cost, out)?;
    answer.instead.iter().try_for_each(|rival| weighing("The reasons for what is preferred", rival, out))?;
    let title = if answer.accepted == Some(true) { "It would be accepted" } else { "It would be rejected" };
    answer.response.iter().try_for_each(|response| weighing(title, response, out))
}
