use parlour::{Event, EventKind, World};
use serde_json::json;

use super::views::ViewLog;
use super::{progress, session};
use crate::arguments::{Run, USUAL_STEPS};
use crate::failure::Outcome;
use crate::files;
use crate::output::{ASIDE, DIM, Output, counted};
use crate::report::Reporter;
use crate::view::digest::Digest;
use crate::view::silence::Silence;
use crate::view::story::{Calendar, MARGIN, Storyteller, heading};

/// A longer backstory is cut to its latest events, so that the story itself comes into view.
const LONGEST_PROLOGUE: usize = 20;
/// Of a day with more steps than this, only a part is played.
const LONGEST_DAY: u32 = 10_000;
const PART_OF_A_DAY: u64 = 600;
/// A world that has stories is played for this many days, so that some can run their course.
const STORIED_DAYS: u64 = 3;
/// A larger cast is told by its stories. If it has none, in real time the telling follows one person.
const LARGEST_TOLD: usize = 20;

struct Audience<'a> {
    followed: Option<String>,
    out: &'a mut Output,
    teller: Storyteller,
    digest: Option<Digest>,
    calendar: Calendar,
    last_deed: Option<u64>,
    /// Why nothing more can be told.
    stopped: Outcome,
}

impl Audience<'_> {
    fn hear(&mut self, world: &World, event: Event) {
        if self.followed.as_ref().is_some_and(|own| !event.concerns(own)) {
            return;
        }
        if matches!(event.kind, EventKind::Exchange | EventKind::Activity | EventKind::Gathering) {
            self.last_deed = Some(event.id);
        }
        if self.stopped.is_ok() {
            self.stopped = if self.out.json {
                self.out.value(&event)
            } else if let Some(digest) = &mut self.digest {
                digest.hear(world, &self.teller, event, self.out)
            } else {
                let step = if matches!(event.kind, EventKind::Backstory | EventKind::Chapter | EventKind::Expiry) {
                    -1
                } else {
                    event.step
                };
                self.calendar
                    .turn_to(world, step, self.out)
                    .and_then(|()| self.teller.tell(world, &event, self.out).map(drop))
            };
        }
    }

    fn prologue(&mut self, world: &World, whole: bool) -> Outcome {
        let (told, mut first): (Vec<_>, _) =
            (world.events(1).filter(|event| event.authored).map(|event| event.id).collect(), 1);
        if !self.out.json && world.title().is_some() && !told.is_empty() {
            self.out.gap()?;
        }
        if !self.out.json && !whole && told.len() > LONGEST_PROLOGUE {
            let passed_over = told.len() - LONGEST_PROLOGUE / 2;
            first = told[passed_over];
            self.out.line(&[(
                DIM,
                &format!("{MARGIN}({passed_over} earlier events of the backstory are shown with --changes.)"),
            )])?;
        }
        world.events(first).for_each(|event| self.hear(world, event));
        Ok(())
    }
}

fn is_storied(world: &World) -> bool {
    !world.stories().is_empty() || world.counts().schemes > 0
}

pub fn usual_steps(world: &World) -> u64 {
    match world.time() {
        None => USUAL_STEPS,
        Some(time) if time.steps_a_day > LONGEST_DAY => PART_OF_A_DAY,
        Some(time) => u64::from(time.steps_a_day) * if is_storied(world) { STORIED_DAYS } else { 1 },
    }
}

fn followed(arguments: &Run, world: &World, is_json: bool) -> Outcome<Option<String>> {
    let cast = world.characters();
    Ok(match arguments.follow.as_deref() {
        Some("everyone") => None,
        Some(id) => world.facts_about(id).map(|_| Some(id.to_owned()))?,
        None => cast
            .first()
            .filter(|_| world.time().is_some() && cast.len() > LARGEST_TOLD && !is_json && !is_storied(world))
            .map(|own| own.id.clone()),
    })
}

pub fn run(arguments: &Run, out: &mut Output) -> Outcome {
    let (choice, recording) = (&arguments.world, arguments.replay.as_deref().map(session::read_recording).transpose()?);
    let options = recording.iter().fold(choice.options(), |options, recording| recording.options(options));
    let mut world = session::open(choice, &files::bundle(&choice.world)?, &options)?;
    let mut views = arguments.views.as_ref().map(|path| ViewLog::new(&world, path, arguments.every)).transpose()?;
    let steps = arguments.steps.unwrap_or(usual_steps(&world));
    let followed = followed(arguments, &world, out.json)?;
    let is_sifted = arguments.follow.is_none()
        && !out.json
        && !arguments.changes
        && is_storied(&world)
        && world.characters().len() > LARGEST_TOLD;
    let (began, bar) = (world.now(), progress(if out.is_terminal() { 0 } else { steps }));
    if !out.json {
        heading(&world, out)?;
        if let Some(id) = followed.as_ref().filter(|_| arguments.follow.is_none()) {
            out.say(DIM, &format!("Following {id}. Pick another with --follow NAME, or --follow everyone."))?;
        }
    }
    let mut audience = Audience {
        followed: followed.clone(),
        teller: Storyteller::new(&world, arguments.changes),
        digest: is_sifted.then(Digest::default),
        calendar: Calendar::default(),
        out,
        last_deed: None,
        stopped: Ok(()),
    };
    for player in world.characters().iter().filter(|own| own.player) {
        crate::view::problems::note(&format!(
            "{} is a player's character in this save, and acts only in `parlour play`",
            player.id
        ));
    }
    if choice.load.is_none() && choice.skip.is_none() && !is_sifted {
        audience.prologue(&world, arguments.changes)?;
    }
    if let Some((recording, path)) = recording.as_ref().zip(arguments.replay.as_ref()) {
        world.replay(recording, |world, event| audience.hear(world, event)).map_err(session::about_file(path))?;
    }
    // A reader who leaves must not cost the save that was asked for.
    let must_finish = choice.asks_for_files() || views.is_some();
    let (mut reporter, mut silence) = (Reporter::following(followed), Silence::new(&world));
    for _ in bar.wrap_iter(0..if recording.is_some() { 0 } else { steps }) {
        choice.report.iter().for_each(|_| reporter.observe(&world));
        views.iter_mut().try_for_each(|views| views.observe(&world))?;
        let first = world.next_event();
        match world.step() {
            Ok(events) => {
                silence.observe(&world, &events);
                for event in events {
                    audience.hear(&world, event);
                }
            }
            Err(fault) => {
                world.events(first).for_each(|event| audience.hear(&world, event));
                return Err(fault.into());
            }
        }
        if (audience.stopped.is_err() && !must_finish) || world.ending().is_some() {
            break;
        }
    }
    session::keep_with(&world, choice, reporter)?;
    views.map_or(Ok(()), |views| views.finish(&world))?;
    let Audience { out, last_deed, stopped, teller, mut digest, .. } = audience;
    stopped?;
    digest.iter_mut().try_for_each(|digest| digest.tell_waiting(&world, &teller, out))?;
    if out.json {
        return out.value(&json!({"kind": "end", "step": world.now(), "hash": format!("{:016x}", world.hash())}));
    }
    out.gap()?;
    let (turns, typed) = (
        counted((world.now() - began) as usize, if world.time().is_some() { "step" } else { "turn" }),
        choice.as_typed(),
    );
    if let Some(digest) = digest.filter(|_| recording.is_none()) {
        let first =
            world.characters().into_iter().next().map(|own| files::shell_word(own.id.as_ref())).unwrap_or_default();
        let (told, found) = (digest.told, digest.found);
        out.say(
            DIM,
            &format!("Stories told: {told} of {found}, in {turns}. Follow one person with --follow {first}."),
        )?;
        if let Some((event, account)) = digest.deepest.filter(|_| choice.save.is_none()) {
            out.say(DIM, &format!("Ask why anything happened, by its number: parlour why {typed} --event {event}"))?;
            out.gap()?;
            return out.wrapped(&[(DIM, "  ")], ASIDE, &account.text);
        }
    }
    if steps > 0
        && recording.is_none()
        && world.ending().is_none()
        && let Some(cause) = silence.cause(&world)?
    {
        out.say(DIM, &format!("Nobody had an exchange: {cause}."))?;
    }
    let farewell = match (last_deed, &choice.save) {
        _ if recording.is_some() => format!("{turns}, just as recorded."),
        (_, Some(save)) => format!("{turns}. Go on with: parlour run {}", choice.as_typed_from(Some(save))),
        (Some(event), _) => format!("{turns}. Ask why with: parlour why {typed} --event {event}"),
        (None, _) if steps == 0 => return Ok(()),
        (None, _) if world.time().is_some() || world.ending().is_some() => format!("{turns}."),
        (None, _) => format!(
            "In {turns}, nobody could do anything that they wanted. See what they want with: parlour volitions {typed}"
        ),
    };
    out.line(&[(DIM, &farewell)])
}
