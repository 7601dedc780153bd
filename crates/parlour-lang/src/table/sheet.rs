//! Finds the header and the rows of a CSV file, however it was saved.

use csv::{ReaderBuilder, StringRecord};
use parlour_model::{Problem, Span, limits};

use super::cells::simplified;
use super::{Field, Origin};
use crate::suggest::closest;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Titles and notes may come before the header, up to this many rows.
const HEADER_WITHIN: usize = 50;

pub(super) struct Row {
    pub cells: StringRecord,
    pub span: Span,
}

pub(super) struct Sheet {
    /// The place of each field's column, if it has one.
    pub columns: Vec<Option<usize>>,
    pub header: Span,
    pub width: usize,
    pub rows: Vec<Row>,
}

fn rows(text: &str, file: u32, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).map(move |cells| {
        let from = cells.position().map_or(0, |position| position.byte() as usize);
        let rest = text[from..].trim_start_matches('\n');
        let start = text.len() - rest.len();
        Row { cells, span: Span::new(file, start..start + rest.find('\n').unwrap_or(rest.len())) }
    })
}

fn places<'a>(header: &'a StringRecord, field: &Field) -> impl Iterator<Item = usize> + use<'a> {
    let wanted = if let Origin::Column(name) = &field.origin { Some(name.clone()) } else { None };
    let is_exact = header.iter().any(|cell| Some(cell.trim()) == wanted.as_deref());
    let matches = move |cell: &str| {
        wanted
            .as_ref()
            .is_some_and(|name| if is_exact { cell.trim() == name } else { simplified(cell) == simplified(name) })
    };
    header.iter().enumerate().filter(move |(_, cell)| matches(cell)).map(|(at, _)| at)
}

impl Sheet {
    /// The header is the row, and the delimiter the one, with which most of the fields' columns are found.
    pub fn read(text: &str, file: u32, fields: &[Field]) -> Result<Self, Problem> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(text, file, delimiter).take(HEADER_WITHIN).enumerate().map(move |(at, row)| (delimiter, at, row))
        });
        let merit = |(_, at, row): &(u8, usize, Row)| {
            let found = fields.iter().filter(|field| places(&row.cells, field).next().is_some()).count();
            (
                found,
                row.cells.iter().filter(|cell| !cell.trim().is_empty()).count().min(2),
                std::cmp::Reverse(*at),
                row.cells.len(),
            )
        };
        let Some((delimiter, at, header)) = candidates.max_by_key(merit) else {
            return Err(Problem::error(Span::new(file, 0..0), "this table is empty"));
        };
        let columns = fields.iter().map(|field| header.column(field)).collect::<Result<_, _>>()?;
        let is_data = |row: &Row| row.cells != header.cells && row.cells.iter().any(|cell| !cell.trim().is_empty());
        let rows: Vec<_> = rows(text, file, delimiter).skip(at + 1).filter(is_data).take(limits::ROWS + 1).collect();
        let width = header.cells.len();
        if let Some(extra) = rows.get(limits::ROWS) {
            return Err(Problem::error(extra.span, format!("a table may have {} rows at most", limits::ROWS)));
        } else if let Some(open) =
            rows.iter().find(|row| row.cells.len() != width && row.cells.iter().any(|cell| cell.contains('\n')))
        {
            return Err(Problem::error(
                open.span,
                "a quotation in this row is not closed, and swallows the rows after it",
            ));
        }
        Ok(Self { columns, header: header.span, width, rows })
    }
}

impl Row {
    /// The place of a field's column in this header.
    fn column(&self, field: &Field) -> Result<Option<usize>, Problem> {
        let Origin::Column(name) = &field.origin else { return Ok(None) };
        let mut found = places(&self.cells, field);
        match (found.next(), found.next()) {
            (Some(_), Some(_)) => {
                Err(Problem::error(self.span, format!("two columns are headed `{name}`")).help("rename one of them"))
            }
            (None, _) if field.is_stated => {
                let help = match closest(name, self.cells.iter().map(str::trim)) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!(
                        "head a column so, or under `table` write `{0} from COLUMN` or `{0} is VALUE`",
                        field.name
                    ),
                };
                Err(Problem::error(self.span, format!("this table has no column `{name}`")).help(help))
            }
            (place, _) => Ok(place),
        }
    }
}
