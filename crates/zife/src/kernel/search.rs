//! Finds few gates that make some truth tables out of given signals.
//!
//! A table matters only on some rows. If one gate over the signals so far agrees with it there,
//! that is the answer. If not, a signal splits the rows in two, each half is solved, and a gate
//! joins them; the gates of the first half are free signals for the second. The choice of
//! splits is partly random, and the best of many seeded attempts is kept.

use super::code::Block;
use super::gate::{self, Gates, INPUTS, Wire};
use super::truth::Truth;
use crate::splitmix::splitmix;

/// Past this many rows, a new gate fits only by structure, so only the given signals are tried.
const LUCKY_ROWS: u32 = 40;
/// Recent signals are likelier to be in registers, and trying all would take cubic time.
const RECENT_SIGNALS: usize = 44;

/// How a search splits many rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Splits {
    /// By whichever signal simplifies most, which finds a table's structure.
    Simplest,
    /// Mostly by the first signals, so that in a table with no structure the parts share gates.
    InOrder,
}

/// Gates over some signals. Node 0 is zero, the signals follow, and then the gates.
#[derive(Clone, Debug)]
pub(super) struct Tail {
    pub(super) gates: Vec<(u8, [Wire; 3])>,
    pub(super) outputs: Vec<Wire>,
}

impl Tail {
    /// Adds the gates to a block, and returns the outputs.
    pub(super) fn apply(&self, block: &mut Block, signals: &[Wire]) -> Vec<Wire> {
        let mut wires = [&[Wire::ZERO], signals].concat();
        for &(table, inputs) in &self.gates {
            wires.push(block.table_gate(table, inputs.map(|input| input.among(&wires))));
        }
        self.outputs.iter().map(|&output| output.among(&wires)).collect()
    }
}

/// The best tail that about `effort` trials of a gate find, unless the signals are too few.
pub(super) fn search(
    signals: &[Truth],
    targets: &[Truth],
    gates: Gates,
    splits: Splits,
    effort: usize,
) -> Option<Tail> {
    let rows = distinct_rows(signals, targets)?;
    let (given, nodes) = (signals.len() + 1, [&[Truth::ZERO], signals].concat());
    let mut search =
        Search { kind: gates, splits, given, nodes, gates: Vec::new(), draws: 0, work: 0 };
    let mut best: Option<Tail> = None;
    while search.work < effort && best.as_ref().is_none_or(|best| best.gates.len() > 1) {
        search.nodes.truncate(given);
        let outputs = targets.iter().map(|&target| search.solve(target, rows)).collect();
        let gates = std::mem::take(&mut search.gates);
        if best.as_ref().is_none_or(|best| gates.len() < best.gates.len()) {
            best = Some(Tail { gates, outputs });
        }
    }
    best
}

/// One row for each combination of the signals, if that always decides the targets.
fn distinct_rows(signals: &[Truth], targets: &[Truth]) -> Option<Truth> {
    let mut classes = vec![!Truth::ZERO];
    for &signal in signals {
        let halves = classes.iter().flat_map(|&rows| [rows & signal, rows & !signal]);
        classes = halves.filter(|&rows| rows != Truth::ZERO).collect();
    }
    let decides =
        |rows: Truth| targets.iter().all(|&target| [Truth::ZERO, rows].contains(&(rows & target)));
    classes
        .into_iter()
        .try_fold(Truth::ZERO, |kept, rows| decides(rows).then(|| kept ^ rows.first()))
}

struct Search {
    kind: Gates,
    splits: Splits,
    /// The number of nodes before the first gate.
    given: usize,
    nodes: Vec<Truth>,
    gates: Vec<(u8, [Wire; 3])>,
    draws: u64,
    work: usize,
}

impl Search {
    /// A wire that agrees with `target` on `rows`.
    fn solve(&mut self, target: Truth, rows: Truth) -> Wire {
        if let Some(wire) = self.solve_at_once(target, rows, 0) {
            return wire;
        }
        let split = self.choose_split(target, rows);
        let (known, side) = (self.nodes.len(), self.truth(split));
        let low = self.solve(target, rows & !side);
        if self.nodes.len() > known
            && let Some(wire) = self.solve_at_once(target, rows, self.nodes.len() - 1)
        {
            return wire;
        }
        let [split_input, low_input, high_input] = INPUTS;
        if low.node() == 0 || self.kind == Gates::ThreeInput && self.random() < 0.5 {
            let high = self.solve(target, rows & side);
            self.add(split_input & high_input | !split_input & low_input, [split, low, high])
        } else {
            let mend = self.solve(target ^ self.truth(low), rows & side);
            self.add(low_input ^ split_input & high_input, [split, low, mend])
        }
    }

    /// The cheapest gate that fits, among those with an input from node `newest` on.
    fn solve_at_once(&mut self, target: Truth, rows: Truth, newest: usize) -> Option<Wire> {
        let same = |table: Truth| table & rows == target & rows;
        let mut wires = (0..self.nodes.len()).map(Wire::new).flat_map(|wire| [wire, !wire]);
        if let Some(wire) = wires.find(|&wire| same(self.truth(wire))) {
            return Some(wire);
        }
        let recent = if rows.count() > LUCKY_ROWS { 1 } else { RECENT_SIGNALS };
        let recent = self.nodes.len().saturating_sub(recent).max(self.given)..self.nodes.len();
        let nodes: Vec<usize> = (0..self.given).chain(recent).collect();
        // Trials run on at most 64 of the rows, packed into a word.
        let sample: Vec<usize> =
            rows.indices().step_by(rows.count().div_ceil(64) as usize).collect();
        let pack =
            |table: &Truth| sample.iter().fold(0, |bits, &row| 2 * bits + table.holds(row) as u64);
        let packed: Vec<u64> = nodes.iter().map(|&node| pack(&self.nodes[node])).collect();
        let (wanted, all) = (pack(&target), pack(&!Truth::ZERO));
        self.work += nodes.len() * (sample.len() + 16);
        let mut best: Option<(u8, [Wire; 3])> = None;
        for first in (1..nodes.len()).filter(|&first| nodes[first] >= newest) {
            self.work += first * first / 2;
            for second in 0..first {
                let (one, other) = (packed[first], packed[second]);
                let quarters = [one & other, one & !other, !one & other, !one & !other & all];
                let is_mixed = |rows: u64| rows & wanted != 0 && rows & !wanted != 0;
                let mixed = quarters.map(|rows| if is_mixed(rows) { rows } else { 0 });
                for (third, last) in packed[..second.max(1)].iter().enumerate() {
                    let unlike = last ^ wanted;
                    let settles = |rows: u64| (rows & unlike == 0) | (rows & !unlike == 0);
                    if mixed.into_iter().fold(true, |all, rows| all & settles(rows)) {
                        let inputs = [first, second, third].map(|index| Wire::new(nodes[index]));
                        let fit =
                            self.cheapest_table(inputs, target, rows).map(|table| (table, inputs));
                        best = best
                            .into_iter()
                            .chain(fit)
                            .min_by_key(|&(table, _)| self.kind.cost(table));
                        if let Some((table, inputs)) =
                            best.filter(|best| self.kind.cost(best.0) == 1)
                        {
                            return Some(self.add(table, inputs));
                        }
                    }
                }
            }
        }
        best.map(|(table, inputs)| self.add(table, inputs))
    }

    fn cheapest_table(&mut self, inputs: [Wire; 3], target: Truth, rows: Truth) -> Option<u8> {
        self.work += 40;
        let (mut ones, mut zeros) = (0u8, 0u8);
        for row in rows.indices() {
            let bit = |wire: Wire| u8::from(self.nodes[wire.node()].holds(row));
            let entry = 1 << (4 * bit(inputs[0]) + 2 * bit(inputs[1]) + bit(inputs[2]));
            *(if target.holds(row) { &mut ones } else { &mut zeros }) |= entry;
            if ones & zeros != 0 {
                return None;
            }
        }
        let free = !(ones | zeros);
        let choices = std::iter::successors(Some(free), |some| Some(some.checked_sub(1)? & free));
        choices.map(|some| ones | some).min_by_key(|&table| self.kind.cost(table))
    }

    /// The signal that leaves the least to say about the two sides, the simpler side low.
    fn choose_split(&mut self, target: Truth, rows: Truth) -> Wire {
        let difficulty = |ones: u32, all: u32| {
            let (share, all) = (ones as f32 / all as f32, all as f32);
            let bits = -all * (share * share.log2() + (1.0 - share) * (1.0 - share).log2());
            if bits.is_nan() { 0.0 } else { 4.0 + bits.powf(1.1) }
        };
        let (all, ones) = (rows.count(), (rows & target).count());
        let noise = 8.0 * self.random();
        let order = if self.splits == Splits::InOrder && all > 16 { 4.0 } else { 0.0 };
        let mut best = (f32::INFINITY, Wire::ZERO);
        for node in 1..self.nodes.len() {
            let side = rows & self.nodes[node];
            let (high_all, high_ones) = (side.count(), (side & target).count());
            if (1..all).contains(&high_all) {
                let low = difficulty(ones - high_ones, all - high_all);
                let high = difficulty(high_ones, high_all);
                let score =
                    low + high + noise * self.random() + order * node.min(self.given) as f32;
                if score < best.0 {
                    best = (score, Wire::new(node).inverted_if(high < low));
                }
            }
        }
        self.work += 40 * self.nodes.len();
        best.1
    }

    fn add(&mut self, table: u8, inputs: [Wire; 3]) -> Wire {
        let plain = |input: usize| match inputs[input] {
            Wire::ZERO => 0,
            Wire::ONES => !0,
            _ => INPUTS[input],
        };
        let table = gate::compose(table, [0, 1, 2].map(plain));
        if self.kind.cost(table) == 1 {
            self.push(table, inputs)
        } else {
            gate::of_two_input_gates(table, inputs, &mut |table, inputs| self.push(table, inputs))
        }
    }

    fn push(&mut self, table: u8, inputs: [Wire; 3]) -> Wire {
        self.nodes.push(Truth::through_gate(table, inputs.map(|input| self.truth(input))));
        self.gates.push((table, inputs));
        Wire::new(self.nodes.len() - 1)
    }

    fn truth(&self, wire: Wire) -> Truth {
        Truth::of_wire(&self.nodes, wire)
    }

    /// From 0 to 1.
    fn random(&mut self) -> f32 {
        self.draws += 1;
        (splitmix(0, self.draws) >> 40) as f32 / (1 << 24) as f32
    }
}
