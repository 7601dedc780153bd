//! The page around a report. It fetches nothing and runs nothing.

const OPENING: &str = "<!doctype html>\n<!-- A Parlour report -->\n";

/// Whether some bytes start as a report does.
pub fn is_report(start: &[u8]) -> bool {
    start.starts_with(OPENING.as_bytes())
}

/// Text that stays text, in an element or in an attribute.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in crate::output::printable(text).chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => safe += &format!("&#{};", u32::from(c)),
            _ => safe.push(c),
        }
    }
    safe
}

/// A part of the page, or nothing if it has no body. `note` is text, and `body` is markup.
pub fn section(title: &str, note: &str, body: &str) -> String {
    let note = if note.is_empty() { String::new() } else { format!("<p class=\"note\">{}</p>", escaped(note)) };
    if body.is_empty() {
        String::new()
    } else {
        format!("<section><h2>{}</h2>{note}\n{body}</section>\n", escaped(title))
    }
}

/// Charts side by side, or nothing if there are none.
pub fn gallery(figures: impl IntoIterator<Item = String>) -> String {
    let figures: String = figures.into_iter().collect();
    if figures.is_empty() { figures } else { format!("<div class=\"gallery\">{figures}</div>") }
}

/// `body` is markup, and the rest is text.
pub fn page(title: &str, about: &str, origin: &str, body: &str) -> String {
    let (style, [title, about, origin]) = (include_str!("style.css"), [title, about, origin].map(escaped));
    format!(
        "{OPENING}<html><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title><style>\n{style}</style></head>\n\
         <body><header><h1>{title}</h1><p class=\"about\">{about}</p><p class=\"note\">{origin}</p></header>\n{body}</body></html>\n"
    )
}
