use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::json;

use crate::support::{Ran, Sandbox, TAN_DOG};

const KEY: &str = "not-a-real-key";

/// Runs `explain` against a server of one reply, and also returns the request. With no reply the server stays silent.
fn explain(reply: Option<String>, flags: &str) -> (Ran, String) {
    let (sandbox, server) = (Sandbox::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    sandbox.succeeds(&format!("rule '{TAN_DOG}' --out rule.json"));
    let line = format!("explain rule.json --llm http://{} {flags}", server.local_addr().unwrap());
    let serving = thread::spawn(move || {
        let (mut stream, mut request) = (BufReader::new(server.accept().unwrap().0), String::new());
        while !request.ends_with("\r\n\r\n") && stream.read_line(&mut request).unwrap() > 0 {}
        let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        stream.by_ref().take(length.unwrap()).read_to_string(&mut request).unwrap();
        match reply {
            Some(reply) => drop(stream.get_mut().write_all(reply.as_bytes())),
            None => drop(stream.read_line(&mut String::new())),
        }
        request
    });
    let ran: Ran = sandbox.command(&line).env("OSTEND_LLM_KEY", KEY).output().unwrap().into();
    assert!(ran.code == Some(0) && !format!("{ran:?}").contains(KEY), "{ran:?}");
    (ran, serving.join().unwrap())
}

fn reply(status: u16, body: &str) -> Option<String> {
    Some(format!("HTTP/1.1 {status} X\r\ncontent-length: {}\r\n\r\n{body}", body.len()))
}

fn completion(content: &str) -> Option<String> {
    reply(200, &json!({"choices": [{"message": {"role": "assistant", "content": content}}]}).to_string())
}

fn finished(reason: &str, content: serde_json::Value) -> Option<String> {
    reply(200, &json!({"choices": [{"finish_reason": reason, "message": {"content": content}}]}).to_string())
}

#[test]
fn a_reasoning_models_thoughts_are_left_out() {
    for content in [
        json!("The user wants a sentence.</think>There is a tan dog."),
        json!("[THINK]The user wants a sentence.[/THINK]\nThere is a tan dog."),
        json!("<|channel|>analysis<|message|>Be brief.<|end|><|channel|>final<|message|>There is a tan dog.<|return|>"),
        json!([{"type": "thinking", "text": "Be brief."}, {"type": "text", "text": "There is a tan dog."}]),
    ] {
        assert_eq!(
            explain(finished("stop", content), "--json").0.json()["model_paraphrases"][0]["text"],
            "There is a tan dog."
        );
    }
}

#[test]
fn a_paraphrase_is_marked_and_stands_beside_the_exact_text() {
    let (ran, request) = explain(completion("<think>\nhm\n</think>\nThere is a tan dog.\nMore?"), "--llm-model tiny");
    assert!(ran.out.contains("English") && ran.out.contains("There is a tan dog. (by a language model"), "{ran:?}");
    for part in ["POST /v1/chat/completions ", &format!("Bearer {KEY}"), "\"model\":\"tiny\"", TAN_DOG] {
        assert!(request.contains(part), "{request}");
    }
    let (ran, _) = explain(completion("There is a tan dog."), "--json");
    assert_eq!(ran.json()["model_paraphrases"][0]["text"], "There is a tan dog.");
}

#[test]
fn an_endpoint_that_fails_leaves_the_exact_text_and_a_warning() {
    let cases = [
        (None, "--llm-timeout 1", "did not answer in 1s"),
        (Some(String::new()), "", "gave no paraphrase"),
        (reply(401, &format!("wrong key {KEY}")), "", "401; check the key"),
        (reply(200, "<html>"), "", "not JSON"),
        (reply(200, "{}"), "", "no chat completion"),
        (completion(" "), "", "not one sentence"),
        (completion("So the user wants a sentence.\n<think>\nLet me see."), "", "not one sentence"),
        (finished("length", json!("Okay, the user wants me to")), "", "cut off"),
        (finished("content_filter", json!(null)), "", "content filter"),
        (completion(&"dog ".repeat(500)), "", "not one sentence"),
        (completion(&format!("Your key is {KEY}.")), "", "not one sentence"),
    ];
    for (reply, flags, cause) in cases {
        let (ran, _) = explain(reply, flags);
        assert!(ran.err.starts_with("warning: ") && ran.err.contains(cause), "{ran:?}");
        assert!(ran.out.contains("English") && !ran.out.contains("Paraphrase"), "{ran:?}");
    }
}

#[test]
fn an_unusable_address_is_an_error() {
    Sandbox::new().fails("explain rule.json --llm nonsense", &["address is unusable"]);
}
