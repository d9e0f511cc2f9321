//! GIF's compression. A palette is small, so a string's next code is one look-up in a plain
//! table, which is three times quicker than the `gif` crate's general encoder.

/// Codes are at most 12 bits long.
const CODES: usize = 1 << 12;

/// The code size and then the codes, for one pixel or more from a palette of so many colours.
pub(super) fn compress(pixels: &[u8], colours: usize) -> Vec<u8> {
    let depth = colours.next_power_of_two().ilog2().max(2);
    let (clear, end) = (1 << depth, (1 << depth) + 1);
    let mut output = Bits { bytes: vec![depth as u8], waiting: 0, count: 0 };
    // For each pixel and string, the code of the string with the pixel added, or 0.
    let mut longer = vec![[0u16; CODES]; colours];
    let mut newest = end;
    output.push(clear, newest);

    let mut string = usize::from(pixels[0]);
    for &pixel in &pixels[1..] {
        let known = &mut longer[usize::from(pixel)][string % CODES];
        if *known != 0 {
            string = usize::from(*known);
            continue;
        }
        output.push(string, newest);
        newest += 1;
        *known = newest as u16;
        string = usize::from(pixel);
        if newest == CODES - 1 {
            output.push(clear, newest);
            longer.as_flattened_mut().fill(0);
            newest = end;
        }
    }
    output.push(string, newest);
    output.push(end, newest + 1);
    output.finish()
}

/// Codes packed from the lowest bit up.
struct Bits {
    bytes: Vec<u8>,
    waiting: u64,
    count: u32,
}

impl Bits {
    /// Adds a code in as many bits as the `newest` one has.
    #[inline]
    fn push(&mut self, code: usize, newest: usize) {
        self.waiting |= (code as u64) << self.count;
        self.count += newest.ilog2() + 1;
        if self.count >= 32 {
            self.bytes.extend((self.waiting as u32).to_le_bytes());
            (self.waiting, self.count) = (self.waiting >> 32, self.count - 32);
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.waiting.to_le_bytes()[..self.count.div_ceil(8) as usize]);
        self.bytes
    }
}
