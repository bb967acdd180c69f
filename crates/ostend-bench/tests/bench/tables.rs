use std::collections::HashMap;
use std::fs;
use std::path::Path;

use ostend_bench::reproduce::{EXPERIMENTS, Experiment, Figures, Plan, Run, Store, Table, Trial, measure};
use ostend_core::Control;

fn experiment(name: &str) -> &'static Experiment {
    EXPERIMENTS.iter().find(|experiment| experiment.name == name).unwrap()
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}

/// Records made-up accuracies, and gives the table.
fn filled(run: &mut Run, name: &str, only: &[&str], accuracy: impl Fn(&str, u64) -> f64) -> Table {
    for (trial, seed) in run.pending(experiment(name), &words(only)) {
        let figures = Figures::from([(measure::ACCURACY.into(), accuracy(&trial.to_string(), seed))]);
        run.record(&trial, seed, figures).unwrap();
    }
    run.write(experiment(name)).unwrap()
}

fn refusal(folder: &Path, plan: Plan) -> String {
    Run::open(folder, plan, 1).err().unwrap().to_string()
}

#[test]
fn a_cell_has_the_mean_and_spread_of_the_best_pooling() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = Run::open(folder.path(), Plan::new(None, false), 3).unwrap();
    // The average has the best seed, and the relation network the best mean.
    let table = filled(&mut run, "annotations", &["curi-iid", "curi-b"], |trial, seed| match trial {
        _ if trial.contains("relation") => [70.0, 72.0, 74.0][seed as usize],
        _ if trial.contains("average") => [90.0, 50.0, 50.0][seed as usize],
        _ => 60.0,
    });
    let line = table.to_string().lines().find(|line| line.starts_with("| curi-iid")).unwrap().to_owned();
    let cells: Vec<_> = line.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect();
    assert_eq!(cells, ["curi-iid", "–", "–", "– (74.2)", "72.0 ± 2.0 (73.7)"]);
    assert_eq!(table.rows.last().unwrap().cells[3].mean, None, "a median needs every split");
}

#[test]
fn the_median_is_over_curis_splits_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = Run::open(folder.path(), Plan::new(None, false), 2).unwrap();
    let low = ["relkp", "iid", "boolean", "counting", "extrinsic"];
    let table = filled(&mut run, "annotations", &["untrained"], |trial, seed| {
        seed as f64 + if low.iter().any(|name| trial.contains(name)) { 10.0 } else { 90.0 }
    });
    let median = &table.rows.last().unwrap().cells;
    assert_eq!(median[0].values, [90.0, 91.0]);
    assert_eq!([median[2].published, median[3].published], [Some(78.7), Some(75.1)]);
}

#[test]
fn a_run_goes_on_where_it_stopped_and_tables_share_trials() {
    let folder = tempfile::tempdir().unwrap();
    let open = |seeds| Run::open(folder.path(), Plan::new(None, true), seeds).unwrap();
    let first = filled(&mut open(1), "poolings", &[], |trial, _| trial.len() as f64);
    assert_eq!(filled(&mut open(1), "poolings", &[], |_, _| unreachable!()), first);
    assert!(open(1).pending(experiment("annotations"), &words(&["CURI-B"])).is_empty());

    let run = open(2);
    assert!(run.pending(experiment("poolings"), &[]).iter().all(|(_, seed)| *seed == 1));
    assert_eq!(run.write(experiment("poolings")).unwrap().rows[0].cells[0].mean, None, "one seed is not two");
}

#[test]
fn a_folder_that_is_not_this_runs_is_refused() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), Plan::new(None, true));
    let run = Run::open(folder.path(), plan.clone(), 1).unwrap();
    assert!(refusal(folder.path(), plan.clone()).contains("another run"));
    drop(run);
    assert!(refusal(folder.path(), Plan { steps: 7, ..plan.clone() }).contains("(steps: 30)"));

    let journal = folder.path().join("journal.json");
    for (text, cause) in [(r#"{"version": 2}"#, "newer"), (r#"{"version": 1, "pl"#, "journal.json")] {
        fs::write(&journal, text).unwrap();
        assert!(refusal(folder.path(), plan.clone()).contains(cause));
        assert_eq!(fs::read_to_string(&journal).unwrap(), text);
    }
    fs::rename(&journal, folder.path().join("coco.md")).unwrap();
    assert!(refusal(folder.path(), plan).contains("other files"));
}

#[test]
fn stored_formats_stay_as_they_are() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("journal.json"), include_str!("golden/journal-v1.json")).unwrap();
    let run = Run::open(folder.path(), Plan::new(None, true), 2).unwrap();
    let table = serde_json::to_value(run.write(experiment("curi-hans")).unwrap()).unwrap();
    let golden: serde_json::Value = serde_json::from_str(include_str!("golden/table-v1.json")).unwrap();
    for (field, value) in golden.as_object().unwrap() {
        assert_eq!(&table[field], value, "{field}");
    }
}

#[test]
fn every_table_is_written_and_no_two_trials_share_a_name() {
    let (data, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for folder in ["coco/tasks", "alien", "suites/relkp/train", "suites/relkp/test"] {
        fs::create_dir_all(data.path().join(folder)).unwrap();
    }
    for file in ["coco/instances.json", "alien/categorization.csv", "alien/generation.csv"] {
        fs::write(data.path().join(file), "").unwrap();
    }
    let plan = Plan::new(Some(data.path().into()), false);
    let run = Run::open(out.path(), plan.clone(), 1).unwrap();
    let mut named = HashMap::new();
    for experiment in &EXPERIMENTS {
        for trial in experiment.trials(&plan, &[]) {
            assert_eq!(*named.entry(trial.to_string()).or_insert(trial.clone()), trial);
        }
        let table = run.write(experiment).unwrap();
        assert!(table.rows.iter().all(|row| row.cells.len() == table.columns.len()), "{}", table.name);
        let plot = fs::read_to_string(out.path().join(format!("{}.svg", table.name))).unwrap();
        assert!(table.rows.iter().all(|row| plot.contains(&row.name.replace('\'', "&apos;"))), "{}", table.name);
    }
    assert!(named.contains_key("relational on given-relkp-test"));
    // The folder has no images, so that row's training tasks are generated as well.
    assert!(named.contains_key("relational-relkp-train-network on relkp-test-images through shapes"));
}

#[test]
fn a_table_says_what_data_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let table = Run::open(folder.path(), Plan::new(None, true), 1).unwrap().write(experiment("coco")).unwrap();
    assert!(table.rows.is_empty() && table.to_string().contains("coco/instances.json"));
}

#[test]
fn the_store_redraws_only_support_sets_and_clears_a_half_written_suite() {
    let folder = tempfile::tempdir().unwrap();
    let plan = Plan { tasks: Some([1, 1]), ..Plan::new(None, true) };
    let store = Store::new(folder.path().into(), plan.clone());
    let [first, second] = [0, 1].map(|at| {
        let Trial::Rules { test, .. } = &experiment("support").trials(&plan, &words(&["relkp"]))[at] else { panic!() };
        assert!(store.suite(test, 0, &crate::cancelled()).is_err());
        let task = ostend_scene::Suite::open(&store.suite(test, 0, &Control::new()).unwrap()).unwrap().tasks.remove(0);
        (fs::read(&task.support).unwrap(), fs::read(task.query().unwrap()).unwrap())
    });
    assert!(first.0 != second.0 && first.1 == second.1);
}
