use super::{load, play_silently};
use crate::arguments::Volitions;
use crate::failure::Outcome;
use crate::output::{Output, PLAIN};

/// Prints what `list` gives for each character. JSON is written as it comes, since a large cast has millions of pairs.
fn print<T: serde::Serialize, const N: usize>(
    cast: &[String],
    list: impl Fn(&str) -> Result<Vec<T>, parlour::Error>,
    heading: [&str; N],
    row: fn(T) -> [String; N],
    out: &mut Output,
) -> Outcome {
    let (mut rows, mut separator) = (Vec::new(), "[");
    for character in cast {
        for item in list(character)? {
            if out.json {
                out.raw(std::mem::replace(&mut separator, ","))?;
                out.raw(&serde_json::to_string(&item).unwrap_or_default())?;
            } else {
                rows.push(row(item));
            }
        }
    }
    match (out.json, rows.is_empty()) {
        (true, _) => out.raw(if separator == "[" { "[]\n" } else { "]\n" }),
        (false, true) => out.say(PLAIN, "There are none."),
        (false, false) => out.table(heading, &rows),
    }
}

pub fn volitions(arguments: &Volitions, out: &mut Output) -> Outcome {
    let mut world = load(&arguments.world)?;
    play_silently(&mut world, arguments.steps)?;
    super::session::keep(&world, &arguments.world)?;
    let everyone = || world.characters().into_iter().map(|character| character.id).collect();
    let cast: Vec<String> = arguments.from.clone().map_or_else(everyone, |only| vec![only]);
    if arguments.exchanges {
        let row = |c: parlour::Choice| {
            let answer = if c.accepted { "accepted" } else { "rejected" }.to_owned();
            [c.actor, c.target, c.exchange, format!("{:>+6}", c.weight), answer, c.outcome]
        };
        print(
            &cast,
            |actor| world.outcomes(actor, None),
            ["from", "to", "exchange", "weight", "answer", "outcome"],
            row,
            out,
        )
    } else {
        let row = |v: parlour::Volition| [v.from, v.to, v.intent, format!("{:>+6}", v.weight)];
        print(&cast, |from| world.volitions(from), ["from", "to", "intent", "weight"], row, out)
    }
}
