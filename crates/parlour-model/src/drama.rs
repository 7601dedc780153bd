//! What gives a story its plot: schemes, gatherings, promises, chapters, the calendar and the director.

use serde::{Deserialize, Serialize};

use crate::{
    Branch, Clock, Comparison, Condition, Fact, Leaning, Name, Number, Scene, Secret, Span, Text, Who, World,
    stable_hash,
};

/// How long a scheme may last, unless its author says.
const USUAL_DAYS: u32 = 3;
const USUAL_TURNS: u32 = 100;
const USUAL_ROUNDS: u32 = 10;

/// The exchanges, facts and goal that the engine adds to a world which needs them.
pub mod stock {
    pub const RECRUIT: &str = "recruit";
    pub const SOUND_OUT: &str = "sound_out";
    pub const TAKE_ASIDE: &str = "take_aside";
    pub const INFORM: &str = "inform";
    pub const ASK_FOR_SUPPORT: &str = "ask_for_support";
    pub const REPAY: &str = "repay";
    pub const SIDED_WITH: &str = "sided_with";
    pub const PROMISED: &str = "promised";
    pub const OWES: &str = "owes";
    pub const KEPT_WORD: &str = "kept_word";
    pub const BROKE_WORD: &str = "broke_word";
    pub const REPAID: &str = "repaid";
    pub const DEFAULTED: &str = "defaulted";
    pub const LOOK_FOR: &str = "look for";
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Drama {
    pub scripts: Vec<Script>,
    pub chapters: Vec<Chapter>,
    pub director: Option<Director>,
    /// The names of the days, which go round.
    pub days: Vec<(Name, Text)>,
    /// How long a day lasts in a world of turns, if it has days.
    pub day_turns: Option<u32>,
    /// Some condition asks whether a goal is won or lost. The checker finds this.
    pub asks_about_goals: bool,
}

/// A scheme or a gathering. Its name is also a fact: a status while a scheme lasts, or a label on those who gathered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    pub name: Name,
    pub called: Text,
    /// Of a scheme: whose it is, and perhaps whom it is about. A gathering has none.
    pub roles: Vec<Name>,
    pub gate: Branch,
    pub opening: Scene,
    pub rest: Option<u32>,
    pub interest: Number,
    /// A gathering has one.
    pub plans: Vec<Approach>,

    /// These four are a scheme's.
    pub within: Option<u32>,
    /// What it adds to the desire for each of its exchanges.
    pub weight: Number,
    pub secret: Option<Secret>,
    pub closings: Vec<Closing>,

    /// The rest are a gathering's.
    pub place: Option<Name>,
    /// The minute of the day.
    pub time: Option<u32>,
    /// It is held once on each day that it can be.
    pub is_daily: bool,
    pub casting: Vec<Stage>,
    /// Each can come once so many stages have been played.
    pub interruptions: Vec<(usize, Stage)>,
}

/// One plan of a script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Approach {
    pub gate: Branch,
    pub stages: Vec<Stage>,
}

/// What authors call a step of a scheme or of a gathering.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stage {
    pub task: Task,
    /// Its conditions, and what weighs for one person over another.
    pub gate: Branch,
    /// The role that it finds someone for.
    pub role: Option<Name>,
    /// A score, and whether the highest is best.
    pub best_by: Option<(Fact, bool)>,
    /// How many people take it in turn, if it is one of those.
    pub most: Option<u32>,
    pub is_optional: bool,
    pub resort: Resort,
    pub patience: Option<u32>,
}

/// When a stage is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resort {
    Always,
    /// Only if what came before has failed.
    Fallback,
    /// Only if the fallback before it has worked.
    Sequel,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Cast,
    Exchange(Name, Vec<Who>),
    Scene(Box<Scene>),
    Wait,
    /// For its conditions.
    WaitUntil,
    /// Asks about a subject until its conditions hold, or with none until a secret comes out.
    FindOut(Who),
    GetAlone(Who),
    Recruit {
        responses: Vec<Leaning>,
        /// To whom they give the scheme away, and when.
        betrayal: Option<(Who, Vec<Condition>)>,
    },
    /// Its gate's rules weigh for the first of the two.
    Sides {
        between: [Who; 2],
        topic: Option<Name>,
        wins: Box<[Scene; 2]>,
    },
    GiveUp,
}

impl Task {
    /// Whether later stages can name the roles that it brings in.
    pub fn keeps_roles(&self) -> bool {
        matches!(self, Self::Cast | Self::WaitUntil | Self::FindOut(_) | Self::Recruit { .. })
    }

    pub fn scenes(&self) -> &[Scene] {
        match self {
            Self::Scene(scene) => std::slice::from_ref(scene),
            Self::Sides { wins, .. } => &wins[..],
            _ => &[],
        }
    }

    pub fn scenes_mut(&mut self) -> &mut [Scene] {
        match self {
            Self::Scene(scene) => std::slice::from_mut(scene),
            Self::Sides { wins, .. } => &mut wins[..],
            _ => &mut [],
        }
    }
}

/// How a scheme, a promise or a gathering ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Upshot {
    Succeeded,
    Failed,
    FoundOut,
    Kept,
    Broken,
    CalledOff,
}

impl Upshot {
    pub const OF_SCHEMES: [Self; 3] = [Self::Succeeded, Self::Failed, Self::FoundOut];
    pub const ALL: [Self; 6] =
        [Self::Succeeded, Self::Failed, Self::FoundOut, Self::Kept, Self::Broken, Self::CalledOff];

    pub fn name(self) -> &'static str {
        match self {
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::FoundOut => "found out",
            Self::Kept => "kept",
            Self::Broken => "broken",
            Self::CalledOff => "called off",
        }
    }

    /// The label that `revenge(x, y) failed` tests.
    pub fn label_of(self, scheme: &Name) -> Name {
        Name::new(format!("{} {}", scheme.text, self.name()), scheme.span)
    }
}

/// One way for a scheme to end. With no conditions, it is the scene for any end of its sort that has none of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closing {
    pub upshot: Upshot,
    pub finder: Option<Who>,
    pub conditions: Vec<Condition>,
    pub scene: Scene,
    pub span: Span,
}

impl Script {
    pub fn is_scheme(&self) -> bool {
        !self.roles.is_empty()
    }

    /// How long a scheme may last. In a world of turns that has no days, it is long enough for a cast of some size.
    pub fn deadline(&self, calendar: Option<Clock>, cast: usize) -> u32 {
        let in_days = calendar.map(|clock| USUAL_DAYS.saturating_mul(clock.steps_a_day));
        self.within.or(in_days).unwrap_or(USUAL_TURNS.max(USUAL_ROUNDS.saturating_mul(cast as u32)))
    }

    /// All of them, in the order in which they bring in roles.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        let planned = self.plans.iter().flat_map(|plan| &plan.stages);
        self.casting.iter().chain(planned).chain(self.interruptions.iter().map(|(_, stage)| stage))
    }

    pub fn stages_mut(&mut self) -> impl Iterator<Item = &mut Stage> {
        let planned = self.plans.iter_mut().flat_map(|plan| &mut plan.stages);
        self.casting.iter_mut().chain(planned).chain(self.interruptions.iter_mut().map(|(_, stage)| stage))
    }
}

/// What a scene has one person undertake to another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Promise {
    /// It comes from the line as it is written.
    pub id: String,
    pub by: Who,
    pub to: Who,
    pub terms: Terms,
    pub conditions: Vec<Condition>,
    pub within: u32,
    pub span: Span,
}

/// What a promise says of its conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terms {
    /// The one deed that they name will be done.
    To,
    NotTo,
    /// They will come to hold.
    That,
    /// The same, of a debt.
    Pay,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chapter {
    pub name: Name,
    pub called: Text,
    /// It is played only in this character's story.
    pub lead: Option<Name>,
    /// It is played in anyone's story, but not while there is no lead.
    pub needs_a_lead: bool,
    pub lasts: Option<u32>,
    pub until: Vec<Condition>,
    /// With none, it is everyone.
    pub cast: Vec<Name>,
    /// The player makes everyone's moves.
    pub is_directed: bool,
    pub scene: Scene,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Director {
    /// Labels and exchanges.
    pub peaks: Vec<Name>,
    /// For how long after a peak the next is held back, and by what weight.
    pub rest: Option<(u32, Number)>,
    /// How long after a peak unfinished stories are favoured, and by what weight.
    pub lull: Option<(u32, Number)>,
    pub span: Span,
}

/// A condition on how far the story has run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Juncture {
    Day(Comparison, u32),
    DayNamed(Name),
    Year(Comparison, u32),
    Mark(Mark, Name),
}

/// Something that is so of the story as a whole, and of some name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Chapter,
    Lead,
    Won,
    Lost,
    /// Its name is empty.
    TimeUp,
    /// People are to come to a gathering. No author writes this.
    Called,
}

impl Mark {
    pub const ALL: [Self; 5] = [Self::Chapter, Self::Lead, Self::Won, Self::Lost, Self::TimeUp];

    /// What comes before the name in a condition.
    pub fn words(self) -> &'static str {
        match self {
            Self::Chapter => "the chapter is",
            Self::Lead => "the lead is",
            Self::Won => "won",
            Self::Lost => "lost",
            Self::TimeUp => "time is up",
            Self::Called => "it is time for",
        }
    }

    pub fn of(self, name: &str) -> u64 {
        stable_hash(name).wrapping_add(self as u64)
    }
}

impl Scene {
    /// Whether it says and does nothing.
    pub fn is_blank(&self) -> bool {
        self.summary.is_none()
            && self.lines.is_empty()
            && self.effects.is_empty()
            && self.disclosures.is_empty()
            && self.pursuits.is_empty()
            && self.promotions.is_empty()
            && self.makings.is_empty()
            && self.passages.is_empty()
            && self.impact.appraisals.is_empty()
    }
}

impl Clock {
    /// What counts the days in a world of turns.
    pub fn of_turns(steps_a_day: u32) -> Self {
        Self { steps_a_day, steps_a_second: Number::ONE, start: 0, days_a_year: crate::DAYS_A_YEAR }
    }
}

impl World {
    /// What counts the days, in real time or in turns.
    pub fn calendar(&self) -> Option<Clock> {
        let days_a_year = self.lives.as_ref().map_or(crate::DAYS_A_YEAR, |lives| lives.days_a_year);
        self.settings.clock.or(self.drama.day_turns.map(|turns| Clock { days_a_year, ..Clock::of_turns(turns) }))
    }

    /// Every scene that an author wrote.
    pub fn scenes(&self) -> Vec<&Scene> {
        let branches = self.exchanges.iter().flat_map(|exchange| exchange.root.descendants());
        let mut scenes: Vec<_> = branches.filter_map(Branch::outcome).map(|outcome| &outcome.scene).collect();
        scenes.extend(self.backstory.iter().map(|moment| &moment.scene));
        scenes.extend(self.lives.iter().flat_map(|lives| &lives.fixed).map(|moment| &moment.scene));
        scenes.extend(self.triggers.iter().map(|trigger| &trigger.scene));
        scenes.extend(self.life.actions.iter().map(|action| &action.scene));
        scenes.extend(self.institution.norms.iter().map(|norm| &norm.breach));
        scenes.extend(self.drama.chapters.iter().map(|chapter| &chapter.scene));
        for script in &self.drama.scripts {
            scenes.push(&script.opening);
            scenes.extend(script.closings.iter().map(|closing| &closing.scene));
            scenes.extend(script.stages().flat_map(|stage| stage.task.scenes()));
        }
        scenes
    }
}

/// The names of the phrases that the engine words all this with.
pub mod plot_words {
    pub const AIM_AT: &str = "narration.aim_at";
    pub const RESOLVED: &str = "narration.resolved";
    pub const IS_OUT_TO: &str = "narration.is_out_to";
    pub const WAS_OUT_TO: &str = "narration.was_out_to";
    pub const WAS_HELPING: &str = "narration.was_helping";
    pub const TURNED_COAT: &str = "narration.turned_coat";
    pub const TRIED_AGAIN: &str = "narration.tried_again";
    pub const MANAGED: &str = "narration.managed";
    pub const ABANDONED: &str = "narration.abandoned";
    pub const UNCOVERED: &str = "narration.uncovered";
    pub const THOUGHT_WELL: &str = "narration.thought_well";
    pub const THOUGHT_ILL: &str = "narration.thought_ill";

    pub const HAD_REFUSED: &str = "narration.had_refused";
    pub const HAD_NO_CHANCE: &str = "narration.had_no_chance";
    pub const NEVER_ALONE: &str = "narration.never_alone";
    pub const WAS_GONE: &str = "narration.was_gone";
    pub const NOBODY_FITTED: &str = "narration.nobody_fitted";
    pub const NOBODY_WOULD: &str = "narration.nobody_would";
    pub const NOBODY_KNEW: &str = "narration.nobody_knew";
    pub const WAITED_IN_VAIN: &str = "narration.waited_in_vain";
    pub const OUT_OF_TIME: &str = "narration.out_of_time";
    pub const NO_WAY_LEFT: &str = "narration.no_way_left";
    pub const WAS_STOPPED: &str = "narration.was_stopped";
    pub const THINGS_CHANGED: &str = "narration.things_changed";

    pub const GATHERED: &str = "narration.gathered";
    pub const WENT_ON: &str = "narration.went_on";
    pub const INTERRUPTED: &str = "narration.interrupted";
    pub const HAD_THE_FLOOR: &str = "narration.had_the_floor";
    pub const TIED: &str = "narration.tied";
    pub const TOOK_SIDES: &str = "narration.took_sides";
    pub const ON_THE_SIDE_OF: &str = "narration.on_the_side_of";
    pub const AGREED_WITH: &str = "narration.agreed_with";
    pub const THE_REST: &str = "narration.the_rest";
    pub const SERIES: &str = "narration.series";
    pub const CALLED_OFF: &str = "narration.called_off";
    pub const BROKE_UP: &str = "narration.broke_up";

    pub const HAD_PROMISED: &str = "narration.had_promised";
    pub const CARED_LITTLE: &str = "narration.cared_little";
    pub const TIME_UP: &str = "narration.time_up";
    pub const RESTING: &str = "narration.resting";
    pub const BRINGING_ON: &str = "narration.bringing_on";
}
