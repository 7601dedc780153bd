use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgGroup, Args, Parser, Subcommand};
use parlour::{Layer, Options, Stretch};

/// Social physics for games. Start with `parlour run tavern`, or `parlour new` for a world of your own.
#[derive(Parser)]
#[command(name = "parlour", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON, for programs
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Tell a world's story
    Run(Run),
    /// Play one of a world's characters
    Play(Play),
    /// Watch, question and play a world in the browser
    Inspect(Inspect),
    /// Serve an editor: problems, completion and the rest, by the Language Server Protocol
    Lsp(Lsp),
    /// Play a town's past, and tell it by family and by feud
    History(History),
    /// Report every problem of a world
    #[command(mut_args(refused_if_for_a_game))]
    Check(Check),
    /// Run a world's scripted scenes, and its claims about many runs
    Test(Test),
    /// Run an experiment over a grid of parameters, layers and seeds
    Sweep(Sweep),
    /// List who wants what of whom
    Volitions(Volitions),
    /// Explain an event or a fact, or why something does not happen
    Why(Why),
    /// Ask a character what they believe and who told them, or for their own account of an event
    Ask(Ask),
    /// Talk to one of a world's characters, or to a folder of AIML, a line at a time
    Chat(Chat),
    /// Write what a player has taught in a saved game, as files for the world
    Lessons(Lessons),
    /// Hold one discussion among the people in a CSV file
    Discuss(Discuss),
    /// Time a world's rules and turns
    Bench(WorldChoice),
    /// Write a commented sample world to start from
    New(New),
    /// Write an Ensemble or Prom Week project as .parlour files
    Import(Import),
    /// Write a world as one .parlourc file, which a game can run without the compiler
    Compile(Compile),
    /// Write a world as one web page, which plays offline
    Publish(Publish),
    /// Lay out .parlour files in the usual way, keeping their comments
    Fmt(Fmt),
    /// Export a world's text for translators, as a gettext PO file
    #[command(mut_args(refused_if_for_a_game))]
    Strings(Strings),
    /// Test which pairs of characters choose differently
    Individuality(Study),
    /// Play a world, and print what its cast has learned as source for them to start with
    Raise(Study),
    /// Print a save as JSON
    Dump(Dump),
}

#[derive(Args, Clone)]
pub struct WorldChoice {
    /// A .parlour file, a folder of them, a folder of Ensemble or Prom Week files, or a sample's name
    pub world: PathBuf,
    /// Decides who goes first, how ties fall and which wordings are picked
    #[arg(long, default_value_t = Options::DEFAULT_SEED)]
    pub seed: u64,
    /// Leave out rules that have errors, list them, and run the rest
    #[arg(long)]
    pub skip_invalid: bool,
    /// Use the world's translation LOCALE.po
    #[arg(long)]
    pub locale: Option<String>,
    /// Generate people from the world's templates until the cast is this large
    #[arg(long, value_name = "N")]
    pub cast: Option<usize>,
    /// Switch a layer off: it keeps its starting values, and its effects do nothing
    #[arg(long, value_name = "LAYER", value_delimiter = ',', value_parser = layer_parser())]
    pub without: Vec<Layer>,
    /// Give one of the world's parameters another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    #[command(flatten)]
    pub threads: Threads,
    /// Write the story and its charts as one web page
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Go on from a save, which has its own seed and cast. Steps are then further steps
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// In real time, keep a day of this character's past in full, even in a city. Repeat it for several
    #[arg(long, value_name = "NAME")]
    pub important: Vec<String>,
    /// First let this much time pass coarsely and untold, such as "3 days" or "200 turns"
    #[arg(long, value_name = "TIME", value_parser = stretch)]
    pub skip: Option<(String, Stretch)>,
    /// Save the game at the end
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Write the game's commands, for `run --replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Args, Clone, Copy)]
pub struct Threads {
    /// How many threads to use, which changes no result [default: every core for many runs, and one for a single game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

/// For a command that only reads a world. Such a flag is still parsed, so that the refusal can give its reason.
fn refused_if_for_a_game(flag: Arg) -> Arg {
    if !["save", "record", "report", "skip", "important"].contains(&flag.get_id().as_str()) {
        return flag;
    }
    flag.hide(true)
        .value_parser(|_: &str| Err::<String, _>("this plays no single game, so it has no use for that flag"))
}

/// With the words that it was typed in.
fn stretch(text: &str) -> Result<(String, Stretch), parlour::Error> {
    Ok((text.to_owned(), text.parse()?))
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as in `--set spite=3`")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn runs_parser() -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=1_000_000)
}

fn layer_parser() -> impl TypedValueParser<Value = Layer> {
    let named = |name: String| Layer::all().find(|own| own.1 == name).map(|own| own.0).ok_or("there is no such layer");
    PossibleValuesParser::new(Layer::all().map(|own| own.1)).try_map(named)
}

#[derive(Args)]
pub struct Study {
    #[command(flatten)]
    pub world: WorldChoice,
    /// How long to play [default: 4,000 turns, or 40,000 steps in real time]
    #[arg(long)]
    pub steps: Option<u64>,
}

#[derive(Args)]
pub struct History {
    #[command(flatten)]
    pub world: WorldChoice,
    /// How many years to play
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub years: u32,
    /// Tell every family and every feud, and not just the leading ones
    #[arg(long)]
    pub all: bool,
    /// Tell only this family, and its feuds
    #[arg(long, value_name = "SURNAME", conflicts_with = "all")]
    pub family: Option<String>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub world: WorldChoice,
    /// Also list the parts of a believable character that this world's people lack
    #[arg(long)]
    pub believability: bool,
    /// Also play it on several seeds, and report what is dead, dominant, stuck or slow
    #[arg(long, conflicts_with = "load")]
    pub simulate: bool,
    /// How many seeds to play [default: 8]
    #[arg(long, value_name = "N", requires = "simulate", value_parser = runs_parser())]
    pub runs: Option<u32>,
    /// How long to play each [default: 100 turns a character, from 300 to 2,000; in real time ten days, or 5,000 steps]
    #[arg(long, requires = "simulate", value_parser = clap::value_parser!(u64).range(1..))]
    pub steps: Option<u64>,
    /// List every finding, and not just the first ten of each sort
    #[arg(long, requires = "simulate")]
    pub all: bool,
}

#[derive(Args)]
pub struct Sweep {
    /// A .sweep file, or the manifest.json of an earlier sweep
    pub file: PathBuf,
    /// The folder for the results. A sweep that was stopped goes on from what is there [default: NAME-results, or for a manifest FOLDER-again]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub struct Dump {
    /// A file written by --save
    pub save: PathBuf,
}

pub const USUAL_STEPS: u64 = 20;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub world: WorldChoice,
    /// How many turns to play [default: 20; in real time a day, three if it has stories, or 600 if a day has over 10,000]
    #[arg(long)]
    pub steps: Option<u64>,
    /// Tell only what concerns this character, or `everyone` [default in a large world: its stories, or in real time its first character]
    #[arg(long, value_name = "NAME")]
    pub follow: Option<String>,
    /// Also show the facts that each event changes, every feeling and relation, statuses running out, and all of a long backstory
    #[arg(long)]
    pub changes: bool,
    /// Write everyone's view of each topic over time, as tidy CSV
    #[arg(long, value_name = "FILE.csv")]
    pub views: Option<PathBuf>,
    /// How many turns apart those views are taken
    #[arg(long, value_name = "N", default_value_t = 10, requires = "views", value_parser = clap::value_parser!(u32).range(1..))]
    pub every: u32,
    /// Play the commands of a recording, and check that the game comes out the same
    #[arg(long, value_name = "FILE", conflicts_with_all = ["steps", "set", "skip"])]
    pub replay: Option<PathBuf>,
}

#[derive(Args)]
pub struct Discuss {
    /// Rows of name, attitude, opinion and uncertainty, under those headings
    #[arg(value_name = "VIEWS.csv")]
    pub views: PathBuf,
    /// How long it goes on
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    pub rounds: u32,
    /// `published` follows the slides and the paper, and `default` mends what their readers found unbelievable
    #[arg(long, default_value = "default", value_parser = ["default", "published"])]
    pub preset: String,
    /// What it is about
    #[arg(long, default_value = "the question")]
    pub topic: String,
    /// Words for the positions from -1 to 1, such as left,centre,right
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    pub scale: Vec<String>,
    /// Write the discussion and its chart as one web page
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub world: WorldChoice,
    /// The character to play. Without it, the first who has a goal, or else the first of the cast
    #[arg(long = "as", value_name = "NAME")]
    pub character: Option<String>,
    /// Let the player demonstrate tasks, and correct replies
    #[arg(long)]
    pub teacher: bool,
    /// Be asked whether you accept what others do to you, as you always are in a world of edition 0.2
    #[arg(long)]
    pub answer: bool,
    /// How many turns the others take after each of yours
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(..=1000))]
    pub others: u32,
}

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub world: WorldChoice,
    /// Run only the tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
    /// Play each claim on this many seeds, whatever it says
    #[arg(long, value_name = "N", value_parser = runs_parser())]
    pub runs: Option<u32>,
    /// Write the results as JUnit XML, for a CI service
    #[arg(long, value_name = "FILE.xml")]
    pub junit: Option<PathBuf>,
    /// Tell the story of one test on one seed. With --save, the game is kept where the test stopped
    #[arg(long, requires = "only", conflicts_with_all = ["runs", "junit"])]
    pub show: bool,
}

#[derive(Args)]
pub struct Volitions {
    #[command(flatten)]
    pub world: WorldChoice,
    /// How many turns to play first
    #[arg(long, default_value_t = 0)]
    pub steps: u64,
    /// Only this character's
    #[arg(long, value_name = "NAME")]
    pub from: Option<String>,
    /// List the exchanges that each could do, with every outcome that fits
    #[arg(long)]
    pub exchanges: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("question").required(true).args(["event", "fact", "not", "if_not"])))]
pub struct Why {
    #[command(flatten)]
    pub world: WorldChoice,
    /// How many turns to play first [default: until the event happens, or else as many as `run` plays]
    #[arg(long)]
    pub steps: Option<u64>,
    /// An event, by the number that `run` prints beside it
    #[arg(long, value_name = "ID")]
    pub event: Option<u64>,
    /// A fact, such as "trust(Tom, Mara)"
    #[arg(long)]
    pub fact: Option<String>,
    /// An exchange, action or goal that is not happening, such as "apologise(Tom, Mara)"
    #[arg(long, value_name = "EXCHANGE")]
    pub not: Option<String>,
    /// An exchange, by its number: what would have gone differently without it?
    #[arg(long, value_name = "ID")]
    pub if_not: Option<u64>,
    /// Give every reason, with its source line, and a tree of causes, in place of a paragraph
    #[arg(long)]
    pub tree: bool,
    /// How many levels of that tree to follow, up to 32 [default: 2, or 32 with --json]
    #[arg(long)]
    pub depth: Option<usize>,
}

#[derive(Args)]
pub struct Ask {
    #[command(flatten)]
    pub world: WorldChoice,
    /// Whom to ask. For a group, it is how everyone stands with it
    #[arg(value_name = "NAME")]
    pub character: String,
    /// How many turns to play first [default: as many as `run` plays, or until the event happens if that is later]
    #[arg(long)]
    pub steps: Option<u64>,
    /// Ask about this event, by the number that `run` prints beside it
    #[arg(long, value_name = "ID", conflicts_with_all = ["about", "at", "listener"])]
    pub event: Option<u64>,
    /// Ask what they recall of this character, thing, place, group or guise
    #[arg(long, value_name = "SUBJECT")]
    pub about: Option<String>,
    /// Ask what they recall of a time, such as 21:00, "day 2 21:00" or a step
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    pub at: Option<String>,
    /// Give what they would tell this character, lies and all
    #[arg(long = "as", value_name = "NAME")]
    pub listener: Option<String>,
}

#[derive(Args)]
pub struct Chat {
    #[command(flatten)]
    pub world: WorldChoice,
    /// The character to talk to. Without it, WORLD is an AIML file or a folder of them
    #[arg(long, value_name = "NAME")]
    pub with: Option<String>,
    /// The character who speaks [default: a stranger]
    #[arg(long = "as", value_name = "NAME", requires = "with")]
    pub speaker: Option<String>,
    /// How many turns to play first [default: in real time four hours or 2,000 steps, whichever is less, unless a save is loaded]
    #[arg(long, requires = "with")]
    pub steps: Option<u64>,
    /// The bot's properties, as a JSON object
    #[arg(long, value_name = "FILE.json", conflicts_with = "with")]
    pub bot: Option<PathBuf>,
    /// Tables of words to swap: `normal`, `denormal`, `person`, `person2` and `gender`
    #[arg(long, value_name = "FILE.json", conflicts_with = "with")]
    pub substitutions: Option<PathBuf>,
    /// Start a new conversation on every line
    #[arg(long)]
    pub fresh: bool,
    /// List the moves on offer before each line. A line that is only a number makes that move
    #[arg(long, requires = "with")]
    pub menu: bool,
    /// An OpenAI-compatible server, which picks the move for a line that is not understood and rewords replies. A key is read from PARLOUR_MODEL_KEY
    #[arg(long, value_name = "URL", requires = "with")]
    pub model: Option<String>,
    /// Which of the server's models to ask
    #[arg(long, value_name = "NAME", default_value = "default", requires = "model")]
    pub model_name: String,
    /// How long to wait for each of its answers
    #[arg(long, value_name = "SECONDS", default_value_t = 10, requires = "model", value_parser = clap::value_parser!(u64).range(1..=600))]
    pub model_wait: u64,
    /// Do not let the model reword replies
    #[arg(long, requires = "model")]
    pub own_words: bool,
}

#[derive(Args)]
pub struct Lessons {
    #[command(flatten)]
    pub world: WorldChoice,
    /// The folder to write to, which may be the world's own
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Replace files of the same names
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Lsp {
    /// Talk on standard input and output, as it does anyway. Some editors add this by themselves
    #[arg(long)]
    pub stdio: bool,
}

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    pub world: WorldChoice,
    /// The port to listen on, on this machine only. With 0, any that is free
    #[arg(long, default_value_t = 7275)]
    pub port: u16,
    /// Print the address, and do not open a browser
    #[arg(long)]
    pub no_open: bool,
}

#[derive(Args)]
pub struct New {
    /// The folder to make
    #[arg(default_value = "my-world")]
    pub folder: PathBuf,
    /// The sample to start from
    #[arg(long, value_name = "SAMPLE", default_value = "tavern")]
    pub from: String,
    /// Replace files of the same names
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub source: Compilation,
    /// The file to write, whose name ends in .parlourc
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Publish {
    #[command(flatten)]
    pub source: Compilation,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    pub output: PathBuf,
    /// A character whom the player may be. Without it, those who have goals, or else anyone. Repeat it for several
    #[arg(long = "as", value_name = "NAME")]
    pub characters: Vec<String>,
    /// Begin every game with this seed. Without it, each game is dealt afresh
    #[arg(long)]
    pub seed: Option<u32>,
    /// Generate people from the world's templates until the cast is this large
    #[arg(long, value_name = "N")]
    pub cast: Option<usize>,
    /// A style sheet of your own, which comes after the page's. Without it, the world's style.css, if it has one
    #[arg(long, value_name = "FILE.css")]
    pub style: Option<PathBuf>,
    /// The runtime that `bindings/build web` has made, for a program that carries none
    #[arg(long, value_name = "FILE")]
    pub runtime: Option<PathBuf>,
}

/// What is fixed as a world is compiled.
#[derive(Args)]
pub struct Compilation {
    /// A .parlour file, a folder of them, a folder of Ensemble or Prom Week files, or a sample's name
    pub world: PathBuf,
    /// Take the text from the world's translation LOCALE.po
    #[arg(long)]
    pub locale: Option<String>,
    /// Give one of the world's parameters another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Leave out rules that have errors, list them, and compile the rest
    #[arg(long)]
    pub skip_invalid: bool,
}

#[derive(Args)]
pub struct Import {
    /// A folder of Ensemble or Prom Week files
    pub project: PathBuf,
    /// The folder to write to
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Pick Prom Week's state file, as in state=QuickPlayStartState1
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Leave out rules that have errors, list them, and import the rest
    #[arg(long)]
    pub skip_invalid: bool,
    /// Replace files of the same names
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Fmt {
    /// Files, or folders of them
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Change nothing, and fail if any file would change
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct Strings {
    #[command(flatten)]
    pub world: WorldChoice,
    /// Write to this file, keeping the translations that it already has
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write to the world's own LOCALE.po, keeping the translations that it already has
    #[arg(long, requires = "locale", conflicts_with = "output")]
    pub update: bool,
    /// Write a script for voice actors instead, as CSV: every line that is spoken in some runs, by speaker
    #[arg(long, conflicts_with_all = ["update", "load"])]
    pub script: bool,
    /// With --script: how many seeds to play
    #[arg(long, value_name = "N", requires = "script", default_value_t = 20, value_parser = runs_parser())]
    pub runs: u32,
    /// With --script: how long to play each
    #[arg(long, value_name = "N", requires = "script", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    pub steps: u64,
}
