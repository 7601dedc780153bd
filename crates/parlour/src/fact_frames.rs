//! The words round the names in each kind of fact. Every event prints its facts, and the language's printer is slow for that.

use std::sync::{Arc, OnceLock};

use parlour_core::{CharacterId, Key, KindId};
use parlour_lang::print::{self, Inline};
use parlour_sim::Program;

use crate::describe::fact_named;

/// It stands for a name. No source has it, since it is no character of Unicode's.
const BLANK: &str = "\u{ffff}";

/// What comes before the first person, between them and any second, and after.
type Frame = [String; 3];

/// By kind, of one person and of two.
#[derive(Clone, Default)]
pub(crate) struct FactFrames(OnceLock<Arc<[[OnceLock<Frame>; 2]]>>);

impl FactFrames {
    pub fn of(&self, program: &Program, kind: KindId, is_pair: bool) -> [&str; 3] {
        let all = self.0.get_or_init(|| (0..program.vocabulary.kind_count()).map(|_| Default::default()).collect());
        let frame = all[kind.index()][usize::from(is_pair)].get_or_init(|| {
            let key =
                Key { kind, first: CharacterId(0), second: if is_pair { CharacterId(1) } else { CharacterId::NOBODY } };
            let words = Inline::default().fact(&fact_named(program, key, |_| BLANK.to_owned()));
            let blank = print::name(BLANK);
            let mut parts = words.splitn(3, &blank);
            std::array::from_fn(|_| parts.next().unwrap_or_default().to_owned())
        });
        frame.each_ref().map(String::as_str)
    }
}
