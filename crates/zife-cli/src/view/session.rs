//! The viewer's universe, with its start and its undo list. A command that fails changes nothing.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use zife::format::Notes;
use zife::render::{Picture, Style};
use zife::{Document, Format, Overrides, Universe, UniverseError};

use super::command::Command;
use super::model;
use crate::number;
use crate::player::{Moment, Player, Speed};

const MOST_UNDOS: usize = 100;
/// The pixels of a cell, at most, in a fitted view: of a whole grid, and where cells can spread.
const LARGEST_CELLS: (u32, u32) = (64, 16);

pub struct Session {
    pub player: Player,
    pub notes: Arc<Notes>,
    pub style: Style,
    /// Where Reset goes back to.
    start: Moment,
    undos: VecDeque<Memory>,
    redos: Vec<Memory>,
    /// The last place of the stroke being drawn, and the state that it draws.
    pen: Option<([i64; 2], u8)>,
    /// The view waits to be fitted until the page has given its size.
    needs_fit: bool,
}

/// All that Undo puts back.
struct Memory {
    now: Moment,
    start: Moment,
    notes: Arc<Notes>,
}

impl Session {
    /// A document without a name of its own is given `name`.
    pub fn new(document: Document, name: &str) -> Result<Self> {
        let player = Player::new(&document.to_universe()?)?;
        Ok(Self {
            start: player.now().clone(),
            player,
            notes: named(document.notes, name),
            style: Style::default(),
            undos: VecDeque::new(),
            redos: Vec::new(),
            pen: None,
            needs_fit: true,
        })
    }

    pub fn open(&mut self, document: Document, name: &str) -> Result<()> {
        self.begin(document.to_universe()?, named(document.notes, name));
        Ok(())
    }

    pub fn document(&self) -> Document {
        Document::of(self.universe(), Notes::clone(&self.notes), Format::default())
    }

    pub fn picture(&self) -> Picture {
        Picture::draw(self.universe(), &self.player.view, self.style)
    }

    pub fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.undos.is_empty(), !self.redos.is_empty())
    }

    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        self.player.view.resize(width, height)?;
        if std::mem::take(&mut self.needs_fit) {
            let is_bounded = self.universe().settings().grid.size().is_some();
            self.player.fit(if is_bounded { LARGEST_CELLS.0 } else { LARGEST_CELLS.1 })?;
        }
        Ok(())
    }

    pub fn obey(&mut self, command: Command) -> Result<()> {
        let player = &mut self.player;
        match command {
            Command::Toggle if !player.is_running() && player.slow_step().is_none() => player.run(),
            Command::Toggle | Command::Pause => player.pause(),
            Command::Step => player.step(),
            Command::Reset => {
                self.remember();
                self.player.show(self.start.clone());
            }
            Command::GoTo { text } => self.go_to(&text)?,
            Command::Speed { index } => player.speed = Speed::new(index),
            Command::Faster { by } => player.speed = player.speed.changed(by),
            Command::ByCell { on } => player.by_cell = on,
            Command::Pan { x, y } => player.view.pan(x, y),
            Command::Zoom { stops, x, y } => player.zoom(stops, x.into(), y.into()),
            Command::Fit => self.needs_fit = true,
            Command::Press { x, y, erase } => self.press([x.into(), y.into()], erase)?,
            Command::Drag { x, y } => self.drag([x.into(), y.into()])?,
            Command::Clear => {
                self.begin(model::emptied(self.universe())?, Arc::default());
                self.needs_fit = false;
            }
            Command::Undo => {
                let present = self.undos.pop_back().map(|memory| self.recall(memory));
                self.redos.extend(present);
            }
            Command::Redo => {
                let present = self.redos.pop().map(|memory| self.recall(memory));
                self.undos.extend(present);
            }
            Command::Pattern { text } => {
                ensure!(!text.contains(':'), "there is no built-in pattern called '{text}'");
                let Document { pattern, notes, .. } =
                    Document::built_in(&text, &Overrides::default())?;
                self.begin(model::with_classic(self.universe(), pattern)?, notes.into());
            }
            Command::Soup { side } => {
                self.begin(
                    model::with_soup(self.universe(), side)?,
                    named(Notes::default(), "soup"),
                );
            }
            Command::Rule { text } => self.remodel(|old| model::with_rule(old, &text))?,
            Command::Grid { text } => self.remodel(|old| model::with_grid(old, &text))?,
            Command::Order { text } => self.remodel(|old| model::with_order(old, &text))?,
        }
        Ok(())
    }

    fn universe(&self) -> &Universe {
        &self.player.now().universe
    }

    fn memory(&self) -> Memory {
        let (now, notes) = (self.player.now().clone(), Arc::clone(&self.notes));
        Memory { now, start: self.start.clone(), notes }
    }

    /// Pauses, and makes the present what Undo goes back to.
    fn remember(&mut self) {
        self.player.halt();
        if self.undos.len() >= MOST_UNDOS {
            self.undos.pop_front();
        }
        self.undos.push_back(self.memory());
        self.redos.clear();
    }

    /// Goes to a memory, and returns the present that it left.
    fn recall(&mut self, memory: Memory) -> Memory {
        self.player.halt();
        let present = self.memory();
        self.needs_fit = !Arc::ptr_eq(&memory.notes, &self.notes);
        self.player.show(memory.now);
        (self.start, self.notes) = (memory.start, memory.notes);
        present
    }

    fn begin(&mut self, universe: Universe, notes: Arc<Notes>) {
        self.remember();
        self.start = Moment::of(&universe, 0);
        self.player.show(self.start.clone());
        (self.notes, self.needs_fit) = (notes, true);
    }

    /// Changes the start too, so that Reset tries the same cells under the new model.
    fn remodel(&mut self, change: impl Fn(&Universe) -> Result<Universe>) -> Result<()> {
        let (now, was_running) = (change(self.universe())?, self.player.is_running());
        let start = model::with_settings_of(&self.start.universe, &now);
        self.needs_fit = now.settings().grid != self.universe().settings().grid;
        self.remember();
        self.start = Moment::of(start.as_ref().unwrap_or(&now), 0);
        self.player.show(Moment::of(&now, 0));
        if was_running {
            self.player.run();
        }
        Ok(())
    }

    fn go_to(&mut self, text: &str) -> Result<()> {
        let wanted =
            number::count(text).map_err(|advice| anyhow!(advice)).context("no such generation")?;
        let first = self.start.universe.generation();
        ensure!(wanted >= *first, "this pattern starts at generation {first}");
        self.player.pause();
        if wanted < *self.universe().generation() {
            self.obey(Command::Reset)?;
        }
        self.player.go_to(&wanted);
        Ok(())
    }

    fn press(&mut self, place: [i64; 2], erase: bool) -> Result<()> {
        self.pen = None;
        ensure!(
            self.player.view.zoom().level() == 0,
            "zoom in to draw: a pixel is many cells here"
        );
        self.remember();
        let (x, y) = self.player.view.cell_at(place[0], place[1]);
        self.pen = Some((place, u8::from(!erase && self.universe().cell(x, y) != 1)));
        self.drag(place)
    }

    fn drag(&mut self, to: [i64; 2]) -> Result<()> {
        let Some((from, state)) = self.pen else { return Ok(()) };
        self.pen = Some((to, state));
        let Moment { mut universe, turns, .. } = self.player.now().clone();
        let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
        for step in 0..=steps {
            let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step / steps);
            let (x, y) = self.player.view.cell_at(x, y);
            match universe.set_cell(x, y, state) {
                Ok(()) | Err(UniverseError::OutsideGrid { .. }) => {}
                Err(error) => return Err(error.into()),
            }
        }
        let drawn = Moment::of(&universe, turns);
        if turns == 0 && universe.generation() == self.start.universe.generation() {
            self.start = drawn.clone();
        }
        self.player.show(drawn);
        Ok(())
    }
}

fn named(notes: Notes, name: &str) -> Arc<Notes> {
    let given = (!name.is_empty()).then(|| name.into());
    Arc::new(Notes { name: notes.name.or(given), ..notes })
}
