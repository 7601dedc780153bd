//! Schemes and gatherings that are under way, and the promises, chapters and director that shape a story.
//!
//! Nothing here plays an exchange. A plot only gives someone an errand, which is a term in the one decision.

mod aims;
mod casting;
mod chapters;
mod director;
mod gatherings;
mod helpers;
mod promises;
mod schemes;
mod sides;
mod snags;
mod steps;
mod thread;

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Step};
use parlour_model::{Mark, Number, ReplyForm, stable_hash};
use parlour_rules::{Binding, Evidence};

use self::aims::Purpose;
pub(crate) use self::aims::{Aim, Search};
pub use self::chapters::is_lost;
pub(crate) use self::chapters::{end_untold, is_chapter_overrunning, open_first_chapter, review_goals, turn_chapter};
pub(crate) use self::director::{direction, is_peak};
pub(crate) use self::promises::{note_promises, review_promises};
pub use self::snags::{Delay, Snag};
pub use self::thread::Thread;
pub(crate) use self::thread::{Answer, Confidant, Errand};
use crate::commit::Commit;
use crate::decision::Move;
use crate::digest::{mix, sum};
use crate::layers::life::Life;
use crate::layers::prompts::Prompts;
use crate::program::{Outcome, Program};
use crate::record::{Credit, Reason};
use crate::text::{PLAIN, stock_clause};
use crate::view::View;

#[derive(Clone, Debug, Default)]
pub struct Plots {
    /// The earliest first.
    threads: Vec<Thread>,
    /// By the place of a gathering among the scripts.
    calls: BTreeMap<usize, Call>,
    /// These two follow from the threads.
    errands: BTreeMap<Move, Purpose>,
    gathered: Vec<CharacterId>,
}

/// How a gathering stands, between the times that it is held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Call {
    /// People are to come to it.
    pub is_out: bool,
    /// When it was last held or called off, and in which event.
    pub last: Option<(Step, EventId)>,
}

/// The other layers that a plot has to fit in with.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<'a> {
    pub life: &'a Life,
    pub prompts: &'a Prompts,
}

/// The steps from one review of the plots to the next. In real time it is a second of play.
pub(crate) fn review_steps(program: &Program) -> u32 {
    program.model.settings.clock.map_or(1, |clock| clock.seconds(1.0))
}

/// A reason in one of the engine's phrases.
fn worded(
    view: View,
    (phrase, words): (&str, &[&str]),
    people: Binding,
    weight: Number,
    evidence: Vec<Evidence>,
) -> Reason {
    plain_reason(stock_clause(view, phrase, people, words, None), people, weight, evidence)
}

fn plain_reason(name: String, binding: Binding, weight: Number, evidence: Vec<Evidence>) -> Reason {
    Reason {
        rule: Arc::new(Credit { id: PLAIN.to_owned(), name, ..Credit::default() }),
        binding,
        matches: 1,
        weight,
        evidence,
    }
}

impl Plots {
    pub(crate) fn resume(view: View, threads: Vec<Thread>, calls: BTreeMap<usize, Call>) -> Self {
        let mut this = Self { threads, calls, ..Self::default() };
        this.index(view);
        this
    }

    pub fn threads(&self) -> &[Thread] {
        &self.threads
    }

    pub(crate) fn calls(&self) -> &BTreeMap<usize, Call> {
        &self.calls
    }

    /// Whether someone is at a gathering that has begun, and so does nothing else.
    #[inline]
    pub(crate) fn holds(&self, person: CharacterId) -> bool {
        self.gathered.binary_search(&person).is_ok()
    }

    /// Everyone whom it [holds](Self::holds).
    pub(crate) fn held(&self) -> &[CharacterId] {
        &self.gathered
    }

    /// It must follow every change to the threads.
    fn index(&mut self, view: View) {
        self.errands.clear();
        self.gathered.clear();
        for (at, thread) in self.threads.iter().enumerate() {
            for (made, purpose) in thread.errands(view, at) {
                self.errands.entry(made).or_insert(purpose);
            }
            self.gathered.extend(&thread.company);
        }
        self.gathered.sort_unstable();
    }

    /// Everyone who is there for a move, if it is made at a gathering or in private.
    pub(crate) fn company_for(&self, view: View, made: Move) -> Option<Vec<CharacterId>> {
        let &Purpose::Step(at) = self.errands.get(&made)? else { return None };
        self.threads[at].audience(view)
    }

    /// The same, for a reply to an event.
    pub(crate) fn company_after(&self, view: View, cause: EventId) -> Option<Vec<CharacterId>> {
        self.threads.iter().find(|thread| thread.answer.is_some_and(|answer| answer.event == cause))?.audience(view)
    }

    /// An exchange has been played, which may have been someone's errand.
    pub(crate) fn note(&mut self, commit: &mut Commit, made: Move, is_accepted: bool, event: EventId) {
        match self.errands.get(&made) {
            Some(&Purpose::Step(at)) => {
                let thread = &mut self.threads[at];
                thread.answer = Some(Answer { event, is_accepted, is_taken_back: false });
                thread.note(commit.view(), event);
                steps::follow_up(commit, thread, event);
            }
            Some(&Purpose::Betrayal(at, who)) => helpers::betray(commit, &mut self.threads[at], who, event),
            _ => return,
        }
        self.index(commit.view());
    }

    /// The last word of the one who was asked decides, unless a reply says itself that it is a refusal.
    pub(crate) fn note_reply(
        &mut self,
        view: View,
        (me, reply): (CharacterId, &Outcome),
        cause: EventId,
        event: EventId,
    ) {
        for thread in &mut self.threads {
            let Some(answer) = thread.answer.as_mut().filter(|answer| answer.event == cause) else { continue };
            if reply.is_refusal || thread.errand.is_some_and(|errand| errand.target == me) {
                answer.is_taken_back = reply.is_refusal || reply.form != Some(ReplyForm::Words);
            }
            answer.event = event;
            thread.note(view, event);
        }
    }

    /// Until the one who was asked has replied to an event, they have not agreed to anything.
    pub(crate) fn await_reply(&mut self, me: CharacterId, event: EventId) {
        for thread in self.threads.iter_mut().filter(|thread| thread.errand.is_some_and(|errand| errand.target == me)) {
            if let Some(answer) = thread.answer.as_mut().filter(|answer| answer.event == event) {
                answer.is_taken_back = true;
            }
        }
    }

    /// What rules can test of the story as a whole.
    pub(crate) fn marks(&self, view: View) -> Vec<u64> {
        let (model, course, mut marks) = (&view.program.model, view.course(), Vec::new());
        marks.extend(course.chapter.map(|(at, _)| Mark::Chapter.of(&model.drama.chapters[at].name.text)));
        marks.extend(course.lead.map(|lead| Mark::Lead.of(view.roster().id(lead))));
        marks.extend(course.is_time_up.then(|| Mark::TimeUp.of("")));
        for (at, goal) in model.story_goals.iter().enumerate() {
            marks.extend(course.won.contains(&at).then(|| Mark::Won.of(&goal.name.text)));
            marks.extend(is_lost(view, at).then(|| Mark::Lost.of(&goal.name.text)));
        }
        for (&script, _) in self.calls.iter().filter(|(_, call)| call.is_out) {
            marks.push(Mark::Called.of(&view.program.drama.scripts[script].credit.name));
        }
        marks
    }

    /// It is 0 until there has been a plot.
    pub(crate) fn hash(&self, view: View) -> u64 {
        let calls = self.calls.iter().map(|(&script, call)| {
            let name = stable_hash(&view.program.drama.scripts[script].credit.id);
            mix([name, call.is_out.into(), call.last.map_or(0, |(step, _)| step as u64)])
        });
        sum(self.threads.iter().map(|thread| thread.hash(view)).chain(calls))
    }
}
