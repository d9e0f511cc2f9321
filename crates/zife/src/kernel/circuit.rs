//! Any functions of a 3×3 neighbourhood, as gates: adders in front, and a searched tail.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use hashbrown::HashMap;

use super::Instructions;
use super::code::Block;
use super::gate::{Gates, Wire};
use super::search::{Tail, search};
use super::truth::Truth;

/// Trials of a gate: under a millisecond for a tail on counts, and a few for one on cells.
const COUNTS_EFFORT: usize = 200_000;
const CELLS_EFFORT: usize = 1_500_000;
/// The most circuits to remember.
const REMEMBERED: usize = 1024;

/// Which cells are alive, row by row from the north-west.
pub(crate) type Around = [[Wire; 3]; 3];

/// Where a cell lies among those of one block. Cells share work in pairs, the even one first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub(crate) row: usize,
    pub(crate) column: usize,
}

/// Functions of a 3×3 neighbourhood. It is cheapest for rows one below another.
#[derive(Debug)]
pub(crate) struct Circuit {
    front: Front,
    tail: Tail,
}

/// The signals that a tail may read.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Front {
    /// The cell and a count of all nine.
    Nine,
    /// The cell and a count of its neighbours, less the northern one.
    Seven,
    /// The cell and a count of its neighbours, less the north-eastern and south-western ones.
    Six,
    /// All nine cells.
    Cells,
    /// All nine cells, and their count.
    CellsAndNine,
}

impl Circuit {
    /// A circuit with an output for each target. Recent ones are remembered.
    pub(crate) fn new(targets: &[Truth], gates: Gates) -> Arc<Self> {
        type Known = HashMap<(Vec<Truth>, Gates), Arc<Circuit>>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (targets.to_vec(), gates);
        if let Some(circuit) = known().get(&key) {
            return circuit.clone();
        }
        let circuit = Arc::new(Self::find(targets, gates));
        let mut known = known();
        if known.len() == REMEMBERED {
            known.clear();
        }
        known.insert(key, circuit.clone());
        circuit
    }

    fn find(targets: &[Truth], gates: Gates) -> Self {
        let attempt = |front: Front, effort| {
            let (mut block, around) = symbols(gates);
            let wires = front.signals(&mut block, around, Place::default());
            let nodes = Truth::of_nodes(&block);
            let signals: Vec<_> = wires.iter().map(|&wire| Truth::of_wire(&nodes, wire)).collect();
            Some(Self { front, tail: search(&signals, targets, gates, effort)? })
        };
        let counts = [Front::Seven, Front::Six, Front::Nine];
        let circuit = counts.into_iter().find_map(|front| attempt(front, COUNTS_EFFORT));
        let circuit = circuit.unwrap_or_else(|| {
            let cells =
                [Front::Cells, Front::CellsAndNine].map(|front| attempt(front, CELLS_EFFORT));
            cells.into_iter().flatten().min_by_key(Self::gates).expect("nine cells decide any rule")
        });
        assert!(circuit.truths(gates) == targets, "a circuit differs from its rule");
        circuit
    }

    /// About how many gates a cell takes.
    pub(crate) fn gates(&self) -> usize {
        self.tail.gates.len() + if self.front == Front::Cells { 0 } else { 8 }
    }

    /// What each output is, for every neighbourhood.
    fn truths(&self, gates: Gates) -> Vec<Truth> {
        let (mut block, around) = symbols(gates);
        let outputs = self.apply(&mut block, around, Place::default());
        let nodes = Truth::of_nodes(&block);
        outputs.into_iter().map(|output| Truth::of_wire(&nodes, output)).collect()
    }

    /// Adds the gates for one cell to a block, and returns the outputs.
    pub(crate) fn apply(&self, block: &mut Block, around: Around, place: Place) -> Vec<Wire> {
        let signals = self.front.signals(block, around, place);
        self.tail.apply(block, &signals)
    }
}

/// A block whose loads stand for the nine cells.
fn symbols(gates: Gates) -> (Block, Around) {
    let three = gates == Gates::ThreeInput;
    let mut block = Block::new(if three { Instructions::Avx512 } else { Instructions::Portable });
    let around = [0, 1, 2].map(|row| [0, 1, 2].map(|column| block.load(0, 8 - 3 * row - column)));
    (block, around)
}

impl Front {
    fn signals(self, block: &mut Block, around: Around, place: Place) -> Vec<Wire> {
        let [[nw, n, ne], [w, cell, e], [sw, s, se]] = around;
        match self {
            Self::Nine => {
                let sums = around.map(|row| block.full_adder(shared_first(row, place.column)));
                let sums = shared_first(sums, place.row);
                let [ones, carry] = block.full_adder(sums.map(|[ones, _]| ones));
                let [twos, fours] = block.full_adder(sums.map(|[_, twos]| twos));
                vec![cell, ones, carry, twos, fours]
            }
            Self::Seven => {
                let sides = [[nw, w, sw], [ne, e, se]].map(|side| shared_first(side, place.row));
                [&[cell], &add_up(block, sides, s)[..]].concat()
            }
            Self::Six => {
                [&[cell], &add_up(block, [[nw, n, w], [e, s, se]], Wire::ZERO)[..]].concat()
            }
            Self::Cells => around.concat(),
            Self::CellsAndNine => {
                [&around.concat(), &Self::Nine.signals(block, around, place)[1..]].concat()
            }
        }
    }
}

/// Three in a line, the two that the other cell of the pair also sees coming first.
fn shared_first<T>([before, middle, after]: [T; 3], place: usize) -> [T; 3] {
    if place.is_multiple_of(2) { [middle, after, before] } else { [before, middle, after] }
}

/// The ones, twos and fours of seven bits.
fn add_up(block: &mut Block, triples: [[Wire; 3]; 2], last: Wire) -> [Wire; 3] {
    let [one, other] = triples.map(|triple| block.full_adder(triple));
    let [ones, carry] = block.full_adder([one[0], other[0], last]);
    let [twos, fours] = block.full_adder([one[1], other[1], carry]);
    [ones, twos, fours]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::splitmix::splitmix;

    #[test]
    fn probe() {
        for gates in [Gates::TwoInput, Gates::ThreeInput] {
            let go = |name: &str, truths: Vec<Truth>| {
                let start = std::time::Instant::now();
                let sizes: Vec<_> = truths
                    .iter()
                    .map(|&truth| Circuit::find(&[truth], gates))
                    .map(|c| (c.tail.gates.len(), c.front as u8))
                    .collect();
                println!(
                    "{gates:?} {name} {:?} {} {sizes:?}",
                    start.elapsed() / truths.len() as u32,
                    sizes.iter().map(|s| s.0).sum::<usize>()
                );
            };
            let counts = |b: u64, s: u64| {
                Truth::from_fn(|i| {
                    (if i & 16 == 0 { b } else { s }) >> (i & !16).count_ones() & 1 == 1
                })
            };
            go(
                "known",
                vec![
                    counts(8, 12),
                    counts(8 + 64, 12),
                    counts(8 + 64 + 128 + 256, 8 + 16 + 64 + 128 + 256),
                    counts(4, 0),
                    counts(8, 508),
                ],
            );
            go("counts", (0..20).map(|i| counts(splitmix(1, i), splitmix(2, i))).collect());
            go("map", (0..4).map(|s| Truth::from_fn(|i| splitmix(s, i as u64) & 1 == 1)).collect());
            let canon = |i: usize| {
                let p =
                    |i: usize, m: [usize; 9]| (0..9).map(|b| (i >> m[b] & 1) << b).sum::<usize>();
                let mut best = i;
                let mut j = i;
                for _ in 0..4 {
                    j = p(j, [2, 5, 8, 1, 4, 7, 0, 3, 6]);
                    best = best.min(j).min(p(j, [2, 1, 0, 5, 4, 3, 8, 7, 6]));
                }
                best as u64
            };
            go("iso", (0..4).map(|s| Truth::from_fn(|i| splitmix(s, canon(i)) & 1 == 1)).collect());
            go(
                "near",
                (0..8)
                    .map(|s| counts(8, 12) ^ Truth::from_fn(|i| splitmix(s, canon(i)) % 25 == 1))
                    .collect(),
            );
        }
    }
}
