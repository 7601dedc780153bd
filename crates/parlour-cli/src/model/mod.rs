//! A language model behind an OpenAI-compatible server, which may help with a conversation and never decides.

mod faithful;

use std::time::Duration;

use parlour::{Briefing, Remark};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::Uri;

use crate::failure::{Failure, Outcome};
use crate::view::problems;

const KEY: &str = "PARLOUR_MODEL_KEY";
const ROUTE: &str = "/chat/completions";
/// In bytes.
const LONGEST_ANSWER: u64 = 1 << 16;
const MOST_TOKENS: u32 = 160;
/// A server that has failed so many times running is asked no more.
const MOST_FAILURES: u32 = 3;

pub struct Model {
    agent: Agent,
    url: String,
    name: String,
    failures: u32,
}

fn describe(briefing: &Briefing) -> String {
    let parts = [("Who they are", &briefing.identity), ("How they feel", &briefing.feelings)];
    let lines =
        parts.iter().map(|(heading, sentences)| format!("{heading}, in their own words: {}", sentences.join(" ")));
    format!("A player is talking to {}, a character in a game.\n{}", briefing.name, Vec::from_iter(lines).join("\n"))
}

impl Model {
    /// The address may be the server's own, its `/v1`, or the whole route.
    pub fn at(address: &str, name: &str, wait: Duration) -> Outcome<Self> {
        let refuse = |cause: &str| Failure::Message(format!("--model {address}: {cause}"));
        let uri: Option<Uri> =
            address.parse().ok().filter(|uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.ok_or_else(|| refuse("give an address such as http://127.0.0.1:8080"))?;
        if uri.scheme_str() == Some("https") && !cfg!(feature = "https") {
            return Err(refuse("this build cannot use https; build it with `--features https`"));
        }
        let url = match (address.trim_end_matches('/'), uri.path()) {
            (whole, _) if whole.ends_with(ROUTE) => whole.to_owned(),
            (server, "/") => format!("{server}/v1{ROUTE}"),
            (base, _) => format!("{base}{ROUTE}"),
        };
        let is_local = matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let proxy = ureq::Proxy::try_from_env().filter(|_| !is_local);
        let agent = Agent::config_builder().timeout_global(Some(wait)).max_redirects(0).proxy(proxy).build().into();
        Ok(Self { agent, url, name: name.to_owned(), failures: 0 })
    }

    fn post(&self, request: &Value) -> Result<String, String> {
        let mut post = self.agent.post(&self.url).content_type("application/json");
        if let Ok(key) = std::env::var(KEY) {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = post.send(request.to_string()).map_err(|error| error.to_string())?;
        let body = response
            .body_mut()
            .with_config()
            .limit(LONGEST_ANSWER)
            .read_to_string()
            .map_err(|error| error.to_string())?;
        let answer: Value = serde_json::from_str(&body).unwrap_or_default();
        let content = answer["choices"][0]["message"]["content"].as_str();
        content.map(|content| content.trim().to_owned()).ok_or_else(|| "what it sent is no chat completion".to_owned())
    }

    /// `None` if the server fails, which is noted.
    fn complete(&mut self, instructions: &str, line: &str, schema: Option<Value>) -> Option<String> {
        if self.failures == MOST_FAILURES {
            return None;
        }
        let messages = json!([{"role": "system", "content": instructions}, {"role": "user", "content": line}]);
        let mut request =
            json!({"model": self.name, "messages": messages, "temperature": 0, "max_tokens": MOST_TOKENS});
        if let Some(schema) = schema {
            request["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": "move", "strict": true, "schema": schema}});
        }
        let answer = self.post(&request);
        self.failures = if answer.is_ok() { 0 } else { self.failures + 1 };
        if let Err(cause) = &answer {
            let then =
                if self.failures == MOST_FAILURES { "it will not be asked again" } else { "going on without it" };
            problems::note(&format!("the model did not answer ({cause}); {then}"));
        }
        answer.ok()
    }

    /// The open move that a line comes to, if the model names one.
    pub fn pick(&mut self, briefing: &Briefing, line: &str) -> Option<Remark> {
        let moves = Vec::from_iter(briefing.offers.iter().map(|offer| format!("- {}", offer.text))).join("\n");
        let instructions = format!(
            "{}\nWhat they know: {}\nWhich of these moves means the same as the player's line? Answer in JSON, as {{\"move\": \"…\"}}, \
             with the move's very words, or with \"none\" if no move does.\n{moves}",
            describe(briefing),
            briefing.admits.join(" "),
        );
        let answer: Value =
            serde_json::from_str(&self.complete(&instructions, line, serde_json::from_str(&briefing.schema).ok())?)
                .ok()?;
        briefing.offers.iter().find(|offer| answer["move"] == offer.text).map(|offer| offer.remark.clone())
    }

    /// A reply in the model's words, if they keep to ours.
    pub fn reword(&mut self, briefing: &Briefing, reply: &str) -> Option<String> {
        let instructions = format!(
            "{}\nYou are given their reply. Say it again as they would, about as briefly. Keep every name, number and denial, \
             and add nothing. Give only the words that they say.",
            describe(briefing),
        );
        let words = self.complete(&instructions, reply, None)?;
        let words = words.strip_prefix(['"', '“']).and_then(|rest| rest.strip_suffix(['"', '”'])).unwrap_or(&words);
        faithful::is_faithful(reply, words, &briefing.names).then(|| words.to_owned())
    }
}
