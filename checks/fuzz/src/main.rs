//! Gives libFuzzer's bytes to the parser, the formatter, the checker, and all that an editor asks.

#![no_main]

use parlour_lang::editor::{Manuscript, Position};

const FILE: &str = "world.parlour";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let manuscript = Manuscript::default().with_files([(FILE, bytes)]);
    assert!(manuscript.outline(FILE).iter().all(|heading| heading.line.end <= heading.whole.end));
    if let Some(edit) = manuscript.format(FILE) {
        assert_eq!(manuscript.with_edits(&[edit]).format(FILE), None, "formatting twice changes it again");
    }

    // The caret is at the end, where a writer's usually is, or at a place that the bytes pick.
    let lines = bytes.iter().filter(|&&byte| byte == b'\n').count() as u32;
    let pick = bytes.iter().fold(0_u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    let at = match pick % 2 {
        0 => Position { line: lines, character: u32::MAX },
        _ => Position { line: (pick >> 8) % (lines + 1), character: (pick >> 16) % 40 },
    };
    // These read the engine's own files too, and take a hundred times as long, so few inputs get one.
    match (pick >> 1) % 64 {
        0 => drop(manuscript.completions(FILE, at)),
        1 => drop(manuscript.recheck(&Manuscript::default(), &[]).first().map(|error| manuscript.fixes(error))),
        2 => drop((manuscript.describe(FILE, at), manuscript.rename(FILE, at, "другое"))),
        3 => assert!(manuscript.colours(FILE).windows(2).all(|pair| pair[0].range.end <= pair[1].range.start)),
        4..8 => drop(parlour_lang::load(&[(FILE, bytes)], None, &[])),
        _ => {}
    }
});
