//! `zife identify`, `census` and `ensemble`, as a user calls them.

use std::path::Path;

use assert_cmd::Command;
use serde_json::{Value, json};

/// The exit code, standard output and standard error.
fn zife(arguments: &str, folder: &Path) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_zife"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn printed(arguments: &str) -> String {
    let (code, stdout, stderr) = zife(arguments, Path::new("."));
    assert_eq!((code, stderr.as_str()), (0, ""), "{arguments}");
    stdout
}

fn parsed(arguments: &str) -> Vec<Value> {
    printed(arguments).lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn identify_goes_on_after_a_bad_input() {
    let (code, stdout, stderr) = zife("identify glider missing.rle diehard", Path::new("."));
    assert_eq!((code, stdout.lines().count()), (1, 2));
    assert!(stdout.contains("c/4 diagonal, xq4_153") && stderr.contains("missing.rle"));
    let answer = json!({"input": "acorn", "kind": "unknown", "generations": 100});
    assert_eq!(parsed("identify acorn -g 100 --json"), [answer]);
}

#[test]
fn shards_merge_into_the_whole_and_samples_are_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let search = "census --soups 50 --seed a:b";
    for part in 0..=3 {
        assert_eq!(zife(&format!("{search} --shard {part}/3 -o {part}.json"), folder.path()).0, 0);
    }
    let merge = |files: &str| zife(&format!("census --json --merge {files}"), folder.path());
    let whole = printed(&format!("{search} --json"));
    assert_eq!(merge("3.json 1.json 2.json"), (0, whole.clone(), String::new()));
    assert_eq!(merge("0.json 1.json 2.json").1, whole);
    for (files, gap) in
        [("1.json 3.json", "16 to 32"), ("1.json 2.json", "33 to 49"), ("2.json 3.json", "0 to 15")]
    {
        let (code, stdout, stderr) = merge(files);
        assert!(code == 1 && stdout.contains("xs4_33") && stderr.contains(gap), "{stderr}");
    }
    let edited =
        |name, old, new| std::fs::write(folder.path().join(name), whole.replacen(old, new, 1));
    edited("soups.json", "\"soups\":", "\"soups\":1").unwrap();
    edited("count.json", "\"count\":", "\"count\":1").unwrap();
    std::fs::write(folder.path().join("cut.json"), &whole[..100]).unwrap();
    for (files, complaint) in [
        ("1.json 1.json", "overlap"),
        ("cut.json", "not the whole output"),
        ("soups.json", "ranges add up to 50"),
        ("count.json", "objects add up"),
    ] {
        let (code, stdout, stderr) = merge(files);
        assert!(code == 1 && stdout.is_empty() && stderr.contains(complaint), "{stderr}");
    }
    let whole: Value = whole.parse().unwrap();
    let rarest = whole["objects"].as_array().unwrap().last().unwrap();
    let left = printed(&format!("identify {} --json", rarest["samples"][0].as_str().unwrap()));
    assert!(left.contains(&rarest["apgcode"].to_string()));
}

#[test]
fn an_ensemble_prints_its_rows_in_order_and_its_seeds_repeat_a_run() {
    let rules = "--rule R2,C2,S5-8,B7-8,NM --rule life";
    let csv = printed(&format!("ensemble soup:8 -g 5 --runs 1 {rules} --order alpha=1..0:1"));
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(rows[0], "rule,order,density,standard_error,activity");
    assert!(rows[1].starts_with("\"R2,") && rows[3].starts_with("B3/S23,alpha=1,"));
    assert!(rows[4].starts_with("B3/S23,alpha=0,") && rows[4].ends_with(",,0.0"));

    let model = "soup:16x16 --grid torus -g 20 --order alpha=0.6 --json";
    let run = &parsed(&format!("ensemble {model} --per-run"))[31];
    let alone = &parsed(&format!("run {model} --seed {}", run["seed"]))[0];
    assert_eq!(alone["population"].as_f64(), run["density"].as_f64().map(|share| share * 256.0));
}

#[test]
fn a_model_that_cannot_work_is_a_wrong_command_line() {
    for arguments in [
        "ensemble soup:8x8 --grid plane",
        "ensemble soup:8x8 --grid torus:4x4",
        "ensemble soup:8x8 -g 10 --burn-in 10",
        "ensemble soup:8x8 --runs 1e12",
        "ensemble glider",
        "census --rule B2/S/C3",
        "census --shard 4/3",
    ] {
        let (code, stdout, _) = zife(arguments, Path::new("."));
        assert_eq!((code, stdout.as_str()), (2, ""), "{arguments}");
    }
}
