//! Decides, from measured progress, when to try HashLife and when to give it up.
//!
//! The tiles' speed predicts how long they would take over the whole run. HashLife may *lose* a
//! share of that time, where a loss is time spent beyond what the tiles would have needed.
//! So a long run tries it almost at once, and a run that it cannot help is delayed only a little.
//! All times are in seconds.

/// The share of the rest of a run that HashLife may lose.
const RISK: f64 = 1.0 / 4.0;
/// The most that one trial may lose early in a run: on chaos, HashLife fills memory quickly.
const LONGEST_TRIAL: f64 = 2.0;
/// A shorter trial shows little but the cost of starting.
const SHORTEST_TRIAL: f64 = 0.006;
const SHORTEST_TURN: f64 = 0.000_2;
/// Chaos is dying down while each turn leaves less than these shares. In a fresh soup only the
/// population falls, and in an old one only the awake area.
const SETTLING_AWAKE: f64 = 0.92;
const SETTLING_POPULATION: f64 = 0.98;

/// Some soups show neither at first, so a crowded pattern waits for this many generations.
const YOUTH: f64 = 1024.0;
const CROWDED: f64 = 0.2;

/// How lively a pattern is, in cells.
#[derive(Clone, Copy)]
pub(super) struct Activity {
    pub(super) awake: f64,
    pub(super) population: f64,
}

/// Some measured work.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub(super) seconds: f64,
    pub(super) generations: f64,
}

pub(super) struct Ledger {
    /// What a generation takes on the tiles.
    tiles_pace: f64,
    /// The same for each awake tile, as the last turn measured it.
    pace_per_tile: f64,
    /// The tiles run in turns, each at least half as many generations as all before, and are judged
    /// after each.
    turn: Work,
    /// The generations of all finished turns, and what the last one left.
    generations: f64,
    activity: Option<Activity>,
    /// The time on any engine, and how much of it finished trials have lost.
    spent: f64,
    lost: f64,
    /// The time in earlier calls to advance. A caller that came back will likely come again.
    earlier: f64,
    /// What the present trial may lose.
    stake: f64,
    /// How long the present trial has run, and what it has lost, which may be negative.
    trial: f64,
    loss: f64,
    /// About the time to move the cells from one engine to the other.
    moving: f64,
}

impl Ledger {
    pub(super) fn new() -> Self {
        Self {
            tiles_pace: 0.0,
            pace_per_tile: f64::INFINITY,
            turn: Work::default(),
            generations: 0.0,
            activity: None,
            spent: 0.0,
            lost: 0.0,
            earlier: 0.0,
            stake: 0.0,
            trial: 0.0,
            loss: 0.0,
            moving: 0.0,
        }
    }

    pub(super) fn begin_call(&mut self) {
        self.earlier = self.spent;
    }

    /// Notes some work on the tiles, and tells whether it ends their turn.
    pub(super) fn tiles_ran(&mut self, work: Work) -> bool {
        self.spent += work.seconds;
        self.turn.seconds += work.seconds;
        self.turn.generations += work.generations;
        self.turn.seconds >= SHORTEST_TURN.max(self.moving)
            && self.turn.generations >= (self.generations / 2.0).max(4.0)
    }

    /// Ends the tiles' turn, and tells whether to try HashLife with `left` generations to go.
    pub(super) fn end_turn(&mut self, now: Activity, moving: f64, left: f64) -> bool {
        let Work { seconds, generations } = std::mem::take(&mut self.turn);
        self.generations += generations;
        // A turn in which the process was kept waiting would overrate the whole run.
        let (pace, tiles) = (seconds / generations, now.awake.max(1.0));
        let before = std::mem::replace(&mut self.pace_per_tile, pace / tiles);
        self.tiles_pace = pace.min(before * tiles);
        self.moving = moving;
        // Dying chaos is the tiles' best case and HashLife's worst, and it does not last.
        let is_steady = self.activity.replace(now).is_some_and(|before| {
            now.awake >= SETTLING_AWAKE * before.awake
                && now.population >= SETTLING_POPULATION * before.population
        });
        let is_fresh = self.generations < YOUTH && now.population > CROWDED * now.awake;
        self.stake = self.affordable(left);
        // A trial forgets all that the last one learnt, so it must be much longer.
        is_steady && !is_fresh && self.stake >= (SHORTEST_TRIAL + 2.0 * moving).max(2.0 * self.lost)
    }

    /// What a trial that starts now may lose.
    fn affordable(&self, left: f64) -> f64 {
        let rest = left * self.tiles_pace + self.earlier;
        (RISK * rest - self.lost).min(LONGEST_TRIAL + 2.0 * self.moving + self.spent)
    }

    /// Notes some work on HashLife, and tells whether it has lost all that it may.
    pub(super) fn hashlife_ran(&mut self, work: Work, left: f64) -> bool {
        self.spent += work.seconds;
        self.trial += work.seconds;
        // A gain counts for a while, as a long step shows nothing until it ends.
        self.loss =
            (self.loss + work.seconds - work.generations * self.tiles_pace).max(-self.trial);
        self.stake = self.stake.max(self.affordable(left));
        self.loss > self.stake.max(SHORTEST_TRIAL + self.moving)
    }

    /// Notes that the caller took the whole pattern, as a viewer does after every step.
    /// From the tiles, that takes about as long as a move.
    pub(super) fn hashlife_was_read(&mut self, seconds: f64) {
        self.loss = (self.loss + seconds - self.moving).max(-self.trial);
    }

    /// Takes a new estimate of the tiles, and tells whether HashLife has lost even by that.
    pub(super) fn reconsider(&mut self, tiles_pace: f64, moving: f64) -> bool {
        // A pattern that has grown would have slowed the tiles too, so the trial starts afresh.
        if tiles_pace > 2.0 * self.tiles_pace {
            (self.tiles_pace, self.loss) = (tiles_pace, 0.0);
        }
        self.moving = moving;
        self.loss > moving
    }

    /// Notes that HashLife must go on for now, however it does.
    pub(super) fn extend_trial(&mut self) {
        self.loss = -self.trial;
    }

    pub(super) fn end_trial(&mut self) {
        let loss = std::mem::take(&mut self.loss).max(0.0) + self.moving;
        (self.lost, self.trial) = (self.lost + loss, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEADY: Activity = Activity { awake: 100.0, population: 5.0 };

    /// The seconds for a run in which the tiles take a microsecond a generation, and HashLife
    /// takes `pace` once it has learnt the pattern, which it must do again in each trial.
    fn simulate(mut left: f64, learning: f64, pace: f64) -> f64 {
        let (mut ledger, mut on_tiles) = (Ledger::new(), true);
        while left > 0.0 {
            let seconds = 1e-4;
            let speed = if on_tiles { 1e6 } else { f64::from(ledger.trial > learning) / pace };
            let work = Work { seconds, generations: seconds * speed };
            left -= work.generations;
            if on_tiles {
                on_tiles = !(ledger.tiles_ran(work) && ledger.end_turn(STEADY, 1e-4, left));
            } else if ledger.hashlife_ran(work, left) {
                ledger.end_trial();
                on_tiles = true;
            }
        }
        ledger.spent
    }

    #[test]
    fn chaos_is_delayed_only_a_little() {
        for generations in [1e3, 1e5, 1e7, 1e8] {
            assert!(simulate(generations, 0.0, 1e-5) < 1.26e-6 * generations + 1e-4);
        }
    }

    #[test]
    fn a_regular_pattern_moves_at_once() {
        for learning in [0.002, 0.1, 1.5] {
            assert!(simulate(1e12, learning, 1e-18) < learning + 0.001);
        }
    }

    #[test]
    fn a_watched_pattern_stays_where_it_is_cheap_to_read() {
        let leaves = |reading| {
            let mut ledger = Ledger::new();
            ledger.reconsider(2e-4, 0.05);
            (0..1000).any(|_| {
                ledger.hashlife_was_read(reading);
                ledger.hashlife_ran(Work { seconds: 0.002, generations: 1.0 }, 0.0)
            })
        };
        assert_eq!([0.001, 0.1].map(leaves), [false, true]);
    }

    #[test]
    fn dying_chaos_stays_on_the_tiles() {
        let mut ledger = Ledger::new();
        let moves = [(9.0, 9.0), (9.0, 7.0), (4.0, 7.0), (3.9, 7.0)].map(|(awake, population)| {
            ledger.tiles_ran(Work { seconds: 1.0, generations: 1000.0 });
            ledger.end_turn(Activity { awake, population }, 0.001, 1e12)
        });
        assert_eq!(moves, [false, false, false, true]);
    }
}
