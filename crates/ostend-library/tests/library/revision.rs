use ostend_lang::VocabularyName::{self, Pix2Code, Relational};
use ostend_library::{MAX_UNDO, Model, Revision};
use ostend_search::Limits;

use crate::world::{RELATIONAL, SCHEMA, SHINY_CUBES, TYPED, examples, task, training};

fn add(definition: &str) -> Revision {
    Revision::Add(definition.into(), None)
}

fn edit(name: &str, definition: &str) -> Revision {
    Revision::Edit(name.into(), definition.into())
}

fn written(vocabulary: VocabularyName) -> Model {
    let definitions = match vocabulary {
        Relational => ["warm(x) = color(x) = red", "all_warm() = every x: warm(x)"],
        _ => ["warm = (λ (o) (eq? (index color o) red))", "all_warm = (λ (s) (forall (λ (o) (warm o)) s))"],
    };
    let mut model = Model::new(vocabulary, SCHEMA.clone());
    for definition in definitions {
        model.revise(&add(definition)).unwrap();
    }
    model
}

#[test]
fn removing_takes_all_that_depends_on_it_and_can_be_undone() {
    for vocabulary in VocabularyName::ALL {
        for name in ["warm", "color"] {
            let mut model = written(vocabulary);
            let before = model.summary().unwrap();
            assert_eq!(before.graph(), "all_warm\n└─ warm\n");
            assert_eq!(model.revise(&Revision::Remove(name.into())).unwrap().removed_entries, ["warm", "all_warm"]);
            assert_eq!(model.summary().unwrap().entries, []);
            assert_eq!(model.undo().unwrap(), format!("remove {name}"));
            assert_eq!(model.summary().unwrap(), before);
        }
    }
}

#[test]
fn callers_follow_an_edit() {
    let edits = [(Relational, "cool(x) = color(x) = blue"), (Pix2Code, "cool = (λ (o) (eq? (index color o) blue))")];
    for (vocabulary, definition) in edits {
        let mut model = written(vocabulary);
        model.revise(&edit("warm", definition)).unwrap();
        model.revise(&edit("cool", &definition.replace("blue", "green"))).unwrap();
        let caller = model.summary().unwrap().entries.pop().unwrap();
        assert_eq!(caller.calls, ["cool"]);
        assert!(caller.english.contains("green"), "{}", caller.english);
    }
}

#[test]
fn a_bad_revision_says_why_and_changes_nothing() {
    let cases = [
        (Relational, edit("warm", "warm(x) = all_warm()"), "would call itself"),
        (Relational, edit("warm", "warm(x) = not warm(x)"), "would call itself"),
        (Relational, edit("warm", "warm(x, y) = color(x) = color(y)"), "must keep its parameters"),
        (Relational, edit("worm", "worm(x) = color(x) = red"), "did you mean `warm`"),
        (Relational, add("pink(x) = color(x) = rose"), "rose"),
        (Relational, add("hot(x) = color(x) = red"), "the same as `warm`"),
        (Relational, add("warm(x) = color(x) = gray"), "warm"),
        (Relational, add("three(x, y, z) = above(x, y) and above(y, z)"), "may take two"),
        (Relational, Revision::Remove("colr".into()), "did you mean `color`"),
        (Relational, Revision::Weight("warm".into(), 1.0), "from -30 to -0.1"),
        (Relational, Revision::Weight("warm".into(), f32::NAN), "from -30 to -0.1"),
        (Relational, Revision::Weight("color".into(), -1.0), "is:color"),
        (Pix2Code, add("odd = (λ (s) (not (length s)))"), "has the type int where bool is needed"),
        (Pix2Code, add("fold = (λ (s) (length s))"), "`fold`"),
        (Pix2Code, add("(λ (s) (length s))"), "name = "),
        (Pix2Code, edit("warm", "warm = (λ (o) (all_warm (cons o empty)))"), "would call itself"),
        (Pix2Code, edit("warm", "warm = (λ (o) (length o))"), "must keep its parameters"),
    ];
    for (vocabulary, revision, expected) in cases {
        let mut model = written(vocabulary);
        let error = model.revise(&revision).expect_err(&revision.to_string()).to_string();
        assert!(error.contains(expected), "{revision}: {error}");
        assert_eq!(model.summary().unwrap(), written(vocabulary).summary().unwrap());
    }
}

#[test]
fn training_keeps_what_a_person_said() {
    let mut model = RELATIONAL.clone();
    let learnt = model.summary().unwrap().entries.remove(0);
    assert!(!model.revise(&Revision::Remove(learnt.name.clone())).unwrap().removed_entries.is_empty());
    model.revise(&Revision::Add("stacked(x, y) = above(x, y) and overlaps(x, y)".into(), Some(-0.5))).unwrap();
    model.revise(&Revision::Remove("gray".into())).unwrap();
    model.train(&SHINY_CUBES, &training(2), &()).unwrap();
    let summary = model.summary().unwrap();
    assert!(summary.entries.iter().any(|entry| entry.name == "stacked" && entry.weight == -0.5));
    assert!(
        summary.entries.iter().all(|entry| entry.definition != learnt.definition && !entry.definition.contains("gray"))
    );
    assert_eq!((summary.removed, summary.revisions), (vec!["gray".to_owned()], vec![]));
}

#[test]
fn no_typed_program_reads_a_forbidden_attribute() {
    let task = task("every x: color(x) = gray", 8, 7);
    let limits = Limits { budget: Some(300_000), ..Limits::default() };
    let errors = |model: &Model| model.search(&examples(&task), &limits).unwrap().candidates[0].confusion.errors();
    assert_eq!(errors(&TYPED), 0);
    assert!(errors(&TYPED.forbidding(&["color".into()]).unwrap()) > 0);
}

#[test]
fn only_the_last_revisions_can_be_undone() {
    let mut model = written(Relational);
    for step in 1..=MAX_UNDO {
        model.revise(&Revision::Weight("warm".into(), -(step as f32))).unwrap();
    }
    assert_eq!(std::iter::from_fn(|| model.undo().ok()).count(), MAX_UNDO);
    assert_eq!(model.summary().unwrap().entries, written(Relational).summary().unwrap().entries);
}
