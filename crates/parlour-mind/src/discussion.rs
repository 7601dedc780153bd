//! One round of a discussion, after Azad and Martens's Lyra. Everyone answers the same snapshot of what was said.

use parlour_model::Tuning;

use crate::clusters::{Cluster, Clusters};
use crate::views::{SUREST, View, toward};

/// With no more clusters than this, there is a public consensus.
const FEW_CLUSTERS: usize = 2;
/// A cluster of this size has all the strength that size can give.
const FULL_SIZE: f64 = 10.0;
/// Above this uncertainty, someone who comes round knows that they are conceding.
const KNOWINGLY: f64 = 0.6;
/// An attitude this near its cluster's mean is supported by it.
const SUPPORTED: f64 = 0.25;
/// Nobody feels outnumbered by a cluster nearer than this.
const OPPOSED: f64 = 0.5;
/// One person sways another only from this power up, this uncertainty up, this liking up and within these distances.
const LEAST_POWER: f64 = 0.3;
const OPEN_MINDED: f64 = 0.3;
const TOLERATED: f64 = -0.3;
const WITHIN_REACH: std::ops::RangeInclusive<f64> = 0.2..=1.0;

#[derive(Clone, Copy, Debug)]
pub struct Speaker {
    pub view: View,
    pub compliance_threshold: f64,
    pub acceptance_threshold: f64,
    /// How many items on the topic they have heard of.
    pub knowledge: f64,
    /// The place of whomever they like best here.
    pub favourite: Option<usize>,
}

macro_rules! branches {
    ($($(#[$doc:meta])* $variant:ident $name:literal),+ $(,)?) => {
        /// What someone does in a round.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Branch { $($(#[$doc])* $variant),+ }

        impl Branch {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }
        }
    };
}

branches! {
    /// Too unsure to do otherwise, they take up the largest cluster's view.
    Follow "follow",
    Hold "hold",
    /// They come round, and do not notice.
    Accept "accept",
    Concede "concede",
    /// They say what the cluster says, and think what they thought.
    Comply "comply",
    /// With no consensus, they move toward the nearest cluster.
    Drift "drift",
    SwayedByConfidence "swayed_by_confidence",
    SwayedByLiking "swayed_by_liking",
    SwayedByKnowledge "swayed_by_knowledge",
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// The place of the cluster that they spoke in, from the lowest up.
    pub cluster: usize,
    pub branch: Branch,
    /// The place of whoever swayed them.
    pub by: Option<usize>,
    /// The share of the room by which the largest cluster outnumbers theirs, if there is a consensus and it is far off.
    pub outnumbered: f64,
    /// Their view after the round.
    pub view: View,
}

/// Keeps its memory from one round to the next.
#[derive(Clone, Debug, Default)]
pub struct Floor {
    pub clusters: Clusters,
    pub consensus: bool,
    /// By speaker.
    pub answers: Vec<Answer>,
    /// The surest and the best-read member of each cluster.
    voices: Vec<usize>,
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

/// The mean of three factors: a cluster's size, its homogeneity, and the gap that it opens in someone.
pub fn strength(size: usize, variance: f64, gap: f64) -> f64 {
    let size = if size <= 1 { 0.0 } else { (size as f64 / FULL_SIZE).min(1.0) };
    (size + logistic(6.0 - 24.0 * variance) + logistic(12.0 * gap - 6.0)) / 3.0
}

impl Floor {
    /// Plays one round. `liking` is that of the first speaker for the second.
    pub fn round(&mut self, speakers: &mut [Speaker], tuning: &Tuning, liking: impl Fn(usize, usize) -> f64) {
        self.clusters.find(speakers.len(), |at| speakers[at].view.opinion, tuning.fit);
        self.clusters.merge(tuning.merging);
        let most = self.clusters.iter().map(|cluster| cluster.members.len()).max().unwrap_or(0);
        self.consensus =
            self.clusters.iter().len() <= FEW_CLUSTERS || most as f64 > tuning.majority * speakers.len() as f64;
        self.voices.clear();
        for Cluster { members, .. } in self.clusters.iter().filter(|_| tuning.sway > 0.0) {
            let best = |merit: fn(&Speaker) -> f64| {
                members.iter().copied().max_by(|&a, &b| merit(&speakers[a]).total_cmp(&merit(&speakers[b])))
            };
            self.voices.extend(best(|own| -own.view.uncertainty).into_iter().chain(best(|own| own.knowledge)));
        }
        let silent =
            |own: &Speaker| Answer { cluster: 0, branch: Branch::Hold, by: None, outnumbered: 0.0, view: own.view };
        self.answers.clear();
        self.answers.extend(speakers.iter().map(silent));
        for (cluster, own) in self.clusters.iter().enumerate().filter(|_| speakers.len() > 1) {
            // Of several largest clusters, each person feels the one nearest their own.
            let largest = self.clusters.iter().filter(|each| each.members.len() == most);
            let largest =
                largest.min_by(|a, b| (a.mean - own.mean).abs().total_cmp(&(b.mean - own.mean).abs())).unwrap_or(own);
            let is_opposed = self.consensus && (largest.mean - own.mean).abs() >= OPPOSED;
            let outnumbered = if is_opposed { (most - own.members.len()) as f64 / speakers.len() as f64 } else { 0.0 };
            for &at in own.members {
                let (branch, view) = match self.consensus {
                    true => under_pressure(&speakers[at], own, largest, tuning),
                    false => (Branch::Drift, drifted(speakers[at].view, own.mean, tuning)),
                };
                let answer = Answer { cluster, branch, by: None, outnumbered, view };
                let answer =
                    self.swayed(answer, at, speakers, tuning, &liking).unwrap_or_else(|| steadied(answer, own, tuning));
                self.answers[at] = Answer { view: answer.view.rounded(), ..answer };
            }
        }
        speakers.iter_mut().zip(&self.answers).for_each(|(speaker, answer)| speaker.view = answer.view);
    }

    /// Someone whom the room has not moved may yet be moved by the one person with the most power over them.
    fn swayed(
        &self,
        answer: Answer,
        me: usize,
        speakers: &[Speaker],
        tuning: &Tuning,
        liking: &impl Fn(usize, usize) -> f64,
    ) -> Option<Answer> {
        let Speaker { view, knowledge, acceptance_threshold, favourite, .. } = speakers[me];
        if tuning.sway == 0.0
            || !matches!(answer.branch, Branch::Hold | Branch::Drift)
            || view.uncertainty < OPEN_MINDED
        {
            return None;
        }
        let is_in_reach = |&other: &usize| {
            other != me && WITHIN_REACH.contains(&(speakers[other].view.opinion - view.attitude).abs())
        };
        let powers = |other: usize| {
            let (theirs, liking) = (&speakers[other], liking(me, other));
            let lead = (theirs.knowledge - knowledge) / (theirs.knowledge + knowledge + 2.0);
            [
                (view.uncertainty - theirs.view.uncertainty, Branch::SwayedByConfidence),
                (liking, Branch::SwayedByLiking),
                (lead, Branch::SwayedByKnowledge),
            ]
            .into_iter()
            .filter(move |_| liking >= TOLERATED)
            .map(move |(power, branch)| (power, branch, other))
        };
        let heard = self.voices.iter().copied().chain(favourite).filter(is_in_reach).flat_map(powers);
        let (power, branch, by) =
            heard.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|own| own.0 >= LEAST_POWER.max(acceptance_threshold))?;
        let moved = |from: f64| toward(from, speakers[by].view.opinion, tuning.sway * power);
        Some(Answer {
            branch,
            by: Some(by),
            view: View { attitude: moved(view.attitude), opinion: moved(view.opinion), ..view },
            ..answer
        })
    }
}

fn under_pressure(speaker: &Speaker, own: Cluster, largest: Cluster, tuning: &Tuning) -> (Branch, View) {
    let view = speaker.view;
    let converted = |to: Cluster| View { attitude: to.mean, opinion: to.mean, ..view };
    if view.uncertainty > tuning.following {
        return (Branch::Follow, converted(largest));
    }
    let (group, gap) = match tuning.crowding >= 0.5 {
        // A crowd of one is no crowd.
        true if largest.members.len() == 1 => return (Branch::Hold, view),
        true => (largest, view.attitude - largest.mean),
        false => (own, view.attitude - view.opinion),
    };
    let strength = strength(group.members.len(), group.variance, gap.abs());
    let to_accept = speaker.acceptance_threshold.max(1.0 - view.uncertainty);
    if strength < to_accept {
        (Branch::Hold, view)
    } else if strength < speaker.compliance_threshold {
        (if view.uncertainty > KNOWINGLY { Branch::Concede } else { Branch::Accept }, converted(group))
    } else {
        // Doubt grows, but never so far that complying turns into following.
        (
            Branch::Comply,
            View { opinion: group.mean, uncertainty: toward(view.uncertainty, tuning.following, tuning.doubt), ..view },
        )
    }
}

fn drifted(view: View, mean: f64, tuning: &Tuning) -> View {
    let attitude = toward(view.attitude, mean, tuning.drift * toward(1.0, view.uncertainty, tuning.steadiness));
    View { attitude, opinion: toward(mean, attitude, tuning.candour), ..view }
}

/// Support makes people surer, and standing against a majority less so.
fn steadied(answer: Answer, own: Cluster, tuning: &Tuning) -> Answer {
    let View { attitude, uncertainty, .. } = answer.view;
    let (settles_at, weight) = match answer.branch {
        Branch::Comply => return answer,
        Branch::Hold if answer.outnumbered > 0.0 => (uncertainty.max(tuning.following), answer.outnumbered),
        _ if own.members.len() > 1 && (attitude - own.mean).abs() <= SUPPORTED => (uncertainty.min(SUREST), 1.0),
        _ => return answer,
    };
    Answer {
        view: View { uncertainty: toward(uncertainty, settles_at, weight * tuning.reassurance), ..answer.view },
        ..answer
    }
}
