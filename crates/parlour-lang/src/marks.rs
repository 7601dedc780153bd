//! Knows each line by its words and by the declaration that it is in, so that a save can find it after an edit.

use parlour_model::{Span, stable_hash};
use rustc_hash::FxHashMap;

use crate::sources::SourceFile;

#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    /// Of all the files but translations.
    pub digest: u64,
    /// By file, and then by line.
    pub of_lines: Vec<Vec<u64>>,
    pub lines: FxHashMap<u64, Span>,
}

fn mixed(one: u64, other: u64) -> u64 {
    (one.rotate_left(27) ^ other).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Marks {
    pub fn new(files: &[SourceFile]) -> Self {
        let (mut this, mut copies) = (Self::default(), FxHashMap::<u64, u64>::default());
        for (file, SourceFile { name, text, .. }) in (0..).zip(files) {
            let (mut marks, mut heading, mut start) = (Vec::new(), 0, 0);
            for line in text.split('\n') {
                let words = stable_hash(line.trim());
                if line.starts_with(char::is_alphabetic) {
                    heading = words;
                }
                let earlier = copies.entry(mixed(heading, words)).or_default();
                let mark = mixed(mixed(heading, words), *earlier);
                *earlier += 1;
                marks.push(mark);
                this.lines.insert(mark, Span::new(file, start..start));
                start += line.len() + 1;
            }
            this.of_lines.push(marks);
            if crate::locale_of(name).is_none() {
                this.digest = mixed(this.digest, stable_hash(text));
            }
        }
        this
    }
}
