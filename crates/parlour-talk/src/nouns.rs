//! The built-in maps `singular` and `plural`, for English.

/// Whole words.
#[rustfmt::skip]
const IRREGULAR: [(&str, &str); 25] = [
    ("man", "men"), ("foot", "feet"), ("tooth", "teeth"), ("goose", "geese"), ("mouse", "mice"), ("louse", "lice"),
    ("ox", "oxen"), ("life", "lives"), ("elf", "elves"), ("quiz", "quizzes"), ("cactus", "cacti"), ("fungus", "fungi"),
    ("index", "indices"), ("matrix", "matrices"), ("datum", "data"), ("criterion", "criteria"), ("axis", "axes"),
    ("phenomenon", "phenomena"), ("human", "humans"), ("german", "germans"), ("roman", "romans"), ("pie", "pies"),
    ("tie", "ties"), ("lie", "lies"), ("ache", "aches"),
];
#[rustfmt::skip]
const UNCHANGING: [&str; 16] = [
    "sheep", "deer", "fish", "moose", "salmon", "series", "species", "news", "money", "rice", "information", "equipment",
    "furniture", "advice", "aircraft", "cattle",
];
/// Endings. The first that fits is used, whichever way the word is going.
#[rustfmt::skip]
const ENDINGS: [(&str, &str); 42] = [
    ("person", "people"), ("child", "children"), ("specimen", "specimens"), ("man", "men"), ("knife", "knives"),
    ("wife", "wives"), ("leaf", "leaves"), ("loaf", "loaves"), ("thief", "thieves"), ("hoof", "hooves"), ("arf", "arves"),
    ("olf", "olves"), ("alf", "alves"), ("elf", "elves"), ("ysis", "yses"), ("thesis", "theses"), ("crisis", "crises"),
    ("hero", "heroes"), ("tato", "tatoes"), ("mato", "matoes"), ("echo", "echoes"), ("movie", "movies"),
    ("cookie", "cookies"), ("zombie", "zombies"), ("ay", "ays"), ("ey", "eys"), ("oy", "oys"), ("guy", "guys"), ("y", "ies"),
    ("ouse", "ouses"), ("ause", "auses"), ("cuse", "cuses"), ("us", "uses"), ("gas", "gases"), ("ss", "sses"), ("x", "xes"),
    ("zz", "zzes"), ("sh", "shes"), ("stomach", "stomachs"), ("dache", "daches"), ("ch", "ches"), ("", "s"),
];

/// The last word of some words in the plural, or in the singular. One that is so already stays as it is.
pub(crate) fn inflected(words: &str, to_plural: bool) -> String {
    let words = words.trim();
    let lower = words.to_ascii_lowercase();
    let last = lower.rsplit(' ').next().unwrap_or_default();
    let fits = |(one, many): &&(&str, &str)| last.ends_with(one) || last.ends_with(many);
    let whole = IRREGULAR.iter().find(|(one, many)| [one, many].contains(&&last));
    let found = whole.or(ENDINGS.iter().find(fits)).filter(|_| !last.is_empty() && !UNCHANGING.contains(&last));
    let Some(&(one, many)) = found else { return words.to_owned() };
    let (old, new) = match (last.ends_with(many), to_plural) {
        (true, false) => (many, one),
        (false, true) => (one, many),
        _ => return words.to_owned(),
    };
    // The letters that the two forms share keep their capitals.
    let shared = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let (stem, ending) = (&words[..words.len() - old.len() + shared], &new[shared..]);
    if words.len() > 1 && !words.contains(char::is_lowercase) {
        format!("{stem}{}", ending.to_uppercase())
    } else {
        format!("{stem}{ending}")
    }
}
