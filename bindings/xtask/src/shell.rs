//! Runs other programs.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// What a program prints. Its complaints go straight to the user.
pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let done =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run `{name}`; is it installed?"))?;
    ensure!(done.status.success(), "`{name}` failed, with {}", done.status);
    Ok(String::from_utf8(done.stdout)?)
}

pub fn run(command: &mut Command) -> Result<()> {
    eprint!("{}", output(command)?);
    Ok(())
}
