use crate::NOTICE;
use crate::api::{Api, Call, Field, Record, Type, each};

fn name(field: &Field) -> String {
    if field.name == "from" { "from_".to_owned() } else { field.name.clone() }
}

fn hint(kind: &Type) -> String {
    match kind {
        Type::Text => "str".to_owned(),
        Type::Whole => "int".to_owned(),
        Type::Number => "float".to_owned(),
        Type::Flag => "bool".to_owned(),
        Type::Value => "float | bool | None".to_owned(),
        Type::Any => "Any".to_owned(),
        Type::OneOf(words) => format!("Literal{words:?}"),
        Type::Record(name) => name.clone(),
        Type::Maybe(own) => format!("{} | None", hint(own)),
        Type::List(own) => format!("list[{}]", hint(own)),
        Type::Table(own) => format!("dict[str, {}]", hint(own)),
    }
}

/// Code that makes a typed value of the JSON in `json`. A column of a table must not mix whole numbers with others.
fn read(kind: &Type, json: &str) -> String {
    match kind {
        Type::Number => format!("float({json})"),
        Type::Record(name) => format!("{name}.from_json({json})"),
        Type::Maybe(own) if read(own, "x") != "x" => format!("None if (x := {json}) is None else {}", read(own, "x")),
        Type::List(own) if read(own, "y") != "y" => format!("[{} for y in {json}]", read(own, "y")),
        Type::Table(own) if read(own, "y") != "y" => format!("{{k: {} for k, y in {json}.items()}}", read(own, "y")),
        _ => json.to_owned(),
    }
}

fn record(api: &Api, (title, Record { about, fields }): (&String, &Record)) -> String {
    // Polars cannot hold flags and numbers in one column, so a fact's value is a number in any record.
    let numeric = |own: &Field| match own.kind {
        Type::Value => Field { kind: Type::Maybe(Box::new(Type::Number)), ..own.clone() },
        _ => own.clone(),
    };
    let fields = &fields.iter().map(numeric).collect::<Vec<_>>();
    let default = |own: &Field| if api.takes(title) && own.is_optional() { " = None" } else { "" };
    let mut declared = each(fields, |own| {
        format!("    {}: {}{}\n    \"\"\"{}\"\"\"\n", name(own), hint(&own.kind), default(own), own.about)
    });
    if api.takes(title) {
        let pairs = each(fields, |own| format!("{:?}: self.{}, ", own.name, name(own)));
        declared += &format!("\n    def to_json(self) -> dict[str, Any]:\n        return {{{pairs}}}\n");
    }
    let made = each(fields, |own| {
        let otherwise = match own.kind {
            Type::List(_) => ", []",
            Type::Table(_) => ", {}",
            Type::Flag => ", False",
            _ => "",
        };
        let json = if own.is_optional() {
            format!("json.get({:?}{otherwise})", own.name)
        } else {
            format!("json[{:?}]", own.name)
        };
        format!("            {},\n", read(&own.kind, &json))
    });
    format!(
        "\n\n@dataclass(slots=True)\nclass {title}:\n    \"\"\"{about}\"\"\"\n\n{declared}\n    @classmethod\n    \
        def from_json(cls, json: Any) -> {title}:\n        return cls(\n{made}        )\n"
    )
}

fn call(call: &Call) -> String {
    let Call { name: title, about, tag: (key, tag), gives, .. } = call;
    let parameters = call.parameters(|own| {
        format!("{}: {}{}", name(own), hint(own.plain()), if own.is_optional() { " | None = None" } else { "" })
    });
    let fields = format!(
        "{{{}}}",
        call.parameters(|own| format!(
            "{:?}: {}{}",
            own.name,
            name(own),
            if matches!(own.kind, Type::Record(_)) { ".to_json()" } else { "" }
        ))
    );
    let fields = call.under.iter().fold(fields, |fields, under| format!("{{{under:?}: {fields}}}"));
    format!(
        "\n    def {title}(self{}{parameters}) -> {gives}:\n        \"\"\"{about}\"\"\"\n        \
        json = self._call({key:?}, {tag:?}, {fields})\n        answer: {gives} = {}\n        return answer\n",
        if parameters.is_empty() { "" } else { ", " },
        read(gives, "json"),
        gives = hint(gives),
    )
}

pub fn calls(api: &Api) -> String {
    format!(
        "# {NOTICE}\n# fmt: off\nfrom __future__ import annotations\n\nfrom abc import ABC, abstractmethod\n\
        from dataclasses import dataclass\nfrom typing import Any, Literal\n{}\n\nclass Calls(ABC):\n    \
        \"\"\"Every command and query of a world.\"\"\"\n\n    @abstractmethod\n    \
        def _call(self, key: str, tag: str, fields: dict[str, Any]) -> Any: ...\n{}",
        each(&api.records, |own| record(api, own)),
        each(&api.calls, call)
    )
}
