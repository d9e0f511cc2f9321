//! apgcodes: names such as `xq4_153` that spell out an object, in strips five rows high.

use std::io::Write;
use std::ops::ControlFlow;

use super::canvas::Canvas;
use super::draft::{Draft, Placement};
use super::text::Fault;
use super::{Document, Format, WriteError};
use crate::analysis::{Budget, identify_watched};
use crate::{Grid, Order, Settings, Universe};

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
    // A write that fails stops every format, so the search keeps offering empty ones.
    let mut outcome = Ok(0);
    let watch = &mut |_| {
        outcome = output.write(&[]);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let identity = universe.and_then(|it| identify_watched(&it, Budget::default(), watch).ok());
    outcome?;
    let code = identity.and_then(|identity| identity.apgcode).ok_or(WriteError::NoApgcode)?;
    Ok(writeln!(output, "{code}")?)
}
