//! A universe that runs while someone watches: what `zife play` and `zife view` share.
//!
//! What is shown is always a [`Moment`], a copy that shares its cells. The engine works on the next
//! one meanwhile, in a [`Job`]. Only [`Player::tick`] keeps a run going, so it rests when unwatched.

mod job;
mod speed;

use std::time::{Duration, Instant};

use anyhow::Result;
use zife::render::{Options, RenderError, View, Zoom};
use zife::{BigUint, Universe};

use self::job::{Job, Step};
pub use self::job::{Moment, has_turns, round};
pub use self::speed::Speed;

/// How long a control waits for a step, before it goes on without it.
const PATIENCE: Duration = Duration::from_millis(100);
/// A step is called slow after this long.
const SLOW: Duration = Duration::from_millis(300);

pub struct Player {
    pub view: View,
    pub speed: Speed,
    /// Whether steps count single cells, in an order that has turns.
    pub by_cell: bool,
    /// Why the last step failed, until someone takes it.
    pub error: Option<anyhow::Error>,
    now: Moment,
    /// It rises whenever `now` changes.
    version: u64,
    /// The same universe as `now`, with the engine that has been running it.
    warm: Option<Universe>,
    job: Option<Job>,
    /// When the next step is due, if it is running.
    due: Option<Instant>,
}

impl Player {
    pub fn new(universe: &Universe) -> Result<Self> {
        let options = Options { size: Some((1, 1)), ..Options::default() };
        Ok(Self {
            view: options.view(&universe.settings().grid, None)?,
            speed: Speed::USUAL,
            by_cell: false,
            error: None,
            now: Moment::of(universe, 0),
            version: 1,
            warm: None,
            job: None,
            due: None,
        })
    }

    pub fn now(&self) -> &Moment {
        &self.now
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn is_running(&self) -> bool {
        self.due.is_some()
    }

    pub fn is_stepping(&self) -> bool {
        self.job.is_some()
    }

    pub fn steps_by_cell(&self) -> bool {
        self.by_cell && has_turns(self.now.universe.settings())
    }

    /// The generation that a slow step has reached.
    pub fn slow_step(&self) -> Option<BigUint> {
        self.job.as_ref().filter(|job| job.began.elapsed() > SLOW).map(Job::generation)
    }

    /// Takes in a finished step, and starts the next if it is due. Call it before each frame.
    pub fn tick(&mut self) {
        self.collect(Duration::ZERO);
        let now = Instant::now();
        if let Some(due) = self.due.filter(|&due| due <= now && self.job.is_none()) {
            self.due = Some(now.max(due + self.speed.interval()));
            self.start(self.next_step());
        }
    }

    pub fn run(&mut self) {
        self.due.get_or_insert_with(Instant::now);
    }

    /// Stops running, and cuts short a step that is slow.
    pub fn pause(&mut self) {
        self.due = None;
        if self.slow_step().is_none() {
            self.collect(PATIENCE);
        }
        self.job.iter().for_each(Job::cancel);
        self.collect(PATIENCE);
        self.job = None;
    }

    /// Stops at the moment that is shown, and throws away a step in progress.
    pub fn halt(&mut self) {
        (self.due, self.job) = (None, None);
    }

    /// Pauses, and takes one step of the speed's length.
    pub fn step(&mut self) {
        self.pause();
        self.start(self.next_step());
        self.collect(PATIENCE);
    }

    /// Pauses, and sets off for a generation that is not yet past.
    pub fn go_to(&mut self, generation: &BigUint) {
        self.pause();
        if generation > self.now.universe.generation() {
            self.start(Step::Generations(generation - self.now.universe.generation()));
            self.collect(PATIENCE);
        }
    }

    /// Puts another moment in the place of this one. A run goes on from there.
    pub fn show(&mut self, moment: Moment) {
        (self.now, self.warm, self.job) = (moment, None, None);
        self.version += 1;
    }

    /// Centres the grid or the pattern, with cells of at most `largest` pixels.
    pub fn fit(&mut self, largest: u32) -> Result<(), RenderError> {
        let (universe, (width, height)) = (&self.now.universe, self.view.size());
        let window = Options::window_around(&universe.settings().grid, universe.bounds());
        let room = (width - width / 16, height - height / 16);
        self.view = View::centred(&window, Zoom::fitting(&window, room, largest), (width, height))?;
        Ok(())
    }

    /// Zooms in by some stops, or out by a negative number, around a place.
    pub fn zoom(&mut self, stops: i8, x: i64, y: i64) {
        let next = if stops > 0 { Zoom::closer } else { Zoom::farther };
        let zoom = (0..stops.unsigned_abs()).fold(self.view.zoom(), |zoom, _| next(zoom));
        self.view.zoom_at(zoom, x, y);
    }

    /// The speed in words.
    pub fn pace(&self) -> String {
        self.speed.describe(if self.steps_by_cell() { "cells" } else { "gen" })
    }

    fn next_step(&self) -> Step {
        let length = self.speed.step(self.now.universe.generation());
        if self.steps_by_cell() { Step::Turns(length) } else { Step::Generations(length) }
    }

    fn start(&mut self, step: Step) {
        let universe = self.warm.take().unwrap_or_else(|| self.now.universe.clone());
        self.job = Some(Job::start(universe, self.now.turns, step));
    }

    fn collect(&mut self, patience: Duration) {
        match self.job.as_ref().and_then(|job| job.wait(patience)) {
            None => {}
            Some(Ok((universe, moment))) => {
                self.show(moment);
                self.warm = Some(universe);
            }
            Some(Err(error)) => (self.error, self.job, self.due) = (Some(error), None, None),
        }
    }
}

/// A count for a status line: grouped by thousands, or rounded if that would be long.
pub fn short_count(count: &BigUint) -> String {
    let digits = count.to_string();
    match digits.len() {
        ..=15 => {
            let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
            groups.collect::<Vec<_>>().join(",")
        }
        _ if count.count_ones() == 1 => format!("2^{}", count.bits() - 1),
        length => format!("{}.{}e{}", &digits[..1], &digits[1..5], length - 1),
    }
}
