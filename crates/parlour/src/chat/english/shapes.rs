//! Makes English of the bare name of a fact, for which its author has written no words.

use super::lexicon::ENGLISH;

const PREPOSITIONS: [&str; 10] = ["at", "on", "of", "to", "with", "for", "about", "by", "from", "against"];
/// Names that need a word more before their second person.
const JOINTS: [(&str, &str); 9] = [
    ("married", "married to"),
    ("engaged", "engaged to"),
    ("friends", "friends with"),
    ("kin", "related to"),
    ("related", "related to"),
    ("grudge", "holding a grudge against"),
    ("rivals", "at odds with"),
    ("in love", "in love with"),
    ("in debt", "in debt to"),
];
const NOUNS: [&str; 58] = [
    "sheriff",
    "deputy",
    "outlaw",
    "prince",
    "boss",
    "friend",
    "rival",
    "enemy",
    "heir",
    "ward",
    "pilot",
    "medic",
    "mechanic",
    "chief",
    "guest",
    "child",
    "knight",
    "monk",
    "nun",
    "king",
    "queen",
    "lord",
    "spy",
    "poet",
    "bard",
    "wizard",
    "detective",
    "bandit",
    "pirate",
    "apprentice",
    "clown",
    "rebel",
    "lad",
    "smith",
    "cleric",
    "priest",
    "thief",
    "burglar",
    "liar",
    "coward",
    "gossip",
    "drunk",
    "witch",
    "guard",
    "cook",
    "constable",
    "publican",
    "captain",
    "widow",
    "merchant",
    "servant",
    "sergeant",
    "nurse",
    "clerk",
    "judge",
    "chef",
    "student",
    "parson",
];
const ADJECTIVES: [&str; 10] =
    ["clever", "tender", "bitter", "eager", "sober", "proper", "sinister", "poor", "human", "sexist"];

/// How a name goes after its first person, and before any second.
pub enum Shape {
    /// After "is".
    Is(String),
    /// After the person alone.
    Does(String),
    /// After both people, and "are".
    Are,
    /// After "is" and the second person's name, as "parent" does.
    Relative,
}

fn is_noun(word: &str) -> bool {
    let has_ending = ["er", "or", "ist", "man", "lady", "head", "wife", "wright", "hand", "maid", "smith"]
        .iter()
        .any(|ending| word.ends_with(ending));
    NOUNS.contains(&word) || (has_ending && !ADJECTIVES.contains(&word))
}

/// Whether it is a noun for what someone does, and not for what they are like.
pub fn is_trade(name: &str) -> bool {
    with_article(name) != name
        && !["hothead", "clown", "rebel", "lad", "liar", "coward", "gossip", "drunk", "newcomer", "thief", "idler"]
            .contains(&name)
}

/// Such as "a hothead", or "shy".
pub fn with_article(name: &str) -> String {
    match name.rsplit(' ').next().is_some_and(is_noun)
        && !name.starts_with("in ")
        && !name.starts_with("on ")
        && !name.contains("ing ")
    {
        true if name.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {name}"),
        true => format!("a {name}"),
        false => name.to_owned(),
    }
}

/// Words that open with a verb for "she", as they go after "I" or "you". `None` if they open with no such verb.
pub fn after_i(words: &str) -> Option<String> {
    let verb = words.split(' ').next()?;
    let bare = match verb.to_lowercase().as_str() {
        "has" => "have".to_owned(),
        "does" | "goes" => verb[..2].to_lowercase(),
        "is" | "was" => return None,
        verb if ["ss", "us"].iter().any(|ending| verb.ends_with(ending)) => return None,
        verb if let Some(rest) = verb.strip_suffix("ies") => format!("{rest}y"),
        verb if ["shes", "ches", "sses", "xes"].iter().any(|ending| verb.ends_with(ending)) => {
            verb[..verb.len() - 2].to_owned()
        }
        verb => verb.strip_suffix('s')?.to_owned(),
    };
    Some(bare + &words[verb.len()..])
}

/// An author who writes "{x} is in debt" did not mean "I is in debt".
pub fn agreeing(clause: String) -> String {
    let Some((subject @ ("I" | "you"), rest)) = clause.split_once(' ') else { return clause };
    let (verb, tail) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
    match (subject, verb) {
        ("I", "is") => format!("I am{tail}"),
        ("you", "is") => format!("you are{tail}"),
        ("you", "was") => format!("you were{tail}"),
        (_, "always" | "sometimes" | "perhaps") => clause,
        _ => after_i(rest).map_or(clause.clone(), |rest| format!("{subject} {rest}")),
    }
}

/// `is_present` says that its first person is the speaker or the listener.
pub fn of_state(name: &str, [has_second, is_mutual, is_present]: [bool; 3]) -> Shape {
    let words = Vec::from_iter(name.split(' '));
    let ends_open = words.last().is_some_and(|last| PREPOSITIONS.contains(last));
    if let Some((_, joined)) = JOINTS.iter().find(|joint| joint.0 == name).filter(|_| has_second) {
        Shape::Is((*joined).to_owned())
    } else if is_mutual && !ends_open && !(words.len() == 1 && name.ends_with("ing")) {
        Shape::Are
    } else if let Some(bare) = after_i(name).filter(|_| has_second || words.len() > 1) {
        Shape::Does(if is_present { bare } else { name.to_owned() })
    } else if words.len() > 1 && ENGLISH.is_past(words[0]) && !words[0].ends_with("ed") {
        Shape::Does(name.to_owned())
    } else if ends_open && ["crush", "grudge", "hold", "claim"].contains(&words[0]) {
        Shape::Does(format!("{} a {name}", if is_present { "have" } else { "has" }))
    } else if !has_second {
        Shape::Is(with_article(name))
    } else if let [noun, "of"] = words[..]
        && is_noun(noun)
    {
        Shape::Relative
    } else if ends_open || words[0].ends_with("ing") {
        Shape::Is(name.to_owned())
    } else {
        Shape::Relative
    }
}

/// Whether a label is named as a deed is told, as `jilted` is.
pub fn is_past(name: &str) -> bool {
    name.split(' ').next().is_some_and(|verb| ENGLISH.is_past(verb))
}

pub fn plural(noun: &str) -> String {
    match noun {
        _ if let Some(rest) = noun.strip_suffix("man") => format!("{rest}men"),
        _ if let Some(rest) = noun.strip_suffix("dy") => format!("{rest}dies"),
        _ => format!("{noun}s"),
    }
}
