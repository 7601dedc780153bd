//! Lays a file out in the usual way. It works on tokens, so comments stay and no meaning can change.

use parlour_model::{Problem, Severity};

use crate::parse::USUAL_CLOCK;
use crate::syntax::{Kind, Token, Tree, lex};
use crate::{Sources, packs};

/// Words that take a space before a bracket, where a fact's name does not.
const BEFORE_A_GROUP: [&str; 8] = ["not", "and", "or", "with", "when", "while", "expect", "if"];

fn needs_space(before: &[Token], token: &Token) -> bool {
    let Some(last) = before.last() else { return false };
    let opens_people = token.is("(") && last.is_name() && !BEFORE_A_GROUP.iter().any(|word| last.is(word));
    let is_in_a_sum = matches!(before, [.., term, sign] if (term.is(")") || term.kind == Kind::Number) && (sign.is("+") || sign.is("-")))
        && before.iter().any(|own| ["=", "+=", "-="].iter().any(|symbol| own.is(symbol)));
    let after_opener = !is_in_a_sum && ["(", "[", "+", "-", "."].iter().any(|symbol| last.is(symbol));
    let in_time =
        token.kind == Kind::Number && matches!(before, [.., hour, colon] if hour.kind == Kind::Number && colon.is(":"));
    !(opens_people || in_time || after_opener || [")", "]", ",", ":", ".", "%"].iter().any(|symbol| token.is(symbol)))
}

pub(crate) fn code(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let quote = if token.kind == Kind::Quoted { "\"" } else { "" };
        text.extend([if needs_space(&tokens[..at], token) { " " } else { "" }, quote, token.text, quote]);
    }
    text
}

/// The file laid out afresh, or its syntax errors. The other sources may give its edition and its labels' particulars.
pub fn format(sources: &Sources, file: u32, others: &[u32]) -> Result<String, Vec<Problem>> {
    let (text, mut problems) = (sources.file(file).text.as_str(), Vec::new());
    // The world's own clock may be in another file, and so may a parameter.
    packs::read(&mut sources.clone(), &[&[file], others].concat(), &[], Some(USUAL_CLOCK), None, &mut problems);
    problems.retain(|problem| problem.span.file == file);
    let is_parameter = |text: &str| matches!(lex(text, file, 0).0[..], [Token { kind: Kind::Parameter, .. }]);
    problems.retain(|own| !text.get(own.span.start as usize..own.span.end as usize).is_some_and(is_parameter));
    if problems.iter().any(|problem| problem.severity > Severity::Warning) {
        return Err(problems);
    }
    let all = Tree::new(text, file).lines;
    let (mut out, mut gap, mut above, mut below) = (String::new(), false, (0, 0), 0);
    for (at, line) in all.iter().enumerate() {
        if line.tokens.is_empty() && line.comment.is_none() {
            gap = !out.is_empty();
            continue;
        }
        while below < all.len() && (below < at || all[below].depth.is_none()) {
            below += 1;
        }
        let next = all.get(below).map_or(0, |next| next.depth.unwrap_or(0) + 2 * usize::from(next.carries_on));
        // A comment goes with the code below it, unless it was indented further, with the code above.
        let trails = line.depth.is_none()
            && line.indent > all.get(below).map_or(0, |next| next.indent)
            && line.indent >= above.0;
        let depth = if trails { above.1.max(next) } else { next };
        if line.depth.is_some() {
            above = (line.indent, depth);
        }
        let parts = [Some(code(&line.tokens)).filter(|code| !code.is_empty()), line.comment.map(str::to_owned)];
        let joined = parts.into_iter().flatten().collect::<Vec<_>>().join("  ");
        out.extend([if std::mem::take(&mut gap) { "\n" } else { "" }, &"  ".repeat(depth), &joined, "\n"]);
    }
    Ok(out)
}
