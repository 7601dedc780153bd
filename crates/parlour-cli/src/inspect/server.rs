//! The HTTP side. It serves the page, which is built in, and two doors for JSON. It reads only the world's own files.

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::desk::Desk;

const LARGEST_REQUEST: usize = 64 << 10;
/// A save has a file twice.
const LARGEST_DRAFT: usize = 8 << 20;
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

macro_rules! page {
    ($($file:literal),*) => { [$(($file, include_str!(concat!("../../web/", $file)))),*] };
}

#[rustfmt::skip]
const PAGE: &[(&str, &str)] = &page!(
    "index.html", "style.css", "api.js", "app.js", "character.js", "charts.js", "code.js", "compare.js", "dom.js", "drafts.js",
    "entities.js", "events.js", "families.js", "figure.js", "lists.js", "map.js", "opinions.js", "play.js", "plots.js", "rules.js", "rumours.js",
    "scenery.js", "signs.js", "source.js", "stage.js", "state.js", "story.js", "ties.js", "tiles.js", "time.js", "transcript.js", "why.js"
);

#[derive(Clone)]
struct Shared {
    desk: Arc<Mutex<Desk>>,
    port: u16,
}

fn reply(status: StatusCode, kind: &str, body: impl IntoResponse) -> Response {
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ];
    (status, headers, body).into_response()
}

fn refusal(status: StatusCode, why: &'static str) -> Response {
    reply(status, "text/plain; charset=utf-8", why)
}

/// Another site can have a browser send requests here, or point a name of its own at this address.
fn is_ours(headers: &HeaderMap, port: u16) -> bool {
    let is_here = |place: &str| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| place == format!("{name}:{port}") || (port == 80 && place == *name))
    };
    let all = |name| headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
    headers.contains_key(header::HOST)
        && all(header::HOST).all(is_here)
        && all(header::ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(is_here))
}

async fn answer(State(Shared { desk, port }): State<Shared>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let desk = || desk.lock().unwrap_or_else(PoisonError::into_inner);
    let is_json =
        head.headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    match (&head.method, head.uri.path()) {
        _ if !is_ours(&head.headers, port) => {
            refusal(StatusCode::FORBIDDEN, "The inspector answers only its own page, on this machine.")
        }
        (&Method::POST, "/api" | "/editor") if !is_json => {
            refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "A request must be JSON.")
        }
        (&Method::POST, "/api") => match to_bytes(body, LARGEST_REQUEST).await {
            Ok(bytes) => reply(StatusCode::OK, "application/json", desk().answer(&bytes).to_string()),
            Err(_) => refusal(StatusCode::PAYLOAD_TOO_LARGE, "A request may be 64 KiB at most."),
        },
        (&Method::POST, "/editor") => match to_bytes(body, LARGEST_DRAFT).await {
            Ok(bytes) => reply(StatusCode::OK, "application/json", desk().answer_editor(&bytes).to_string()),
            Err(_) => refusal(StatusCode::PAYLOAD_TOO_LARGE, "This file is too large to edit here."),
        },
        (&Method::GET, path)
            if let Some((kind, bytes)) =
                path.strip_prefix("/image/").and_then(|number| desk().image(number.parse().ok()?)) =>
        {
            reply(StatusCode::OK, kind, bytes)
        }
        (&Method::GET, "/game.save") => reply(StatusCode::OK, "application/octet-stream", desk().save()),
        (&Method::GET, path)
            if let Some((name, text)) = PAGE
                .iter()
                .find(|own| path.strip_prefix('/') == Some(own.0) || (path, own.0) == ("/", "index.html")) =>
        {
            let kind = name.rsplit('.').next().map_or("plain", |own| if own == "js" { "javascript" } else { own });
            reply(StatusCode::OK, &format!("text/{kind}; charset=utf-8"), *text)
        }
        _ => refusal(StatusCode::NOT_FOUND, "There is nothing here."),
    }
}

/// Goes on until the program is stopped.
pub fn serve(listener: TcpListener, desk: Desk) -> io::Result<()> {
    let shared = Shared { desk: Arc::new(Mutex::new(desk)), port: listener.local_addr()?.port() };
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, Router::new().fallback(answer).with_state(shared))
            .await
    })
}
