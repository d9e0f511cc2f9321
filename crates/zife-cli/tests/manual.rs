//! The manual's `console` examples print what they show.
#![cfg(unix)]

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;

/// Each command in a page's `console` blocks, with the output shown under it.
fn examples(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let commands = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    commands.map(|example| example.split_once('\n').unwrap_or((example, ""))).collect()
}

#[test]
fn examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let binaries = Path::new(env!("CARGO_BIN_EXE_zife")).parent().unwrap().display();
    let path = format!("{binaries}:{}", env::var("PATH").unwrap());
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.is_file()).chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        for (command, shown) in examples(&text) {
            let mut shell = Command::new("sh");
            shell.args(["-c", command]).env("PATH", &path).current_dir(&folder);
            let printed = shell.assert().success().get_output().stdout.clone();
            let printed = String::from_utf8(printed).unwrap();
            assert_eq!(printed.trim_end(), shown.trim_end(), "{}: {command}", page.display());
            count += 1;
        }
    }
    assert!(count >= 15, "only {count} examples were found");
}

#[test]
fn completions_and_man_pages_know_the_options() {
    let zife = || Command::new(env!("CARGO_BIN_EXE_zife"));
    let script = zife().args(["completions", "bash"]).assert().success();
    assert!(String::from_utf8_lossy(&script.get_output().stdout).contains("--max-memory"));

    let folder = tempfile::tempdir().unwrap();
    zife().arg("man").arg(folder.path()).assert().success();
    assert!(fs::read_to_string(folder.path().join("zife-run.1")).unwrap().contains("checkpoint"));
}
