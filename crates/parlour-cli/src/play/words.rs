//! Makes sense of what a player types, and completes it.

use std::rc::Rc;

use parlour::{Character, Entity, Exchange, World};

const COMMANDS: [&str; 21] = [
    "options", "people", "about", "goals", "wait", "why", "why not", "undo", "help", "quit", "look", "show", "ask",
    "tell", "tree", "say", "talk", "teach", "done", "correct", "as",
];
/// The intensity of an emotion that a player shows without saying how strongly.
const USUAL_SHOW: f64 = 0.6;

#[derive(Debug, PartialEq)]
pub enum Request {
    /// A number from the last list of options.
    Pick(usize),
    Do {
        exchange: String,
        target: Option<String>,
    },
    Options(Option<String>),
    /// `yes` or `no`.
    Consent(bool),
    People,
    About(Option<String>),
    Goals,
    /// Whose moves to make.
    As(String),
    /// Emotions to show, or with none, whatever is felt.
    Show(Option<Vec<(String, f64)>>),
    Wait(u32),
    /// In real time, a step of a plan.
    Order(String),
    WhyEvent(Option<u64>),
    WhyFact(String),
    WhyNot {
        actor: Option<String>,
        exchange: String,
        target: Option<String>,
    },
    /// All the reasons behind the last answer.
    Tree,
    /// What someone has heard, or their account of an event.
    Ask(String, Option<u64>),
    /// Whom, and of what person or entity.
    AskAbout(String, String),
    /// Whom, where who was, and at what time as it was typed.
    AskWhere(String, String, Option<String>),
    /// To whom, and the fact.
    Tell(String, String),
    /// To someone, or to whoever was last spoken to.
    Say(Option<String>, String),
    /// The moves on offer with someone, or with whoever was last spoken to.
    Talk(Option<String>),
    Teach(String),
    Done,
    Correct(String),
    Undo,
    Help,
    Quit,
}

/// Capitals, underscores and punctuation do not matter to a player.
fn simplified(text: &str) -> String {
    let spaced = text.to_lowercase().replace(['\'', '’'], "");
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What follows some whole words at the start of a text.
fn after<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    text.strip_prefix(words)
        .filter(|rest| !words.is_empty() && (rest.is_empty() || rest.starts_with(' ')))
        .map(str::trim_start)
}

/// `distress 0.7, fear`, `nothing`, or `what I feel`.
fn face(world: &World, typed: &str) -> Result<Option<Vec<(String, f64)>>, String> {
    let emotion = |part: &str| {
        let (name, intensity) = part
            .trim()
            .rsplit_once(' ')
            .and_then(|(name, last)| Some((name, last.parse().ok()?)))
            .unwrap_or((part, USUAL_SHOW));
        (simplified(name).replace(' ', "_"), intensity)
    };
    match simplified(typed).as_str() {
        "" => Err(world.phrase("play.show_what", &[])),
        "nothing" => Ok(Some(Vec::new())),
        "what i feel" => Ok(None),
        _ => Ok(Some(typed.split(',').map(emotion).collect())),
    }
}

/// Things that can be named in two ways: each one's id, and what the story calls it.
#[derive(Clone)]
struct Names(Vec<(String, [String; 2])>);

impl Names {
    fn new(pairs: impl Iterator<Item = (String, String)>) -> Self {
        Self(pairs.map(|(id, name)| (id.clone(), [simplified(&id), simplified(&name)])).collect())
    }

    fn spellings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(_, spellings)| spellings).map(String::as_str)
    }

    /// The id whose name starts the text, the longest if several do, and the rest of the text.
    fn leading<'a>(&self, text: &'a str) -> Option<(String, &'a str)> {
        let all = self
            .0
            .iter()
            .flat_map(|(id, spellings)| spellings.iter().filter_map(move |own| Some((id, after(text, own)?))));
        all.min_by_key(|(_, rest)| rest.len()).map(|(id, rest)| (id.clone(), rest))
    }
}

#[derive(Clone)]
pub struct Words {
    people: Names,
    entities: Names,
    exchanges: Names,
    gatherings: Vec<String>,
    is_real_time: bool,
    /// For the words of its complaints.
    world: Rc<World>,
}

impl Words {
    pub fn new(world: &World) -> Self {
        Self {
            is_real_time: world.time().is_some(),
            world: Rc::new(world.fork()),
            gatherings: world.gatherings(),
            people: Names::new(world.characters().into_iter().map(|Character { id, name, .. }| (id, name))),
            entities: Names::new(world.entities().into_iter().map(|Entity { id, name, .. }| (id, name))),
            exchanges: Names::new(world.exchanges().into_iter().map(|Exchange { id, name, .. }| (id, name))),
        }
    }

    pub fn person(&self, typed: &str) -> Result<String, String> {
        let simple = simplified(typed);
        let exact = self.people.0.iter().find(|(id, _)| id == typed).map(|(id, _)| id.clone());
        exact.or(self.people.leading(&simple).filter(|(_, rest)| rest.is_empty()).map(|(id, _)| id)).ok_or_else(|| {
            let meant =
                parlour::did_you_mean(&simple, self.people.spellings()).and_then(|meant| self.people.leading(meant));
            let some: Vec<_> = self.people.0.iter().take(20).map(|(id, _)| id.as_str()).collect();
            let hint = meant.map_or(self.world.phrase("play.the_cast", &[&some.join(", ")]), |(id, _)| {
                self.world.phrase("play.did_you_mean", &[&id])
            });
            self.world.phrase("play.nobody_called", &[&typed, &hint])
        })
    }

    fn optional_person(&self, text: &str) -> Result<Option<String>, String> {
        let text = ["to", "with", "at", "on"].iter().find_map(|word| after(text, word)).unwrap_or(text);
        (!text.is_empty()).then(|| self.person(text)).transpose()
    }

    fn exchange(&self, text: &str) -> Result<(String, Option<String>), String> {
        let Some((exchange, rest)) = self.exchanges.leading(text) else {
            let words: Vec<_> = text.split(' ').collect();
            let known = || self.exchanges.spellings().chain(COMMANDS);
            let meant = (1..=words.len().min(4))
                .rev()
                .find_map(|count| parlour::did_you_mean(&words[..count].join(" "), known()));
            let hint = meant.map_or(self.world.phrase("play.try_options", &[]), |meant| {
                self.world.phrase("play.did_you_mean_command", &[&meant])
            });
            return Err(self.world.phrase("play.not_a_move", &[&hint]));
        };
        Ok((exchange, self.optional_person(rest)?))
    }

    pub fn understand(&self, line: &str) -> Result<Request, String> {
        if let Some(words) = line.trim().strip_prefix(['"', '“']) {
            return Ok(Request::Say(None, words.trim_end_matches(['"', '”']).to_owned()));
        }
        let (text, tail) = (simplified(line), line.trim().split_once(' ').map_or("", |own| own.1).trim());
        let (command, rest) = text.split_once(' ').unwrap_or((&text, ""));
        // An author may name an exchange `help` or `look down on`. Followed by more words, it is the exchange.
        if let Ok((exchange, target)) = self.exchange(&text)
            && !COMMANDS.contains(&text.as_str())
        {
            return Ok(Request::Do { exchange, target });
        }
        Ok(match (command, rest) {
            ("" | "options" | "look" | "o", _) if line.trim() != "?" => Request::Options(self.optional_person(rest)?),
            ("" | "help" | "h", "") => Request::Help,
            ("people" | "who", "") => Request::People,
            ("about", _) => Request::About(self.optional_person(rest)?),
            ("show", _) => Request::Show(face(&self.world, line.trim().split_once(' ').map_or("", |(_, rest)| rest))?),
            ("yes" | "no", "") => Request::Consent(command == "yes"),
            ("talk", _) => Request::Talk(self.optional_person(rest)?),
            ("goals" | "goal", "") => Request::Goals,
            ("as", _) => Request::As(self.person(rest)?),
            ("undo" | "u", "") => Request::Undo,
            ("quit" | "exit" | "q", "") => Request::Quit,
            ("wait" | "w", "") => Request::Wait(1),
            ("wait", _) => Request::Wait(
                rest.parse()
                    .ok()
                    .filter(|n| (1..=1000).contains(n) && !line.contains('-'))
                    .ok_or_else(|| self.world.phrase("play.wait_how_long", &[]))?,
            ),
            ("ask" | "tell" | "say" | "teach" | "correct", _) if self.exchanges.leading(&text).is_some() => {
                self.exchange(&text).map(|(exchange, target)| Request::Do { exchange, target })?
            }
            ("say", _) => {
                // The longest run of first words that is someone's name is whom it is said to.
                let tail = tail.strip_prefix("to ").unwrap_or(tail);
                let named = tail
                    .match_indices([' ', ':'])
                    .take(4)
                    .filter_map(|(at, _)| Some((self.person(&tail[..at]).ok()?, &tail[at + 1..])))
                    .last();
                named.map_or(Request::Say(None, tail.to_owned()), |(who, words)| {
                    Request::Say(Some(who), words.trim().to_owned())
                })
            }
            ("teach", _) => Request::Teach(tail.replace(' ', "_")),
            ("done", "") => Request::Done,
            ("correct", _) => Request::Correct(tail.to_owned()),
            ("tree", "") => Request::Tree,
            ("ask", _) if rest.contains(" where") => self.asking(line, rest)?,
            ("ask", _) => match rest.rsplit_once(' ').and_then(|(who, last)| Some((who, last.parse().ok()?))) {
                Some((who, event)) => {
                    Request::Ask(self.person(who.trim_end_matches(" about").trim_end_matches(" why"))?, Some(event))
                }
                None => self.asking(line, rest)?,
            },
            ("tell", _) => {
                let typed = line.trim().split_once(' ').and_then(|(_, rest)| rest.split_once(" that "));
                let (who, fact) = typed.ok_or_else(|| self.world.phrase("play.tell_what", &[]))?;
                Request::Tell(self.person(who.trim())?, fact.to_owned())
            }
            ("why", "") => Request::WhyEvent(None),
            ("why", _)
                if let Some(name) =
                    tail.strip_prefix("not ").filter(|name| self.gatherings.iter().any(|own| own == name.trim())) =>
            {
                Request::WhyNot { actor: None, exchange: name.trim().to_owned(), target: None }
            }
            ("why", _) => self.question(line, rest)?,
            ("go" | "run" | "flee" | "wander" | "pursue" | "do", _)
                if self.is_real_time && self.exchange(rest).is_err() =>
            {
                Request::Order(self.order(line))
            }
            ("do", _) => self.exchange(rest).map(|(exchange, target)| Request::Do { exchange, target })?,
            _ => match (text.parse(), self.person(line.trim())) {
                (Ok(number), _) => Request::Pick(number),
                (_, Ok(person)) => Request::Options(Some(person)),
                _ => self.exchange(&text).map(|(exchange, target)| Request::Do { exchange, target })?,
            },
        })
    }

    /// `NAME`, `NAME about SUBJECT`, or `NAME where OTHER was at TIME` with either of those last two left out.
    fn asking(&self, line: &str, rest: &str) -> Result<Request, String> {
        if let Some((asked, subject)) = rest.split_once(" about ") {
            let bare = ["the", "a", "an"].iter().find_map(|article| after(subject, article)).unwrap_or(subject);
            let spellings = ["", "the ", "a ", "an "].map(|article| format!("{article}{bare}"));
            let entity =
                spellings.iter().find_map(|own| self.entities.leading(own).filter(|(_, rest)| rest.is_empty()));
            let unknown = |_| self.world.phrase("play.nothing_called", &[&subject]);
            let subject = entity.map_or_else(|| self.person(subject).map_err(unknown), |(id, _)| Ok(id))?;
            return Ok(Request::AskAbout(self.person(asked)?, subject));
        }
        let Some((asked, question)) = rest.split_once(" where") else {
            return Ok(Request::Ask(self.person(rest)?, None));
        };
        let (asked, question) = (self.person(asked)?, format!("{question} "));
        let named = question.split(" at ").next().unwrap_or_default().split(' ');
        let named: Vec<_> =
            named.filter(|word| !["", "was", "were", "he", "she", "they", "you"].contains(word)).collect();
        let who = if named.is_empty() { asked.clone() } else { self.person(&named.join(" "))? };
        let time =
            line.to_lowercase().rsplit_once(" at ").map(|(_, time)| time.trim_end_matches(['?', '.', ' ']).to_owned());
        Ok(Request::AskWhere(asked, who, time))
    }

    /// The order in the world's own language, where a name may need quotes.
    fn order(&self, line: &str) -> String {
        let line = line.trim().trim_end_matches(['.', '!']);
        let toward = [" to ", " from "]
            .into_iter()
            .find_map(|word| line.split_once(word).map(|(head, tail)| (head, word, tail)));
        // An action may be typed as the story tells it, with spaces.
        let joined = |head: &str| {
            head.to_lowercase()
                .split_once(' ')
                .map_or(head.to_lowercase(), |(verb, name)| format!("{verb} {}", name.trim().replace(' ', "_")))
        };
        let Some((head, word, tail)) = toward else { return joined(line) };
        let whom = self
            .person(tail)
            .map_or_else(|_| tail.strip_prefix("the ").unwrap_or(tail).to_owned(), |id| format!("{id:?}"));
        format!("{}{word}{whom}", joined(head))
    }

    fn question(&self, line: &str, rest: &str) -> Result<Request, String> {
        let Some(subject) = after(rest, "not") else {
            let fact = line.trim().split_once(' ').map_or("", |(_, fact)| fact);
            return Ok(rest.parse().map_or(Request::WhyFact(fact.to_owned()), |event| Request::WhyEvent(Some(event))));
        };
        if subject.is_empty() {
            return Err(self.world.phrase("play.why_not_what", &[]));
        }
        // Written as in the language, the actor comes after the exchange.
        if let Some((exchange, rest)) = self.exchanges.leading(subject)
            && let Some((actor, target)) =
                self.people.leading(rest).filter(|(_, target)| !target.is_empty() || line.contains('('))
        {
            return Ok(Request::WhyNot { actor: Some(actor), exchange, target: self.optional_person(target)? });
        }
        let (actor, rest) = self.people.leading(subject).map_or((None, subject), |(actor, rest)| (Some(actor), rest));
        self.exchange(rest).map(|(exchange, target)| Request::WhyNot { actor, exchange, target })
    }

    /// Where the name being typed starts, and how it could be finished.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let people = || self.people.0.iter().map(|(id, _)| id.clone());
        let exchanges = || self.exchanges.0.iter().map(|(_, [_, name])| name.clone());
        for start in std::iter::once(0).chain(line.match_indices(' ').map(|(at, _)| at + 1)) {
            let (before, typed) = (simplified(&line[..start]), line[start..].to_lowercase());
            let asked = after(&before, "why not").map(|rest| self.people.leading(rest).map_or(rest, |(_, rest)| rest));
            let mut fitting: Vec<String> = match (before.as_str(), asked) {
                ("", _) => exchanges().chain(COMMANDS.map(str::to_owned)).collect(),
                ("why not", _) => exchanges().chain(people()).collect(),
                (_, Some("")) => exchanges().collect(),
                ("options" | "about" | "look" | "ask" | "tell" | "say" | "talk", _) => people().collect(),
                _ if self.exchanges.leading(asked.unwrap_or(&before)).is_some_and(|(_, rest)| rest.is_empty()) => {
                    people().collect()
                }
                _ => Vec::new(),
            };
            fitting.retain(|whole| whole.to_lowercase().starts_with(&typed));
            fitting.sort();
            if !fitting.is_empty() {
                return (start, fitting.iter().map(|whole| crate::output::printable(whole) + " ").collect());
            }
        }
        (line.len(), Vec::new())
    }
}
