//! Tiles whose windows reach off the grid. Along a bounded axis, the grid starts at 0.
//!
//! Joins may turn or mirror what lies beyond them, and a rule need not be symmetric. So these
//! tiles advance one generation at a time, with the cells just off the grid filled in each time.

use std::ops::Range;

use hashbrown::HashMap;

use super::batch::{self, Batch, Kernel};
use super::map::{self, Id, Links, MISSING, Map};
use super::tile::{EMPTY, HEIGHT, MARGIN, Place, Rows, WIDTH, WINDOW_HEIGHT, WINDOW_WIDTH, Window};
use crate::Grid;
use crate::grid::Surface;

/// How a tile meets the edges of the grid.
pub(super) struct Edge {
    /// The tile's cells that are on the grid.
    inside: Rows,
    pub(super) seams: Vec<Seam>,
}

/// A tile that a window sees across a join.
pub(super) struct Seam {
    pub(super) place: Place,
    /// For each cell just off the grid, its x and y in the window, and in the other tile's.
    copies: Vec<[u8; 4]>,
}

impl Edge {
    /// About the memory that one takes.
    pub(super) const BYTES: usize = 1000;

    pub(super) fn touches_grid(Place { x, y }: Place, grid: &Grid) -> bool {
        !on_grid(x, WIDTH, grid.width).is_empty() && !on_grid(y, HEIGHT, grid.height).is_empty()
    }

    /// There is none for a tile whose window lies on the grid.
    pub(super) fn at(place: Place, grid: &Grid) -> Option<Self> {
        let (left, top) = (place.x - MARGIN as i64, place.y - MARGIN as i64);
        let seen =
            [on_grid(left, WINDOW_WIDTH, grid.width), on_grid(top, WINDOW_HEIGHT, grid.height)];
        if seen == [0..WINDOW_WIDTH, 0..WINDOW_HEIGHT] {
            return None;
        }
        // From here on, columns and rows are the window's.
        let own = |seen: &Range<usize>, side| seen.start.max(MARGIN)..seen.end.min(MARGIN + side);
        let (columns, rows) = (own(&seen[0], WIDTH), own(&seen[1], HEIGHT));
        let mut edge = Self { inside: EMPTY, seams: Vec::new() };
        let row = ((1 << columns.len()) - 1) << columns.start;
        edge.inside[rows.start - MARGIN..rows.end - MARGIN].fill(row);
        for y in rows.start - MARGIN..rows.end + MARGIN {
            for x in columns.start - MARGIN..columns.end + MARGIN {
                if !(seen[0].contains(&x) && seen[1].contains(&y))
                    && let Some((from_x, from_y)) = cell_at(grid, left + x as i64, top + y as i64)
                {
                    let seam = edge.seam(Place::of_cell(from_x, from_y));
                    if (columns.start - 1..=columns.end).contains(&x)
                        && (rows.start - 1..=rows.end).contains(&y)
                    {
                        let from = [from_x - seam.place.x, from_y - seam.place.y];
                        let [from_x, from_y] = from.map(|offset| offset as usize + MARGIN);
                        seam.copies.push([x, y, from_x, from_y].map(|number| number as u8));
                    }
                }
            }
        }
        Some(edge)
    }

    fn seam(&mut self, place: Place) -> &mut Seam {
        let index = self.seams.iter().position(|seam| seam.place == place).unwrap_or_else(|| {
            self.seams.push(Seam { place, copies: Vec::new() });
            self.seams.len() - 1
        });
        &mut self.seams[index]
    }
}

/// Which of some cells in a line are on the grid, counted from the first.
fn on_grid(first: i64, count: usize, side: Option<usize>) -> Range<usize> {
    let index = |place: i64| (place - first).clamp(0, count as i64) as usize;
    side.map_or(0..count, |side| index(0)..index(side as i64))
}

/// The cell that stands at a place off the grid, which may be a tube.
fn cell_at(grid: &Grid, x: i64, y: i64) -> Option<(i64, i64)> {
    if grid.size().is_some() {
        return grid.cell_at(x, y).map(|(x, y)| (x as i64, y as i64));
    }
    let wrapped =
        |place: i64, side: Option<usize>| side.map_or(place, |side| place.rem_euclid(side as i64));
    (grid.surface != Surface::Box).then(|| (wrapped(x, grid.width), wrapped(y, grid.height)))
}

/// A copy of some tiles and of all that their windows see, numbered afresh.
pub(super) struct Region<'a> {
    planes: usize,
    cells: Vec<Rows>,
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    links: Links,
    edge: Option<&'a Edge>,
    /// The tile at the far side of each seam.
    across: Vec<Id>,
}

impl<'a> Region<'a> {
    pub(super) fn around(tiles: &[Id], map: &'a Map) -> Self {
        let across = |id| map.across(id).map(|place| map.find(place));
        let near =
            tiles.iter().flat_map(|&id| map.links[id as usize].into_iter().chain(across(id)));
        let (mut ids, mut numbers) = (Vec::new(), HashMap::with_capacity(2 * tiles.len()));
        for id in [MISSING].iter().chain(tiles).copied().chain(near) {
            numbers.entry(id).or_insert_with(|| {
                ids.push(id);
                ids.len() as Id - 1
            });
        }
        // What lies farther off is taken as empty. The error has no time to reach `tiles`.
        let number = |id: Id| numbers.get(&id).copied().unwrap_or(MISSING);
        let member = |&id: &Id| Member {
            links: map.links[id as usize].map(number),
            edge: map.edges.get(&id),
            across: across(id).map(number).collect(),
        };
        Self {
            planes: map.planes,
            cells: ids.iter().flat_map(|&id| map.tile(id)).copied().collect(),
            members: ids[1..].iter().map(member).collect(),
        }
    }

    /// The planes of each tile that the region was made around, some generations on.
    ///
    /// Generations take turns among the `kernels`.
    pub(super) fn after(
        mut self,
        generations: usize,
        kernels: &[Kernel],
        batch: &mut Batch,
    ) -> Vec<Rows> {
        for kernel in kernels.iter().cycle().take(generations) {
            let mut next = Vec::with_capacity(self.cells.len());
            next.resize(self.planes, EMPTY);
            for members in self.members.chunks(kernel.width()) {
                let first = (next.len() / self.planes) as Id;
                for (slot, member) in members.iter().enumerate() {
                    for (plane, windows) in batch.windows().iter_mut().enumerate() {
                        let window = self.window(first + slot as Id, member, plane);
                        batch::put_window(windows, slot, &window);
                    }
                }
                kernel.run(batch, 0);
                for (slot, member) in members.iter().enumerate() {
                    next.extend((0..self.planes).map(|plane| {
                        let mut rows = kernel.midway(batch, slot, plane, 1);
                        if let Some(Edge { inside, .. }) = member.edge {
                            rows.iter_mut().zip(inside).for_each(|(row, inside)| *row &= inside);
                        }
                        rows
                    }));
                }
            }
            self.cells = next;
        }
        self.cells.split_off(self.planes)
    }

    fn window(&self, id: Id, member: &Member, plane: usize) -> Window {
        let mut window = map::window(&self.cells, self.planes, plane, id, &member.links);
        let seams = member.edge.into_iter().flat_map(|edge| &edge.seams);
        for (seam, &other) in seams.zip(&member.across).filter(|&(_, &other)| other != MISSING) {
            let rows = &self.cells[other as usize * self.planes + plane];
            for &[x, y, from_x, from_y] in &seam.copies {
                window[usize::from(y)] |= (rows[usize::from(from_y) - MARGIN] >> from_x & 1) << x;
            }
        }
        window
    }
}
