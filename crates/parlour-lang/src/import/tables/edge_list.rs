//! A list of ties with no header, as NetworkX, igraph, SNAP and KONECT write them.

use csv::{ReaderBuilder, StringRecord};
use parlour_model::{Problem, Span, limits};

use super::sheet::Row;
use super::{Origin, Table};
use super::{cells, simplified};
use crate::paths::has_extension;

/// The names of the first columns, and of one that stands for what a comment says of the whole list.
const COLUMNS: [&str; 3] = ["first", "second", "weight"];
const DIRECTION: &str = "direction";
/// Past this, a row's further cells and attributes are not read.
const WIDEST: usize = 64;

fn cells_of(line: &str, delimiter: u8) -> Vec<String> {
    let line = if delimiter == b' ' { line.replace('\t', " ") } else { line.to_owned() };
    let cells: Vec<_> = if line.contains('"') {
        let reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).from_reader(line.as_bytes());
        reader.into_records().flatten().flat_map(|row| Vec::from_iter(row.iter().map(str::to_owned))).collect()
    } else {
        line.split(char::from(delimiter)).map(str::to_owned).collect()
    };
    cells.into_iter().filter(|cell| delimiter != b' ' || !cell.is_empty()).take(WIDEST).collect()
}

/// NetworkX ends a line with a Python dictionary, as in `{'weight': 4}`.
fn split_attributes(line: &str) -> (&str, Vec<[&str; 2]>) {
    let Some((cells, dictionary)) = line.strip_suffix('}').and_then(|line| line.split_once('{')) else {
        return (line, Vec::new());
    };
    let pairs = dictionary.split(',').filter_map(|pair| pair.split_once(':'));
    (cells, pairs.map(|(key, value)| [key, value].map(|part| part.trim_matches([' ', '\'', '"']))).collect())
}

fn is_number(cell: &str) -> bool {
    cell.trim().replace(',', ".").parse::<f64>().is_ok()
}

/// A row's cells, its attributes, and where it is.
type Line<'a> = (Vec<String>, Vec<[&'a str; 2]>, Span);

/// Takes away a first row that is a header in names that we do not know, and warns wherever that is a guess.
fn drop_any_header(lines: &mut Vec<Line>, table: &Table, problems: &mut Vec<Problem>) {
    let [(first, _, span), (second, ..), rest @ ..] = &lines[..] else { return };
    let is_heading = |cell: &String| {
        cells::text(cell).is_some()
            && !is_number(cell)
            && table.words.iter().all(|(word, _)| simplified(word) != simplified(cell))
    };
    let recurs = |name: &String| lines[1..].iter().any(|(cells, ..)| cells.iter().take(2).any(|cell| cell == name));
    if first.iter().any(|cell| is_number(cell)) || first.iter().take(2).any(recurs) {
        return;
    }
    let over_numbers = first.iter().zip(second).position(|(above, cell)| is_heading(above) && is_number(cell));
    let help = format!(
        "if it is a header, write `first from \"{:.40}\"` and the like; if not, put the header `first,second` above it",
        first[0]
    );
    match over_numbers {
        Some(0 | 1) => {}
        Some(_) => problems.push(Problem::warning(*span, "this row is taken for a header").help(help)),
        None if rest.is_empty() || !has_extension(&table.path.text, &["csv", "tsv"]) => return,
        None => {
            return problems
                .push(Problem::warning(*span, "this row is taken for a tie, and not for a header").help(help));
        }
    }
    lines.remove(0);
}

/// A header of its own making, and then the rows.
pub(super) fn rows(text: &str, file: u32, declared: &Table, problems: &mut Vec<Problem>) -> Result<Vec<Row>, Problem> {
    let is_numbered = declared.fields.iter().any(|field| matches!(field.origin, Origin::Position(_)));
    let (mut lines, mut direction, mut start) = (Vec::new(), "", 0);
    for whole in text.split('\n') {
        let (line, span) = (whole.trim(), Span::new(file, start..start + whole.len()));
        start += whole.len() + 1;
        if line.starts_with("% sym") || line.to_lowercase().starts_with("# undirected") {
            direction = "undirected";
        } else if !line.is_empty() && !line.starts_with(['#', '%']) && lines.len() <= limits::ROWS + 1 {
            lines.push((split_attributes(line), span));
        }
    }
    // A title may come first, so the delimiter is the one that parts the most lines.
    let parted =
        |delimiter: &u8| lines.iter().take(50).filter(|((line, _), _)| cells_of(line, *delimiter).len() > 1).count();
    let delimiter = [b' ', b'|', b',', b';', b'\t'].into_iter().max_by_key(parted).unwrap_or(b' ');
    let mut table: Vec<_> =
        lines.into_iter().map(|((line, attributes), span)| (cells_of(line, delimiter), attributes, span)).collect();
    let title_rows = table.iter().position(|(cells, ..)| cells.len() > 1).unwrap_or(0);
    table.drain(..title_rows);
    let is_no_edge = |(cells, ..): &&Line| {
        (cells[0].is_empty() && cells.len() > 3) || (cells[0].starts_with('(') && !cells[0].ends_with(')'))
    };
    if let Some((.., span)) =
        table.first().filter(|line| !line.0.is_empty()).filter(is_no_edge).filter(|_| !is_numbered)
    {
        let help = "each row is one tie, so save a matrix as an edge list, and give each node a plain name";
        return Err(Problem::error(*span, "this row does not begin with two names").help(help));
    }
    drop_any_header(&mut table, declared, problems);
    let is_wide = |(cells, ..): &&Line| cells.iter().skip(COLUMNS.len()).any(|cell| !cell.trim().is_empty());
    if let Some((.., span)) = table.iter().find(is_wide).filter(|_| !is_numbered) {
        let help = "each row is one tie, so save a matrix or an adjacency list as an edge list; `value from column 4` reads another cell";
        problems.push(Problem::warning(*span, "only two names and a weight are read from each row").help(help));
    }
    let has_third_word = |(cells, ..): &&Line| cells.get(2).is_some_and(|cell| !is_number(cell));
    if let Some((.., span)) = table.iter().find(has_third_word).filter(|_| delimiter == b' ' && !is_numbered) {
        let help =
            "put quotes round a name that has a space in it, or say what the third is, as in `fact from column 3`";
        return Err(Problem::error(*span, "this row has more than two names and a weight").help(help));
    }
    let width = table.iter().map(|(cells, ..)| cells.len()).max().unwrap_or(0).max(2);
    let mut header: Vec<_> =
        (0..width).map(|at| COLUMNS.get(at).copied().unwrap_or_default()).chain([DIRECTION]).collect();
    for [key, _] in table.iter().flat_map(|(_, attributes, _)| attributes) {
        if !header.contains(key) && header.len() < WIDEST {
            header.push(key);
        }
    }
    let mut rows = vec![Row { cells: header.iter().collect(), span: Span::new(file, 0..0) }];
    for (mut cells, attributes, span) in table {
        cells.resize(header.len(), String::new());
        cells[width] = direction.to_owned();
        for [key, value] in attributes {
            if let Some(at) = header.iter().position(|name| *name == key) {
                cells[at] = value.to_owned();
            }
        }
        rows.push(Row { cells: StringRecord::from(cells), span });
    }
    Ok(rows)
}
