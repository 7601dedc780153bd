//! Sizes past which input is refused. `docs/language.md` lists them for authors.

/// Bytes in one file.
pub const FILE_BYTES: usize = 64 << 20;
/// Bytes in all the files of a world.
pub const WORLD_BYTES: usize = 256 << 20;
/// Roles in one rule, not counting those inside a count.
pub const ROLES: usize = 8;
/// Counts within counts, brackets within brackets and braces within braces.
pub const NESTING: usize = 6;
/// Ways within ways.
pub const WAY_DEPTH: usize = 24;
/// Matches of one rule for one pair, or of one trigger.
pub const MATCHES: u32 = 250_000;
/// People whom one search may try in a rule's roles.
pub const TRIES: u64 = 10_000_000;
/// Conditions in one list.
pub const CONDITIONS: usize = 200;
/// The longest duration, window or backstory, in turns.
pub const TURNS: u32 = 1_000_000_000;
/// The longest half-life, in turns.
pub const HALF_LIFE: u32 = 5_000_000;
/// The largest size of a score or an amount.
pub const NUMBER: i64 = 1_000_000_000;
/// The largest size of a weight, low enough that no sum of them overflows.
pub const WEIGHT: i64 = 1_000_000;
/// Characters in a world.
pub const CAST: usize = 200_000;
/// The largest cast in which everyone meets everyone. A larger town is a city.
pub const ROOM: usize = 1024;
/// The stack of each thread that the engine starts, in bytes.
pub const STACK_BYTES: usize = 8 << 20;
/// Members of one generated household or group.
pub const CIRCLE: u32 = 100;
/// Facts that generating a cast may set.
pub const GENERATED_FACTS: usize = 5_000_000;
/// Characters times topics and sources, since everyone has a view of each.
pub const VIEWS: usize = 2_000_000;
/// Rows in one table, and items in a world.
pub const ROWS: usize = 200_000;
/// Rounds in one discussion.
pub const ROUNDS: u32 = 100;
/// People in one discussion.
pub const MEETING: u32 = 10_000;
/// Labels on one scale.
pub const LABELS: usize = 21;
/// Cells in a map, with its copies.
pub const CELLS: usize = 16_000_000;
/// Areas of the host's space.
pub const AREAS: usize = 1 << 16;
/// Places that are added in play.
pub const ADDED_PLACES: usize = 1_000_000;
/// The largest size of one of the host's coordinates.
pub const COORDINATE: i32 = 500_000_000;
/// Cells that the layers and objects of a Tiled map cover between them.
pub const DRAWN_CELLS: u64 = 200_000_000;
/// Facts that a world plans with.
pub const PLANNED_FACTS: usize = 128;
/// Plans for one goal.
pub const PLANS: usize = 63;
/// Objects of one kind that a person can carry, and that a place can hold.
pub const CARRIED: usize = 20;
pub const STORED: usize = 200;
/// Bytes in a save.
pub const SAVE_BYTES: usize = 1 << 30;
/// Steps in one skip.
pub const SKIPPED_STEPS: u32 = 100_000_000;
/// Parents of one newcomer.
pub const PARENTS: usize = 8;
/// Turns that one scenario test may play.
pub const TEST_TURNS: u32 = 1_000_000;
/// The most beliefs that a world may let one person hold.
pub const BELIEFS: u32 = 10_000;
/// The most stages of a story.
pub const STAGES: usize = 16;
/// Runs in one claim or one sweep.
pub const RUNS: u32 = 1_000_000;
/// Words and symbols in a parameter's value.
pub const VALUE_WORDS: usize = 32;
/// Measures in one sweep.
pub const MEASURES: usize = 200;
/// Things in one game, with those that are made in play and those that are gone.
pub const THINGS: usize = 1_000_000;
/// How far back the host may date an event.
pub const STEPS_BEFORE_THE_START: u32 = 1_000_000_000;
/// Replies to replies, in one scene.
pub const REPLY_DEPTH: usize = 16;
/// Steps in one plan of a scheme, or in one gathering.
pub const STEPS: usize = 64;
/// People who take one step in turn.
pub const IN_TURN: u32 = 50;
/// Promises that one person has open.
pub const PROMISES: usize = 32;
/// Packs in the folder of one world.
pub const PACKS: usize = 256;
/// Years in one history.
pub const YEARS: u32 = 1000;
/// People whom scenes bring into the world in one turn.
pub const ARRIVALS: usize = 1000;
/// The children whom scenes can have born to one person. Their kinships grow as the square of this.
pub const CHILDREN: usize = 100;
