//! Each branch of a round, worked by hand from `docs/opinions.md`. σ is the logistic function.

use parlour_mind::clusters::Clusters;
use parlour_mind::discussion::Branch::{self, *};
use parlour_mind::discussion::{Floor, Speaker, strength};
use parlour_mind::views::View;
use parlour_model::Tuning;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const UNSWAYED: Tuning = Tuning { sway: 0.0, ..Tuning::DEFAULT };
/// Three who agree at 0.5. Their size gives 0.3 and their homogeneity σ(6) = 0.998.
const BLOC: [[f64; 3]; 3] = [[0.5, 0.5, 0.1]; 3];

fn speakers(views: &[[f64; 3]]) -> Vec<Speaker> {
    let speaker = |&[attitude, opinion, uncertainty]: &[f64; 3]| Speaker {
        view: View { attitude, opinion, uncertainty },
        compliance_threshold: 0.6,
        acceptance_threshold: 0.0,
        knowledge: 0.0,
        favourite: None,
    };
    views.iter().map(speaker).collect()
}

fn played(mut speakers: Vec<Speaker>, tuning: Tuning, liking: f64) -> Floor {
    let mut floor = Floor::default();
    floor.round(&mut speakers, &tuning, |_, _| liking);
    floor
}

fn first(floor: &Floor) -> (Branch, [f64; 3]) {
    let View { attitude, opinion, uncertainty } = floor.answers[0].view;
    (floor.answers[0].branch, [attitude, opinion, uncertainty])
}

/// What one person does among some others.
fn answer(own: [f64; 3], others: &[[f64; 3]], tuning: Tuning) -> (Branch, [f64; 3]) {
    first(&played(speakers(&[&[own], others].concat()), tuning, 0.0))
}

#[test]
fn strength_is_the_mean_of_size_homogeneity_and_gap() {
    // Both logistic terms are a half at these points.
    assert_eq!([1, 5, 20].map(|size| strength(size, 0.25, 0.5)), [1.0 / 3.0, 0.5, 2.0 / 3.0]);
    assert!((strength(3, 0.0, 1.0) - (0.3 + 2.0 * 0.99753) / 3.0).abs() < 1e-5);
}

#[test]
fn the_very_unsure_follow_the_largest_cluster() {
    for tuning in [UNSWAYED, Tuning::PUBLISHED] {
        assert_eq!(answer([-0.5, -0.5, 0.85], &BLOC, tuning), (Follow, [0.5, 0.5, 0.85]));
    }
}

#[test]
fn a_dissenter_holds_or_complies_by_their_certainty() {
    // The gap is 1, so the strength is 0.765: below 1 - 0.2, and above both 1 - 0.4 and 0.6.
    assert_eq!(answer([-0.5, -0.5, 0.2], &BLOC, UNSWAYED), (Hold, [-0.5, -0.5, 0.23]));
    assert_eq!(answer([-0.5, -0.5, 0.4], &BLOC, UNSWAYED), (Comply, [-0.5, 0.5, 0.5]));
}

#[test]
fn someone_near_the_majority_comes_round_knowingly_or_not() {
    // The gap is 0.4, so the strength is (0.3 + 0.998 + σ(-1.2)) / 3 = 0.510.
    assert_eq!(answer([0.1, 0.1, 0.45], &BLOC, UNSWAYED).0, Hold);
    assert_eq!(answer([0.1, 0.1, 0.55], &BLOC, UNSWAYED), (Accept, [0.5, 0.5, 0.55]));
    assert_eq!(answer([0.1, 0.1, 0.7], &BLOC, UNSWAYED), (Concede, [0.5, 0.5, 0.7]));
}

#[test]
fn each_has_thresholds_of_their_own() {
    let with = |compliance_threshold, acceptance_threshold| {
        let mut all = speakers(&[&[[-0.5, -0.5, 0.4]], &BLOC[..]].concat());
        all[0] = Speaker { compliance_threshold, acceptance_threshold, ..all[0] };
        first(&played(all, UNSWAYED, 0.0)).0
    };
    assert_eq!([with(0.76, 0.0), with(0.77, 0.0), with(0.6, 0.77)], [Comply, Accept, Hold]);
}

#[test]
fn as_published_pressure_comes_from_ones_own_cluster() {
    // Alone, with no gap: (0 + 0.998 + 0.002) / 3.
    assert_eq!(answer([-0.5, -0.5, 0.4], &BLOC, Tuning::PUBLISHED), (Hold, [-0.5, -0.5, 0.4]));
    // In a cluster of four, with a gap of 1: 0.798. With a gap of 0.3: (0.4 + 0.998 + σ(-2.4)) / 3 = 0.494.
    assert_eq!(answer([-0.5, 0.5, 0.4], &BLOC, Tuning::PUBLISHED), (Comply, [-0.5, 0.5, 0.5]));
    assert_eq!(answer([0.2, 0.5, 0.55], &BLOC, Tuning::PUBLISHED), (Accept, [0.5, 0.5, 0.55]));
    assert_eq!(answer([0.2, 0.5, 0.75], &BLOC, Tuning::PUBLISHED), (Concede, [0.5, 0.5, 0.75]));
}

#[test]
fn with_no_consensus_people_drift_to_their_cluster() {
    let others = [[0.1, 0.1, 0.1], [-0.8, -0.8, 0.1], [0.8, 0.8, 0.1]];
    assert_eq!(answer([-0.5, -0.1, 0.4], &others, Tuning::PUBLISHED), (Drift, [0.0, 0.0, 0.4]));
    // The attitude goes 0.5 × 0.4 of the way, and the opinion lies between that and the cluster.
    assert_eq!(answer([-0.5, -0.1, 0.4], &others, UNSWAYED), (Drift, [-0.4, -0.2, 0.4]));
}

#[test]
fn one_confident_liked_or_well_read_person_sways_another() {
    let pair = |own: f64, theirs: f64| speakers(&[[0.0, 0.0, own], [0.8, 0.8, theirs]]);
    // Each has a power of 0.5, so the move is a quarter of the way.
    assert_eq!(first(&played(pair(0.6, 0.1), Tuning::DEFAULT, 0.0)), (SwayedByConfidence, [0.2, 0.2, 0.6]));
    assert_eq!(first(&played(pair(0.6, 0.6), Tuning::DEFAULT, 0.5)), (SwayedByLiking, [0.2, 0.2, 0.6]));
    let mut read = pair(0.6, 0.6);
    read[1].knowledge = 2.0;
    let floor = played(read, Tuning::DEFAULT, 0.0);
    assert_eq!((first(&floor), floor.answers[0].by), ((SwayedByKnowledge, [0.2, 0.2, 0.6]), Some(1)));
    for (tuning, liking) in [(Tuning::DEFAULT, -0.5), (Tuning::PUBLISHED, 1.0)] {
        assert_eq!(first(&played(pair(0.6, 0.1), tuning, liking)).0, Hold);
    }
}

#[test]
fn one_person_unanimity_and_ties_work() {
    for tuning in [Tuning::DEFAULT, Tuning::PUBLISHED] {
        assert_eq!(answer([0.9, -0.3, 0.95], &[], tuning), (Hold, [0.9, -0.3, 0.95]));
        let floor = played(speakers(&BLOC), tuning, 0.0);
        assert!(floor.consensus && floor.clusters.iter().len() == 1 && first(&floor) == (Hold, BLOC[0]));
        // Two against two: the unsure follow their own side, whichever that is.
        for side in [-1.0, 1.0] {
            let views = [[0.7, 0.7, 0.9], [0.5, 0.5, 0.1], [-0.6, -0.6, 0.1], [-0.6, -0.6, 0.1]]
                .map(|[a, o, u]| [side * a, side * o, u]);
            assert_eq!(answer(views[0], &views[1..], tuning).1[0], side * 0.6);
        }
    }
}

#[test]
fn only_the_default_sees_one_cluster_in_people_who_all_but_agree() {
    let views = [0.5, 0.51, 0.55, 0.56, 0.6, 0.6].map(|own| [own, own, 0.5]);
    let found = [Tuning::DEFAULT, Tuning::PUBLISHED].map(|tuning| played(speakers(&views), tuning, 0.0));
    assert_eq!(found.map(|floor| (floor.clusters.iter().len(), floor.consensus)), [(1, true), (3, false)]);
}

/// The least sum of squares of sorted values in so many classes, by trying every break.
fn least_squares(values: &[f64], classes: usize) -> f64 {
    if classes == 1 {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        return values.iter().map(|own| (own - mean).powi(2)).sum();
    }
    (1..=values.len() + 1 - classes)
        .map(|at| least_squares(&values[..at], 1) + least_squares(&values[at..], classes - 1))
        .fold(f64::MAX, f64::min)
}

fn views() -> impl Strategy<Value = Vec<[f64; 3]>> {
    let view =
        (-1000..=1000, -1000..=1000, 0..=1000).prop_map(|(a, o, u)| [a, o, u].map(|own: i32| f64::from(own) / 1000.0));
    prop::collection::vec(view, 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn clusters_are_the_fewest_and_the_best(tenths in prop::collection::vec(-10..=10, 1..13), fit in 0.5..=1.0) {
        let mut values: Vec<_> = tenths.into_iter().map(|own| f64::from(own) / 10.0).collect();
        let mut clusters = Clusters::default();
        let (reached, count) = (clusters.find(values.len(), |at| values[at], fit), clusters.iter().len());
        values.sort_by(f64::total_cmp);
        let best = |classes| if values[0] == values[values.len() - 1] { 1.0 } else { 1.0 - least_squares(&values, classes) / least_squares(&values, 1) };
        prop_assert!((reached - best(count)).abs() < 1e-9 && reached >= fit - 1e-9 && (count == 1 || best(count - 1) < fit));
    }

    #[test]
    fn views_stay_in_range_and_complying_never_converts(views in views(), published in any::<bool>(), liking in -1.0..1.0) {
        let (mut all, mut floor) = (speakers(&views), Floor::default());
        for _ in 0..12 {
            let before = all.clone();
            floor.round(&mut all, if published { &Tuning::PUBLISHED } else { &Tuning::DEFAULT }, |_, _| liking);
            for ((before, answer), start) in before.iter().zip(&floor.answers).zip(&views) {
                let (before, after) = (before.view, answer.view);
                prop_assert!(after.attitude.abs() <= 1.0 && after.opinion.abs() <= 1.0 && (0.0..=1.0).contains(&after.uncertainty));
                prop_assert!(answer.branch != Comply || (after.attitude == before.attitude && after.uncertainty >= before.uncertainty));
                prop_assert!(answer.branch != Follow || start[2] > 0.8);
            }
        }
    }
}
