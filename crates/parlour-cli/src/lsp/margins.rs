//! What the last rehearsal has to say beside a line.

use parlour::study::{Reading, Rehearsal, RuleCount};

use super::worlds::OpenWorld;
use crate::output::counted;

/// Text that Markdown will show as it is.
pub fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        escaped.extend("\\`*_[]<>&#|~!$".contains(c).then_some('\\'));
        escaped.push(if c == '\n' { ' ' } else { c });
    }
    escaped
}

fn in_words(rule: &RuleCount) -> String {
    match (rule.times, if rule.is_scene { "played" } else { "counted" }) {
        (0, _) if rule.restrains => "held people back".to_owned(),
        (0, verb) => format!("never {verb}"),
        (1, verb) => format!("{verb} once"),
        (times, verb) => format!("{verb} {times} times"),
    }
}

impl OpenWorld {
    /// What a count is of.
    pub fn run_in_words(&self) -> String {
        let Some((_, Rehearsal { steps, is_cut_short, .. })) = &self.rehearsal else { return String::new() };
        let cut = if *is_cut_short { ", which was cut short for time" } else { "" };
        format!("in a run of {} on seed 1 with no player{cut}", counted(*steps as usize, "step"))
    }

    /// By line, counted from 0. A line that stands for several rules has the one that counted most.
    pub fn counts(&self, file: &str) -> Vec<(u32, String)> {
        let Some((source, rehearsal)) = &self.rehearsal else { return Vec::new() };
        let (follow, mut counts) = (self.manuscript.lines_from(source), Vec::new());
        for rule in rehearsal.rules.iter().filter(|rule| rule.source.file == file) {
            counts.extend(follow(file, rule.source.line - 1).map(|line| (line, rule)));
        }
        counts.sort_by_key(|&(line, rule)| (line, std::cmp::Reverse(rule.times)));
        counts.dedup_by_key(|&mut (line, _)| line);
        counts.into_iter().map(|(line, rule)| (line, in_words(rule))).collect()
    }

    /// How a line of text reads, in Markdown.
    pub fn readings(&self, file: &str, line: u32) -> Option<String> {
        let (source, rehearsal) = self.rehearsal.as_ref()?;
        let follow = self.manuscript.lines_from(source);
        let (_, readings) =
            rehearsal.lines.iter().find(|(at, _)| at.file == file && follow(file, at.line - 1) == Some(line))?;
        let heading = match readings.first()?.was_heard {
            true => format!("As it came up {}:", self.run_in_words()),
            false => format!("It did not come up {}. With people picked at random, it reads:", self.run_in_words()),
        };
        let quote = |Reading { speaker, text, .. }: &Reading| match speaker {
            Some(speaker) => format!("\n- **{}:** {}", plain(speaker), plain(text)),
            None => format!("\n- {}", plain(text)),
        };
        Some(heading + &readings.iter().map(quote).collect::<String>())
    }
}
