//! All that is declared for a world: by its own files, its tables, its built-in packs and the engine.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parlour_model::Name;

use super::sheet::{Declaration, Sheet, Statement};
use super::sorts::{CHARACTER, FACT, Sort};
use super::{Manuscript, Place};
use crate::PRELUDE_NAME;

/// What a world has besides its own declarations.
pub(super) struct Stock {
    /// The engine's own files, and the built-in packs that it uses.
    pub sheets: Vec<Sheet>,
    /// The names that come from its tables.
    pub listed: Vec<(&'static Sort, String, Place)>,
    /// The engine's facts that the world does not have, and cannot have merely by naming them.
    pub unused: BTreeSet<String>,
}

impl Manuscript {
    pub(super) fn stock(&self) -> &Stock {
        self.stock.get_or_init(|| {
            let loaded = self.load_thinned(|_, _| false);
            let built_in = loaded.sources.all().iter().filter(|file| file.name.starts_with(PRELUDE_NAME));
            let (world, mut listed) = (&loaded.world, Vec::new());
            let people = world.characters.iter().map(|character| (CHARACTER, &character.name));
            for (keyword, Name { text, span }) in
                people.chain(world.opinions.subjects().map(|(name, _)| ("topic", name)))
            {
                if let Some((sort, at)) = Sort::of(keyword).zip(loaded.sources.locate(*span))
                    && self.others.contains_key(at.file)
                {
                    listed.push((sort, text.clone(), self.place(at.file, at.line as usize - 1, 0..0)));
                }
            }
            let sheets = Vec::from_iter(built_in.map(|file| Sheet::new(&file.name, file.text.clone())));
            let is_free = |sheet: &&Sheet| ["personality", "relations"].iter().any(|layer| sheet.name.ends_with(layer));
            let declared = sheets
                .iter()
                .filter(|sheet| !is_free(sheet))
                .flat_map(|sheet| &sheet.statements)
                .flat_map(|own| &own.declarations);
            let mut unused =
                BTreeSet::from_iter(declared.filter(|own| own.sort.family == FACT).map(|own| own.name.clone()));
            let own = self
                .statements()
                .chain(sheets.iter().filter(|sheet| sheet.name.contains(" pack ")).flat_map(Sheet::each_statement));
            let own = own.flat_map(|(_, statement)| &statement.declarations).map(|declared| &declared.name);
            let facts =
                world.facts.iter().map(|fact| &fact.name.text).chain(world.exchanges.iter().map(|own| &own.name.text));
            for name in facts.chain(own) {
                unused.remove(name);
            }
            Arc::new(Stock { sheets, listed, unused })
        })
    }

    /// Every declaration, the world's own first.
    pub(super) fn declarations(&self) -> impl Iterator<Item = (&Sheet, &Statement, &Declaration)> {
        let stock = self.stock().sheets.iter().flat_map(Sheet::each_statement);
        let statements = self.statements().chain(stock);
        statements.flat_map(|(sheet, own)| own.declarations.iter().map(move |declared| (sheet, own, declared)))
    }

    /// Every name that there is, with its sorts.
    pub(super) fn names(&self) -> BTreeMap<&str, Vec<&'static Sort>> {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        let listed = self.stock().listed.iter().map(|(sort, name, _)| (name, *sort));
        for (name, sort) in self.declarations().map(|(.., own)| (&own.name, own.sort)).chain(listed) {
            names.entry(name.as_str()).or_default().push(sort);
        }
        names
    }
}
