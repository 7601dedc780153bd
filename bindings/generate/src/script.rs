//! The functions that dialogue scripts have, as each bridge lists them.

use std::fmt::Write;

use heck::ToUpperCamelCase;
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

/// The C# type of what a function gives, and a call of it through `script`.
fn csharp_call(Function { name, parameters, gives }: &Function, script: &str) -> (&'static str, String) {
    let arguments: String = parameters.iter().map(|parameter| format!(", {parameter}")).collect();
    let call = format!("{script}Call({name:?}{arguments})");
    let result = match gives {
        Gives::Flag => "bool",
        Gives::Number => "float",
        Gives::Text => "string",
        Gives::Nothing => return ("void", call),
    };
    (result, format!("({result}){call}!"))
}

/// Yarn Spinner learns a function's types from its delegate's.
pub fn csharp() -> String {
    let entries = each(|function| {
        let ((result, call), Function { name, parameters, .. }) = (csharp_call(function, ""), function);
        let mut types = vec!["string"; parameters.len()];
        let (list, delegate) =
            if function.gives == Gives::Nothing { ("commands", "Action") } else { ("functions", "Func") };
        types.extend((function.gives != Gives::Nothing).then_some(result));
        format!(
            "            {list}[{name:?}] = new {delegate}<{}>(({}) => {call});",
            types.join(", "),
            parameters.join(", ")
        )
    });
    format!(
        "// {NOTICE}\n#nullable enable\nusing System;\n\nnamespace Parlour\n{{\n    public sealed partial class Script\n    {{\n        \
        void Declare()\n        {{\n{entries}        }}\n    }}\n}}\n"
    )
}

/// In Unity, Yarn Spinner's compiler knows only the functions that have its attribute.
pub fn unity_yarn() -> String {
    let methods = each(|function| {
        let ((result, call), name) = (csharp_call(function, "Script."), function.name);
        let attribute = if function.gives == Gives::Nothing { "YarnCommand" } else { "YarnFunction" };
        let parameters: Vec<_> = function.parameters.iter().map(|parameter| format!("string {parameter}")).collect();
        let method = name.to_upper_camel_case();
        format!(
            "\n    [{attribute}({name:?})]\n    public static {result} {method}({}) => {call};",
            parameters.join(", ")
        )
    });
    format!(
        "// {NOTICE}\nusing Yarn.Unity;\n\npublic static class ParlourYarn\n{{\n    \
        /// <summary>Set it before any dialogue runs, from <c>ParlourWorld.NewScript</c>.</summary>\n    \
        public static Parlour.Script Script {{ get; set; }}\n{methods}}}\n"
    )
}
