//! The benchmarks that also measure memory, with an allocator that counts. `docs/performance.md` describes them.

mod cast;
mod city;
mod history;
mod knowledge;
mod long_game;
#[path = "../timing/mod.rs"]
mod timing;

use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> std::process::ExitCode {
    timing::run_named(&[
        ("history", history::run),
        ("long_game", long_game::run),
        ("cast", cast::run),
        ("knowledge", knowledge::run),
        ("saves", city::saves),
        ("far", city::far),
        ("city", city::memory),
    ])
}
