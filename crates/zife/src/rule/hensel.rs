//! Alan Hensel's letters for the ways in which live neighbours can lie, up to symmetry.

use std::sync::LazyLock;

use super::Table;

/// One arrangement for each letter of up to four neighbours, drawn as three rows.
/// Five to seven neighbours take the letter of the cells that are dead.
const EXAMPLES: [(char, usize); 31] = [
    ('c', 0b100_000_000),
    ('e', 0b010_000_000),
    ('a', 0b110_000_000),
    ('c', 0b101_000_000),
    ('e', 0b010_100_000),
    ('i', 0b010_000_010),
    ('k', 0b100_001_000),
    ('n', 0b100_000_001),
    ('a', 0b110_100_000),
    ('c', 0b101_000_100),
    ('e', 0b010_101_000),
    ('i', 0b111_000_000),
    ('j', 0b110_001_000),
    ('k', 0b100_001_010),
    ('n', 0b110_000_100),
    ('q', 0b110_000_001),
    ('r', 0b110_000_010),
    ('y', 0b101_000_010),
    ('a', 0b111_100_000),
    ('c', 0b101_000_101),
    ('e', 0b010_101_010),
    ('i', 0b110_000_110),
    ('j', 0b110_001_010),
    ('k', 0b110_001_100),
    ('n', 0b111_000_100),
    ('q', 0b110_100_001),
    ('r', 0b110_101_000),
    ('t', 0b111_000_010),
    ('w', 0b110_001_001),
    ('y', 0b110_000_101),
    ('z', 0b110_000_011),
];

static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
    let mut letters = [None; 512];
    for (letter, mut cells) in EXAMPLES {
        // Flipping and transposing by turns passes through all eight orientations.
        for turn in 0..8 {
            letters[cells] = Some(letter);
            if cells.count_ones() < 4 {
                letters[cells ^ Table::MOORE] = Some(letter);
            }
            let moved =
                |bit| if turn % 2 == 0 { 6 - bit / 3 * 3 + bit % 3 } else { bit % 3 * 3 + bit / 3 };
            cells = (0..9).map(|bit| (cells >> bit & 1) << moved(bit)).sum();
        }
    }
    letters
});

/// The letter of the neighbours in a table's index. None and all eight have no letter.
pub(super) fn letter(index: usize) -> Option<char> {
    LETTERS[index & Table::MOORE]
}

/// The letters that can follow a count, in alphabetical order.
pub(super) fn letters(count: u32) -> impl Iterator<Item = char> {
    let examples =
        EXAMPLES.iter().filter(move |(_, cells)| cells.count_ones() == count.min(8 - count));
    examples.map(|&(letter, _)| letter)
}
