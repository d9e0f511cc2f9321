//! Writing RLE.

use std::io::{self, Write};

use num_traits::Zero;

use crate::Grid;
use crate::format::extent::Extent;
use crate::format::sink::{Piece, Sink};
use crate::format::{Document, WriteError, header};

const LINE: usize = 70;

pub(in crate::format) fn write(
    document: &Document,
    output: &mut dyn Write,
) -> Result<(), WriteError> {
    let settings = &document.settings;
    let extent = Extent::of(&document.pattern)?;
    let (width, height) = (extent.width, extent.height);
    let unstated = |length: i64| if settings.grid == Grid::PLANE { 0 } else { -(length / 2) };
    let lies_unstated = extent.x == unstated(width).into() && extent.y == unstated(height).into();
    if !settings.generation.is_zero() {
        writeln!(output, "#CXRLE Pos={},{} Gen={}", extent.x, extent.y, settings.generation)?;
    } else if !lies_unstated {
        writeln!(output, "#CXRLE Pos={},{}", extent.x, extent.y)?;
    }
    header::write_tagged_lines(document, output)?;
    writeln!(output, "x = {width}, y = {height}, rule = {}", header::rule_and_grid(settings))?;

    let mut lines = Lines { text: Vec::new(), column: 0, output };
    let two_states = settings.rule.states() == 2;
    let mut runs = Runs { sink: Sink::new(&mut lines), two_states, state: 0, length: 0 };
    let mut last_row = 0;
    extent.for_each_row(|y, row| {
        if y > last_row {
            runs.count((y - last_row) as u64);
            runs.sink.bytes(b"$");
            last_row = y;
        }
        let mut next = 0;
        for (x, planes) in row.words() {
            if x > next {
                runs.add(0, (x - next) as u64);
            }
            // The first word may start left of the pattern.
            let skipped = (next - x).max(0) as u32;
            match two_states && skipped == 0 {
                true => runs.add_bits(planes[0]),
                false => runs.add_states(planes, skipped),
            }
            runs.sink.drain_if_full()?;
            next = x + 64;
        }
        runs.add(0, 0);
        runs.length = 0;
        Ok(())
    })?;
    runs.sink.bytes(b"!");
    runs.sink.drain()?;
    Ok(writeln!(output)?)
}

/// Cells as runs, on one endless line. The last run is held back, since it may go on.
struct Runs<'a> {
    sink: Sink<'a>,
    two_states: bool,
    state: u8,
    length: u64,
}

impl Runs<'_> {
    #[inline(always)]
    fn add(&mut self, state: u8, count: u64) {
        if state != self.state {
            self.write_held();
            (self.state, self.length) = (state, 0);
        }
        self.length += count;
    }

    /// Adds 64 cells of two states: run by run if those are few, and otherwise eight at a time.
    #[inline(never)]
    fn add_bits(&mut self, cells: u64) {
        let mut changes = cells ^ (cells << 1 | u64::from(self.state));
        if changes.count_ones() <= 12 {
            let mut start = 0;
            while changes != 0 {
                let end = u64::from(changes.trailing_zeros());
                self.length += end - start;
                self.write_held_bits();
                (self.state, self.length, start) = (self.state ^ 1, 0, end);
                changes &= changes - 1;
            }
            self.length += 64 - start;
            return;
        }
        for byte in cells.to_le_bytes() {
            let eight = &EIGHT_CELLS[usize::from(self.state & 1)][usize::from(byte)];
            self.length += u64::from(eight.continued);
            if eight.continued < 8 {
                self.write_held_bits();
                self.sink.piece(&eight.whole_runs);
                (self.state, self.length) = (byte >> 7, u64::from(eight.held));
            }
        }
    }

    /// Adds the cells of a word from bit `start` on.
    #[inline(never)]
    fn add_states(&mut self, planes: &[u64], mut start: u32) {
        let mut changes = planes.iter().fold(0, |changes, word| changes | word ^ word << 1);
        changes &= !1 << start;
        while start < 64 {
            let state =
                planes.iter().rfold(0, |state, word| state << 1 | (word >> start) as u8 & 1);
            let end = changes.trailing_zeros();
            self.add(state, u64::from(end - start));
            changes &= changes.wrapping_sub(1);
            start = end;
        }
    }

    #[inline(always)]
    fn write_held_bits(&mut self) {
        match TWO_STATE_RUNS[usize::from(self.state & 1)].get(self.length as usize) {
            Some(run) => self.sink.piece(run),
            None => self.write_held(),
        }
    }

    #[inline(always)]
    fn write_held(&mut self) {
        if self.length > 0 {
            self.count(self.length);
            match self.two_states {
                true => self.sink.bytes(&[b"bo"[usize::from(self.state)]]),
                false => self.sink.piece(&LETTERS[usize::from(self.state)]),
            }
        }
    }

    #[inline(always)]
    fn count(&mut self, count: u64) {
        match COUNTS.get(count as usize) {
            Some(count) => self.sink.piece(count),
            None => self.sink.number(count),
        }
    }
}

/// The letters of each state, where there are more than two.
static LETTERS: [Piece<2>; 256] = {
    let mut table = [Piece::EMPTY; 256];
    table[0].push(b'.');
    let mut index = 0;
    while index < 255 {
        if index >= 24 {
            table[index as usize + 1].push(b'o' + index / 24);
        }
        table[index as usize + 1].push(b'A' + index % 24);
        index += 1;
    }
    table
};

/// Appends a count below 100, unless it goes without saying.
const fn push_count<const SIZE: usize>(text: &mut Piece<SIZE>, count: usize) {
    if count > 9 {
        text.push(b'0' + (count / 10) as u8);
    }
    if count > 1 {
        text.push(b'0' + (count % 10) as u8);
    }
}

/// Each run of under 100 cells, with a letter if one is given.
const fn short_runs(letter: Option<u8>) -> [Piece<4>; 100] {
    let mut table = [Piece::EMPTY; 100];
    let mut count = 1;
    while count < 100 {
        push_count(&mut table[count], count);
        if let Some(letter) = letter {
            table[count].push(letter);
        }
        count += 1;
    }
    table
}

static COUNTS: [Piece<4>; 100] = short_runs(None);
static TWO_STATE_RUNS: [[Piece<4>; 100]; 2] = [short_runs(Some(b'b')), short_runs(Some(b'o'))];

/// What eight cells do to the runs.
#[derive(Clone, Copy)]
struct EightCells {
    /// How many of them belong to the run that is held.
    continued: u8,
    whole_runs: Piece<8>,
    /// How many of them start the next run to be held.
    held: u8,
}

/// By the state of the held run, and then by the cells.
static EIGHT_CELLS: [[EightCells; 256]; 2] = {
    let mut table = [[EightCells { continued: 0, whole_runs: Piece::EMPTY, held: 0 }; 256]; 2];
    let mut index = 0;
    while index < 512 {
        let (state, cells) = (index >> 8, index & 255);
        let eight = &mut table[state][cells];
        let mut changes = (cells ^ (cells << 1 | state)) as u8;
        let mut start = changes.trailing_zeros() as usize;
        eight.continued = start as u8;
        while changes.count_ones() > 1 {
            changes &= changes - 1;
            let end = changes.trailing_zeros() as usize;
            push_count(&mut eight.whole_runs, end - start);
            eight.whole_runs.push(b"bo"[cells >> start & 1]);
            start = end;
        }
        eight.held = 8 - start as u8;
        index += 1;
    }
    table
};

/// Breaks whole runs into lines.
struct Lines<'a> {
    text: Vec<u8>,
    column: usize,
    output: &'a mut dyn Write,
}

impl Write for Lines<'_> {
    fn write(&mut self, runs: &[u8]) -> io::Result<usize> {
        let ends_run = |byte: &u8| !matches!(byte, b'0'..=b'9' | b'p'..=b'y');
        let mut rest = runs;
        self.text.clear();
        while self.column + rest.len() > LINE {
            let last = rest[..LINE - self.column].iter().rposition(ends_run);
            let (line, more) = rest.split_at(last.map_or(0, |last| last + 1));
            self.text.extend_from_slice(line);
            self.text.push(b'\n');
            (rest, self.column) = (more, 0);
        }
        self.text.extend_from_slice(rest);
        self.column += rest.len();
        self.output.write_all(&self.text).map(|()| runs.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
