//! The benchmarks that measure time alone, and so have the ordinary allocator. `docs/performance.md` describes them.

mod conversation;
mod emotion;
mod learning;
mod opinions;
mod pace;
#[path = "../timing/mod.rs"]
mod timing;

fn main() -> std::process::ExitCode {
    timing::run_named(&[
        ("budget", pace::budget),
        ("skip", pace::skip),
        ("build", pace::build),
        ("emotion", emotion::run),
        ("opinions", opinions::run),
        ("learning", learning::run),
        ("conversation", conversation::run),
    ])
}
