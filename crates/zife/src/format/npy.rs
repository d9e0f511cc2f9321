//! The binary file that `numpy.save` writes, for an array of two dimensions.

use crate::pattern::{Bitmap, Raster, bits};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// Reads the bytes after [`MAGIC`].
pub(super) fn read(bytes: &[u8]) -> Result<Bitmap, String> {
    const DAMAGED: &str = "the NumPy file is truncated or damaged";
    let (header, data) = match bytes {
        [1, _, a, b, rest @ ..] => rest.split_at_checked(u16::from_le_bytes([*a, *b]).into()),
        [2 | 3, _, a, b, 0, 0, rest @ ..] => {
            rest.split_at_checked(u16::from_le_bytes([*a, *b]).into())
        }
        _ => None,
    }
    .ok_or(DAMAGED)?;
    // Such as {'descr': '<i8', 'fortran_order': False, 'shape': (3, 4), }
    let header = String::from_utf8_lossy(header).replace(' ', "");
    let field = |start, end| Some(header.split_once(start)?.1.split_once(end)?.0);
    let shape = field("'shape':(", ')').ok_or(DAMAGED)?.split_once(',');
    let sides = shape.and_then(|(rows, columns)| Some((rows.parse().ok()?, columns.parse().ok()?)));
    let Some((height @ 1.., width @ 1..)): Option<(usize, usize)> = sides else {
        return Err("the array must have two dimensions, and cells in both".into());
    };
    let number = field("'descr':'", '\'').and_then(Number::of);
    let number = number.ok_or("the array must hold bools, integers or floats of 32 or 64 bits")?;
    if width.checked_mul(height).and_then(|cells| cells.checked_mul(number.size))
        != Some(data.len())
    {
        return Err(DAMAGED.into());
    }

    let by_columns = header.contains("'fortran_order':True");
    let (length, lines) = if by_columns { (height, width) } else { (width, height) };
    let mut cells = Bitmap::new(length, lines, 1);
    for (line, values) in data.chunks_exact(length * number.size).enumerate() {
        for (at, value) in values.chunks_exact(number.size).enumerate() {
            let Some(state) = number.state(value) else {
                let (row, column) = if by_columns { (at, line) } else { (line, at) };
                return Err(format!(
                    "the value at [{row}, {column}] is not a cell; a cell is 0 or 1"
                ));
            };
            if u32::from(state) >> cells.planes() != 0 {
                cells = cells.with_planes(bits::planes_for(state));
            }
            cells.set(at, line, state);
        }
    }
    Ok(if by_columns { cells.transposed() } else { cells })
}

/// The type of an array's values.
struct Number {
    kind: u8,
    size: usize,
    big_endian: bool,
}

impl Number {
    fn of(description: &str) -> Option<Self> {
        let &[order, kind, size] = description.as_bytes() else { return None };
        matches!(
            (kind, size),
            (b'b' | b'i' | b'u', b'1' | b'2' | b'4' | b'8') | (b'f', b'4' | b'8')
        )
        .then(|| Self { kind, size: usize::from(size - b'0'), big_endian: order == b'>' })
    }

    fn state(&self, bytes: &[u8]) -> Option<u8> {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        };
        let value = match (self.kind, self.size) {
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => f64::from_bits(bits),
            (b'i', 1) => (bits as i8).into(),
            _ => return bits.try_into().ok(),
        };
        (f64::from(value as u8) == value).then_some(value as u8)
    }
}
