//! Gives libFuzzer's bytes to the parser, the checker, the formatter, and all that an editor asks.

#![no_main]

use parlour_lang::editor::{Manuscript, Position};

const FILE: &str = "world.parlour";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let manuscript = Manuscript::default().with_files([(FILE, bytes)]);
    let errors = manuscript.recheck(&Manuscript::default(), &[]);
    // The caret is at the end, where a writer's usually is, or at a place that the bytes pick.
    let lines = bytes.iter().filter(|&&byte| byte == b'\n').count() as u32;
    let pick = bytes.iter().fold(0_u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    let at = if pick % 2 == 0 { Position { line: lines, character: u32::MAX } } else { Position { line: (pick >> 8) % (lines + 1), character: (pick >> 16) % 40 } };
    // One question for each input lets many more be tried.
    match (pick >> 1) % 8 {
        0 => drop(manuscript.completions(FILE, at)),
        1 => drop(errors.first().map(|error| manuscript.fixes(error))),
        2 => drop((manuscript.describe(FILE, at), manuscript.rename(FILE, at, "другое"))),
        3 => assert!(manuscript.colours(FILE).windows(2).all(|pair| pair[0].range.end <= pair[1].range.start)),
        _ => {
            assert!(manuscript.outline(FILE).iter().all(|heading| heading.line.end <= heading.whole.end));
            if let Some(edit) = manuscript.format(FILE) {
                assert_eq!(manuscript.with_edits(&[edit]).format(FILE), None, "formatting twice changes it again");
            }
        }
    }
});
