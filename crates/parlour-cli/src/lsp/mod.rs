//! `parlour lsp`: a language server on standard input and output. `docs/editors.md` says what it offers.

mod answers;
mod background;
mod margins;
mod server;
mod worlds;

use std::io;
use std::sync::mpsc;
use std::thread;

use lsp_server::Message;

use self::server::Server;
use crate::failure::{Failure, Outcome};

/// What the server wakes for.
enum Input {
    Client(Message),
    /// With the fault, if the client sent something that is no message.
    Closed(Option<io::Error>),
    Background(background::Done),
}

pub fn serve() -> Outcome {
    let (sender, inputs) = mpsc::channel();
    let mut server = Server::new(sender.clone());
    thread::spawn(move || {
        loop {
            match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => _ = sender.send(Input::Client(message)),
                ended => return drop(sender.send(Input::Closed(ended.err()))),
            }
        }
    });
    loop {
        // Keystrokes that have piled up are checked as one.
        let input = match inputs.try_recv() {
            Ok(input) => input,
            Err(_) => {
                server.catch_up()?;
                inputs.recv().unwrap_or(Input::Closed(None))
            }
        };
        match input {
            Input::Client(Message::Notification(notice)) if notice.method == "exit" => {
                return if server.is_shut_down { Ok(()) } else { Err(Failure::Reported) };
            }
            Input::Client(message) => server.receive(message)?,
            Input::Background(done) => server.take(done)?,
            Input::Closed(None) => return Ok(()),
            Input::Closed(Some(error)) => {
                return Err(Failure::Message(format!("the editor sent something unreadable: {error}")));
            }
        }
    }
}
