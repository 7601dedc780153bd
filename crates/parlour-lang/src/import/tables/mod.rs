//! Reads spreadsheets and networks into a world.

mod cast;
mod cells;
mod edge_list;
mod graphml;
mod rows;
mod sheet;

use parlour_model::{Problem, World};

use self::rows::Importer;
use self::sheet::Sheet;
use crate::Sources;
use crate::paths::{Files, find, has_extension};
use crate::table::{Field, Origin, Rows, Table, simplified};

/// Adds the rows of every table to the world.
pub(crate) fn read_tables(
    mut tables: Vec<Table>,
    files: &Files,
    world: &mut World,
    sources: &mut Sources,
    problems: &mut Vec<Problem>,
) {
    // With no other people, the cast is whoever the tables name. A network's lone nodes are among them.
    let has_cast = !world.characters.is_empty() || !world.population.archetypes.is_empty();
    if !has_cast && tables.iter().all(|table| table.rows != Rows::People) {
        let network =
            tables.iter().find(|table| table.rows == Rows::Ties && has_extension(&table.path.text, &["graphml"]));
        tables.extend(network.cloned().map(|ties| Table { rows: Rows::People, fields: Vec::new(), ..ties }));
        for table in &mut tables {
            table.adds_strangers = true;
        }
    }
    tables.sort_by_key(|table| table.rows);
    let mut added = Vec::new();
    for mut table in tables {
        table.complete();
        let sheet = find(&table.path, files, sources).and_then(|(name, bytes)| {
            let file = added.iter().find(|own: &&(&str, u32)| own.0 == name).map(|own| own.1);
            let file = file.unwrap_or_else(|| sources.add(name, bytes, problems));
            added.push((name, file));
            Sheet::read(&sources.file(file).text, file, &table, problems)
        });
        match sheet {
            Ok(sheet) => Importer::new(world, &table, problems).take(&sheet),
            Err(problem) => problems.push(problem),
        }
    }
}
