//! `zife run`, `convert` and `judge`, as a user calls them.

use assert_cmd::Command;
use serde_json::{Value, json};

/// The exit code, standard output and standard error.
fn zife(arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_zife"));
    let output = command.args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn printed(arguments: &str, input: &str) -> String {
    let (code, stdout, stderr) = zife(arguments, input);
    assert_eq!((code, stderr.as_str()), (0, ""), "{arguments}");
    stdout
}

#[test]
fn the_answer_comes_in_the_form_of_the_input() {
    for (input, answer) in [
        ("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]", "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n"),
        ("[[1 1]\n [1 0]]", "[[1 1]\n [1 1]]\n"),
        ("1 1\n1 0", "1 1\n1 1\n"),
        ("1;1\n1;0", "1;1\n1;1\n"),
        ("1\t1\n1\t0", "1\t1\n1\t1\n"),
        ("11\n10", "11\n11\n"),
        ("2 3\nBB.\nB..", "2 3\nBB.\nBB.\n"),
    ] {
        assert_eq!(printed("run", input), answer);
    }
}

#[test]
fn every_prints_the_start_each_step_and_the_end() {
    assert_eq!(
        printed("run -g 3 --every 2", "...\nBBB\n..."),
        "...\nBBB\n...\n\n".repeat(2) + ".B.\n.B.\n.B.\n"
    );
    assert_eq!(printed("run -g 2 --series", "111"), "generation,population\n0,3\n1,1\n2,0\n");
}

#[test]
fn json_describes_the_result() {
    let line = printed("run glider --grid torus:20x10 -r highlife -g 4 --json", "");
    let result: Value = serde_json::from_str(&line).unwrap();
    let expected = json!({
        "generation": 4, "population": 5, "bounds": [0, 0, 3, 3],
        "rule": "B36/S23", "grid": "torus:20x10", "order": "sync",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&result[field], value);
    }
    assert!(result["engine"].is_string() && result["seconds"].is_f64());
}

#[test]
fn convert_says_what_a_format_loses() {
    let (code, stdout, stderr) = zife("convert - - --to cells", "x = 2, y = 1, rule = B2/S\n2o!");
    assert_eq!((code, stdout.as_str()), (0, "OO\n"));
    assert!(stderr.contains("does not keep the rule"), "{stderr}");
}

#[test]
fn judge_stops_after_a_round_that_changes_nothing() {
    assert_eq!(printed("judge", "2 9\r\n0 0\t0 1 1 0 0 0"), "BB\nB.\n\nBB\nBB\n\nBB\nBB\n\n");
    assert_eq!(printed("judge", "1 0 0 0"), "B\n\n");
    // The corner is born only after the cells before it in the sweep have been.
    assert_eq!(printed("judge", "3 1 0 1 1 1 2 1"), ".B.\n.B.\n.B.\n\n.B.\nBBB\nBBB\n\n");
}

#[test]
fn a_failure_prints_one_message_and_no_data() {
    for (arguments, input, code, words) in [
        ("run glider -g ten", "", 2, "'ten'"),
        ("run glider -g -1", "", 2, "'-1'"),
        ("run glider -o out.png", "", 2, "extension 'png'"),
        ("run glider -r B2/S/C3 --to cells", "", 2, "3 states"),
        ("run glider --checkpoint 10s", "", 2, "--checkpoint-every"),
        ("run glider -g 10^100 -o no/such/folder.rle", "", 1, "cannot write no/such/folder.rle"),
        ("run glider --order zigzag", "", 2, "--grid"),
        ("run pulsr", "", 1, "'pulsar'"),
        ("run", "0 1\n1", 1, "<stdin>:2:1"),
        ("judge", "", 1, "side n"),
        ("judge", "3 2\n0 0\n1 3", 1, ":3:3: column 3"),
        ("judge", "3 2\n0 0\n1", 1, ":3:1: row 1 has no column"),
        ("judge", "3 2\n0 x", 1, ":2:3: 'x'"),
        ("judge", "4000000000 1", 1, ":1:1: a board of side 4000000000"),
    ] {
        let (actual, stdout, stderr) = zife(arguments, input);
        assert_eq!((actual, stdout.as_str()), (code, ""), "{arguments}: {stderr}");
        assert!(stderr.contains(words), "{arguments}: {stderr}");
    }
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_gpu_engine_says_how_to_get_it() {
    let (code, _, message) = zife("run glider --grid torus:9x9 --engine gpu -g 0", "");
    assert!(code != 0 && message.contains("--features gpu"), "{message}");
}
