//! `zife play` in a real pseudo-terminal, with an emulator to read the screen.
#![cfg(unix)]

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Child;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    pty: Arc<Pty>,
    zife: Child,
    output: mpsc::Receiver<Vec<u8>>,
    emulator: vt100::Parser,
}

fn side(length: u16) -> NonZeroU16 {
    NonZeroU16::new(length).unwrap()
}

impl Terminal {
    fn play(arguments: &str) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(12, 90)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_zife")).arg("play");
        let zife = command.args(arguments.split(' ')).spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = (&*reader).read(&mut bytes) {
                let _ = sender.send(bytes[..length].to_vec());
            }
        });
        let emulator = vt100::Parser::new(side(12), side(90), 0);
        let mut terminal = Self { pty, zife, output, emulator };
        terminal.press("", "q quit");
        terminal
    }

    fn wait(&mut self, is_shown: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_shown(self.emulator.screen()) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) if Instant::now() < deadline => self.emulator.process(&bytes),
                _ => panic!("the screen still shows:\n{}", self.emulator.screen().contents()),
            }
        }
    }

    /// Types some keys, and waits for some text.
    fn press(&mut self, keys: &str, text: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self.wait(|screen| screen.contents().contains(text));
    }

    fn wait_for_cells(&mut self, row: u16, column: u16, text: &str) {
        self.wait(|screen| screen.rows(column, 3).nth(row.into()).unwrap() == text);
    }

    fn assert_restored(mut self, exit_code: i32) {
        self.wait(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(self.zife.wait().unwrap().code(), Some(exit_code));
        let modes = tcgetattr(&*self.pty).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.zife.kill();
    }
}

#[test]
fn the_keys_work_and_the_picture_follows_a_resize() {
    let mut terminal = Terminal::play("blinker --paused");
    terminal.wait_for_cells(5, 44, "▀▀▀");
    terminal.press("n", "generation 1  population 3  paused");
    terminal.wait_for_cells(4, 44, " ▄ ");
    terminal.wait_for_cells(5, 44, " █ ");
    terminal.press("r\x1b[C", "generation 0");
    terminal.wait_for_cells(5, 33, "▀▀▀");
    terminal.press("oo", "zoom 1/4");
    terminal.press("fo", "zoom 1 ");
    terminal.press("b", "⠉");

    terminal.emulator.screen_mut().set_size(side(6), side(60));
    terminal.pty.resize(Size::new(6, 60)).unwrap();
    terminal.wait(|screen| screen.rows(0, 60).nth(4).unwrap().contains("generation 0"));
    terminal.press("+++", "2 gen/frame");
    terminal.press(" ", "");
    terminal.wait(|screen| !screen.contents().contains("generation 0"));
    terminal.press(" ", "paused");
    terminal.press("q", "");
    terminal.assert_restored(0);
}

#[test]
fn a_slow_step_does_not_hold_up_the_keys() {
    let mut terminal = Terminal::play("soup:512x512 --grid torus --order shuffle --paused");
    terminal.press(&("+".repeat(26) + "n"), "working");
    terminal.press("fi ", "paused");
    terminal.press("\x03", "");
    terminal.assert_restored(130);
}

#[test]
fn a_signal_leaves_the_terminal_as_it_was() {
    for signal in [Signal::TERM, Signal::HUP] {
        let terminal = Terminal::play("acorn");
        kill_process(Pid::from_child(&terminal.zife), signal).unwrap();
        terminal.assert_restored(128 + signal.as_raw());
    }
}
