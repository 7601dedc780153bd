//! The paper's rules of sign, and the shape of its update.

use parlour_core::CharacterId;
use parlour_mind::appraisal::Stir;
use parlour_mind::feeling::Emotions;
use parlour_mind::relations::{Push, familiarity_after, moved, push};
use parlour_model::Emotion::{self, *};
use parlour_model::Number;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const OTHER: CharacterId = CharacterId(1);

fn pushed(mine: &[(Emotion, f64, bool)], theirs: &[(Emotion, f64)]) -> Push {
    let stir = |&(emotion, intensity, caused): &(Emotion, f64, bool)| Stir {
        emotion,
        intensity,
        toward: caused.then_some(OTHER),
    };
    let mut expressed = Emotions::default();
    theirs.iter().for_each(|&(emotion, intensity)| expressed[emotion as usize] = intensity);
    push(&mine.iter().map(stir).collect::<Vec<_>>(), OTHER, &expressed, true)
}

fn signs(push: Push) -> [i8; 3] {
    [push.liking, push.dominance, push.solidarity].map(|own| i8::from(own > 0.0) - i8::from(own < 0.0))
}

fn intensity() -> impl Strategy<Value = f64> {
    0.05..=1.0
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_emotion_that_the_other_caused_has_the_signs_of_figures_1_to_3(intensity in intensity()) {
        for (emotion, expected) in [
            (Joy, [1, 0, 0]), (Hope, [1, 0, 0]), (Pride, [1, 1, 0]), (Admiration, [1, -1, 0]),
            (Distress, [-1, -1, -1]), (Fear, [-1, -1, -1]), (Shame, [-1, -1, -1]), (Reproach, [-1, 1, -1]),
        ] {
            prop_assert_eq!(signs(pushed(&[(emotion, intensity, true)], &[])), expected, "{:?}", emotion);
        }
    }

    #[test]
    fn an_emotion_that_they_did_not_cause_moves_nothing(emotion in select(&Emotion::ALL[..]), intensity in intensity()) {
        prop_assert_eq!(pushed(&[(emotion, intensity, false)], &[]), Push::default());
    }

    #[test]
    fn their_fear_or_distress_raises_dominance_unless_mine_is_the_same(
        emotion in select(&[Fear, Distress][..]), intensity in intensity(), caused in any::<bool>(),
    ) {
        prop_assert_eq!(signs(pushed(&[], &[(emotion, intensity)])), [0, 1, 0]);
        prop_assert_eq!(pushed(&[(emotion, intensity, caused)], &[(emotion, intensity)]).dominance, 0.0);
    }

    #[test]
    fn like_emotions_raise_solidarity_and_liking_and_opposed_ones_lower_only_solidarity(
        pair in select(&[(Joy, Distress), (Distress, Joy), (Hope, Fear), (Fear, Hope)][..]), mine in intensity(), theirs in intensity(),
    ) {
        let [alike, opposed] = [pair.0, pair.1].map(|shown| signs(pushed(&[(pair.0, mine, false)], &[(shown, theirs)])));
        prop_assert_eq!([alike[0], alike[2], opposed[0], opposed[2]], [1, 1, 0, -1]);
    }

    #[test]
    fn the_update_stays_in_range_and_goes_the_way_that_it_is_pushed(value in -1000..=1000_i64, angle in -9.0..9.0_f64, signed in any::<bool>()) {
        let (value, low) = (Number::from_thousandths(if signed { value } else { value.abs() }), if signed { -Number::ONE } else { Number::ZERO });
        let after = moved(value, signed, angle);
        prop_assert!((low..=Number::ONE).contains(&after));
        let (onward, end) = if angle > 0.0 { (after > value, Number::ONE) } else { (after < value, low) };
        prop_assert!(onward || (value == end && after == end));
        prop_assert!(moved(value, signed, angle + 0.1) >= after);
        prop_assert_eq!(moved(value, signed, 0.0), value);
    }

    #[test]
    fn the_update_slows_at_the_extremes(far in 900..=1000_i64, angle in 0.02..0.3_f64, inward in any::<bool>()) {
        let step = |value: Number| (moved(value, true, if inward { -angle } else { angle }) - value).abs();
        prop_assert!(step(Number::from_thousandths(far)) < step(Number::ZERO));
    }

    #[test]
    fn more_confidential_news_brings_more_familiarity(before in 0..=1000_i64, less in 0..=1000_i64, more in 0..=1000_i64) {
        let [before, less, more] = [before, less.min(more), less.max(more)].map(Number::from_thousandths);
        let [little, much] = [less, more].map(|told| familiarity_after(before, told));
        prop_assert!(before <= little && little <= much && much <= before.max(more));
    }
}
