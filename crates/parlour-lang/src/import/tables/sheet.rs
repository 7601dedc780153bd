//! Finds the header and the rows of a table, however it was saved.

use csv::{ReaderBuilder, StringRecord};
use parlour_model::{Problem, Span, limits};

use super::simplified;
use super::{Field, Origin, Rows, Table, edge_list, graphml};
use crate::paths::has_extension;
use crate::suggest::closest;

/// Spaces come first, and so lose a tie.
const DELIMITERS: [u8; 5] = [b' ', b',', b';', b'\t', b'|'];
/// Titles and notes may come before the header, up to this many rows.
const HEADER_WITHIN: usize = 50;

pub(super) struct Row {
    pub cells: StringRecord,
    pub span: Span,
}

pub(super) struct Sheet {
    /// The place of each field's column, if it has one.
    pub columns: Vec<Option<usize>>,
    pub header: Row,
    pub rows: Vec<Row>,
}

fn rows(text: &str, file: u32, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).map(move |mut cells| {
        let from = cells.position().map_or(0, |position| position.byte() as usize);
        let rest = text[from..].trim_start_matches('\n');
        let start = text.len() - rest.len();
        if delimiter == b' ' {
            cells = cells.iter().filter(|cell| !cell.is_empty()).collect();
        }
        Row { cells, span: Span::new(file, start..start + rest.find('\n').unwrap_or(rest.len())) }
    })
}

/// The places in a header of the best of the names that a field's column may have.
fn places(header: &StringRecord, field: &Field) -> Vec<usize> {
    let headed = |fits: &dyn Fn(&str) -> bool| Vec::from_iter((0..header.len()).filter(|&at| fits(&header[at])));
    let name = match &field.origin {
        Origin::Column(name) => name,
        Origin::Position(at) => return Vec::from_iter((*at < header.len()).then_some(*at)),
        Origin::Constant(_) => return Vec::new(),
    };
    let exact = headed(&|cell| cell.trim() == name);
    let loose = [simplified(name)].into_iter().chain(field.synonyms.iter().map(|&name| name.to_owned()));
    let mut found = [exact].into_iter().chain(loose.map(|name| headed(&|cell| simplified(cell) == name)));
    found.find(|places| !places.is_empty()).unwrap_or_default()
}

/// The header is the row, and the delimiter the one, with which most of the fields' columns are found.
fn delimited(text: &str, file: u32, table: &Table) -> Vec<Row> {
    let is_spaced = |row: &Row| row.cells.len() > 1 && !row.cells.as_slice().contains([',', ';', '\t', '|']);
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let first = rows(text, file, delimiter).take(HEADER_WITHIN).enumerate();
        // A list of people may be one column of names with spaces in them.
        let is_likely = move |row: &Row| delimiter != b' ' || (table.rows != Rows::People && is_spaced(row));
        first.filter(move |(_, row)| is_likely(row)).map(move |(at, row)| (delimiter, at, row))
    });
    let merit = |(delimiter, at, row): &(u8, usize, Row)| {
        let found = table.fields.iter().filter(|field| !places(&row.cells, field).is_empty());
        let (needed, others): (Vec<_>, Vec<_>) = found.partition(|field| field.is_stated);
        let filled = row.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        (needed.len(), others.len(), *delimiter != b' ', filled.min(2), std::cmp::Reverse(*at), row.cells.len())
    };
    let Some((delimiter, at, header)) = candidates.max_by_key(merit) else { return Vec::new() };
    let is_data = |row: &Row| row.cells != header.cells && row.cells.iter().any(|cell| !cell.trim().is_empty());
    let mut all: Vec<_> = rows(text, file, delimiter).skip(at + 1).filter(is_data).take(limits::ROWS + 1).collect();
    all.insert(0, header);
    all
}

impl Sheet {
    pub fn read(text: &str, file: u32, table: &Table, problems: &mut Vec<Problem>) -> Result<Self, Problem> {
        let mut rows = match has_extension(&table.path.text, &["graphml"]) {
            true => graphml::rows(text, file, table.rows == Rows::Ties, problems)?,
            false => delimited(text, file, table),
        };
        if rows.is_empty() {
            return Err(Problem::error(Span::new(file, 0..0), "this table is empty"));
        } else if table.rows == Rows::Ties && lacks_a_header(&rows, &table.fields) {
            rows = edge_list::rows(text, file, table, problems)?;
        }
        let header = rows.remove(0);
        let mut columns: Vec<_> = table.fields.iter().map(|field| header.column(field)).collect::<Result<_, _>>()?;
        // A network's nodes are known by an id, and called by a label.
        let headed = |name: &str| header.cells.iter().position(|cell| simplified(cell) == name);
        if headed("name").is_none() || has_extension(&table.path.text, &["graphml"]) {
            let is_by_id = table.fields.iter().any(|field| field.name == "name" && !field.synonyms.is_empty());
            for (_, column) in
                table.fields.iter().zip(&mut columns).filter(|(field, _)| is_by_id && field.name == "called")
            {
                *column = column.or(headed("label"));
            }
        }
        let is_open = |row: &&Row| row.cells.len() != header.cells.len() && row.cells.as_slice().contains('\n');
        if let Some(extra) = rows.get(limits::ROWS) {
            return Err(Problem::error(extra.span, format!("a table may have {} rows at most", limits::ROWS)));
        } else if let Some(open) = rows.iter().find(is_open) {
            return Err(Problem::error(
                open.span,
                "a quotation in this row is not closed, and swallows the rows after it",
            ));
        }
        Ok(Self { columns, header, rows })
    }
}

/// Whether no column that is needed was found by name, and the author has named none for the two people.
fn lacks_a_header(rows: &[Row], fields: &[Field]) -> bool {
    let (header, last) = (&rows[0], &rows[rows.len() - 1]);
    let by_name = || fields.iter().filter(|field| matches!(field.origin, Origin::Column(_)) && field.is_stated);
    // A column of row numbers is often headed `#`.
    let is_heading = header.cells.iter().any(|cell| simplified(cell) == "first")
        || (&header.cells[0] == "#" && header.cells.len() == last.cells.len());
    let is_comment = header.cells.as_slice().starts_with(['#', '%']) && !is_heading;
    let is_named = |field: &Field| ["first", "second"].contains(&field.name) && field.synonyms.is_empty();
    !by_name().any(is_named) && (is_comment || by_name().all(|field| places(&header.cells, field).is_empty()))
}

impl Row {
    /// The place of a field's column in this header.
    fn column(&self, field: &Field) -> Result<Option<usize>, Problem> {
        let missing = |what: String| Problem::error(self.span, format!("this table has no column {what}"));
        match (&field.origin, &places(&self.cells, field)[..]) {
            (_, &[place]) => Ok(Some(place)),
            (Origin::Position(at), _) => Err(missing((at + 1).to_string())),
            (Origin::Column(name), [first, _, ..])
                if field.is_stated || simplified(&self.cells[*first]) == simplified(name) =>
            {
                let message = format!("two columns are headed `{}`", self.cells[*first].trim());
                Err(Problem::error(self.span, message).help("rename one of them"))
            }
            (Origin::Column(name), []) if field.is_stated => {
                let help = match closest(name, self.cells.iter().map(str::trim)) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!(
                        "head a column so, or under `table` write `{0} from COLUMN` or `{0} is VALUE`",
                        field.name
                    ),
                };
                Err(missing(format!("`{name}`")).help(help))
            }
            _ => Ok(None),
        }
    }
}
