//! JSON that knows where it was written.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use parlour_model::{Number, Problem, Span};

use crate::suggest::suggest;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Each key, and its spelling in projects from before Ensemble 1.0.
const OLDER_KEYS: [(&str, &str); 3] =
    [("category", "class"), ("intentType", "intentDirection"), ("actionable", "allowIntent")];

pub(super) fn parse(text: &str, file: u32) -> Result<Value<'_>, Problem> {
    match parse_to_ast(text, &CollectOptions::default(), &STRICT) {
        Ok(parsed) => parsed.value.ok_or_else(|| Problem::error(Span::new(file, 0..0), "this JSON file is empty")),
        Err(error) => {
            let (range, cause) = (error.range(), error.kind().to_string());
            let cause = cause[..1].to_lowercase() + &cause[1..];
            Err(Problem::error(Span::new(file, range.start..range.end), format!("this is not valid JSON: {cause}")))
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    pub value: &'a Value<'a>,
    pub file: u32,
}

impl<'a> Json<'a> {
    pub fn span(self) -> Span {
        Span::new(self.file, self.value.start()..self.value.end())
    }

    pub fn error(self, message: impl Into<String>) -> Problem {
        Problem::error(self.span(), message)
    }

    fn expected(self, what: &str) -> Problem {
        let found = match self.value {
            Value::StringLit(text) => format!("the text \"{:.40}\"", text.value),
            Value::NumberLit(number) => format!("the number {:.40}", number.value),
            Value::BooleanLit(flag) => flag.value.to_string(),
            Value::Object(_) => "an object".to_owned(),
            Value::Array(_) => "a list".to_owned(),
            Value::NullKeyword(_) => "null".to_owned(),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub fn entries(self) -> impl DoubleEndedIterator<Item = (&'a str, Json<'a>)> {
        let properties = self.value.as_object().into_iter().flat_map(|object| &object.properties);
        properties.map(move |property| (property.name.as_str(), Json { value: &property.value, ..self }))
    }

    /// The last of that key, as in JavaScript. A `null` counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        let found = self.entries().rev().find(|(own, _)| *own == key || OLDER_KEYS.contains(&(key, own)));
        found.map(|(_, value)| value).filter(|json| json.value.as_null_keyword().is_none())
    }

    pub fn require(self, key: &str) -> Result<Self, Problem> {
        self.get(key).ok_or_else(|| match self.value.as_object() {
            None => self.error(format!("expected an object with `{key}`")),
            Some(_) => match crate::closest(key, self.entries().map(|(own, _)| own).filter(|own| *own != key)) {
                Some(slip) => self.error(format!("`{key}` is missing")).help(format!("is `{slip}` a slip for it?")),
                None => self.error(format!("`{key}` is missing")),
            },
        })
    }

    /// Refuses any key but these.
    pub fn only(self, keys: &[&str]) -> Result<(), Problem> {
        let known = |own: &str| keys.iter().any(|key| *key == own || OLDER_KEYS.contains(&(key, own)));
        match self.entries().find(|(own, _)| !known(own)) {
            Some((own, value)) => {
                Err(suggest(value.error(format!("`{own}` is not allowed here")), own, keys.iter().copied()))
            }
            None => Ok(()),
        }
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.value.as_string_lit().map(|text| text.value.as_ref())
    }

    pub fn text(self) -> Result<&'a str, Problem> {
        self.as_str().filter(|text| !text.is_empty()).ok_or_else(|| self.expected("some text"))
    }

    pub fn as_bool(self) -> Option<bool> {
        self.value.as_boolean_lit().map(|flag| flag.value)
    }

    pub fn flag(self) -> Result<bool, Problem> {
        self.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn as_f64(self) -> Option<f64> {
        self.value.as_number_lit()?.value.parse().ok()
    }

    pub fn number(self, problems: &mut Vec<Problem>) -> Result<Number, Problem> {
        let exact = self.as_f64().ok_or_else(|| self.expected("a number"))?;
        let number = Number::nearest(exact).ok_or_else(|| self.error("this number is too large"))?;
        if (number.to_f64() - exact).abs() > 1e-9 {
            problems
                .push(Problem::warning(self.span(), format!("numbers have three decimals, so this becomes {number}")));
        }
        Ok(number)
    }

    pub fn weight(self, problems: &mut Vec<Problem>) -> Result<Number, Problem> {
        let weight = self.number(problems)?;
        let limit = parlour_model::limits::WEIGHT;
        if weight.abs() > Number::whole(limit) {
            return Err(self.error(format!("weights may be as large as {limit} at most")));
        }
        Ok(weight)
    }

    pub fn whole(self) -> Result<u32, Problem> {
        let in_range = |n: &f64| n.fract() == 0.0 && (0.0..=f64::from(parlour_model::limits::TURNS)).contains(n);
        self.as_f64().filter(in_range).map(|n| n as u32).ok_or_else(|| self.error("expected a whole number, 0 or more"))
    }

    pub fn items(self) -> Result<Vec<Self>, Problem> {
        let array = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(array.elements.iter().map(|value| Json { value, ..self }).collect())
    }

    /// The items of a list that may be absent.
    pub fn list(self, key: &str) -> Result<Vec<Self>, Problem> {
        self.get(key).map_or(Ok(Vec::new()), Self::items)
    }
}
