//! The program as people and scripts call it.

mod chat;
mod commands;
mod docs;
mod gettext;
mod life;
mod model;
mod opinions;
mod platforms;
mod play;
mod publish;
mod report;
mod saves;
mod studies;
mod tales;
mod translation;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// An empty folder to work in, with a name such as people give theirs.
struct Desk(TempDir);

struct Reply {
    code: i32,
    out: String,
    err: String,
}

/// What starts the program. For another processor's, `PARLOUR_RUNNER` names an emulator.
fn program() -> Vec<String> {
    std::env::var("PARLOUR_RUNNER").into_iter().chain([env!("CARGO_BIN_EXE_parlour").to_owned()]).collect()
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::with_prefix("Zoë's desk ").unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Arguments are split at spaces, except inside quotes, of whichever sort opens an argument first.
    fn command(&self, arguments: &str) -> Command {
        let program = program();
        let mut command = Command::new(&program[0]);
        command.args(&program[1..]);
        let opening =
            arguments.split(' ').find_map(|word| word.chars().next().filter(|first| ['"', '\''].contains(first)));
        for (at, part) in arguments.split(opening.unwrap_or('"')).enumerate() {
            command.args(if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        }
        command
            .current_dir(&self.0)
            .env("NO_COLOR", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn typing(&self, arguments: &str, input: &str) -> Reply {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Reply { code: output.status.code().unwrap(), out, err }
    }

    fn run(&self, arguments: &str) -> Reply {
        self.typing(arguments, "")
    }

    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let reply = self.run(arguments);
        assert_eq!(reply.code, 0, "parlour {arguments}: {}", reply.err);
        reply.out
    }

    /// Each line of the output, as JSON.
    #[track_caller]
    fn json(&self, arguments: &str) -> Vec<serde_json::Value> {
        self.output(&format!("{arguments} --json")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
