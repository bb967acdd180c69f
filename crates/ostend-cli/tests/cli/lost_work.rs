//! What goes wrong with one image or one writer costs nothing else.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Sandbox, column, examples, has_tan_dog, labelled, scene, thing};

fn save_image(sandbox: &Sandbox, name: &str, side: u32) {
    sandbox.write(name, "");
    image::GrayImage::new(side, 20).save(sandbox.path(name)).unwrap();
}

#[test]
fn an_image_that_cannot_be_read_gets_its_own_line_and_fails_the_run() {
    let sandbox = Sandbox::new();
    ["in/a.png", "in/d.png"].iter().for_each(|name| save_image(&sandbox, name, 20));
    ["in/b.png", "in/c.avif"].iter().for_each(|name| sandbox.write(name, "no image"));
    sandbox.succeeds("rule 'some x: color(x) = red' --extractor shapes --out rule.json");
    for flags in ["", "--fail-on true"] {
        let ran = sandbox.run(&format!("classify rule.json in --json --csv labels.csv {flags}"));
        assert_eq!(
            (ran.code, column(&ran.lines(), "label")),
            (Some(1), vec![json!(false), json!(null), json!(null), json!(false)])
        );
        assert!(
            ran.lines()[2]["error"].as_str().unwrap().contains("c.avif")
                && sandbox.read("labels.csv").lines().count() == 5
        );
    }
    let ran = sandbox.run("extract in --json");
    assert_eq!((ran.code, ran.lines().len()), (Some(1), 2));
}

#[test]
fn an_image_that_the_annotations_leave_out_fails_a_gate() {
    let sandbox = Sandbox::new();
    ["in/a.png", "in/b.png"].iter().for_each(|name| save_image(&sandbox, name, 20));
    sandbox.write("boxes.csv", "image,class,xmin,ymin,xmax,ymax\na.png,cat,1,1,9,9");
    sandbox.succeeds("rule 'some x: class(x) = cat' --out rule.json");
    sandbox.succeeds("classify rule.json in --annotations boxes.csv");
    sandbox.fails("classify rule.json in --annotations boxes.csv --fail-on false", &["never mention", "b.png"]);
}

#[test]
fn classes_with_awkward_names_are_stored_and_get_a_folder_each() {
    let (sandbox, names) = (Sandbox::new(), ["a/b", "a_b", "a\0b"]);
    let example = |at: usize| {
        save_image(&sandbox, &format!("{at}.png"), 1 + at as u32);
        labelled(scene(format!("{at}.png"), vec![thing(names[at % 3], [50.0; 2], [9.0; 2])]), names[at % 3])
    };
    sandbox.write_lines("examples.jsonl", &Vec::from_iter((0..15).map(example)));
    sandbox.succeeds("learn examples.jsonl --out rule.json");
    sandbox.succeeds("classify rule.json examples.jsonl --copy-to sorted");
    assert!(["a_b/1", "a_b-2/2", "a_b-3/0"].iter().all(|it| sandbox.path(&format!("sorted/{it}.png")).exists()));
}

#[test]
fn revisions_take_turns_and_none_is_made_during_training() {
    let sandbox = Sandbox::new();
    sandbox.write_lines("suite/support/a.jsonl", &examples(1, 8, has_tan_dog));
    sandbox.succeeds("train suite --out model --rounds 1 --no-network");
    let add = |name: &str, kind: &str| format!("library add model '{name}(x) = kind(x) = {kind} and coat(x) = pied'");
    let entries = [("tabby", "cat"), ("collie", "dog"), ("cross", "fox")];
    let running = entries.map(|(name, kind)| sandbox.command(&add(name, kind)).stdout(Stdio::null()).spawn().unwrap());
    assert!(running.map(|mut it| it.wait().unwrap().success()).iter().all(|it| *it));
    let shown = sandbox.succeeds("library show model").out;
    assert!(entries.iter().all(|(name, _)| shown.contains(&format!("{name}(x) = "))), "{shown}");

    let mut training = sandbox
        .command("train suite --out model --resume --rounds 100000 --no-network")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = BufReader::new(training.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains("round 2")));
    let refused = sandbox.run("library undo model");
    training.kill().and_then(|()| training.wait()).unwrap();
    assert!(refused.code == Some(1) && refused.err.contains("being trained"), "{refused:?}");
    sandbox.succeeds("library remove model tabby");
}

#[test]
fn a_data_set_that_was_cut_short_is_finished_by_the_same_command_alone() {
    let (sandbox, generate) = (Sandbox::new(), "generate relkp-scenes --count 400 --width 64 --out set");
    let mut running = sandbox.command(generate).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.path("set/images").exists() {
        std::thread::yield_now();
    }
    running.kill().and_then(|()| running.wait()).unwrap();
    sandbox.fails(&format!("{generate} --seed 2"), &["another data set"]);
    sandbox.succeeds(generate);
    sandbox.fails(generate, &["not empty"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_the_disk_has_no_room_for_is_still_printed() {
    let sandbox = Sandbox::new();
    sandbox.write_lines("examples.jsonl", &examples(1, 8, has_tan_dog));
    sandbox.write("people.csv", include_str!("../released/inputs/people.csv"));
    for (command, printed) in
        [("learn examples.jsonl", "coat(x) = tan"), ("alien fit people.csv --model string-gcm", "mean ln P")]
    {
        let ran = sandbox.run(&format!("{command} --out /dev/full"));
        assert!(ran.code == Some(1) && ran.err.contains("disk is full") && ran.out.contains(printed), "{ran:?}");
    }
}

#[test]
fn a_download_goes_through_the_proxy() {
    let (sandbox, proxy) = (Sandbox::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    save_image(&sandbox, "a.png", 20);
    let mut command = sandbox.command("extract a.png --extractor coco");
    command.env_clear().env("HOME", sandbox.path("")).env("HF_ENDPOINT", "https://127.0.0.1:9");
    command.env("HTTPS_PROXY", format!("http://{}", proxy.local_addr().unwrap()));
    let mut running = command.stderr(File::create(sandbox.path("said")).unwrap()).spawn().unwrap();
    let (tell, heard) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut lines = BufReader::new(proxy.accept().unwrap().0).lines();
        tell.send(lines.next().unwrap().unwrap())
    });
    running.wait().unwrap();
    assert!(heard.try_recv().is_ok_and(|it| it.starts_with("CONNECT 127.0.0.1:9 ")), "{}", sandbox.read("said"));
}
