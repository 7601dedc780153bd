//! Writes a world's text for translators. None of their work is lost, and `msgfmt --check` takes the result.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{Problem, World};

use super::po::{self, Entry, quote};
use super::{is_ours, original};
use crate::Sources;
use crate::ids::{Place, each_text};

/// Of the pairs of letters in two texts, more than this share must be common for one to be the other reworded.
const LEAST_LIKENESS: f64 = 0.5;

/// No two entries of a file may share this, obsolete ones included.
type Key = (Option<String>, String);

fn key(entry: &Entry) -> Key {
    (entry.context.clone(), entry.source.clone())
}

/// The exchange, trigger or the like that an entry's text belongs to.
fn owner(entry: &Entry) -> String {
    entry.context.iter().flat_map(|id| id.split_inclusive('/').take(2)).collect()
}

/// The world's texts, with nothing translated.
fn templates(world: &World, sources: &Sources) -> Vec<Entry> {
    let (mut entries, mut written) = (Vec::new(), BTreeSet::new());
    let mut add = |text: &mut parlour_model::Text, place: Place| {
        let source = original(text);
        if source.is_empty() || !written.insert(text.id.clone()) {
            return;
        }
        let at = sources.locate(text.span).filter(|at| !at.file.starts_with(crate::PRELUDE_NAME));
        let whereabouts =
            [place.by_words.then(|| format!("#. {}", place.part)), at.map(|at| format!("#: {}:{}", at.file, at.line))];
        entries.push(Entry {
            whereabouts: whereabouts.into_iter().flatten().collect(),
            context: Some(text.id.replace(po::SEPARATOR, "")),
            source,
            translations: vec![String::new()],
            ..Entry::default()
        });
    };
    each_text(&mut world.clone(), &mut add);
    for mut title in crate::ids::titles(world) {
        add(&mut title.text, Place { parent: "", part: "a reason, as `why` gives it", by_words: true });
    }
    entries
}

/// Of two entries with one key, the one in use stays, and the other's work becomes its comments.
fn without_repeats(entries: Vec<Entry>) -> Vec<Entry> {
    let (mut kept, mut places) = (Vec::<Entry>::new(), BTreeMap::new());
    for mut entry in entries {
        let at = *places.entry(key(&entry)).or_insert(kept.len());
        let Some(earlier) = kept.get_mut(at) else {
            kept.push(entry);
            continue;
        };
        let merit = |entry: &Entry| (entry.is_translated(), !entry.is_obsolete, !entry.is_fuzzy());
        if merit(&entry) >= merit(earlier) {
            std::mem::swap(earlier, &mut entry);
        }
        let others = entry.translations.iter().filter(|text| !text.is_empty() && !earlier.translations.contains(text));
        let notes: Vec<_> = others.map(|text| format!("# Also translated as {}", quote(text))).collect();
        earlier.is_obsolete &= entry.is_obsolete;
        add_comments(earlier, entry.comments.iter().chain(&notes));
    }
    kept
}

fn add_comments<'a>(entry: &mut Entry, comments: impl IntoIterator<Item = &'a String>) {
    for comment in comments {
        if !entry.comments.contains(comment) {
            entry.comments.push(comment.clone());
        }
    }
}

/// The header holds the translators' credits and their tools' settings, so only what must be changed is.
fn header(earlier: Option<Entry>, world: &World, language: Option<&str>) -> Entry {
    let advice = "# Keep the tags in {braces}, or change them to suit the language.".to_owned();
    let mut header = earlier.unwrap_or(Entry { comments: vec![advice], ..Entry::default() });
    let text = header.translations.concat();
    let mut fields: Vec<_> =
        text.lines().filter(|line| !line.contains("nplurals=INTEGER")).map(str::to_owned).collect();
    let title = world.title.as_ref().and_then(|title| title.as_plain()).unwrap_or_default();
    let stated = fields.iter().find_map(|field| field.strip_prefix("Language:")).zip(language);
    let is_for_another = stated.is_some_and(|(stated, language)| !super::is_same_locale(stated.trim(), language));
    for (name, value, is_fixed) in [
        ("Project-Id-Version:", title, false),
        ("PO-Revision-Date:", "", false),
        ("Last-Translator:", "", false),
        ("Language-Team:", "", false),
        ("Language:", language.unwrap_or_default(), is_for_another),
        ("MIME-Version:", "1.0", false),
        ("Content-Type:", "text/plain; charset=UTF-8", true),
        ("Content-Transfer-Encoding:", "8bit", true),
    ] {
        match fields.iter_mut().find(|field| field.starts_with(name)) {
            Some(field) if is_fixed || field.trim_end() == name => *field = format!("{name} {value}"),
            Some(_) => {}
            None => fields.push(format!("{name} {value}")),
        }
    }
    (header.translations, header.plural) = (vec![fields.join("\n") + "\n"], None);
    header
}

/// The sorts of value that a format of `printf`'s takes, in order of their letters.
fn directives(format: &str) -> Vec<char> {
    let sort = |directive: &str| {
        let rest =
            directive.strip_prefix('(').and_then(|named| named.split_once(')')).map_or(directive, |(_, rest)| rest);
        let letter = rest.chars().find(|c| !c.is_ascii_digit() && !"$#+-.*' hlLqjzt".contains(*c)).unwrap_or('%');
        [("di", 'd'), ("ouxX", 'u'), ("aAeEfFgG", 'f')]
            .into_iter()
            .find(|(all, _)| all.contains(letter))
            .map_or(letter, |(_, sort)| sort)
    };
    let mut sorts: Vec<_> = format.replace("%%", "").split('%').skip(1).map(sort).collect();
    sorts.sort_unstable();
    sorts
}

/// A plural form may leave out its number.
fn misfits_its_format(entry: &Entry) -> bool {
    let wanted = directives(entry.plural.as_ref().unwrap_or(&entry.source));
    let fits = |text: &String| match (directives(text), &entry.plural) {
        (own, Some(_)) => own.iter().all(|sort| wanted.contains(sort)),
        (own, None) => own == wanted,
    };
    entry.flags.iter().any(|flag| ["c-format", "objc-format", "python-format"].contains(&flag.as_str()))
        && !entry.translations.iter().all(fits)
}

/// Whether `msgfmt --check` would refuse it, where the header allows so many plural forms.
fn is_unsound(entry: &Entry, forms: Option<usize>) -> bool {
    let ends = |text: &str| (text.starts_with('\n'), text.ends_with('\n'));
    entry.translations.iter().chain(&entry.plural).any(|text| ends(text) != ends(&entry.source))
        || misfits_its_format(entry)
        || (entry.plural.is_some() && forms != Some(entry.translations.len()))
}

/// Gives each of the world's entries the work that was done on it, and returns the rest.
fn merge(entries: &mut [Entry], earlier: Vec<Entry>) -> Vec<Entry> {
    let places: BTreeMap<_, _> = entries.iter().enumerate().map(|(at, entry)| (key(entry), at)).collect();
    let (mut rest, was_there) =
        (Vec::new(), BTreeSet::from_iter(earlier.iter().filter(|old| !old.is_obsolete).map(key)));
    for old in earlier {
        match places.get(&key(&old)).map(|&at| &mut entries[at]) {
            Some(entry) => {
                *entry = Entry { whereabouts: std::mem::take(&mut entry.whereabouts), is_obsolete: false, ..old }
            }
            None => rest.push(old),
        }
    }
    // A text that was reworded or moved starts from its old translation, which also stays in case that is undone.
    let (mut by_context, mut by_source, mut by_owner) =
        (BTreeMap::new(), BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for old in rest.iter().filter(|old| is_ours(old) && old.is_translated() && !old.is_obsolete) {
        by_context.insert(&old.context, old);
        by_source.insert(&old.source, old);
        by_owner.entry(owner(old)).or_default().push(old);
    }
    for entry in entries.iter_mut().filter(|entry| !entry.is_translated() && entry.plural.is_none()) {
        // A line's id comes from its words, so a reworded one is looked for among what its exchange has lost.
        let siblings = by_owner.get(&owner(entry)).filter(|_| !was_there.contains(&key(entry))).into_iter().flatten();
        let likenesses = siblings.map(|old| (strsim::sorensen_dice(&old.source, &entry.source), old));
        let likest = || {
            likenesses
                .filter(|(likeness, _)| *likeness > LEAST_LIKENESS)
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, old)| old)
        };
        if let Some(old) = by_context.get(&entry.context).or(by_source.get(&entry.source)).or_else(likest) {
            entry.translations.clone_from(&old.translations);
            entry.previous = if old.previous.is_empty() {
                vec![format!("msgid {}", quote(&old.source))]
            } else {
                old.previous.clone()
            };
            add_comments(entry, &old.comments);
            entry.make_fuzzy();
        }
    }
    rest
}

/// Gettext's mark for work that is no longer used, but may be wanted again. `None` if it holds no work of its own.
fn retired(old: Entry, live: &BTreeMap<&[String], &Entry>) -> Option<Entry> {
    let is_carried = |heir: &&Entry| old.comments.iter().all(|own| heir.comments.contains(own));
    let is_guess = old.is_fuzzy() && !old.is_obsolete && live.get(&old.translations[..]).is_some_and(is_carried);
    let is_blank = !old.is_translated() && old.comments.is_empty() && old.flags.is_empty();
    (!is_guess && !is_blank).then(|| Entry { is_obsolete: true, whereabouts: Vec::new(), ..old })
}

/// All of a world's text as a PO file, with the work in an earlier one kept.
pub fn export(
    world: &World,
    sources: &Sources,
    language: Option<&str>,
    earlier: (&Sources, u32),
    problems: &mut Vec<Problem>,
) -> String {
    let catalogue = po::read(&earlier.0.file(earlier.1).text, earlier.1, problems);
    let mut earlier = without_repeats(catalogue.entries);
    let own_header = earlier.iter().position(|entry| entry.context.is_none() && entry.source.is_empty());
    let header = header(own_header.map(|at| Entry { is_obsolete: false, ..earlier.remove(at) }), world, language);
    let forms = header.translations[0]
        .split_once("nplurals=")
        .and_then(|(_, rest)| rest.split(';').next()?.trim().parse().ok());
    let mut entries = templates(world, sources);
    // The file may hold a game's own texts too, and those stay as they are.
    let (stale, foreign): (Vec<_>, Vec<_>) =
        merge(&mut entries, earlier).into_iter().partition(|old| is_ours(old) || old.is_obsolete);
    let stock = language.map(|language| super::stock::entries(language, &mut Sources::default())).unwrap_or_default();
    for entry in entries.iter_mut().filter(|entry| !entry.is_translated() && entry.plural.is_none()) {
        if let Some(own) = entry.context.as_ref().and_then(|id| stock.get(id)).filter(|own| own.source == entry.source)
        {
            entry.translations.clone_from(&own.translations);
        }
    }
    let live = entries.iter().map(|entry| (&entry.translations[..], entry)).collect();
    let obsolete: Vec<_> = stale.into_iter().filter_map(|old| retired(old, &live)).collect();
    entries.extend(foreign);
    for entry in entries.iter_mut().filter(|entry| entry.is_translated() && is_unsound(entry, forms)) {
        entry.make_fuzzy();
    }
    let mut parts: Vec<_> = [&header].into_iter().chain(&entries).chain(&obsolete).map(Entry::to_string).collect();
    parts.extend(catalogue.footnotes.iter().map(|line| line.replace(char::is_control, " ") + "\n"));
    parts.join("\n")
}
