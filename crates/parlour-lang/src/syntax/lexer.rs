use parlour_model::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// Its text is what lies between the quotes, with escapes as written.
    Quoted,
    Number,
    Symbol,
    /// `$name`, with its sign.
    Parameter,
    UnclosedQuote,
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// Where `text` starts in its file.
    pub text_start: usize,
}

/// Each spelling, and the symbol that it is read as. Word processors and input methods produce the later ones.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 29] = [
    ("<=", "<="), (">=", ">="), ("!=", "!="), ("+=", "+="), ("-=", "-="), ("==", "="), ("*", "*"), ("(", "("), (")", ")"),
    (",", ","), (":", ":"), ("[", "["), ("]", "]"), ("<", "<"), (">", ">"), ("=", "="), ("+", "+"), ("-", "-"),
    (".", "."), (";", ","), ("−=", "-="), ("–=", "-="), ("−", "-"), ("–", "-"), ("（", "("), ("）", ")"),
    ("，", ","), ("：", ":"), ("%", "%"),
];

fn word_length(text: &str) -> usize {
    let continues = |(at, c): &(usize, char)| match c {
        '-' => *at > 0 && text[at + 1..].starts_with(unicode_ident::is_xid_start),
        _ if *at == 0 => unicode_ident::is_xid_start(*c) || *c == '_',
        _ => unicode_ident::is_xid_continue(*c),
    };
    text.char_indices().find(|next| !continues(next)).map_or(text.len(), |(at, _)| at)
}

pub(crate) fn is_word(text: &str) -> bool {
    !text.is_empty() && word_length(text) == text.len()
}

/// Where a quoted text ends. Quotes inside braces belong to a tag, unless the brace is never closed.
fn closing_quote(text: &str, closers: &[char]) -> Option<usize> {
    let (mut depth, mut first, mut escaped) = (0_usize, None, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ if closers.contains(&c) && depth == 0 => return Some(at),
            _ if closers.contains(&c) => first = first.or(Some(at)),
            _ => {}
        }
    }
    first
}

/// The tokens of one line, which starts at `offset` in its file, and its comment.
pub(crate) fn lex(line: &str, file: u32, offset: usize) -> (Vec<Token<'_>>, Option<&str>) {
    let (mut tokens, mut rest) = (Vec::new(), line);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
        let first = match rest.chars().next() {
            None => return (tokens, None),
            Some('#') => return (tokens, Some(rest.trim_end())),
            Some(first) => first,
        };
        let start = offset + line.len() - rest.len();
        let mut text_start = start;
        let (kind, text, length) = if matches!(first, '"' | '“') {
            let inside = &rest[first.len_utf8()..];
            text_start += first.len_utf8();
            match closing_quote(inside, if first == '"' { &['"'] } else { &['”', '"'] }) {
                Some(end) => (Kind::Quoted, &inside[..end], rest.ceil_char_boundary(first.len_utf8() + end + 1)),
                None => (Kind::UnclosedQuote, rest, rest.len()),
            }
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            let length = rest.find(|c: char| !c.is_alphanumeric() && c != '.').unwrap_or(rest.len());
            (Kind::Number, &rest[..length], length)
        } else if let length @ 1.. = word_length(rest) {
            (Kind::Word, &rest[..length], length)
        } else if let Some(length @ 1..) = rest.strip_prefix('$').map(word_length) {
            (Kind::Parameter, &rest[..=length], length + 1)
        } else if let Some((spelling, symbol)) = SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
            (Kind::Symbol, *symbol, spelling.len())
        } else {
            (Kind::Stray, &rest[..first.len_utf8()], first.len_utf8())
        };
        let ends_statement = first == ';' && matches!(rest[1..].trim_start().chars().next(), None | Some('#'));
        if !ends_statement {
            tokens.push(Token { kind, text, span: Span::new(file, start..start + length), text_start });
        }
        rest = &rest[length..];
    }
}

/// A backslash makes the next character plain, except that `\n` is a new line.
pub(crate) fn unescape(raw: &str) -> String {
    let mut chars = raw.chars();
    let next = || match chars.next()? {
        '\\' => Some(chars.next().map_or('\\', |c| if c == 'n' { '\n' } else { c })),
        c => Some(c),
    };
    std::iter::from_fn(next).collect()
}

impl Token<'_> {
    /// Whether this is the given keyword or symbol. Quoted text never is.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.text == text
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }
}
