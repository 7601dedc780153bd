use std::path::{Path, PathBuf};

use parlour::{World, tools};

use crate::arguments::Compile;
use crate::failure::{Failure, Outcome};
use crate::files::{self, has_extension};
use crate::output::{Output, PLAIN};
use crate::view::problems;

pub fn compile(arguments: &Compile, out: &mut Output) -> Outcome {
    let output = &arguments.output;
    if !has_extension(output, "parlourc") {
        return Err(Failure::Message(format!(
            "a compiled program is known by its name, and {} does not end in .parlourc",
            output.display()
        )));
    }
    let (bundle, options) = (files::bundle(&arguments.source.world)?, arguments.source.options());
    let (is_imported, folder) = (
        !bundle.files().any(|(name, _)| has_extension(Path::new(name), "parlour")),
        arguments.source.world.canonicalize(),
    );
    let is_inside = |folder: PathBuf| {
        std::path::absolute(output)
            .is_ok_and(|path| path.ancestors().any(|above| above.canonicalize().is_ok_and(|above| above == folder)))
    };
    if is_imported && folder.is_ok_and(is_inside) {
        let cause = "would be read in place of the project's own files, even once they were edited";
        return Err(Failure::Message(format!("{} {cause}; write it to another folder", output.display())));
    }
    for problem in World::load(&bundle, &options)?.problems() {
        problems::show(problem);
    }
    let program = tools::compile(&bundle, &options)?;
    files::replace(output, &program)?;
    if out.json {
        out.value(&serde_json::json!({"file": output, "bytes": program.len()}))
    } else {
        out.say(PLAIN, &format!("Wrote {} ({} kB)", output.display(), program.len().div_ceil(1000)))
    }
}
