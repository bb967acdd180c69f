use std::collections::HashSet;
use std::fs;
use std::sync::LazyLock;

use ostend_bench::generate::curi::{Concept, Curi, Split, Traits, traits_of};
use ostend_bench::generate::{Example, Recipe, Task, Tasks};

pub static CURI: LazyLock<Curi> = LazyLock::new(|| Curi::sampled(1));

fn traits(example: &Example) -> Vec<Traits> {
    traits_of(&example.picture.scene(String::new(), 240))
}

fn all(tasks: &Tasks<'_>) -> Vec<Task> {
    (0..tasks.count).filter_map(|index| tasks.get(index)).collect()
}

fn assert_labelled_by_its_concept(task: &Task) {
    let concept: Concept = task.concept.parse().unwrap();
    for example in task.support.iter().chain(&task.query) {
        assert_eq!(concept.holds(&traits(example)), example.label, "{concept}");
    }
}

#[test]
fn concepts_mean_what_they_say() {
    // A small red rubber cube in column 1, and two large blue metal spheres in column 4.
    let scene = [[0, 4, 0, 0, 1, 2], [1, 1, 1, 1, 4, 4], [1, 1, 1, 1, 4, 6]];
    for (text, truth) in [
        ("x color? red = lambda S. exists=", true),
        ("x color? red = lambda S. for-all=", false),
        ("S color? blue count= 2 = lambda S.", true),
        ("non-x-S color? blue count= 1 > lambda S. for-all=", false),
        ("non-x-S material? metal for-all= lambda S. exists=", true),
        ("S material? metal for-all= lambda S.", false),
        ("5 x locationX? > lambda S. for-all=", true),
        ("x locationX? 5 > lambda S. exists=", false),
        ("x size? 0.35 > x shape? cube = or lambda S. for-all=", true),
        ("x size? 0.35 > x shape? cube = and lambda S. exists=", false),
        ("non-x-S locationY? x locationX? exists= lambda S. exists=", true),
        ("x shape? cylinder = not lambda S. for-all=", true),
    ] {
        assert_eq!(text.parse::<Concept>().unwrap().holds(&scene), truth, "{text}");
    }
}

#[test]
fn faulty_lists_are_refused_with_the_place() {
    let folder = tempfile::tempdir().unwrap();
    let (list, splits) = (folder.path().join("list.txt"), folder.path().join("splits.json"));
    let good = "S color? red exists= lambda S.\r\n";
    let long = format!("S color? red exists={} lambda S.", " not".repeat(500));
    for (line, words) in [
        ("x color? pink = lambda S. exists=", "`pink`"),
        ("x color? cube = lambda S. exists=", "token 4"),
        ("x color? red > lambda S. exists=", "token 4"),
        ("x color? red = lambda S.", "binds"),
        ("red red lambda S.", "one statement"),
        ("S color? red exists=", "does not end"),
        (&long, "200 tokens"),
    ] {
        fs::write(&list, format!("{good}{line}")).unwrap();
        let message = Curi::new(Some(&list), None, 0).err().unwrap().to_string();
        assert!(message.contains("list.txt, line 2") && message.contains(words), "{message}");
    }
    fs::write(&list, good).unwrap();
    for (text, words) in [(r#"{"iid": {"train": [1]}}"#, "concept 1"), (r#"{"idd": {"train": []}}"#, "`idd`")] {
        fs::write(&splits, text).unwrap();
        let message = Curi::new(Some(&list), Some(&splits), 0).err().unwrap().to_string();
        assert!(message.contains("splits.json") && message.contains(words), "{message}");
    }
}

#[test]
fn every_split_tests_on_what_it_did_not_train_on() {
    for split in Split::ALL {
        for (tasks, held_out) in CURI.split(split, [4, 4], Recipe::default()).iter().zip([false, true]) {
            let tasks = all(tasks);
            assert!(tasks.len() >= 3, "{split:?}");
            for task in &tasks {
                assert_labelled_by_its_concept(task);
                assert_ne!(split.holds_out(&task.concept.parse().unwrap()), Some(!held_out));
                assert_eq!((task.support.len(), task.query.len()), (25, 100));
                let ids: HashSet<_> = task.support.iter().chain(&task.query).map(|example| example.id).collect();
                assert_eq!(ids.len(), 125);
            }
        }
    }
}

#[test]
fn support_negatives_fit_a_rival_of_the_concept() {
    let [_, test] = CURI.split(Split::Iid, [0, 6], Recipe::default());
    let near_misses = |task: &Task, examples: &[Example]| {
        let positives: Vec<_> = task.support.iter().filter(|example| example.label).map(traits).collect();
        let fits = |rival: &&Concept| positives.iter().all(|scene| rival.holds(scene));
        let rivals: Vec<_> = CURI.concepts().iter().filter(fits).collect();
        let negatives = examples.iter().filter(|example| !example.label).take(20).map(traits);
        negatives.filter(|scene| rivals.iter().any(|rival| rival.holds(scene))).count()
    };
    let tasks = all(&test);
    let support: usize = tasks.iter().map(|task| near_misses(task, &task.support)).sum();
    let query: usize = tasks.iter().map(|task| near_misses(task, &task.query)).sum();
    assert!(support >= 100 && query < 60, "{support} {query}");
}

#[test]
fn another_support_set_leaves_the_query() {
    let task = |support_draw| CURI.split(Split::Iid, [0, 1], Recipe { support_draw, ..Recipe::default() })[1].get(0);
    let (first, second) = (task(0).unwrap(), task(1).unwrap());
    assert_eq!((&first.name, &first.query), (&second.name, &second.query));
    assert_ne!(first.support, second.support);
}

#[test]
fn enlarged_negatives_have_one_wrong_object() {
    let tasks = all(&CURI.enlarged(Recipe::default()));
    tasks.iter().for_each(assert_labelled_by_its_concept);
    let sizes: Vec<_> = tasks.iter().map(|task| traits(&task.query[99]).len()).collect();
    assert_eq!(sizes, [5, 8, 10, 5, 8, 10]);
    assert_eq!(tasks[0].support, tasks[2].support);
    for example in tasks[2].query.iter().filter(|example| !example.label) {
        assert_eq!(traits(example).iter().filter(|object| object[2] != 0).count(), 1);
    }
}

#[test]
fn only_the_confounded_support_is_cyan() {
    let [train, test] = CURI.confounded(Recipe::default()).each_ref().map(all);
    assert_eq!((train.len(), test.len()), (8, 1));
    train.iter().chain(&test).for_each(assert_labelled_by_its_concept);
    let cyan = |examples: &[Example]| {
        examples.iter().filter(|example| example.label && traits(example).iter().all(|object| object[1] == 7)).count()
    };
    assert_eq!(cyan(&test[0].support), 5);
    assert!(cyan(&test[0].query) < 4);
}
