//! The syntaxes of rules. What parses must print, parse back to the same, run and go into English.

use std::sync::LazyLock;

use ostend_bench::generate::curi::Concept;
use ostend_lang::relational::{English, Environment};
use ostend_lang::{Program, Term, pix2code};
use ostend_scene::{Scene, Schema};

use crate::accepted;
use crate::random::{self, Generator};

static SCHEMA: LazyLock<Schema> = LazyLock::new(random::schema);
/// Small enough that no nest of quantifiers takes long.
static SCENES: LazyLock<[Scene; 4]> = LazyLock::new(|| [0, 1, 2, 3].map(|seed| Generator::new(&SCHEMA, seed).scene(2)));

pub(crate) fn relational(data: &[u8]) -> Option<()> {
    let text = str::from_utf8(data).ok()?;
    let [checked, trusted] = [Environment::of(&SCHEMA), Environment::default()].map(|environment| {
        assert!(text.is_char_boundary(environment.complete(text, text.len()).start));
        accepted(environment.parse_definitions(text));
        let rule = accepted(environment.parse(text))?;
        let term = rule.to_term();
        // A stored rule is read on trust if the schema refuses it, since a term may compare what the syntax would not.
        for face in [rule.with_definitions(), term.to_string()] {
            let again = environment.parse(&face).or_else(|_| Environment::default().parse(&face));
            assert_eq!(again.unwrap_or_else(|error| panic!("{face}\n{error}")).to_term(), term, "{face}");
        }
        run(&Program::Relational(rule));
        Some(())
    });
    checked.or(trusted)
}

pub(crate) fn pix2code(data: &[u8]) -> Option<()> {
    let text = str::from_utf8(data).ok()?;
    if let Some(term) = accepted(text.parse::<Term>()) {
        assert_eq!(term.to_string().parse::<Term>().unwrap(), term);
    }
    if let Some(entry) = accepted(pix2code::parse_entry(text, &SCHEMA)) {
        assert_eq!(pix2code::parse_entry(&pix2code::named(&entry, &SCHEMA), &SCHEMA).unwrap(), entry);
        assert!(!pix2code::english(&entry, &SCHEMA, &[]).is_empty());
    }
    let program = accepted(pix2code::Program::parse(text, &SCHEMA))?;
    let shown = pix2code::Program::parse(&program.to_string(), &SCHEMA).unwrap();
    assert_eq!(shown.term().expanded(), program.term().expanded());
    run(&Program::Pix2Code(program));
    Some(())
}

fn run(program: &Program) {
    assert!(program.english(&English::of(&SCHEMA)).ends_with('.'));
    let runner = program.prepare(&SCHEMA);
    SCENES.iter().for_each(|scene| _ = accepted(runner.holds(scene)));
}

pub(crate) fn curi_concept(data: &[u8]) -> Option<()> {
    let concept: Concept = accepted(str::from_utf8(data).ok()?.parse())?;
    concept.holds(&[Default::default(); 2]);
    Some(())
}
