//! The functions that dialogue scripts have, as each bridge lists them.

use std::fmt::Write;

use parlour_host::script::{FUNCTIONS, Function, Gives};

use crate::NOTICE;

fn each(line: impl Fn(&Function) -> String) -> String {
    let mut lines = String::new();
    for function in &FUNCTIONS {
        _ = writeln!(lines, "{}", line(function));
    }
    lines
}

/// Ink keeps the names of parameters apart from those of functions and of the story's own variables.
pub fn ink() -> String {
    let declarations = each(|Function { name, parameters, .. }| {
        let parameters: Vec<_> = parameters.iter().map(|parameter| format!("_{parameter}")).collect();
        format!("EXTERNAL {name}({})", parameters.join(", "))
    });
    format!("// {NOTICE}\n{declarations}")
}

pub fn javascript() -> String {
    let entries = each(|function| format!("  {}: {{ acts: {} }},", function.name, function.gives == Gives::Nothing));
    format!("// {NOTICE}\n\nexport const functions = {{\n{entries}}};\n")
}

/// Yarn Spinner learns a function's types from its delegate's.
pub fn csharp() -> String {
    let entries = each(|Function { name, parameters, gives }| {
        let result = match gives {
            Gives::Flag => "bool",
            Gives::Number => "float",
            Gives::Text => "string",
            Gives::Nothing => "",
        };
        let mut types = vec!["string"; parameters.len()];
        let (delegate, cast) =
            if result.is_empty() { ("Action", String::new()) } else { ("Func", format!("({result})")) };
        types.extend(Some(result).filter(|result| !result.is_empty()));
        let arguments: String = parameters.iter().map(|parameter| format!(", {parameter}")).collect();
        let call = format!(
            "({}) => {cast}Call({name:?}{arguments}){}",
            parameters.join(", "),
            if result.is_empty() { "" } else { "!" }
        );
        let list = if result.is_empty() { "commands" } else { "functions" };
        format!("            {list}[{name:?}] = new {delegate}<{}>({call});", types.join(", "))
    });
    format!(
        "// {NOTICE}\n#nullable enable\nusing System;\n\nnamespace Parlour\n{{\n    public sealed partial class Script\n    {{\n        \
        void Declare()\n        {{\n{entries}        }}\n    }}\n}}\n"
    )
}
