//! What takes too long for a keystroke: the whole check, a rehearsal, and tests.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use parlour::study::{Rehearsal, Suite, TestResult};
use parlour::tools::editor::Manuscript;
use parlour::{Error, Options, World};

use super::Input;
use crate::editing::{Draft, bundle_of};

/// How long typing must have paused, and how long a rehearsal may take.
const PAUSE: Duration = Duration::from_millis(300);
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Job {
    pub root: PathBuf,
    pub version: u64,
    pub manuscript: Manuscript,
}

pub enum Work {
    Checked(Draft),
    Rehearsed(Rehearsal),
    Tested(Result<Vec<TestResult>, Error>),
}

pub struct Done(pub Job, pub Work);

pub struct Background {
    jobs: mpsc::Sender<Job>,
    waiting: Arc<AtomicUsize>,
    done: mpsc::Sender<Input>,
}

fn examine(job: &Job, waiting: &AtomicUsize, done: &mpsc::Sender<Input>) {
    let report = |work| _ = done.send(Input::Background(Done(job.clone(), work)));
    let draft = Draft::checked(job.manuscript.clone());
    let (is_sound, start) = (draft.is_sound(), Instant::now());
    report(Work::Checked(draft));
    if is_sound && let Ok(world) = World::load(&bundle_of(&job.manuscript), &Options::new()) {
        let has_time = || waiting.load(Ordering::Relaxed) == 0 && start.elapsed() < PATIENCE;
        report(Work::Rehearsed(Rehearsal::of(world, &has_time)));
    }
}

impl Background {
    pub fn new(done: mpsc::Sender<Input>) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let this = Self { jobs, waiting: Arc::default(), done: done.clone() };
        let waiting = Arc::clone(&this.waiting);
        thread::spawn(move || {
            while let Ok(first) = queue.recv() {
                let mut latest = BTreeMap::new();
                for job in std::iter::successors(Some(first), |_| queue.recv_timeout(PAUSE).ok()) {
                    waiting.fetch_sub(1, Ordering::Relaxed);
                    latest.insert(job.root.clone(), job);
                }
                for job in latest.values() {
                    // A fault in the engine is printed, and must not end the checks.
                    let _ = catch_unwind(AssertUnwindSafe(|| examine(job, &waiting, &done)));
                }
            }
        });
        this
    }

    pub fn check(&self, job: Job) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        let _ = self.jobs.send(job);
    }

    pub fn test(&self, job: Job, name: String) {
        let done = self.done.clone();
        thread::spawn(move || {
            let suite = Suite::new(&bundle_of(&job.manuscript), &Options::new(), &name, None);
            let results = suite.map(|suite| suite.results((0..suite.runs()).map(|run| suite.run(run)).collect()));
            let _ = done.send(Input::Background(Done(job, Work::Tested(results))));
        });
    }
}
