//! Parameters are written into the source before it is parsed, so one can stand for any number or word.

use parlour_model::{Name, Problem, Span, limits};

use crate::suggest::suggest;
use crate::syntax::{Block, Kind, Parsed, Token, lex};

struct Parameter<'a> {
    name: Name,
    value: Vec<Token<'a>>,
    is_used: bool,
}

fn checked_value<'a>(name: &str, value: &[Token<'a>], span: Span) -> Parsed<Vec<Token<'a>>> {
    let fault = if value.is_empty() {
        "has no value".to_owned()
    } else if value.len() > limits::VALUE_WORDS {
        format!("may have {} words at most", limits::VALUE_WORDS)
    } else if value.iter().any(|token| token.kind == Kind::Parameter) {
        "cannot be given in terms of another".to_owned()
    } else {
        return Ok(value.to_vec());
    };
    Err(Problem::fatal(span, format!("the parameter `{name}` {fault}")))
}

fn declared<'a>(block: &Block<'a>, earlier: &[Parameter]) -> Parsed<Parameter<'a>> {
    let mut cursor = block.cursor();
    cursor.advance();
    let token = cursor.take(Kind::Word, "a name for the parameter, in one word")?;
    let name = Name::new(token.text, token.span);
    cursor.expect("=").map_err(|problem| problem.help("write it as in `parameter spite = 3`"))?;
    if earlier.iter().any(|own| own.name.text == name.text) {
        return Err(Problem::error(name.span, format!("there is already a parameter named `{}`", name.text)));
    } else if let Some(child) = block.children.first() {
        return Err(Problem::error(child.span(), "a parameter takes no lines under it"));
    }
    Ok(Parameter { value: checked_value(&name.text, &block.tokens[3..], block.span())?, name, is_used: false })
}

pub(crate) fn unknown_parameter<'a>(name: &str, span: Span, known: impl Iterator<Item = &'a str> + Clone) -> Problem {
    let help = match known.clone().collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => {
            format!("declare it in the world, as in `parameter {name:.60} = 1`, and use it as `${name:.60}`")
        }
        list => format!("the parameters are: {list}"),
    };
    suggest(Problem::fatal(span, format!("there is no parameter named `{name:.60}`")).help(help), name, known)
}

fn write_in<'a>(
    block: &mut Block<'a>,
    parameters: &mut [Parameter<'a>],
    keeps_places: bool,
    problems: &mut Vec<Problem>,
) {
    block.children.iter_mut().for_each(|child| write_in(child, parameters, keeps_places, problems));
    if block.tokens.iter().all(|token| token.kind != Kind::Parameter) {
        return;
    }
    for token in std::mem::take(&mut block.tokens) {
        let name = token.text.get(1..).filter(|_| token.kind == Kind::Parameter);
        if let Some(own) = parameters.iter_mut().find(|own| Some(&*own.name.text) == name) {
            own.is_used = true;
            // A value that does not fit is reported where it is used.
            let placed = |part: &Token<'a>| Token { span: token.span, text_start: token.text_start, ..*part };
            block.tokens.extend(own.value.iter().map(|part| if keeps_places { *part } else { placed(part) }));
        } else {
            let known = parameters.iter().map(|own| &*own.name.text);
            problems.extend(name.map(|name| unknown_parameter(name, token.span, known)));
            block.tokens.push(token);
        }
    }
}

/// Gives a pack's parameter the value in a line such as `shyness = 3`, from under a `use`.
pub(crate) fn set_from<'a>(line: &Block<'a>, blocks: &mut [Block<'a>], problems: &mut Vec<Problem>) {
    let is_declaration = |block: &Block| block.tokens[0].is("parameter") && block.tokens.len() > 1;
    let name = &line.tokens[0];
    if let Some(block) = blocks.iter_mut().find(|block| is_declaration(block) && block.tokens[1].text == name.text) {
        if line.tokens.len() > 2 && line.tokens[1].is("=") {
            block.tokens.splice(2.., line.tokens[1..].iter().copied());
        } else {
            problems.push(Problem::error(line.span(), format!("write this as in `{} = 3`", name.text)));
        }
    } else {
        let known = blocks.iter().filter(|block| is_declaration(block)).map(|block| block.tokens[1].text);
        problems.push(unknown_parameter(name.text, name.span, known));
    }
}

/// Takes the declarations out of some blocks, and puts a value in place of each use. `set` overrides their own values.
/// An editor `keeps_places`, so that it finds the names in a value where they are written.
pub(crate) fn resolve<'a>(
    blocks: &mut Vec<Block<'a>>,
    set: &[(&str, &'a str)],
    keeps_places: bool,
    problems: &mut Vec<Problem>,
) -> Vec<Name> {
    let mut parameters = Vec::new();
    for block in blocks.extract_if(.., |block| block.tokens[0].is("parameter")) {
        match declared(&block, &parameters) {
            Ok(parameter) => parameters.push(parameter),
            Err(problem) => problems.push(problem),
        }
    }
    for &(name, value) in set {
        match parameters.iter().position(|own| own.name.text == name) {
            Some(at) => match checked_value(name, &lex(value, Span::NOWHERE.file, 0).0, Span::NOWHERE) {
                Ok(value) => parameters[at].value = value,
                Err(problem) => problems.push(problem),
            },
            None => problems.push(unknown_parameter(name, Span::NOWHERE, parameters.iter().map(|own| &*own.name.text))),
        }
    }
    blocks.iter_mut().for_each(|block| write_in(block, &mut parameters, keeps_places, problems));
    for Parameter { name, .. } in parameters.iter().filter(|own| !own.is_used) {
        let warning = Problem::warning(name.span, format!("the parameter `{}` is never used", name.text));
        problems.push(warning.help(format!("write `${}` where its value belongs", name.text)));
    }
    parameters.into_iter().map(|own| own.name).collect()
}
