use ostend_alien::{CompareOptions, DataOptions, Experiment, Model};

use crate::{assert_refused, read};

const HEADER: &str = "primitives,examples,test,response\n";

/// Each item's condition, token, responses, rate and prediction.
fn summary(experiment: &Experiment) -> Vec<(String, String, usize, f64, f64)> {
    let items = experiment.compare(&[Model::default()], &CompareOptions::default()).unwrap().items;
    items.into_iter().map(|item| (item.condition, item.token, item.responses, item.rate, item.predictions[0])).collect()
}

#[test]
fn files_as_people_save_them_read_alike() {
    let of = |text: &str| summary(&read(text, &DataOptions::default()).unwrap());
    let clean = of(&format!("{HEADER}0 4,A+0 B+0,AB1+0,1\n0 4,A+0 B+0,AB1+0,0\n"));
    assert_eq!((clean[0].2, clean[0].3), (2, 0.5));
    for text in [
        "\u{feff}Pilot\r\n\r\nResponse;Test;Examples;Primitives\r\nYes;ab1+0;A+0, B+0;0,4\r\n;;;\r\nNO;AB1+0;A+0, B+0;0,4\r\n",
        "prims,zoo_type,test_type,response\n\"[0, 4]\",\"['A+0', 'B+0']\",AB1+0,1.0\n\"[0, 4]\",\"['A+0', 'B+0']\",AB1+0,0.0",
    ] {
        assert_eq!(of(text), clean);
    }
}

#[test]
fn each_condition_counts_attachments_from_its_own_origin() {
    let text = format!("trial,{HEADER}1,0 4,AB0+0,AB2+0,1\n7,0 4,AB1+0,AB3+0,1\n9,0 4,A+0,A+0,1\n");
    let mut options = DataOptions::default();
    options.conditions = vec!["new=0-3".into(), "old=7".into()];
    options.count_from_one = vec!["old".into()];
    let experiment = read(&text, &options).unwrap();
    let [new, old] = &summary(&experiment)[..] else { panic!("there are two items") };
    assert_eq!((&new.1, new.4), (&old.1, old.4));
    assert_eq!(experiment.warnings(), ["line 4 is left out for a trial in no condition"]);
    options.count_from_one = vec!["new".into()];
    assert_refused(read(&text, &options), &["line 2", "AB0+0", "count from 1"]);
    assert_refused(experiment.select(&["nwe"]), &["nwe", "new, old"]);
}

#[test]
fn published_drawings_take_their_trials_from_the_answers() {
    let folder = tempfile::tempdir().unwrap();
    let answers = ["2,0,0 4,A+0,A+0,1", "12,0,0 4,B+0,A+0,1", "22,0,4 0,AB1+0,A+0,1"].join("\n");
    std::fs::write(folder.path().join("categorization.csv"), format!("zoo_id,seed_id,{HEADER}{answers}")).unwrap();
    let part = "{'id': 'prim1', 'transformstr': 't60,60r90,0,0s3,3,0,0'}";
    let rows = format!("2.0,0.0,3.0,\"[{part}]\"\n2.0,0.0,6.0,\"[{part}]\"\n12.0,0.0,3.0,\"[{part}]\"\n2,0,3,[]");
    std::fs::write(folder.path().join("drawn.csv"), format!("zoo_id,seed_id,n_example,canvasdata\n{rows}")).unwrap();
    let mut options = DataOptions::default();
    options.published = true;
    let experiment = Experiment::read(folder.path().join("drawn.csv"), &options).unwrap();
    let items = summary(&experiment);
    let found: Vec<_> = items.iter().map(|item| (&*item.0, &*item.1, item.4 > 0.1)).collect();
    assert_eq!(found, [("E1", "B+270", false), ("E2-3", "B+270", false), ("E2-6", "B+270", true)]);
    assert!(experiment.warnings()[0].starts_with("line 5"));
}

#[test]
fn faults_name_the_file_the_line_and_the_item() {
    let of = |text: &str| read(text, &DataOptions::default());
    assert_refused(of("primitives,examples,response\n0 4,A+0,1\n"), &["data.csv", "no column `test`"]);
    assert_refused(of(""), &["data.csv"]);
    assert_refused(of(HEADER), &["no responses"]);
    for (row, cause) in [
        ("0 4,A+0,C+0,1", "`C+0`"),
        ("0 4,A+0,A+0,maybe", "`maybe`"),
        ("0 0,A+0,A+0,1", "0 is repeated"),
        ("0 4,,A+0,1", "no examples"),
    ] {
        assert_refused(of(&format!("{HEADER}0 4,A+0,A+0,1\n{row}\n")), &["data.csv", "line 3", cause]);
    }
}
