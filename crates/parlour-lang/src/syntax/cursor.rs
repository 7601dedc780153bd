use parlour_model::{Clock, Comparison, Name, Number, NumberError, Problem, Span, limits};

use super::{Kind, Notes, Token, unescape};
use crate::suggest::suggest;

pub(crate) type Parsed<T> = Result<T, Problem>;

/// The lengths of time on a world's own clock.
const UNITS: [(&str, Unit); 5] = [
    ("minute", Unit::Minutes(1.0)),
    ("hour", Unit::Minutes(60.0)),
    ("day", Unit::Minutes(1440.0)),
    ("month", Unit::Years(1.0 / 12.0)),
    ("year", Unit::Years(1.0)),
];

#[derive(Clone, Copy)]
enum Unit {
    Minutes(f64),
    Years(f64),
}

fn unit_of(token: &Token) -> Option<Unit> {
    let singular = token.text.strip_suffix('s').unwrap_or(token.text);
    UNITS.iter().find(|(word, _)| token.kind == Kind::Word && *word == singular).map(|&(_, unit)| unit)
}

/// A place among the tokens of one statement.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    tokens: &'a [Token<'a>],
    /// The last token taken.
    pub previous: Span,
    /// What minutes, hours and days come to.
    pub clock: Option<Clock>,
    /// An editor's.
    pub notes: Option<&'a Notes>,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token<'a>], whole: Span) -> Self {
        Self { tokens, previous: whole, clock: None, notes: None }
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a Token<'a>> {
        self.tokens.get(ahead)
    }

    pub fn is(&self, ahead: usize, text: &str) -> bool {
        if let Some(notes) = self.notes {
            notes.glanced_for(text, self.tokens, ahead);
        }
        self.peek(ahead).is_some_and(|token| token.is(text))
    }

    pub fn is_kind(&self, ahead: usize, kind: Kind) -> bool {
        self.peek(ahead).is_some_and(|token| token.kind == kind)
    }

    pub fn is_done(&self) -> bool {
        self.tokens.is_empty()
    }

    /// What is left, as the formatter would write it.
    pub fn rest_as_code(&self) -> String {
        crate::format::code(self.tokens)
    }

    pub fn here(&self) -> Span {
        self.peek(0).map_or(self.previous, |token| token.span)
    }

    pub fn advance(&mut self) -> Option<&'a Token<'a>> {
        let (token, rest) = self.tokens.split_first()?;
        (self.tokens, self.previous) = (rest, token.span);
        Some(token)
    }

    /// Takes a run of keywords and symbols, if all of it comes next.
    pub fn eat(&mut self, words: &str) -> bool {
        let (mut ahead, mut rest) = (*self, words);
        while !rest.is_empty() {
            let ((word, after), token) = (rest.split_once(' ').unwrap_or((rest, "")), ahead.advance());
            if !token.is_some_and(|token| token.is(word)) {
                if let Some(notes) = self.notes {
                    notes.looked_for(rest, token);
                }
                return false;
            }
            rest = after;
        }
        if let Some(notes) = self.notes {
            for token in &self.tokens[..self.tokens.len() - ahead.tokens.len()] {
                notes.took_keyword(token);
            }
        }
        *self = ahead;
        true
    }

    /// Like `eat`, but a word followed by a bracket is the name of a fact and no keyword.
    pub fn eat_keyword(&mut self, words: &str) -> bool {
        !self.is(1, "(") && self.eat(words)
    }

    pub fn expect(&mut self, words: &str) -> Parsed<()> {
        words.split(' ').try_for_each(|word| if self.eat(word) { Ok(()) } else { Err(self.expected_one_of(&[word])) })
    }

    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(words, _)| self.eat(words)).map(|(_, value)| *value)
    }

    pub fn expect_choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        let chosen = self.choose(choices);
        chosen.ok_or_else(|| self.expected_one_of(&choices.iter().map(|(words, _)| *words).collect::<Vec<_>>()))
    }

    pub fn expected(&self, what: &str) -> Problem {
        let Some(token) = self.peek(0) else {
            return Problem::error(self.previous, format!("expected {what} after this"));
        };
        match token.kind {
            Kind::UnclosedQuote => {
                Problem::error(token.span, "this quotation is not closed").help("end it with `\"` on the same line")
            }
            Kind::Stray => Problem::error(token.span, format!("`{}` cannot be used here", token.text))
                .help("text, and names with spaces or punctuation, go in \"double quotes\"; comments start with `#`"),
            Kind::Quoted => Problem::error(token.span, format!("expected {what}, but found quoted text")),
            _ => Problem::error(token.span, format!("expected {what}, but found `{:.60}`", token.text)),
        }
    }

    pub fn expected_one_of(&self, keywords: &[&str]) -> Problem {
        let quoted: Vec<_> = keywords.iter().map(|keyword| format!("`{keyword}`")).collect();
        let problem = match quoted.split_last() {
            Some((last, others @ [_, ..])) => self.expected(&format!("{} or {last}", others.join(", "))),
            _ => self.expected(&quoted.concat()),
        };
        self.suggesting(problem, keywords)
    }

    /// Adds the keyword that the next few words look like a slip for.
    pub fn suggesting(&self, problem: Problem, keywords: &[&str]) -> Problem {
        if let Some(notes) = self.notes {
            for keyword in keywords {
                notes.looked_for(keyword, self.peek(0));
            }
        }
        let words: Vec<_> = self.tokens.iter().take(4).take_while(|t| t.kind == Kind::Word).map(|t| t.text).collect();
        (1..=words.len())
            .fold(problem, |problem, count| suggest(problem, &words[..count].join(" "), keywords.iter().copied()))
    }

    pub fn finish(&self) -> Parsed<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn take(&mut self, kind: Kind, what: &str) -> Parsed<&'a Token<'a>> {
        let found = self.peek(0).filter(|token| token.kind == kind).ok_or_else(|| self.expected(what))?;
        self.advance();
        Ok(found)
    }

    /// A word, or any text in quotes.
    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        let token = self.peek(0).filter(|token| token.is_name()).ok_or_else(|| self.expected(what))?;
        self.advance();
        if token.text.is_empty() {
            return Err(Problem::error(token.span, "a name cannot be empty"));
        }
        if let Some(notes) = self.notes {
            notes.took_name(token, what);
        }
        Ok(Name::new(unescape(token.text), token.span))
    }

    pub fn quoted_name(&mut self) -> Parsed<Option<Name>> {
        self.is_kind(0, Kind::Quoted).then(|| self.name("a title")).transpose()
    }

    /// Items with commas or "and" between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(", and") || self.eat(",") || self.eat("and") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn number(&mut self) -> Parsed<Number> {
        let negative = !self.eat("+") && self.eat("-");
        let token = self.take(Kind::Number, "a number")?;
        if self.is(0, ",") && self.peek(1).is_some_and(|t| t.kind == Kind::Number && t.span.start == token.span.end + 1)
        {
            let problem = Problem::error(token.span.to(self.tokens[1].span), "a number cannot have a comma in it");
            return Err(problem.help("write decimals with a point, as in 0.5, and thousands plainly, as in 1000"));
        }
        match token.text.parse::<Number>() {
            Ok(number) => Ok(if negative { -number } else { number }),
            Err(NumberError::Malformed) => Err(format!("`{:.60}` is not a number", token.text)),
            Err(NumberError::TooLarge) => Err(format!("numbers may be as large as {} at most", limits::NUMBER)),
            Err(NumberError::TooPrecise) => Err("numbers may have three decimals at most".to_owned()),
        }
        .map_err(|message| Problem::error(token.span, message))
    }

    pub fn weight(&mut self) -> Parsed<Number> {
        let weight = self.number()?;
        if weight.abs() > Number::whole(limits::WEIGHT) {
            return Err(Problem::error(
                self.previous,
                format!("weights may be as large as {} at most", limits::WEIGHT),
            ));
        }
        Ok(weight)
    }

    /// A number within a range, such as an intensity.
    pub fn number_from(&mut self, low: i64, high: i64, what: &str) -> Parsed<Number> {
        let (start, signed) = (self.here(), self.is(0, "-") || self.is(0, "+"));
        if !signed && !self.is_kind(0, Kind::Number) {
            return Err(self.expected(&format!("{what}, a number from {low} to {high}")));
        }
        let number = self.number()?;
        if !(Number::whole(low)..=Number::whole(high)).contains(&number) {
            let message = format!("{what} goes from {low} to {high}, so it cannot be {number}");
            return Err(Problem::error(start.to(self.previous), message));
        }
        Ok(number)
    }

    pub fn count(&mut self, least: u32) -> Parsed<u32> {
        let whole = self.number()?.as_whole().and_then(|whole| u32::try_from(whole).ok()).filter(|&n| n >= least);
        whole.ok_or_else(|| Problem::error(self.previous, format!("expected a whole number, {least} or more")))
    }

    /// Takes all that comes before the last of some word.
    pub fn take_until_last(&mut self, word: &str) -> Self {
        let at = self.tokens.iter().rposition(|token| token.is(word)).unwrap_or(self.tokens.len());
        let before = Self { tokens: &self.tokens[..at], ..*self };
        (0..at).for_each(|_| _ = self.advance());
        before
    }

    /// Leaves out the end of the line from the last of some words on, with any comma before them, and gives what follows them.
    pub fn split_off(&mut self, words: &str) -> Option<Self> {
        let (at, tail) = (0..self.tokens.len()).rev().find_map(|at| {
            let mut tail = Self { tokens: &self.tokens[at..], ..*self };
            tail.eat(words).then_some((at, tail))
        })?;
        self.tokens = &self.tokens[..at - usize::from(at > 0 && self.tokens[at - 1].is(","))];
        Some(tail)
    }

    pub fn is_unit_of_time(&self, ahead: usize) -> bool {
        self.peek(ahead).and_then(unit_of).is_some()
            || ["turns", "turn", "steps", "step"].iter().any(|unit| self.is(ahead, unit))
    }

    /// So many minutes on the world's clock, as steps.
    pub fn minutes(&self, minutes: f64) -> Parsed<u32> {
        self.clock.map(|clock| clock.minutes(minutes)).ok_or_else(|| crate::check::no_clock(self.previous))
    }

    fn steps_in(&self, amount: f64, unit: Unit) -> Parsed<u32> {
        let minutes_a_year = self.clock.map_or(0.0, |clock| 1440.0 * f64::from(clock.days_a_year));
        self.minutes(
            amount
                * match unit {
                    Unit::Minutes(minutes) => minutes,
                    Unit::Years(years) => years * minutes_a_year,
                },
        )
    }

    /// "21:30", as a minute of the day.
    pub fn time_of_day(&mut self) -> Parsed<u32> {
        let (start, hour) = (self.here(), self.count(0)?);
        self.expect(":").map_err(|problem| problem.help("write a time as in `6:00` or `21:30`"))?;
        match self.count(0)? {
            minute @ ..60 if hour < 24 || (hour, minute) == (24, 0) => Ok(hour * 60 + minute),
            _ => Err(Problem::error(start.to(self.previous), "a time goes from 0:00 to 24:00")),
        }
    }

    /// A number whose unit stands so many words on, as in "2 and 5 hours".
    pub fn turns_before_unit(&mut self, ahead: usize) -> Parsed<u32> {
        let Some(unit) = self.peek(ahead).and_then(unit_of) else { return self.count(0) };
        match self.number()?.to_f64() {
            0.0 => Ok(0),
            amount if amount > 0.0 => self.steps_in(amount, unit),
            _ => Err(Problem::error(self.previous, "a length of time cannot be less than nothing")),
        }
    }

    /// What has been taken since an earlier place, if it has a unit of the world's clock in it.
    pub fn time_as_written(&self, earlier: Self) -> Option<String> {
        let taken = &earlier.tokens[..earlier.tokens.len() - self.tokens.len()];
        taken.iter().any(|token| unit_of(token).is_some()).then(|| crate::format::code(taken))
    }

    /// "3 turns", or "1.5 hours".
    pub fn turns(&mut self, least: u32) -> Parsed<u32> {
        if let Some(unit) = self.peek(1).and_then(unit_of) {
            let amount = self.number()?.to_f64();
            if amount < 0.0 || (amount == 0.0 && least > 0) {
                return Err(Problem::error(self.previous, "expected a length of time that is more than nothing"));
            }
            self.advance();
            return self.steps_in(amount, unit);
        }
        let count = self.count(least)?;
        if self.clock.is_some() && !self.is_unit_of_time(0) {
            return Err(self.expected_one_of(&["minutes", "hours", "days", "turns"]));
        }
        self.choose(&[("steps", count), ("step", count)])
            .map_or_else(|| self.expect_choice(&[("turns", count), ("turn", count)]), Ok)
    }

    pub fn comparison(&mut self) -> Option<Comparison> {
        use Comparison::*;
        self.choose(&[("<", Less), ("<=", AtMost), ("=", Equal), ("!=", Unequal), (">=", AtLeast), (">", Greater)])
    }
}
