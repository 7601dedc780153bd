//! Standard output. Every piece of text passes through [`printable`], so none can give the terminal orders.

use std::io::{BufWriter, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::failure::{Failure, Outcome};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ASIDE: Style = Style::new().italic();
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Longer lines are hard to read, however wide the terminal.
const WIDEST: usize = 110;

/// A control character, or one that reverses the order of what follows.
fn gives_orders(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202d}' | '\u{202e}')
}

/// Text with whatever could give a terminal orders made visible.
pub fn printable(text: &str) -> String {
    let safe = |c: char| match c {
        '\n' | '\t' => ' ',
        _ if gives_orders(c) => '\u{fffd}',
        _ => c,
    };
    text.chars().map(safe).collect()
}

/// Text filled out with spaces to a number of columns.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub struct Output {
    stream: BufWriter<AutoStream<Stdout>>,
    colours: bool,
    /// Only a terminal has one. A file or a pipe gets whole lines.
    width: Option<usize>,
    pub json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        let colours = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
        let stream =
            if colours { AutoStream::always(std::io::stdout()) } else { AutoStream::always_ansi(std::io::stdout()) };
        let width =
            terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0).min(WIDEST));
        Self { stream: BufWriter::new(stream), colours, width, json }
    }

    pub fn is_terminal(&self) -> bool {
        self.width.is_some()
    }

    pub fn line(&mut self, parts: &[(Style, &str)]) -> Outcome {
        let mut line = String::new();
        for (style, text) in parts {
            let style = if self.colours { *style } else { PLAIN };
            line += &format!("{style}{}{style:#}", printable(text));
        }
        self.raw(&(line.trim_end().to_owned() + "\n"))
    }

    pub fn say(&mut self, style: Style, text: &str) -> Outcome {
        self.wrapped(&[], style, text)
    }

    pub fn gap(&mut self) -> Outcome {
        self.raw("\n")
    }

    /// Text after a head, with any further lines set in under its start.
    pub fn wrapped(&mut self, head: &[(Style, &str)], style: Style, text: &str) -> Outcome {
        let indent: usize = head.iter().map(|(_, text)| text.width()).sum();
        let room = self.width.map_or(usize::MAX, |width| width.saturating_sub(indent + 1).max(30));
        let mut lines: Vec<(String, usize)> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut().filter(|(_, width)| width + word.width() < room) {
                Some((line, width)) => {
                    line.extend([" ", word]);
                    *width += 1 + word.width();
                }
                None => lines.push((word.to_owned(), word.width())),
            }
        }
        let hanging = " ".repeat(indent);
        for (at, (line, _)) in lines.iter().enumerate() {
            let head = if at == 0 { head } else { &[(PLAIN, hanging.as_str())] };
            self.line(&[head, &[(style, line)]].concat())?;
        }
        Ok(())
    }

    /// Rows under a heading, in columns.
    pub fn table<const N: usize>(&mut self, heading: [&str; N], rows: &[[String; N]]) -> Outcome {
        let width =
            |column: usize| rows.iter().map(|row| row[column].width()).fold(heading[column].width(), usize::max);
        let widths: [usize; N] = std::array::from_fn(width);
        let joined = |cells: [&str; N]| {
            cells.iter().zip(widths).map(|(cell, width)| padded(cell, width + 2)).collect::<String>()
        };
        self.line(&[(BOLD, joined(heading).trim_end())])?;
        rows.iter().try_for_each(|row| self.line(&[(PLAIN, &joined(row.each_ref().map(String::as_str)))]))
    }

    /// One value as one line of JSON.
    pub fn value(&mut self, value: &impl serde::Serialize) -> Outcome {
        let json = serde_json::to_string(value).map_err(|error| Failure::Message(error.to_string()))?;
        self.json_text(&json)
    }

    /// JSON itself escapes only the first 32 control characters. Any other can only be inside a string.
    pub fn json_text(&mut self, json: &str) -> Outcome {
        let mut escaped = String::with_capacity(json.len() + 1);
        for character in json.chars() {
            if character != '\n' && gives_orders(character) {
                escaped += &format!("\\u{:04x}", u32::from(character));
            } else {
                escaped.push(character);
            }
        }
        self.raw(&(escaped + "\n"))
    }

    /// For whole files, which must come out as they are.
    pub fn raw(&mut self, text: &str) -> Outcome {
        self.stream.write_all(text.as_bytes()).map_err(Failure::of_output)
    }

    pub fn flush(&mut self) -> Outcome {
        self.stream.flush().map_err(Failure::of_output)
    }
}
