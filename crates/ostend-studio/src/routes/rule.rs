//! Typing a rule. Places in a text count UTF-16 units, as a browser's do.

use axum::Json;
use ostend::{Rule, RuleOptions};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::refusal::{Answer, Refusal};
use crate::session::Session;
use crate::shared::Shared;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Typed {
    #[serde(deserialize_with = "Option::deserialize")]
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    text: String,
    cursor: Option<usize>,
}

pub fn set(shared: &Shared, Typed { text }: Typed) -> Answer<Json<Value>> {
    if let Some(text) = &text {
        let options = options(shared, &shared.session())?;
        Rule::parse(text, &options)?;
    }
    super::revise(shared, |session| {
        session.notebook.edit(|notes| notes.typed = text)?;
        session.invalidate();
        Ok(())
    })
}

pub fn check(shared: &Shared, Draft { text, cursor }: Draft) -> Answer<Json<Value>> {
    let options = options(shared, &shared.session())?;
    let units = |byte: usize| text[..text.floor_char_boundary(byte)].encode_utf16().count();
    let completion = Rule::complete(&text, byte_at(&text, cursor.unwrap_or(usize::MAX)), &options)?;
    let parsed = Rule::parse(&text, &options);
    let located = |error: &ostend::Error| {
        let span = error.span().unwrap_or(0..text.len());
        json!({ "message": error.to_string(), "start": units(span.start), "end": units(span.end) })
    };
    Ok(Json(json!({
        "english": parsed.as_ref().ok().map(Rule::english),
        "error": parsed.as_ref().err().map(located),
        "completion": { "start": units(completion.start), "candidates": completion.candidates },
    })))
}

fn options(shared: &Shared, session: &Session) -> Answer<RuleOptions> {
    if session.scenes.is_empty() {
        return Err(Refusal::conflict("no image has been read yet, so the attributes are unknown"));
    }
    if !session.notebook.notes().classes.is_empty() {
        return Err(Refusal::conflict(
            "a typed rule says yes or no, and there are classes; export the rule to edit it",
        ));
    }
    let mut options = shared.rule_options(session)?;
    let shown = session.outcome.verdict.as_ref().map(|it| &it.rule).filter(|it| it.reads_photos());
    options.from = session.learnt.as_ref().or(shown).map(|it| Rule::clone(it));
    Ok(options)
}

fn byte_at(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let before = text.chars().take_while(|character| {
        passed += character.len_utf16();
        passed <= units
    });
    before.map(char::len_utf8).sum()
}
