//! Bits as text, eight cells at a time.

/// The signs for eight cells, by their bits.
pub(super) type Signs = [[u8; 8]; 256];

pub(super) static BOARD: Signs = signs(*b".B");
pub(super) static DIGITS: Signs = signs(*b"01");
pub(super) static PLAINTEXT: Signs = signs(*b".O");
pub(super) static STARS: Signs = signs(*b".*");

const fn signs(of_state: [u8; 2]) -> Signs {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 8 * 256 {
        table[index / 8][index % 8] = of_state[(index / 8) >> (index % 8) & 1];
        index += 1;
    }
    table
}

/// Writes 64 signs for each word.
pub(super) fn spell(words: &[u64], signs: &Signs, text: &mut [u8]) {
    for (word, text) in words.iter().zip(text.as_chunks_mut::<64>().0) {
        for (cells, text) in word.to_le_bytes().into_iter().zip(text.as_chunks_mut().0) {
            *text = signs[usize::from(cells)];
        }
    }
}

/// Writes 64 signs for each word, with `separator` after each.
pub(super) fn spell_separated(words: &[u64], signs: &Signs, separator: u8, text: &mut [u8]) {
    for (word, text) in words.iter().zip(text.as_chunks_mut::<128>().0) {
        for (cells, text) in word.to_le_bytes().into_iter().zip(text.as_chunks_mut::<16>().0) {
            let signs = signs[usize::from(cells)];
            *text = std::array::from_fn(|at| if at % 2 == 0 { signs[at / 2] } else { separator });
        }
    }
}
