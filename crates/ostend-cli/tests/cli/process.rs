//! Help, pipes, limits and Ctrl-C.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Ran, Sandbox, TAN_DOG, labelled, scenes};

#[test]
fn each_command_has_help_with_examples_and_completes() {
    let sandbox = Sandbox::new();
    let (help, completions) = (sandbox.succeeds("--help").out, sandbox.succeeds("completions bash").out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"learn"), "{help}");
    for name in names {
        assert!(sandbox.succeeds(&format!("{name} --help")).out.contains("Examples:"), "{name}");
        assert!(completions.contains(name));
    }
}

#[test]
fn a_closed_pipe_ends_quietly_but_never_passes_a_failed_check() {
    let sandbox = Sandbox::new();
    sandbox.write_lines("input.jsonl", &scenes(1).take(20_000).collect::<Vec<_>>());
    sandbox.succeeds(&format!("rule '{TAN_DOG}' --out rule.json"));
    let classify = "classify rule.json input.jsonl";
    for (line, code) in [("extract input.jsonl", 0), (classify, 0), (&format!("{classify} --fail-on true"), 3)] {
        let mut child = sandbox.command(line).arg("-q").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.code, ran.err.as_str()), (Some(code), ""), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn one_command_pipes_into_another() {
    let sandbox = Sandbox::new();
    sandbox.write_lines("input.jsonl", &scenes(1).take(300).collect::<Vec<_>>());
    sandbox.succeeds(&format!("rule '{TAN_DOG}' --out rule.json"));
    let mut extract = sandbox.command("extract input.jsonl --json").stdout(Stdio::piped()).spawn().unwrap();
    let piped = sandbox.command("classify rule.json -").stdin(extract.stdout.take().unwrap()).output().unwrap();
    assert!(extract.wait().unwrap().success());
    assert_eq!(Ran::from(piped).out, sandbox.succeeds("classify rule.json input.jsonl").out);
}

/// Examples that no rule fits, so that only a limit ends the search.
fn with_hopeless_task() -> Sandbox {
    let sandbox = Sandbox::new();
    let arbitrary = scenes(4).take(120).zip(0..).map(|(scene, index)| labelled(scene, index % 2 == 0));
    sandbox.write_lines("examples.jsonl", &arbitrary.collect::<Vec<_>>());
    sandbox
}

#[test]
fn a_limit_keeps_the_best_rule_and_says_why_it_stopped() {
    let sandbox = with_hopeless_task();
    for (flags, stop) in [("--budget 1000", "budget"), ("--budget 1e15 --time-limit 0.001", "time_limit")] {
        let learnt = sandbox.succeeds(&format!("learn examples.jsonl --out rule.json --json {flags}")).json();
        assert_eq!(learnt["concepts"][0]["diagnosis"]["stop"], stop);
        assert!(sandbox.succeeds("explain rule.json").out.contains("only the best rule found so far"));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_best_rule_so_far() {
    let sandbox = with_hopeless_task();
    // A definition that the search cannot use draws a note, which tells that learning has begun.
    let line = "learn examples.jsonl --out rule.json --budget 1e15 --define 'three(x, y, z) = above(x, y)'";
    let mut child = sandbox.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert!(ran.out.contains("was interrupted"), "{ran:?}");
    sandbox.succeeds("classify rule.json examples.jsonl");
}
