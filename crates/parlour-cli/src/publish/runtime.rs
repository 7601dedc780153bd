//! Finds the WebAssembly runtime, which needs more than Rust's usual tools to build.

use std::borrow::Cow;
use std::path::Path;

use crate::failure::{Failure, Outcome};
use crate::files;

#[cfg(feature = "runtime")]
const CARRIED: Option<&str> = Some(include_str!(env!("PARLOUR_RUNTIME")));
#[cfg(not(feature = "runtime"))]
const CARRIED: Option<&str> = None;

const IN_CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/packages/web/runtime.html");
const OPENING: &str = concat!("<!-- The runtime of Parlour ", env!("CARGO_PKG_VERSION"), " -->\n");
const HOW: &str =
    "run `bindings/build web` in a checkout of this version, or use a release's program, which carries it";

/// The runtime as a part of a page.
pub fn find(named: Option<&Path>) -> Outcome<Cow<'static, str>> {
    let path = match (named, CARRIED) {
        (Some(named), _) => named,
        (None, Some(carried)) => return Ok(carried.into()),
        (None, None) if Path::new(IN_CHECKOUT).exists() => Path::new(IN_CHECKOUT),
        (None, None) => {
            let elsewhere = "If that checkout is not the one that this program was built in, add --runtime target/packages/web/runtime.html";
            return Err(Failure::Message(format!(
                "a page needs the WebAssembly runtime, which has not been built; {HOW}. {elsewhere}"
            )));
        }
    };
    match String::from_utf8(files::read(path)?) {
        Ok(text) if text.starts_with(OPENING) && text.ends_with("</script>\n") => Ok(text.into()),
        _ => Err(Failure::Message(format!(
            "{} is not the runtime of Parlour {}; {HOW}",
            path.display(),
            env!("CARGO_PKG_VERSION")
        ))),
    }
}
