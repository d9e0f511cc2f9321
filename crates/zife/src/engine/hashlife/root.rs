//! The square that holds every cell: framing it with empty space, and its single cells.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::store::Store;
use super::{BASE_LEVEL, EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Poll, Stop};
use crate::pattern::Bitmap;

/// A branch of some level. It is always centred on the same point.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub(super) id: Id,
    pub(super) level: u32,
}

impl Root {
    /// The distance from the centre to an edge.
    pub(super) fn radius(self) -> BigInt {
        BigInt::from(1) << (self.level - 1)
    }

    /// The same cells in a square of a higher level.
    pub(super) fn widened(self, store: &mut Store, level: u32, poll: Poll) -> Result<Self, Stop> {
        store.make_room(0, 4 * (level - self.level) as usize + 1, &[self.id], poll)?;
        let mut quarters = store.branches().quarters(self.id).to_vec();
        for _ in self.level..level {
            let mut framed = [[EMPTY; 4]; 4];
            quarters.drain(..).enumerate().for_each(|(i, id)| framed[i][3 - i] = id);
            store.intern_branches(&framed, &mut quarters);
        }
        Ok(Self { id: store.branch([0, 1, 2, 3].map(|i| quarters[i])), level })
    }

    /// The same cells in the smallest square.
    pub(super) fn trimmed(self, store: &mut Store, poll: Poll) -> Result<Self, Stop> {
        store.grow(0, 1, poll)?;
        let (branches, mut level) = (store.branches(), self.level);
        let mut quarters = branches.quarters(self.id);
        let is_framed = |(i, &id): (usize, &Id)| {
            (0..4).all(|corner| corner == 3 - i || branches.quarters(id)[corner] == EMPTY)
        };
        while level > BASE_LEVEL && quarters.iter().enumerate().all(is_framed) {
            (quarters, level) = (branches.centre(quarters), level - 1);
        }
        Ok(Self { id: store.branch(quarters), level })
    }

    /// The same cells but for one, whose place is counted from the centre.
    pub(super) fn with_cell(
        self,
        store: &mut Store,
        place: [BigInt; 2],
        state: u8,
    ) -> Result<Self, Stop> {
        let level = self.level.max(place[0].bits().max(place[1].bits()) as u32 + 1);
        let root = self.widened(store, level, &mut || Ok(()))?;
        let [x, y] = place.map(|place| place + root.radius());
        store.grow(1, level as usize, &mut || Ok(()))?;

        let (mut id, mut path) = (root.id, Vec::new());
        for bit in (LEAF_LEVEL..level).rev().map(u64::from) {
            let quarter = 2 * usize::from(y.bit(bit)) + usize::from(x.bit(bit));
            path.push((store.branches().quarters(id), quarter));
            id = store.branches().quarters(id)[quarter];
        }
        let [x, y] =
            [x, y].map(|place| place.iter_u32_digits().next().unwrap_or(0) as usize % LEAF_SIDE);
        let mut rows = store.leaf(id).to_vec();
        for (plane, row) in rows.iter_mut().skip(y).step_by(LEAF_SIDE).enumerate() {
            *row = *row & !(1 << x) | u16::from(state >> plane & 1) << x;
        }
        let id = path.into_iter().rfold(store.add_leaf(&rows), |id, (mut quarters, quarter)| {
            quarters[quarter] = id;
            store.branch(quarters)
        });
        Ok(Self { id, level })
    }

    /// Fills `window`, whose top left is counted from the centre.
    pub(super) fn paint(self, store: &Store, window: &mut Bitmap, corner: [BigInt; 2]) {
        let [x, y] = corner.map(|corner| -corner - self.radius());
        let mut squares = vec![(self, x, y)];
        // Far up the tree, places need big numbers, but at most four squares meet the window.
        while let Some((Self { id, level }, x, y)) = squares.pop() {
            let side = BigInt::from(1) << level;
            let meets = |start: &BigInt, length: usize| {
                (start + &side).is_positive() && *start < length.into()
            };
            if id == EMPTY || !meets(&x, window.width()) || !meets(&y, window.height()) {
                continue;
            }
            if level < 62
                && let Some((x, y)) = x.to_i64().zip(y.to_i64())
            {
                paint_near(store, window, id, level, x, y);
                continue;
            }
            for (i, id) in store.branches().quarters(id).into_iter().enumerate() {
                let square = Self { id, level: level - 1 };
                squares.push((square, &x + &side * (i % 2) / 2, &y + &side * (i / 2) / 2));
            }
        }
    }
}

fn paint_near(store: &Store, window: &mut Bitmap, id: Id, level: u32, x: i64, y: i64) {
    let meets = |start: i64, length: usize| start + (1 << level) > 0 && start < length as i64;
    if id == EMPTY || !meets(x, window.width()) || !meets(y, window.height()) {
        return;
    }
    if level == LEAF_LEVEL {
        for (index, &cells) in store.leaf(id).iter().enumerate() {
            window.or_word_at(index / LEAF_SIDE, x, y + (index % LEAF_SIDE) as i64, cells.into());
        }
        return;
    }
    let half = 1 << (level - 1);
    for (i, id) in (0..).zip(store.branches().quarters(id)) {
        paint_near(store, window, id, level - 1, x + half * (i % 2), y + half * (i / 2));
    }
}
