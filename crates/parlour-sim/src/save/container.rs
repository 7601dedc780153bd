//! The bytes of a save: a header, and sections by name, each with a version of its own.

use std::fmt;

use parlour_model::limits;
use serde::de::DeserializeOwned;

use super::Snapshot;
use super::habits::SavedHabitsV1;

/// Like PNG's, it has a high byte and both line endings, so that a transfer as text is caught.
const SIGNATURE: &[u8; 12] = b"\x89PARLOUR\r\n\x1a\n";
pub const FORMAT_VERSION: u32 = 1;
/// The signature, the format's version, the length of the body and its checksum.
const HEADER: usize = SIGNATURE.len() + 4 + 8 + 4;
const SECTIONS: [(&str, u32); 18] = [
    ("game", 1),
    ("cast", 1),
    ("facts", 1),
    ("chronicle", 2),
    ("exchanges", 1),
    ("beliefs", 1),
    ("stories", 1),
    ("talk", 1),
    ("habits", 2),
    ("source", 1),
    ("forgotten", 1),
    ("space", 1),
    ("host", 1),
    ("regards", 1),
    ("particulars", 1),
    ("plot", 1),
    ("lives", 1),
    ("town", 1),
];

type Section<'a> = (&'a str, u32, &'a [u8]);

/// Why some bytes are not a save that this version can open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveError {
    Foreign,
    TooLarge,
    Truncated {
        found: usize,
        expected: Option<u64>,
    },
    Altered,
    Newer(String),
    /// The checksum is right, but what it covers makes no sense.
    Inconsistent(String),
    OtherWorld(Option<String>),
    /// The world has been edited in a way that would undo something that the host has set.
    Clash(String),
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => write!(f, "this is not a Parlour save"),
            Self::TooLarge => write!(f, "a save may be {} MiB at most", limits::SAVE_BYTES >> 20),
            Self::Truncated { found, expected: Some(expected) } => {
                write!(f, "this save is cut short: it has {found} of its {expected} bytes")
            }
            Self::Truncated { found, expected: None } => write!(f, "this save is cut short: it has only {found} bytes"),
            Self::Altered => write!(f, "this save has been altered: its checksum or its length is wrong"),
            Self::Newer(what) => write!(f, "this save is from a newer version of Parlour: it has {what}"),
            Self::Inconsistent(what) => write!(f, "this save is damaged: {what}"),
            Self::OtherWorld(Some(title)) => write!(f, "this save is of another world, \"{title:.80}\""),
            Self::OtherWorld(None) => write!(f, "this save is of another world"),
            Self::Clash(what) => write!(f, "this game clashes with an edit of its world: {what}"),
        }
    }
}

/// Whether some bytes start as a save does.
pub fn is_save(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

fn unreadable(name: &str) -> SaveError {
    SaveError::Inconsistent(format!("its section `{name}` cannot be read"))
}

fn parse<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, SaveError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(unreadable(name)),
    }
}

/// A section's version and its body. `None` if the save has no such section.
fn find<'a>(sections: &[Section<'a>], name: &str) -> Result<Option<(u32, &'a [u8])>, SaveError> {
    let mut named = sections.iter().filter(|(own, ..)| *own == name);
    match (named.next(), named.next()) {
        (None, _) => Ok(None),
        (Some(&(_, version @ 1.., bytes)), None) => Ok(Some((version, bytes))),
        _ => Err(unreadable(name)),
    }
}

/// For a section whose latest type reads every version.
fn decode<T: DeserializeOwned>(sections: &[Section], name: &str) -> Result<Option<T>, SaveError> {
    find(sections, name)?.map(|(_, bytes)| parse(name, bytes)).transpose()
}

/// For a section that no game can do without.
fn require<T: DeserializeOwned>(sections: &[Section], name: &str) -> Result<T, SaveError> {
    decode(sections, name)?.ok_or_else(|| SaveError::Inconsistent(format!("it has no section `{name}`")))
}

/// Writing plain data to a vector cannot fail.
fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

impl Snapshot {
    pub fn to_bytes(&self) -> Vec<u8> {
        let bodies = [
            encode(&self.game),
            encode(&self.cast),
            encode(&self.facts),
            encode(&self.chronicle),
            encode(&self.exchanges),
            encode(&self.beliefs),
            encode(&self.stories),
            encode(&self.talk),
            encode(&self.habits),
            encode(&self.source),
            encode(&self.forgotten),
            encode(&self.space),
            encode(&self.host),
            encode(&self.regards),
            encode(&self.particulars),
            encode(&self.plot),
            encode(&self.lives),
            encode(&self.town),
        ];
        // This is a list of `Section`s, written so as to copy each body only once.
        let mut bytes = Vec::with_capacity(bodies.iter().map(|body| body.len() + HEADER).sum::<usize>() + HEADER);
        bytes.resize(HEADER, 0);
        bytes.extend(encode(&SECTIONS.len()));
        for ((name, version), body) in SECTIONS.iter().zip(bodies) {
            bytes.extend(encode(&(name, version, body.len())));
            bytes.extend(body);
        }
        let (header, body) = bytes.split_at_mut(HEADER);
        let (length, checksum) = ((body.len() as u64).to_le_bytes(), crc32fast::hash(body).to_le_bytes());
        header.copy_from_slice(&[SIGNATURE, &FORMAT_VERSION.to_le_bytes()[..], &length, &checksum].concat());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        if bytes.is_empty() || !SIGNATURE.starts_with(&bytes[..bytes.len().min(SIGNATURE.len())]) {
            return Err(SaveError::Foreign);
        }
        let (header, body) =
            bytes.split_at_checked(HEADER).ok_or(SaveError::Truncated { found: bytes.len(), expected: None })?;
        let field = |from: usize, length: usize| {
            header[SIGNATURE.len() + from..][..length].iter().rev().fold(0, |all, &byte| all << 8 | u64::from(byte))
        };
        let (version, length, checksum) = (field(0, 4), field(4, 8), field(12, 4));
        if version > FORMAT_VERSION.into() {
            return Err(SaveError::Newer(format!("format {version}, and this one reads up to {FORMAT_VERSION}")));
        } else if bytes.len() > limits::SAVE_BYTES {
            return Err(SaveError::TooLarge);
        } else if (body.len() as u64) < length {
            return Err(SaveError::Truncated {
                found: bytes.len(),
                expected: Some(length.saturating_add(HEADER as u64)),
            });
        } else if version == 0 || body.len() as u64 != length || u64::from(crc32fast::hash(body)) != checksum {
            return Err(SaveError::Altered);
        }
        let sections: Vec<Section> = postcard::from_bytes(body)
            .map_err(|_| SaveError::Inconsistent("its sections cannot be read".to_owned()))?;
        // Opening a save without a section that we do not know would lose it at the next save.
        let is_known =
            |(name, version, _): &&Section| SECTIONS.iter().any(|known| known.0 == *name && *version <= known.1);
        if let Some((name, version, _)) = sections.iter().find(|section| !is_known(section)) {
            return Err(SaveError::Newer(format!("version {version} of a section `{name:.40}`")));
        }
        Ok(Self {
            game: require(&sections, "game")?,
            cast: require(&sections, "cast")?,
            facts: require(&sections, "facts")?,
            chronicle: require(&sections, "chronicle")?,
            exchanges: require(&sections, "exchanges")?,
            // A layer whose section is absent starts as it does when an edit first brings it in.
            beliefs: decode(&sections, "beliefs")?.unwrap_or_default(),
            stories: decode(&sections, "stories")?.unwrap_or_default(),
            talk: decode(&sections, "talk")?.unwrap_or_default(),
            town: decode(&sections, "town")?.flatten(),
            space: decode(&sections, "space")?.unwrap_or_default(),
            host: decode(&sections, "host")?.unwrap_or_default(),
            regards: decode(&sections, "regards")?.unwrap_or_default(),
            plot: decode(&sections, "plot")?.unwrap_or_default(),
            lives: decode(&sections, "lives")?.unwrap_or_default(),
            particulars: decode(&sections, "particulars")?.unwrap_or_default(),
            habits: match find(&sections, "habits")? {
                None => Default::default(),
                Some((1, bytes)) => parse::<SavedHabitsV1>("habits", bytes)?.into(),
                Some((_, bytes)) => parse("habits", bytes)?,
            },
            source: decode(&sections, "source")?.flatten(),
            forgotten: decode(&sections, "forgotten")?.flatten(),
        })
    }
}
