//! Any functions of a 3×3 neighbourhood, as gates: adders in front, and a searched tail.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use hashbrown::HashMap;

use super::adders::{Around, Place, add_up, row_sums, shared_first};
use super::code::Block;
use super::gate::{Gates, Wire};
use super::life;
use super::search::{Splits, Tail, search};
use super::truth::Truth;

/// Trials of a gate: under a millisecond for a tail on counts, and a few for one on cells.
const COUNTS_EFFORT: usize = 200_000;
const CELLS_EFFORT: usize = 1_500_000;
/// The most circuits to remember.
const REMEMBERED: usize = 1024;

/// Functions of a 3×3 neighbourhood. It is cheapest for rows one below another.
#[derive(Debug)]
pub(crate) struct Circuit {
    front: Front,
    tail: Tail,
}

/// The signals that a tail may read.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Front {
    /// The outcome under Life, whose circuit took a far longer search than there is time for.
    Life,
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
            let splits = if front == Front::Cells { Splits::InOrder } else { Splits::Simplest };
            Some(Self { front, tail: search(&signals, targets, gates, splits, effort)? })
        };
        let counts = [Front::Life, Front::Seven, Front::Six, Front::Nine];
        let circuit = counts.into_iter().find_map(|front| attempt(front, COUNTS_EFFORT));
        let circuit = circuit.unwrap_or_else(|| {
            let cells =
                [Front::Cells, Front::CellsAndNine].map(|front| attempt(front, CELLS_EFFORT));
            cells.into_iter().flatten().min_by_key(Self::gates).expect("nine cells decide any rule")
        });
        assert!(circuit.truths(gates) == targets, "a circuit differs from its rule");
        circuit
    }

    /// About how many gates a cell takes, counting the adders as three-input ones.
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
    let mut block = Block::with_gates(gates);
    let around = [0, 1, 2].map(|row| [0, 1, 2].map(|column| block.load(0, 8 - 3 * row - column)));
    (block, around)
}

impl Front {
    fn signals(self, block: &mut Block, around: Around, place: Place) -> Vec<Wire> {
        let [[nw, n, ne], [w, cell, e], [sw, s, se]] = around;
        match self {
            Self::Life => vec![life::lives(block, around, place)],
            Self::Nine => {
                let sums = row_sums(block, around, place);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::splitmix::splitmix;

    const BOTH: [Gates; 2] = [Gates::TwoInput, Gates::ThreeInput];

    #[test]
    fn life_gets_its_own_circuit() {
        let life =
            Truth::from_fn(|index| index.count_ones() == 3 || (index & !16).count_ones() == 3);
        for gates in BOTH {
            let circuit = Circuit::find(&[life], gates);
            assert_eq!((circuit.front, circuit.tail.gates.len()), (Front::Life, 0));
        }
    }

    #[test]
    fn circuits_equal_their_rules_and_are_small() {
        for (gates, most_for_counts, most_for_any) in [(BOTH[0], 22, 180), (BOTH[1], 16, 100)] {
            for seed in 0..6 {
                let drawn = |case: usize| splitmix(seed, case as u64) & 1 == 1;
                let counts =
                    Truth::from_fn(|index| drawn(index.count_ones() as usize + (index & 16)));
                for (rule, most) in
                    [(counts, most_for_counts), (Truth::from_fn(drawn), most_for_any)]
                {
                    let circuit = Circuit::find(&[rule], gates);
                    assert_eq!(circuit.truths(gates), [rule]);
                    assert!(circuit.gates() <= most, "{} gates", circuit.gates());
                }
            }
        }
    }
}
