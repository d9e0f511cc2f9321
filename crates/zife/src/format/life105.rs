//! Life 1.05: pictures of `.` and `*`, each placed by a `#P` line.

use std::io::Write;

use super::canvas::Canvas;
use super::draft::{Draft, Placement};
use super::extent::Extent;
use super::signs::{STARS, spell};
use super::sink::Sink;
use super::text::{Fault, after, lines};
use super::{Document, Format, WriteError, header, life106, plaintext};
use crate::Rule;

pub(super) fn read(text: &str, mut canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let mut draft = Draft::new(Format::Life105);
    let (mut x, mut y, mut has_cells) = (0, 0, false);
    for line in lines(text).map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(place) = after(line, "#P") {
            (x, y) = if place.is_empty() { (0, 0) } else { life106::read_place(place.trim())? };
        } else if line.starts_with('#') {
            life106::refuse_second_pattern(line, has_cells)?;
            draft.read_tagged_line(line)?;
        } else {
            plaintext::read_row(line, x, y, &mut canvas)?;
            (y, has_cells) = (y + 1, true);
        }
    }
    Ok(Draft { pattern: canvas.into_pattern(), placement: Placement::at(0, 0), ..draft })
}

/// Writes a picture for each block of 64×64 cells, which keeps lines within the format's 80.
pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<(), WriteError> {
    Extent::of(&document.pattern)?.corner_within_reach()?;
    let notes = header::notes(&document.notes, ["#D Name: ", "#D Author: ", "#D "]);
    write!(output, "#Life 1.05\n{notes}")?;
    match &document.settings.rule {
        rule if *rule == Rule::life() => writeln!(output, "#N")?,
        rule => writeln!(output, "#R {rule}")?,
    }
    let blocks = document.pattern.blocks().expect("the extent was checked");
    let mut sink = Sink::new(output);
    blocks.try_for_each(|x, y, words| {
        let rows = &words[..64];
        let top = rows.iter().take_while(|&&row| row == 0).count();
        let bottom = 64 - rows.iter().rev().take_while(|&&row| row == 0).count();
        let left = rows.iter().fold(0, |columns, row| columns | row).trailing_zeros();
        let (x, y) = (&blocks.origin.0 + 64 * x + left, &blocks.origin.1 + 64 * y + top);
        sink.bytes(format!("#P {x} {y}\n").as_bytes());
        for row in rows[top..bottom].iter().map(|row| row >> left) {
            spell(&[row], &STARS, sink.claim(64));
            // An empty line would be skipped, so an empty row keeps one dot.
            sink.retract((row | 1).leading_zeros() as usize);
            sink.bytes(b"\n");
            sink.drain_if_full()?;
        }
        std::io::Result::Ok(())
    })?;
    Ok(sink.drain()?)
}
