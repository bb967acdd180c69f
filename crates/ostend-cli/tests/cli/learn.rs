//! `learn`, `evaluate` and `suggest` on scenes.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, examples, has_kind, has_tan_dog, labelled, objects, scenes};

/// Learns `rule.json` from these examples, and returns what `learn` says of its first concept.
fn learn(sandbox: &Sandbox, examples: &[Value], flags: &str) -> Value {
    sandbox.write_lines("examples.jsonl", examples);
    sandbox.succeeds(&format!("learn examples.jsonl --out rule.json --json {flags}")).json()["concepts"][0].clone()
}

fn doubts(concept: &Value) -> Vec<Value> {
    column(concept["doubts"].as_array().unwrap(), "kind")
}

#[track_caller]
fn assert_labels(sandbox: &Sandbox, query: &[Value]) {
    sandbox.write_lines("query.jsonl", query);
    let answers = sandbox.succeeds("classify rule.json query.jsonl --json").lines();
    assert_eq!(column(&answers, "label"), column(query, "label"), "{}", sandbox.succeeds("explain rule.json").out);
    assert!(answers.iter().all(|answer| (0.0..=1.0).contains(&answer["probability"].as_f64().unwrap())));
}

#[test]
fn a_learnt_rule_is_printed_and_labels_new_scenes() {
    let sandbox = Sandbox::new();
    sandbox.write_lines("examples.jsonl", &examples(1, 20, has_tan_dog));
    let printed = sandbox.succeeds("learn examples.jsonl --out rule.json").out;
    for part in ["kind(x) = dog", "English", "fit: 40 of 40 right", "right on new images", "Time"] {
        assert!(printed.contains(part), "{printed}");
    }
    assert_labels(&sandbox, &examples(2, 50, has_tan_dog));
}

#[test]
fn the_thread_count_changes_nothing() {
    let sandbox = Sandbox::new();
    let files = ["--threads 1", "--threads 3"].map(|threads| {
        learn(&sandbox, &examples(1, 6, has_tan_dog), threads);
        sandbox.read("rule.json")
    });
    assert_eq!(files[0], files[1]);
}

#[test]
fn positives_alone_are_enough() {
    let sandbox = Sandbox::new();
    sandbox.write_lines("pool.jsonl", &scenes(3).take(400).collect::<Vec<_>>());
    learn(&sandbox, &examples(1, 20, has_tan_dog)[..20], "--pool pool.jsonl");
    assert_labels(&sandbox, &examples(2, 30, has_tan_dog));
}

#[test]
fn wrong_labels_are_named_and_not_learnt() {
    let (sandbox, mut noisy) = (Sandbox::new(), examples(1, 100, has_tan_dog));
    (noisy[3]["label"], noisy[150]["label"]) = (false.into(), true.into());
    let concept = learn(&sandbox, &noisy, "");
    let mut suspects = column(concept["diagnosis"]["suspects"].as_array().unwrap(), "position");
    suspects.sort_by_key(Value::as_u64);
    assert_eq!(suspects, [3, 150]);
    assert!(doubts(&concept).contains(&"wrong_labels".into()));
    assert_labels(&sandbox, &examples(2, 30, has_tan_dog));
}

#[test]
fn random_labels_give_no_rule_worth_trusting() {
    let arbitrary: Vec<_> = scenes(4).take(40).zip(0..).map(|(scene, index)| labelled(scene, index % 2 == 0)).collect();
    let concept = learn(&Sandbox::new(), &arbitrary, "--budget 2e7");
    assert!(doubts(&concept).contains(&"untrusted".into()), "{concept}");
}

#[test]
fn twins_with_opposite_labels_are_named() {
    let mut twins = examples(1, 15, has_tan_dog);
    twins.push(labelled(twins[0].clone(), false));
    twins[30]["id"] = "twin".into();
    let concept = learn(&Sandbox::new(), &twins, "--budget 2e7");
    assert_eq!(concept["diagnosis"]["indistinguishable"][0][1]["id"], "twin");
    assert!(doubts(&concept).contains(&"indistinguishable".into()) && doubts(&concept).contains(&"misses".into()));
}

#[test]
fn one_example_gives_a_result_with_its_doubts() {
    let concept = learn(&Sandbox::new(), &examples(1, 1, has_tan_dog)[..1], "--budget 2e7");
    assert!(!doubts(&concept).is_empty(), "{concept}");
}

#[test]
fn a_shortcut_is_pointed_out_and_can_be_forbidden() {
    // Every dog is tan and nothing else is.
    let is_confounded = |scene: &Value| {
        objects(scene).iter().all(|it| (it["attributes"]["kind"] == "dog") == (it["attributes"]["coat"] == "tan"))
    };
    let confounded = scenes(5).filter(is_confounded).take(40).map(|it| labelled(it.clone(), has_kind(&it, "dog")));
    let (sandbox, confounded) = (Sandbox::new(), confounded.collect::<Vec<_>>());
    let concept = learn(&sandbox, &confounded, "");
    assert!(doubts(&concept).contains(&"shortcut".into()), "{concept}");

    let concept = learn(&sandbox, &confounded, "--forbid coat");
    let rivals = column(concept["rivals"].as_array().unwrap(), "rule");
    assert!(rivals.iter().all(|rule| !rule.to_string().contains("coat")));
    assert_eq!(concept["rule"], "some x: kind(x) = dog");
    sandbox.fails("learn examples.jsonl --out rule.json --forbid coats", &["`coats`", "did you mean `coat`?"]);
}

#[test]
fn a_defined_predicate_is_searched_and_stored_in_the_rule() {
    let is_pet = |object: &Value| {
        [("dog", "tan"), ("cat", "pied"), ("fox", "grey"), ("cat", "tan")]
            .iter()
            .any(|(kind, coat)| object["attributes"] == json!({"kind": kind, "coat": coat}))
    };
    let all_pets = |scene: &Value| objects(scene).iter().all(is_pet);
    let define = "--define 'pet(x) = dog(x) and tan(x) or cat(x) and not grey(x) or fox(x) and grey(x)'";
    let sandbox = Sandbox::new();
    assert_eq!(learn(&sandbox, &examples(1, 25, all_pets), define)["rule"], "every x: pet(x)");
    assert_labels(&sandbox, &examples(2, 30, all_pets));
    sandbox.fails("learn examples.jsonl --out rule.json --define 'pet(x) = dgo(x)'", &["definition 1", "dgo"]);
}

#[test]
fn several_classes_get_a_rule_each() {
    let classed = |seed, count| -> Vec<Value> {
        let class = |scene: Value| match (has_kind(&scene, "dog"), has_kind(&scene, "fox")) {
            (true, true) => labelled(scene, "hunt"),
            (true, false) => labelled(scene, "home"),
            (false, _) => labelled(scene, "no dog"),
        };
        scenes(seed).take(count).map(class).collect()
    };
    let sandbox = Sandbox::new();
    assert_eq!(learn(&sandbox, &classed(1, 90), "")["class"], "home");
    assert_labels(&sandbox, &classed(2, 40));
    assert_eq!(sandbox.run("classify rule.json query.jsonl --fail-on 'no dog'").code, Some(3));
}

#[test]
fn a_weak_box_does_not_flip_the_rule() {
    // A doubtful tan dog lies in every scene, above the usual threshold.
    let with_ghosts = |seed| -> Vec<Value> {
        let haunt = |mut scene: Value| {
            let found = scene["objects"].as_array_mut().unwrap();
            found.iter_mut().for_each(|object| object["score"] = 0.95.into());
            found.push(json!({"box": [5, 5, 25, 25], "attributes": {"kind": "dog", "coat": "tan"}, "score": 0.6}));
            scene
        };
        examples(seed, 25, has_tan_dog).into_iter().map(haunt).collect()
    };
    let sandbox = Sandbox::new();
    let threshold = learn(&sandbox, &with_ghosts(1), "")["score_threshold"].as_f64().unwrap();
    assert!(threshold > 0.6 && threshold <= 0.95, "{threshold}");
    assert_labels(&sandbox, &with_ghosts(2));
}

#[test]
fn a_suggested_scene_is_one_on_which_its_two_rules_differ() {
    let sandbox = Sandbox::new();
    learn(&sandbox, &examples(1, 3, has_tan_dog), "");
    let pool: Vec<_> = scenes(3).take(200).collect();
    sandbox.write_lines("pool.jsonl", &pool);
    let suggestions = sandbox.succeeds("suggest rule.json pool.jsonl --count 2 --json").lines();
    assert_eq!(suggestions.len(), 2);
    for suggestion in &suggestions {
        let scene = &pool[suggestion["position"].as_u64().unwrap() as usize];
        assert_eq!(scene["id"], suggestion["id"]);
        sandbox.write("one.jsonl", scene.to_string());
        for label in [true, false] {
            let rule = suggestion[format!("if_{label}")].as_str().unwrap();
            sandbox.succeeds(&format!("rule '{rule}' --out left.json"));
            assert_eq!(sandbox.succeeds("classify left.json one.jsonl --json").json()["label"], label);
        }
    }
}

#[test]
fn evaluate_scores_each_task_on_its_query() {
    let sandbox = Sandbox::new();
    for task in ["right", "reversed"] {
        sandbox.write_lines(&format!("suite/support/{task}.jsonl"), &examples(1, 20, has_tan_dog));
    }
    sandbox.write_lines("suite/query/right.jsonl", &examples(2, 10, has_tan_dog));
    sandbox.fails("evaluate suite", &["reversed"]);
    sandbox.write_lines("suite/query/reversed.jsonl", &examples(2, 10, |scene| !has_tan_dog(scene)));
    let scores = sandbox.succeeds("evaluate suite --json").json();
    assert_eq!(
        ["balanced_accuracy", "acc_all", "acc_solved", "solved"].map(|it| &scores[it]),
        [50.0, 50.0, 50.0, 100.0]
    );
    assert_eq!(column(scores["tasks"].as_array().unwrap(), "balanced_accuracy"), [0.0, 100.0]);
}

#[test]
fn position_forbids_every_word_of_place() {
    let is_left = |scene: &Value| objects(scene).iter().any(|it| it["box"][0].as_u64() < Some(30));
    let (sandbox, examples) = (Sandbox::new(), examples(3, 20, is_left));
    let has_place = |concept: Value| {
        let rules = format!("{} {:?}", concept["rule"], column(concept["rivals"].as_array().unwrap(), "rule"));
        ["row(", "column(", "center_", "margin(", "_edge("].iter().any(|word| rules.contains(word))
    };
    assert!(has_place(learn(&sandbox, &examples, "--budget 2e7")));
    assert!(!has_place(learn(&sandbox, &examples, "--budget 2e7 --forbid position")));
}
