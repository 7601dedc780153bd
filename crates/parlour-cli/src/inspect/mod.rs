//! `parlour inspect`: a page in the browser, and the one world behind it.

mod comparison;
mod desk;
mod forks;
mod frame;
mod lists;
mod server;
mod timeline;
mod writing;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};

use self::desk::Desk;
use crate::arguments::Inspect;
use crate::commands::session;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{DIM, Output, PLAIN};
use crate::view::problems;

pub fn inspect(arguments: &Inspect, out: &mut Output) -> Outcome {
    let (choice, port) = (&arguments.world, arguments.port);
    if choice.save.is_some() || choice.record.is_some() || choice.report.is_some() {
        return Err(Failure::Message(
            "`inspect` writes no files: use its Save button, or `run` for a report".to_owned(),
        ));
    }
    let source = files::bundle(&choice.world)?;
    let desk = Desk::new(session::open(choice, &source, &choice.options())?, source, choice.world.clone());
    let cannot_listen = |error: std::io::Error| match error.kind() {
        ErrorKind::AddrInUse => Failure::Message(format!(
            "port {port} is busy: pick another with --port, or any that is free with --port 0"
        )),
        _ => Failure::Message(format!("cannot listen on port {port}: {error}")),
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot_listen)?;
    let address = format!("http://{}/", listener.local_addr().map_err(cannot_listen)?);
    if out.json {
        out.value(&serde_json::json!({"url": address}))?;
    } else {
        out.line(&[(PLAIN, &format!("The inspector is at {address}")), (DIM, "  Ctrl-C stops it.")])?;
    }
    out.flush()?;
    if !arguments.no_open && open::that_detached(&address).is_err() {
        problems::note("no browser could be opened, so go to that address yourself");
    }
    server::serve(listener, desk).map_err(cannot_listen)
}
