//! A language model's sentence for a rule, as in the Pix2Code paper.

use std::fmt;
use std::net::IpAddr;

use std::time::Duration;

use ostend_base::words::some_of;
use serde::Serialize;
use serde_json::{Value, json};
use ureq::http::{HeaderValue, Uri};

use crate::{Error, Result, Rule};

const ROUTE: &str = "/chat/completions";
const MAX_REPLY_BYTES: u64 = 1 << 20;
/// Room for a reasoning model to think before its sentence.
const MAX_TOKENS: u32 = 4096;
/// What reasoning models put before their thoughts, and after them.
const THOUGHTS: [[&str; 2]; 6] = [
    ["<think>", "</think>"],
    ["<thinking>", "</thinking>"],
    ["<reasoning>", "</reasoning>"],
    ["[THINK]", "[/THINK]"],
    ["◁think▷", "◁/think▷"],
    ["<|channel|>analysis", "<|channel|>final<|message|>"],
];
const MAX_SENTENCE_CHARACTERS: usize = 600;
/// How many of an attribute's values the model is told.
const MAX_VALUES: usize = 20;
const INSTRUCTION: &str = "You restate a rule about the objects in an image as one short, plain English sentence. Keep \
                           its meaning, add nothing, and answer with the sentence alone.";
/// Worked examples: a rule, its exact English and a paraphrase.
const EXAMPLES: [[&str; 3]; 2] = [
    [
        "every x: kind(x) = cup -> some y: kind(y) = saucer and above(x, y)",
        "For every object whose kind is cup, there is an object whose kind is saucer that it is above.",
        "Every cup is above a saucer.",
    ],
    ["not some x: state(x) = broken", "There is no object whose state is broken.", "Nothing is broken."],
];

/// An OpenAI-compatible chat endpoint.
#[derive(Clone)]
pub struct LanguageModel {
    url: Uri,
    name: Option<String>,
    key: Option<String>,
    timeout: Duration,
}

/// A language model's words for a rule. Unlike [`Rule::english`], they may be wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Paraphrase {
    /// The class, if the rule has several.
    pub class: Option<String>,
    /// The sentence.
    pub text: String,
}

impl LanguageModel {
    /// The endpoint at `url`: a server's address, its `/v1`, or its whole `/chat/completions` route.
    pub fn new(url: &str) -> Result<Self> {
        let refuse = |cure: &str| Error::setting(format!("the endpoint's address is unusable; {cure}"));
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let base = base.trim_end_matches('/');
        let version = if base.matches('/').count() == 2 { "/v1" } else { "" };
        let url = format!("{}{version}{ROUTE}{query}", base.trim_end_matches(ROUTE)).parse::<Uri>().ok();
        match url.filter(|url| matches!(url.scheme_str(), Some("http" | "https"))) {
            None => Err(refuse("give one such as http://localhost:8080/v1")),
            Some(url) if url.authority().is_some_and(|authority| authority.as_str().contains('@')) => {
                Err(refuse("give the key in the environment, not in the address"))
            }
            Some(url) => Ok(Self { url, name: None, key: None, timeout: Duration::from_secs(60) }),
        }
    }

    /// Names the model to ask for, which a server with only one does not need.
    #[must_use]
    pub fn named(self, name: impl Into<Option<String>>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sends this bearer key. It is never printed or stored.
    #[must_use]
    pub fn with_key(self, key: impl Into<Option<String>>) -> Self {
        Self { key: key.into().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty()), ..self }
    }

    /// How long to wait for each sentence; a minute by default.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// One sentence for each class of a rule. It sends the rule, its English and the schema's names, and no scene.
    pub fn paraphrase(&self, rule: &Rule) -> Result<Vec<Paraphrase>> {
        let attributes = rule.schema().into_iter().flat_map(|schema| &schema.attributes);
        let attributes =
            attributes.map(|it| format!("\n{}: {}", it.name, some_of(it.values.iter().cloned(), MAX_VALUES)));
        let system = format!("{INSTRUCTION}\nThe objects' attributes:{}", attributes.collect::<String>());
        let sentence = |concept: crate::ConceptSummary| {
            let mut messages = vec![json!({"role": "system", "content": system})];
            for [rule, english, answer] in EXAMPLES {
                messages.extend([question(rule, english), json!({"role": "assistant", "content": answer})]);
            }
            messages.push(question(&concept.shown.rule, &concept.shown.english));
            let host = self.url.host().unwrap_or_default();
            let failed = |cause| Error::input(format!("the language model at {host} gave no paraphrase: {cause}"));
            Ok(Paraphrase { class: concept.class, text: self.ask(&messages).map_err(failed)? })
        };
        rule.summary().concepts.into_iter().map(sentence).collect()
    }

    /// No cause quotes the reply, because servers repeat a wrong key in theirs.
    fn ask(&self, messages: &[Value]) -> Result<String, String> {
        // OpenAI's reasoning models refuse a temperature, and have another name for the limit.
        let reply = match self.post(json!({"messages": messages, "temperature": 0, "max_tokens": MAX_TOKENS}))? {
            (400, _) => self.post(json!({"messages": messages, "max_completion_tokens": MAX_TOKENS}))?,
            reply => reply,
        };
        let reply: Value = match reply {
            (200, bytes) => serde_json::from_slice(&bytes).map_err(|_| "its reply is not JSON")?,
            (status @ (401 | 403), _) => return Err(format!("it answered {status}; check the key")),
            (status, _) => return Err(format!("it answered {status}; check the address and the model's name")),
        };
        let content = match (reply["choices"][0]["finish_reason"].as_str(), &reply["choices"][0]["message"]["content"])
        {
            (Some("length"), _) => {
                return Err("its reply was cut off at its limit of tokens; try a model that reasons less".to_owned());
            }
            (Some("content_filter"), _) => return Err("its reply was withheld by a content filter".to_owned()),
            (_, Value::String(text)) => text.clone(),
            (_, Value::Array(parts)) => {
                parts.iter().filter(|it| it["type"] == "text").filter_map(|it| it["text"].as_str()).collect()
            }
            _ => return Err("its reply is no chat completion".to_owned()),
        };
        let sentence = sentence(&content).filter(|text| self.key.as_ref().is_none_or(|key| !text.contains(key)));
        Ok(sentence.ok_or("its reply is not one sentence")?.to_owned())
    }

    /// The status of the reply, and its body if that is 200.
    fn post(&self, mut body: Value) -> Result<(u16, Vec<u8>), String> {
        body["stream"] = false.into();
        if let Some(name) = &self.name {
            body["model"] = json!(name);
        }
        let mut request = self.agent().post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            let mut value = HeaderValue::try_from(format!("Bearer {key}")).map_err(|_| "the key is not plain text")?;
            value.set_sensitive(true);
            request = request.header("authorization", value);
        }
        let cause = |error| match error {
            ureq::Error::Timeout(_) => format!("it did not answer in {:?}", self.timeout),
            other => other.to_string(),
        };
        let mut reply = request.send(body.to_string()).map_err(cause)?;
        match reply.status().as_u16() {
            200 => Ok((200, reply.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec().map_err(cause)?)),
            status => Ok((status, Vec::new())),
        }
    }

    fn agent(&self) -> ureq::Agent {
        let host = self.url.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        // The rule goes only where the user said: no redirect, and no proxy for a server on this machine.
        ureq::Agent::config_builder()
            .tls_config(ostend_neural::hub::tls())
            .max_redirects(0)
            .proxy(
                ostend_neural::hub::proxy(&self.url.to_string(), &|name| std::env::var(name).ok())
                    .filter(|_| !is_local),
            )
            .http_status_as_error(false)
            .timeout_global(Some(self.timeout))
            .build()
            .new_agent()
    }
}

impl fmt::Debug for LanguageModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LanguageModel")
            .field("host", &self.url.host())
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

fn question(rule: &str, english: &str) -> Value {
    json!({"role": "user", "content": format!("Rule: {rule}\nMeaning: {english}")})
}

/// The first line after any reasoning, if it could be a sentence.
fn sentence(content: &str) -> Option<&str> {
    let answer = THOUGHTS
        .iter()
        .try_fold(content, |text, [start, end]| text.rsplit(end).next().filter(|it| !it.contains(start)))?;
    let line = answer.split("<|").next()?.lines().map(str::trim).find(|line| !line.is_empty())?;
    let words = line.split(' ').filter(|word| word.contains(char::is_alphabetic)).count();
    let is_plain = !line.contains(char::is_control) && !line.starts_with(['<', '{', '`']);
    (words >= 2 && is_plain && line.chars().count() <= MAX_SENTENCE_CHARACTERS).then_some(line)
}
