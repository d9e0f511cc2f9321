//! Output files, signals, time limits and checkpoints.
#![cfg(unix)]

use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// A run that never cycles, and so never ends.
const ENDLESS: &str = "soup:24x24 --grid torus --order alpha=0.5 --seed 3";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }

    /// Starts a shell script in which `$0` is zife.
    fn start(&self, script: &str) -> Child {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_zife")]).current_dir(&self.0);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, script: &str) -> Output {
        self.start(script).wait_with_output().unwrap()
    }

    fn wait_for(&self, name: &str, writer: &mut Child) {
        while !self.path(name).exists() {
            assert!(writer.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Checks that a saved file, continued, is what an unbroken run gives.
    fn assert_resumable(&self, name: &str) {
        let saved = self.text(name);
        let generation = saved.split("Gen=").nth(1).unwrap().lines().next().unwrap();
        let end = generation.parse::<u64>().unwrap() + 10;
        let resumed = self.run(&format!("$0 run {name} --until {end}"));
        assert!(resumed.status.success());
        assert_eq!(resumed.stdout, self.run(&format!("$0 run {ENDLESS} -g {end}")).stdout);
    }
}

#[test]
fn a_file_is_replaced_through_a_link_and_keeps_its_permissions() {
    let folder = Folder::new();
    fs::write(folder.path("board.csv"), "1,1\n1,0\n").unwrap();
    fs::set_permissions(folder.path("board.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("board.csv", folder.path("link.csv")).unwrap();
    assert!(folder.run("$0 run link.csv -o link.csv").status.success());
    assert_eq!(folder.text("board.csv"), "1,1\n1,1\n");
    assert_eq!(fs::metadata(folder.path("board.csv")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(folder.path("link.csv").is_symlink());
    assert_eq!(folder.names(), ["board.csv", "link.csv"]);
}

#[test]
fn pipes_devices_and_gzip_are_targets() {
    let folder = Folder::new();
    for script in [
        "mkfifo pipe; $0 convert block pipe --to board & cat pipe",
        "$0 convert block /dev/stdout --to board",
        "$0 convert block block.board.gz && gzip -dc block.board.gz",
    ] {
        assert_eq!(folder.run(script).stdout, b"BB\nBB\n", "{script}");
    }
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::new();
    fs::write(folder.path("old.rle"), "o!").unwrap();
    let output = folder.run("ulimit -f 1; exec $0 convert soup:300x300 old.rle");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!((folder.text("old.rle"), folder.names()), ("o!".into(), vec!["old.rle".into()]));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    let mut child = folder.start(&format!("exec $0 run {ENDLESS} -g 10^18 --every 1"));
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_time_limit_keeps_the_run_beside_the_result() {
    let folder = Folder::new();
    let output = folder.run(&format!("$0 run {ENDLESS} -g 10^18 --time-limit 1s -o out.csv"));
    assert_eq!(output.status.code(), Some(1));
    let advice = "zife run out.unfinished.rle --until 1000000000000000000 -o out.csv\n";
    assert!(String::from_utf8(output.stderr).unwrap().ends_with(advice));
    assert_eq!(folder.names(), ["out.unfinished.rle"]);
    folder.assert_resumable("out.unfinished.rle");
}

#[test]
fn a_checkpoint_outlives_every_signal() {
    for (signal, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let folder = Folder::new();
        let options = "-g 10^18 --checkpoint saved.rle --checkpoint-every 20ms";
        let mut child = folder.start(&format!("exec $0 run {ENDLESS} {options}"));
        folder.wait_for("saved.rle", &mut child);
        folder.run(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().code(), code);
        folder.assert_resumable("saved.rle");
    }
}

#[test]
fn results_so_far_are_whole() {
    let folder = Folder::new();
    let options = "-g 10^18 --every 1 -o all.board --checkpoint saved.rle --checkpoint-every 1ms";
    let soup = "soup:999x999 --grid torus --order alpha=0.5";
    let mut child = folder.start(&format!("exec $0 run {soup} {options}"));
    folder.wait_for("saved.rle", &mut child);
    folder.run(&format!("kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let boards = folder.text("all.so-far.board");
    assert!(boards.split("\n\n").all(|board| board.trim_end().len() == 999 * 1000 - 1));
}

#[test]
fn a_third_ctrl_c_quits_a_run_that_cannot_stop() {
    let folder = Folder::new();
    // Nobody reads the first board to its end, so the run waits on the pipe for ever.
    let mut child = folder.start("exec $0 run soup:999x999 --every 1 --to board");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    while child.try_wait().unwrap().is_none() {
        folder.run(&format!("kill -INT {}", child.id()));
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), None);
    assert!(String::from_utf8(output.stderr).unwrap().contains("another Ctrl-C"));
}

#[test]
fn a_table_does_not_replace_a_pattern() {
    let folder = Folder::new();
    folder.run("$0 convert glider keep.rle");
    for command in ["run keep.rle --series", "ensemble soup:8x8", "census --soups 1"] {
        assert_eq!(folder.run(&format!("$0 {command} -o keep.rle")).status.code(), Some(2));
    }
    assert_eq!(folder.run("$0 run keep.rle --to apgcode").stdout, b"xq4_153\n");
}

#[test]
fn a_format_that_drops_the_parity_of_a_b0_run_says_so() {
    let output = Folder::new().run("$0 run glider -r B03/S23 -o out.life105");
    assert!(String::from_utf8(output.stderr).unwrap().contains("generation"));
}

#[test]
fn a_compressed_census_merges() {
    let command = "$0 census --soups 3 -o part.json.gz && $0 census --merge part.json.gz";
    assert!(Folder::new().run(command).stdout.starts_with(b"3 soups"));
}

#[test]
fn a_limit_on_the_address_space_is_a_limit_on_memory() {
    let output =
        Folder::new().run("ulimit -v 2000000; $0 run glider --grid torus:30000 --order shuffle");
    assert!(String::from_utf8(output.stderr).unwrap().contains("out of memory"));
}
