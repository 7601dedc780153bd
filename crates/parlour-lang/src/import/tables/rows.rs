//! Turns the rows of a table into declarations and starting values, and sums up what it could not use.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{
    Effect, Item, Moment, Name, Number, Problem, Rating, Review, Scale, Scene, Source, Span, SubjectSort, Text, Topic,
    World,
};

use super::cells::{self, Reading};
use super::sheet::{Row, Sheet};
use super::simplified;
use super::{Field, Origin, Rows, Table};

/// How many of the rows with one fault are quoted in its summary.
const QUOTED: usize = 3;
const TOTALS: [&str; 6] = ["total", "totals", "grandtotal", "sum", "mean", "average"];
pub(super) const SIGNED: (f64, f64) = (-1.0, 1.0);

/// Why a row, or a part of it, is not used.
pub(super) enum Fault {
    /// It is usual in real data: the reason, and the words at fault.
    Skip(String, String),
    Error(Problem),
}

pub(super) type Taken<T = ()> = Result<T, Fault>;

pub(super) fn skip<T>(reason: impl Into<String>, words: &str) -> Taken<T> {
    Err(Fault::Skip(reason.into(), words.to_owned()))
}

pub(super) fn unknown_word<T>(word: &str) -> Taken<T> {
    skip("kept with a value missing, as no `means` line or scale has its word", word)
}

fn is_same_word(word: &str, text: &str) -> bool {
    word == text || (simplified(word) == simplified(text) && word.chars().any(char::is_alphabetic))
}

pub(super) struct Importer<'a> {
    pub world: &'a mut World,
    pub table: &'a Table,
    problems: &'a mut Vec<Problem>,
    /// By their names in small letters: each subject's sort and place, and each character's name.
    subjects: BTreeMap<String, (SubjectSort, usize)>,
    pub people: BTreeMap<String, String>,
    /// The rows so far, or the facts that they set, to tell a repeat by.
    pub seen: BTreeSet<Vec<String>>,
    pub effects: Vec<Effect>,
    skipped: BTreeMap<String, Vec<(Span, String)>>,
}

/// One row, with the table's fields.
pub(super) struct Entry<'a> {
    cells: Vec<(&'a Field, Option<String>)>,
    pub span: Span,
}

impl Entry<'_> {
    pub fn all(&self, field: &str) -> impl Iterator<Item = (&Field, Option<&str>)> {
        self.cells.iter().filter(move |own| own.0.name == field).map(|own| (own.0, own.1.as_deref()))
    }

    pub fn name(&self, field: &str) -> Option<Name> {
        self.all(field).find_map(|own| own.1).map(|text| Name::new(text, self.span))
    }

    pub fn needed(&self, field: &str) -> Taken<Name> {
        self.name(field).map_or_else(|| skip(format!("skipped, having no {field}"), ""), Ok)
    }
}

impl<'a> Importer<'a> {
    pub fn new(world: &'a mut World, table: &'a Table, problems: &'a mut Vec<Problem>) -> Self {
        let mut counts = [0; 3];
        let place = |(name, sort): (&Name, SubjectSort)| {
            counts[sort as usize] += 1;
            (name.text.to_lowercase(), (sort, counts[sort as usize] - 1))
        };
        let subjects = world.opinions.subjects().map(place).collect();
        let people = world.characters.iter().map(|own| (own.name.text.to_lowercase(), own.name.text.clone())).collect();
        Self {
            world,
            table,
            problems,
            subjects,
            people,
            seen: BTreeSet::new(),
            effects: Vec::new(),
            skipped: BTreeMap::new(),
        }
    }

    pub fn take(mut self, sheet: &Sheet) {
        for row in &sheet.rows {
            let taken = self.entry(sheet, row).and_then(|entry| match self.table.rows {
                Rows::Sources => self.source(&entry),
                Rows::Items => self.item(&entry),
                Rows::People => self.person(&entry),
                Rows::Views => self.views(&entry),
                Rows::Ties => self.tie(&entry),
            });
            self.noted(taken, row.span);
        }
        let (table, total) = (self.table, sheet.rows.len());
        let complaint = |span, message: String| {
            if table.strict { Problem::error(span, message) } else { Problem::warning(span, message) }
        };
        self.problems.extend((total == 0).then(|| complaint(sheet.header.span, "this table has no rows".to_owned())));
        for (reason, rows) in self.skipped {
            let count = rows.iter().map(|(span, _)| span).collect::<BTreeSet<_>>().len();
            let words: BTreeSet<_> = rows.iter().map(|own| &own.1).filter(|words| !words.is_empty()).collect();
            let quoted: Vec<_> = words.iter().take(QUOTED).map(|words| format!("`{words:.60}`")).collect();
            let such_as = if quoted.is_empty() {
                String::new()
            } else {
                format!(": {}{}", quoted.join(", "), if words.len() > QUOTED { ", …" } else { "" })
            };
            let message = format!("{} of {total} {} {reason}{such_as}", count, table.rows.name());
            self.problems.push(complaint(rows[0].0, message));
        }
        let scene = Scene { effects: self.effects, ..Scene::default() };
        // They come first, so that what the author writes out has the last word.
        self.world.backstory.splice(
            ..0,
            (!scene.effects.is_empty()).then_some(Moment { turns_ago: None, scene, span: table.path.span }),
        );
    }

    pub fn noted<T>(&mut self, taken: Taken<T>, span: Span) -> Option<T> {
        match taken {
            Ok(value) => return Some(value),
            Err(Fault::Skip(reason, words)) => self.skipped.entry(reason).or_default().push((span, words)),
            Err(Fault::Error(problem)) => self.problems.push(problem),
        }
        None
    }

    fn entry(&self, sheet: &Sheet, Row { cells, span }: &Row) -> Taken<Entry<'a>> {
        if cells.iter().skip(sheet.header.cells.len()).any(|cell| !cell.trim().is_empty()) {
            let problem = Problem::error(
                *span,
                format!("this row has {} cells, and the header has {}", cells.len(), sheet.header.cells.len()),
            );
            return Err(Fault::Error(
                problem.help("put quotes round a cell that has a comma in it, a decimal comma too"),
            ));
        } else if cells.len() == 1 && sheet.header.cells.len() > 1 {
            return skip("skipped, being a note and no row", &cells[0]);
        }
        let is_last = sheet.rows.last().is_some_and(|last| last.span == *span);
        if let Some(first) = cells.get(0).filter(|first| is_last && TOTALS.contains(&&*simplified(first))) {
            return skip("skipped, being a row of totals", first);
        }
        let read = |(field, column): (&'a Field, &Option<usize>)| match &field.origin {
            Origin::Constant(text) => Some((field, Some(text.clone()))),
            _ => column.map(|at| (field, cells.get(at).and_then(cells::text))),
        };
        Ok(Entry { cells: self.table.fields.iter().zip(&sheet.columns).filter_map(read).collect(), span: *span })
    }

    pub fn once(&mut self, key: &[&str], words: &str) -> Taken {
        if self.seen.insert(key.iter().map(|part| part.to_lowercase()).collect()) {
            Ok(())
        } else {
            skip("skipped, repeating an earlier row", words)
        }
    }

    /// A cell as a number from `low` to `high`. `None` if it is a word.
    fn number(&self, field: &Field, text: &str, (low, high): (f64, f64), span: Span) -> Taken<Option<Number>> {
        let (first, last) = field.range.map_or((low, high), |(first, last)| (first.to_f64(), last.to_f64()));
        let problem = match cells::number(text, (first, last)) {
            Reading::Word => return Ok(None),
            Reading::Number(number) if (first.min(last)..=first.max(last)).contains(&number) => {
                return Ok(Some(Number::rounded(if field.range.is_some() {
                    low + (high - low) * (number - first) / (last - first)
                } else {
                    number
                })));
            }
            Reading::Number(_) => Problem::error(
                span,
                format!("the {} `{text:.40}` is not between {first} and {last}", field.name),
            )
            .help(format!(
                "if the column has a scale of its own, say so under `table`, as in `{} from COLUMN between 1 and 5`",
                field.name
            )),
            Reading::Ambiguous => {
                Problem::error(span, format!("the comma in `{text}` could mark decimals or thousands"))
                    .help("write decimals with a point, and thousands with no mark")
            }
        };
        Err(Fault::Error(problem))
    }

    /// What the author has said that a word means.
    fn meaning(&self, text: &str) -> Option<&'a Rating> {
        self.table.words.iter().find(|(word, _)| is_same_word(word, text)).map(|(_, rating)| rating)
    }

    /// The number that a word is said to mean. Those that go past 1 can only be on the column's own scale, if it has one.
    fn meant(
        &self,
        field: &Field,
        (word, number): (&str, Number),
        (low, high): (f64, f64),
        span: Span,
    ) -> Taken<Number> {
        let is_large =
            |(_, meaning): &(String, Rating)| matches!(meaning, Rating::Number(own) if own.abs() > Number::ONE);
        if field.range.is_some() && self.table.words.iter().any(is_large) {
            return self.number(field, &number.to_string(), (low, high), span)?.map_or_else(|| unknown_word(word), Ok);
        } else if (low..=high).contains(&number.to_f64()) {
            return Ok(number);
        }
        Err(Fault::Error(Problem::error(
            span,
            format!("`{word:.40}` means {number}, which is not between {low} and {high}"),
        )))
    }

    /// Whether the author has said that a word `means nothing`, which is no scale's label.
    pub fn means_nothing(&self, text: &str) -> bool {
        let is_label = |word: &str| {
            self.world.opinions.scales.iter().flat_map(|scale| &scale.labels).any(|own| own.0.text == word)
        };
        matches!(self.meaning(text), Some(Rating::Label(name)) if name.text == "nothing" && !is_label(&name.text))
    }

    /// A cell as a number from `low` to `high`, or as a word that is said to mean one.
    pub fn amount(&self, field: &Field, text: &str, range: (f64, f64), span: Span) -> Taken<Number> {
        match self.meaning(text).filter(|_| text.parse::<f64>().is_err()) {
            Some(Rating::Number(number)) => self.meant(field, (text, *number), range, span),
            _ => self.number(field, text, range, span)?.map_or_else(|| unknown_word(text), Ok),
        }
    }

    /// A cell as a position on a scale, or on whichever has that word. `None` for a word that none has.
    pub fn position(&self, field: &Field, text: &str, scale: Option<usize>, span: Span) -> Taken<Option<Number>> {
        let scales = self
            .world
            .opinions
            .scales
            .iter()
            .enumerate()
            .filter(|own| scale.is_none_or(|scale| scale == own.0))
            .map(|own| own.1);

        let label = |text: &str| {
            let on = |scale: &Scale| {
                Some(scale.position(scale.labels.iter().position(|own| is_same_word(&own.0.text, text))?))
            };
            scales.clone().find_map(on)
        };
        match self.meaning(text) {
            Some(Rating::Number(number)) => self.meant(field, (text, *number), SIGNED, span).map(Some),
            Some(Rating::Label(name)) => label(&name.text)
                .map(Some)
                .ok_or_else(|| Fault::Error(Problem::error(name.span, "the scale has no such label"))),
            None => label(text)
                .filter(|_| field.range.is_none() || text.parse::<f64>().is_err())
                .map_or_else(|| self.number(field, text, SIGNED, span), |own| Ok(Some(own))),
        }
    }

    /// A rating that cannot be read is noted, and leaves its row without one.
    fn rating(&mut self, (field, text): (&Field, Option<&str>), scale: Option<usize>, span: Span) -> Option<Rating> {
        if text.is_some_and(|text| self.means_nothing(text)) {
            return None;
        }
        let read = match text.map(|text| (text, self.position(field, text, scale, span))) {
            None => skip("kept with no rating, having none", ""),
            Some((text, Ok(None))) => skip("kept with no rating, as no `means` line or scale has its word", text),
            Some((_, read)) => read,
        };
        self.noted(read, span).flatten().map(Rating::Number)
    }

    /// The place of a subject of some sort, which is declared if it is new.
    pub fn subject(&mut self, name: &Name, sort: SubjectSort, entry: &Entry) -> Taken<usize> {
        let (opinions, called) = (&mut self.world.opinions, Text::naming(name));
        let (found, place) = *self.subjects.entry(name.text.to_lowercase()).or_insert_with(|| {
            let name = name.clone();
            let count = match sort {
                SubjectSort::Topic => {
                    opinions.topics.push(Topic { name, called, scale: entry.name("scale") });
                    opinions.topics.len()
                }
                SubjectSort::Source => {
                    opinions.sources.push(Source { name, called, rating: None });
                    opinions.sources.len()
                }
                SubjectSort::Item => {
                    opinions.items.push(Item { topic: Name::default(), name, called, reviews: Vec::new() });
                    opinions.items.len()
                }
            };
            (sort, count - 1)
        });
        if found == sort {
            Ok(place)
        } else {
            skip("skipped, as a topic, a source or an item of another sort has that name", &name.text)
        }
    }

    fn source(&mut self, entry: &Entry) -> Taken {
        let name = entry.needed("name")?;
        self.once(&[&name.text], &name.text)?;
        let place = self.subject(&name, SubjectSort::Source, entry)?;
        let scale = entry
            .name("scale")
            .and_then(|name| self.world.opinions.scales.iter().position(|own| own.name.text == name.text));
        let rating = entry.all("rating").find_map(|cell| self.rating(cell, scale, entry.span));
        let own = &mut self.world.opinions.sources[place].rating;
        *own = own.take().or(rating);
        Ok(())
    }

    fn item(&mut self, entry: &Entry) -> Taken {
        let (name, topic, source) = (entry.needed("name")?, entry.needed("topic")?, entry.name("source"));
        self.once(&[&name.text, source.as_ref().map_or("", |source| &source.text)], &name.text)?;
        let topic = self.subject(&topic, SubjectSort::Topic, entry)?;
        let (scale, mut reviews) = (self.world.opinions.scale_of(&self.world.opinions.topics[topic]), Vec::new());
        for cell in entry.all("rating") {
            let rating = self.rating(cell, scale, entry.span);
            // In a wide table, a source with an empty cell has said nothing of the item.
            if rating.is_some() || cell.0.qualifier.is_none() {
                reviews.push(Review { source: cell.0.qualifier.clone().or(source.clone()), rating });
            }
        }
        reviews
            .extend(source.filter(|_| reviews.is_empty()).map(|source| Review { source: Some(source), rating: None }));
        for source in reviews.iter_mut().filter_map(|review| review.source.as_mut()) {
            let place = self.subject(source, SubjectSort::Source, entry)?;
            source.text.clone_from(&self.world.opinions.sources[place].name.text);
        }
        let (place, topic) =
            (self.subject(&name, SubjectSort::Item, entry)?, self.world.opinions.topics[topic].name.clone());
        let item = &mut self.world.opinions.items[place];
        if !item.topic.text.is_empty() && item.topic.text != topic.text {
            return skip("skipped, as an item on another topic has that name", &name.text);
        }
        item.topic = topic;
        item.reviews.extend(reviews);
        Ok(())
    }
}
