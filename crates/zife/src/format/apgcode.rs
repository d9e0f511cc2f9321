//! apgcodes: names such as `xq4_153` that spell out an object, in strips five rows high.

use std::io::Write;

use super::canvas::Canvas;
use super::draft::{Draft, Placement};
use super::text::Fault;
use super::{Document, Format, WriteError};
use crate::analysis::{Budget, identify};
use crate::pattern::Bitmap;
use crate::{Grid, Order, Settings, Universe};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// What follows the prefix of an apgcode, if `text` has one.
pub(super) fn strips_of(text: &str) -> Option<&str> {
    let (prefix, strips) = text.trim().split_once('_')?;
    let number = prefix.strip_prefix(['x', 'X'])?.strip_prefix(['s', 'p', 'q', 'S', 'P', 'Q'])?;
    (!number.is_empty() && number.bytes().all(|sign| sign.is_ascii_digit())).then_some(strips)
}

pub(super) fn read(text: &str, mut canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let strips = strips_of(text).expect("the text was detected as an apgcode");
    let mut digits = strips.char_indices().map(|(at, sign)| (&strips[at..], sign.to_digit(36)));
    let (mut x, mut top, mut size, mut population) = (0, 0, (0, 0), 0);
    let unexpected = |at| Fault::unexpected(at, "an apgcode is digits and letters");
    while let Some((at, digit)) = digits.next() {
        match digit.ok_or_else(|| unexpected(at))? {
            32 => x += 2,
            33 => x += 3,
            34 => {
                let zeros = digits.next().and_then(|(_, digit)| digit);
                x += 4 + i64::from(zeros.ok_or_else(|| unexpected(&at[1..]))?);
            }
            35 => (x, top) = (0, top + 5),
            column => {
                for y in (top..top + 5).filter(|y| column >> (y - top) & 1 == 1) {
                    let added = canvas.move_to(x, y).and_then(|()| canvas.run(1, 1));
                    added.map_err(|refusal| Fault::new(at, refusal))?;
                    size = (size.0.max(x as u64 + 1), size.1.max(y as u64 + 1));
                    population += 1;
                }
                x += 1;
            }
        }
    }
    let code = text.trim();
    let stated = &code[2..code.len() - strips.len() - 1];
    if code[1..].starts_with(['s', 'S']) && stated.parse() != Ok(population) {
        let message = format!("the code promises {stated} cells and spells {population}");
        return Err(Fault::new(code, message));
    }
    if strips.is_empty() {
        return Err(unexpected(strips));
    }
    let mut draft = Draft::new(Format::Rle);
    draft.set_name(code);
    let placement = Placement::Centred(size.0, size.1);
    Ok(Draft { pattern: canvas.into_pattern(), placement, ..draft })
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<(), WriteError> {
    if document.pattern.bounds().is_none() {
        return Ok(writeln!(output, "xs0_0")?);
    }
    // A code names an object on the plane, wherever it was found.
    let settings = Settings { grid: Grid::PLANE, order: Order::Sync, ..document.settings.clone() };
    let universe = Universe::new(document.pattern.clone(), settings).ok();
    let identity = universe.and_then(|universe| identify(&universe, Budget::default()).ok());
    let code = identity.and_then(|identity| identity.apgcode).ok_or(WriteError::NoApgcode)?;
    Ok(writeln!(output, "{code}")?)
}

/// What follows the `_` in the apgcode of one phase in one orientation.
///
/// `cells` has two states and is cut to the bounds of its live cells.
pub(crate) fn encode(cells: &Bitmap) -> String {
    let mut code = String::new();
    for top in (0..cells.height()).step_by(5) {
        if top > 0 {
            code.push('z');
        }
        let rows = top..cells.height().min(top + 5);
        let mut zeros = 0;
        for x in 0..cells.width() {
            let bit = |y| (cells.row(0, y)[x / 64] >> (x % 64)) as usize & 1;
            match rows.clone().rfold(0, |column, y| column << 1 | bit(y)) {
                0 => zeros += 1,
                column => {
                    push_zeros(&mut code, std::mem::take(&mut zeros));
                    code.push(DIGITS[column].into());
                }
            }
        }
    }
    if code.is_empty() { "0".into() } else { code }
}

fn push_zeros(code: &mut String, mut zeros: usize) {
    while zeros > 0 {
        let run = zeros.min(39);
        match run {
            1..=3 => code.push(b"0wx"[run - 1].into()),
            _ => code.extend(['y', DIGITS[run - 4].into()]),
        }
        zeros -= run;
    }
}

#[cfg(test)]
mod tests {
    use crate::{Document, Overrides};

    #[test]
    fn a_code_is_written_as_it_was_read() {
        for code in ["xs4_33", "xq4_153", "xp2_7w7x7y07", "xp2_1yz01yzy11zz2", "xp15_4r4z4r4"] {
            let pattern = Document::built_in(code, &Overrides::default()).unwrap().pattern;
            let bounds = pattern.bounds().unwrap();
            let (width, height) = (bounds.width.try_into(), bounds.height.try_into());
            let cells = pattern.window(0, 0, width.unwrap(), height.unwrap());
            assert_eq!(super::encode(&cells), code.split_once('_').unwrap().1);
        }
    }
}
