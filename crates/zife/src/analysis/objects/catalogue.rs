//! Splits things that repeat into the objects that apgsearch would count, and remembers how.
//!
//! An *island* is a set of cells that touch, in one generation or from one to the next. Something
//! is several objects if its islands can be shared out into groups that each do the same alone.

use hashbrown::HashMap;

use super::ash::Ash;
use super::cells::{Cell, Sets, for_each_near, normalised};
use super::code::Speller;
use super::law::Law;
use super::orbit::Orbit;

/// With more islands than this, only single islands are tried as a group.
const MOST_ISLANDS: usize = 12;
/// The most cells to remember, over all shapes.
const REMEMBERED: usize = 1 << 22;

/// The objects met so far under one two-state rule. An object is known by its number here.
pub(crate) struct Catalogue {
    pub(crate) law: Law,
    speller: Speller,
    codes: Vec<String>,
    numbers: HashMap<String, usize>,
    shapes: HashMap<Vec<Cell>, Vec<usize>>,
    remembered: usize,
}

impl Catalogue {
    pub(crate) fn new(law: Law) -> Self {
        let (speller, (codes, numbers, shapes)) = (Speller::new(law.rule()), Default::default());
        Self { law, speller, codes, numbers, shapes, remembered: 0 }
    }

    pub(crate) fn code(&self, number: usize) -> &str {
        &self.codes[number]
    }

    /// Adds to `found` the objects in some cells, which are known to repeat when alone.
    pub(crate) fn look_up(&mut self, cells: &[Cell], found: &mut Vec<usize>) {
        let shape: Vec<_> = normalised(cells).collect();
        if let Some(objects) = self.shapes.get(&shape) {
            return found.extend(objects);
        }
        let orbit = Orbit::of(&mut self.law, shape.clone(), usize::MAX).expect("the cells repeat");
        let first = found.len();
        match split(&mut self.law, &orbit) {
            Some(groups) => groups.iter().for_each(|group| self.look_up(group, found)),
            None => found.push(self.number(self.spell(&orbit))),
        }
        self.remembered += shape.len();
        if self.remembered > REMEMBERED {
            (self.shapes, self.remembered) = Default::default();
        }
        self.shapes.insert(shape, found[first..].to_vec());
    }

    pub(crate) fn objects(&mut self, ash: &Ash) -> Vec<usize> {
        let mut found = Vec::new();
        ash.orbits.iter().for_each(|orbit| self.look_up(&orbit.phases[0], &mut found));
        found
    }

    fn spell(&self, orbit: &Orbit) -> String {
        let best = orbit.phases.iter().fold(None, |best, phase| self.speller.improve(best, phase));
        let (period, population) = (orbit.period() as u64, orbit.phases[0].len() as u64);
        Speller::code(best, period, orbit.shift != [0, 0], population)
    }

    pub(crate) fn number(&mut self, code: String) -> usize {
        *self.numbers.entry(code).or_insert_with_key(|code| {
            self.codes.push(code.clone());
            self.codes.len() - 1
        })
    }
}

/// The first phase of two or more groups that each do the same alone, if there are any.
fn split(law: &mut Law, orbit: &Orbit) -> Option<Vec<Vec<Cell>>> {
    let apart = Islands::new(orbit, law.range(), 2 * law.range());
    if apart.count > 1 {
        return Some(apart.each());
    }
    let islands = Islands::new(orbit, law.range(), law.range());
    if islands.count == 1 {
        return None;
    }
    let mut stands = |chosen: &dyn Fn(usize) -> bool| islands.stand_alone(law, chosen);
    let standing: Vec<_> = (0..islands.count).filter(|&one| stands(&|it| it == one)).collect();
    if standing.len() == islands.count {
        return Some(islands.each());
    }
    if islands.count > MOST_ISLANDS {
        let one = standing.into_iter().find(|&one| stands(&|it| it != one))?;
        return Some(vec![islands.cells(0, |it| it == one), islands.cells(0, |it| it != one)]);
    }
    let (all, has) = ((1 << islands.count) - 1, |group: u32, island| group >> island & 1 == 1);
    let groups: Vec<_> = (1..all).filter(|&group| stands(&|it| has(group, it))).collect();
    // Four groups are enough to colour any map.
    let parts = (2..=4).find_map(|parts| partition(all, parts, &groups))?;
    Some(parts.into_iter().map(|group| islands.cells(0, |it| has(group, it))).collect())
}

/// Some of the `groups`, which are in order, that hold each of the `islands` once.
fn partition(islands: u32, parts: usize, groups: &[u32]) -> Option<Vec<u32>> {
    if parts == 1 {
        return groups.binary_search(&islands).ok().map(|_| vec![islands]);
    }
    let first = islands & islands.wrapping_neg();
    let fitting = groups.iter().filter(|&group| group & first != 0 && group & !islands == 0);
    fitting.copied().find_map(|group| {
        Some([partition(islands ^ group, parts - 1, groups)?, vec![group]].concat())
    })
}

/// The cells of each phase, and of the first again a period later, with the island of each.
struct Islands {
    phases: Vec<Vec<(Cell, usize)>>,
    count: usize,
}

impl Islands {
    /// Cells belong together within `reach` in one generation, and `range` in successive ones.
    fn new(orbit: &Orbit, range: i64, reach: i64) -> Self {
        let period = orbit.period();
        let phases: Vec<Vec<_>> = (0..=period).map(|phase| orbit.at(phase).collect()).collect();
        let mut firsts = vec![0];
        (0..period).for_each(|phase| firsts.push(firsts[phase] + phases[phase].len()));
        let mut sets = Sets::new(std::mem::take(&mut firsts[period]));
        for phase in 0..period {
            for (other, reach) in [(phase, reach), (phase + 1, range)] {
                for_each_near(&phases[phase], &phases[other], reach, |one, near| {
                    sets.join(firsts[phase] + one, firsts[other] + near);
                });
            }
        }
        let (labels, count) = sets.labels();
        let label = |(cells, first): (Vec<_>, usize)| {
            cells.into_iter().zip(labels[first..].iter().copied()).collect()
        };
        Self { phases: phases.into_iter().zip(firsts).map(label).collect(), count }
    }

    fn cells(&self, phase: usize, chosen: impl Fn(usize) -> bool) -> Vec<Cell> {
        let cells = self.phases[phase].iter().filter(|&&(_, island)| chosen(island));
        cells.map(|&(cell, _)| cell).collect()
    }

    /// The first phase of each island.
    fn each(&self) -> Vec<Vec<Cell>> {
        let mut islands = vec![Vec::new(); self.count];
        self.phases[0].iter().for_each(|&(cell, island)| islands[island].push(cell));
        islands
    }

    /// Whether some islands do the same without the others.
    fn stand_alone(&self, law: &mut Law, chosen: &dyn Fn(usize) -> bool) -> bool {
        (1..self.phases.len())
            .all(|phase| law.step(&self.cells(phase - 1, chosen)) == self.cells(phase, chosen))
    }
}
