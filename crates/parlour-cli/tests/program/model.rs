//! `chat --model`, against a mock on loopback, and in the slow tier against a real server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::{Desk, Reply};

const WORLD: &str = "world\n  edition 0.2\nknowledge\n\
    label stole\n  summary \"{x} robbed {y}\"\n  unnoticed\n  news 0.8\n  blameworthy 0.8\n\
    directed status sweet_on\n  confidential 0.9\n  told \"{x} {x.is} sweet on {y}\"\n\
    character Ada\ncharacter Ben\ncharacter Cy\ncharacter Di\n\
    2 turns ago\n  label stole(Ben, Cy)\n  seen by Ada\nat start\n  sweet_on(Ada, Cy)\n";
/// No grammar of ours will make anything of it.
const RIDDLE: &str = "prithee unburden thine bosom";

fn completion(content: &str) -> String {
    let body = json!({"choices": [{"message": {"role": "assistant", "content": content}}]}).to_string();
    format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

/// A server's address, and the requests that it has had. With `None` for an answer, it keeps the caller waiting.
fn serve(answer: impl Fn(&Value) -> Option<String> + Send + 'static) -> (String, Receiver<Value>) {
    let (listener, (log, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut waiting = Vec::new();
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let head = Vec::from_iter(stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
            assert_eq!(head[0], "POST /v1/chat/completions HTTP/1.1");
            let length =
                head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let request = serde_json::from_reader(stream.by_ref().take(length.unwrap())).unwrap();
            let response = answer(&request);
            log.send(request).unwrap();
            match response {
                Some(response) => drop(stream.get_mut().write_all(response.as_bytes())),
                None => waiting.push(stream),
            }
        }
    });
    (address, requests)
}

fn chat(desk: &Desk, flags: &str, lines: &str) -> (Vec<Value>, Reply) {
    desk.write("w.parlour", WORLD);
    let reply = desk.typing(&format!("chat w.parlour --with Ada --as Di --json {flags}"), lines);
    assert_eq!(reply.code, 0, "{}", reply.err);
    (reply.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), reply)
}

#[test]
fn a_model_picks_the_move_and_rewords_the_reply_and_the_replay_needs_no_model() {
    let (desk, (address, requests)) = (
        Desk::new(),
        serve(|request| {
            Some(completion(&match request["response_format"]["type"].as_str() {
                Some("json_schema") => r#"{"move": "What have you heard?"}"#.to_owned(),
                _ => format!("Well now. {}", request["messages"][1]["content"].as_str().unwrap()),
            }))
        }),
    );
    let (answers, _) = chat(&desk, &format!("--model {address} --record game.json"), RIDDLE);
    assert_eq!(answers[0]["picked_by_model"], true);
    assert_eq!(answers[0]["understood"][0]["remarks"], json!([{"act": "ask_about"}]));
    let own_words = answers[0]["own_words"].as_str().unwrap();
    assert!(own_words.contains("Ben robbed Cy") && answers[0]["reply"] == format!("Well now. {own_words}"));
    let sent = Vec::from_iter(requests.try_iter().map(|request| request.to_string()));
    assert!(sent.len() == 2 && sent[0].contains("Ben robbed Cy") && !sent.concat().contains("sweet"), "{sent:#?}");
    let replayed = desk.output("run w.parlour --replay game.json");
    assert!(replayed.contains(RIDDLE) && replayed.contains(own_words) && !replayed.contains("Well now"), "{replayed}");
    assert_eq!(requests.try_iter().count(), 0);
}

#[test]
fn a_line_that_is_understood_is_never_the_models_to_decide() {
    let (address, requests) = serve(|_| Some(completion(r#"{"move": "Goodbye."}"#)));
    let (answers, _) = chat(&Desk::new(), &format!("--model {address}/v1 --own-words"), "who robbed Cy");
    assert!(answers[0]["reply"].as_str().unwrap().starts_with("Ben robbed Cy."));
    assert_eq!(requests.try_iter().count(), 0);
}

#[test]
fn a_server_that_babbles_fails_or_dawdles_changes_nothing() {
    let (desk, lines) = (Desk::new(), format!("who robbed Cy\n{RIDDLE}\nwho robbed Cy\n"));
    let (own, _) = chat(&desk, "", &lines);
    let responses = [
        Some(completion("Di robbed Cy.")),
        Some(completion(r#"{"move": "Tell me your secrets."}"#)),
        Some(completion(&"and so on ".repeat(10_000))),
        Some("HTTP/1.1 500 Oops\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".to_owned()),
        Some("<html>".to_owned()),
        None,
    ];
    for (at, response) in responses.into_iter().enumerate() {
        let (address, requests) = serve(move |_| response.clone());
        let (answers, reply) = chat(&desk, &format!("--model {address} --model-wait 1"), &lines);
        assert_eq!(answers, own, "{at}");
        let has_failed = at > 1;
        assert_eq!(reply.err.contains("it will not be asked again"), has_failed, "{at}: {}", reply.err);
        assert!(!has_failed || requests.try_iter().count() <= 3);
    }
}

#[test]
fn an_address_that_is_none_is_refused() {
    let reply = Desk::new().run("chat tavern --with Mara --model llama");
    assert!(reply.code != 0 && reply.err.contains("give an address such as"), "{}", reply.err);
}

#[test]
#[ignore = "checks/model/run starts a llama-server for it"]
fn a_real_server_keeps_to_the_schema() {
    let (desk, address) = (Desk::new(), std::env::var("PARLOUR_TEST_MODEL").unwrap());
    let lines = format!("{RIDDLE}\nwhat tidings hast gleaned\nfare thee merrily hence\nwho robbed Cy\n");
    let (answers, reply) = chat(&desk, &format!("--model {address} --model-wait 120 --record game.json"), &lines);
    assert_eq!(reply.err.matches("did not answer").count(), 0, "{}", reply.err);
    assert!(answers.iter().any(|answer| answer["picked_by_model"] == true), "{answers:#?}");
    let last = answers[3]["reply"].as_str().unwrap();
    assert!(last.contains("Ben") && last.contains("Cy"), "{last}");
    desk.output("run w.parlour --replay game.json");
}
