//! Writing every cell of a rectangle.

use std::io::{self, Write};

use num_traits::ToPrimitive;

use crate::format::signs::{BOARD, DIGITS, PLAINTEXT, Signs, spell, spell_separated};
use crate::format::sink::{SLACK, Sink};
use crate::format::{Format, WriteError};
use crate::pattern::{Bitmap, Bounds, Pattern, Raster, band_height};

const MAX_CELLS: u64 = 1 << 33;

/// The text around and between cells.
struct Punctuation {
    opening: &'static str,
    between_cells: Option<u8>,
    between_rows: &'static str,
    closing: &'static str,
    /// The signs of states 0 and 1.
    signs: &'static Signs,
}

impl Punctuation {
    fn of(format: Format) -> Self {
        let (opening, between_rows, closing) = match format {
            Format::Json => ("[[", "],[", "]]\n"),
            Format::Numpy => ("[[", "]\n [", "]]\n"),
            _ => ("", "\n", "\n"),
        };
        let between_cells = match format {
            Format::Matrix | Format::Numpy => Some(b' '),
            Format::Csv | Format::Json => Some(b','),
            Format::Semicolons => Some(b';'),
            Format::Tsv => Some(b'\t'),
            _ => None,
        };
        let signs = match format {
            Format::Board | Format::SizedBoard => &BOARD,
            Format::Cells => &PLAINTEXT,
            _ => &DIGITS,
        };
        Self { opening, between_cells, between_rows, closing, signs }
    }
}

/// Writes the cells in `frame`, under any `heading`.
pub(in crate::format) fn write(
    pattern: &Pattern,
    frame: &Bounds,
    format: Format,
    heading: &str,
    output: &mut dyn Write,
) -> Result<(), WriteError> {
    let small = &frame.width * &frame.height <= MAX_CELLS.into();
    let size = frame.width.to_usize().zip(frame.height.to_usize()).filter(|_| small);
    let (width, height) =
        size.ok_or(WriteError::TooLarge("its rectangle has more than 2^33 cells"))?;
    let punctuation = Punctuation::of(format);
    output.write_all(heading.as_bytes())?;
    if format == Format::SizedBoard {
        writeln!(output, "{height} {width}")?;
    }
    let mut sink = Sink::new(output);
    let rows = band_height(width, pattern.planes());
    for top in (0..height).step_by(rows) {
        let band = pattern.window(frame.x.clone(), &frame.y + top, width, rows.min(height - top));
        write_rows(&band, top == 0, &punctuation, &mut sink)?;
    }
    sink.bytes(punctuation.closing.as_bytes());
    Ok(sink.drain()?)
}

pub(in crate::format) fn write_bitmap(
    cells: &Bitmap,
    format: Format,
    sink: &mut Sink,
) -> io::Result<()> {
    let punctuation = Punctuation::of(format);
    write_rows(cells, true, &punctuation, sink)?;
    sink.bytes(punctuation.closing.as_bytes());
    Ok(())
}

fn write_rows(
    band: &Bitmap,
    is_first: bool,
    punctuation: &Punctuation,
    sink: &mut Sink,
) -> io::Result<()> {
    /// The words whose text, at two bytes a cell, leaves room in the sink for punctuation.
    const WORDS: usize = SLACK / 256;
    let Punctuation { opening, between_cells, between_rows, signs, .. } = *punctuation;
    let stride = 1 + usize::from(between_cells.is_some());
    for y in 0..band.height() {
        sink.bytes(if is_first && y == 0 { opening } else { between_rows }.as_bytes());
        if (1..band.planes()).any(|plane| band.row(plane, y).iter().any(|&word| word != 0)) {
            for x in 0..band.width() {
                sink.drain_if_full()?;
                sink.number(band.get(x, y));
                sink.bytes(between_cells.as_slice());
            }
        } else {
            for words in band.row(0, y).chunks(WORDS) {
                sink.drain_if_full()?;
                let text = sink.claim(64 * stride * words.len());
                match between_cells {
                    None => spell(words, signs, text),
                    Some(separator) => spell_separated(words, signs, separator, text),
                }
            }
            sink.retract(stride * (64 * band.row_words() - band.width()));
        }
        sink.retract(stride - 1);
    }
    Ok(())
}
