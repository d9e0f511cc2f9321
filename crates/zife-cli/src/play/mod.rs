//! `zife play`: a pattern running in the terminal.

mod characters;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Stylize;
use signal_hook::consts::SIGINT;
use zife::render::{Picture, Style, Theme};

use self::characters::Characters;
use self::terminal::Terminal;
use crate::options::{self, Model, Resources};
use crate::player::{Moment, Player, short_count};
use crate::{Usage, input};

const FRAME: Duration = Duration::from_micros(16_667);
/// Under the picture are the status and the keys.
const TEXT_ROWS: u16 = 2;
/// The keys, in fewer and fewer words.
const KEYS: [&str; 3] = [
    "space pause  n step  +/- speed  arrows pan  i/o zoom  f fit  b braille  r reset  q quit",
    "space pause  n step  +/- speed  ←↑↓→ pan  i/o zoom  f fit  b dots  q quit",
    "q quit  space n + - ←↑↓→ i o f b r",
];

/// Watch a pattern run in the terminal
#[derive(Args)]
#[command(after_help = "Examples:
  zife play gosper-gun
  zife play soup:200x100 --grid torus --braille")]
pub struct Play {
    #[arg(help = input::HELP)]
    input: Option<PathBuf>,

    /// Draw with braille dots, which show four times the cells that blocks do
    #[arg(long)]
    braille: bool,

    /// Start paused
    #[arg(long)]
    paused: bool,

    /// light or dark, to suit the terminal's background
    #[arg(long, default_value_t = Theme::Dark)]
    theme: Theme,

    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    resources: Resources,
}

impl Play {
    pub fn execute(self) -> Result<()> {
        if !io::stdout().is_terminal() {
            let advice = "play needs a terminal; for a file, use zife render or zife run --every 1";
            return Err(Usage(advice.into()).into());
        }
        let overrides = options::overrides(&self.model, &self.resources);
        let mut player =
            Player::new(&input::open(self.input.as_deref(), &overrides)?.to_universe()?)?;
        if !self.paused {
            player.run();
        }
        let mut screen = Screen {
            start: player.now().clone(),
            player,
            characters: if self.braille { Characters::Braille } else { Characters::Blocks },
            theme: self.theme,
            terminal: Terminal::open()?,
            picture: Vec::new(),
            drawn: None,
        };
        screen.resize()?;
        screen.player.fit(1)?;
        screen.play()
    }
}

struct Screen {
    player: Player,
    start: Moment,
    characters: Characters,
    theme: Theme,
    terminal: Terminal,
    /// The rows of the picture, and the player's version that they show.
    picture: Vec<String>,
    drawn: Option<u64>,
}

impl Screen {
    fn play(&mut self) -> Result<()> {
        loop {
            let next_frame = Instant::now() + FRAME;
            self.player.tick();
            self.draw()?;
            while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
                match event::read()? {
                    Event::Key(key) if key.is_release() => continue,
                    Event::Key(KeyEvent {
                        code: KeyCode::Char('q' | 'Q') | KeyCode::Esc, ..
                    }) => {
                        return Ok(());
                    }
                    Event::Key(key) => self.press(key)?,
                    Event::Resize(..) => self.resize()?,
                    _ => continue,
                }
                self.drawn = None;
            }
        }
    }

    fn press(&mut self, key: KeyEvent) -> Result<()> {
        let player = &mut self.player;
        let (width, height) = player.view.size();
        let (width, height) = (i64::from(width), i64::from(height));
        player.error = None;
        match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => terminal::exit(SIGINT),
            KeyCode::Char(' ') if player.is_running() || player.slow_step().is_some() => {
                player.pause();
            }
            KeyCode::Char(' ') => player.run(),
            KeyCode::Char('n' | '.') | KeyCode::Enter => player.step(),
            KeyCode::Char('+' | '=') => player.speed = player.speed.changed(1),
            KeyCode::Char('-' | '_') => player.speed = player.speed.changed(-1),
            KeyCode::Char('h') | KeyCode::Left => player.view.pan(-width / 8, 0),
            KeyCode::Char('l') | KeyCode::Right => player.view.pan(width / 8, 0),
            KeyCode::Char('k') | KeyCode::Up => player.view.pan(0, -height / 8),
            KeyCode::Char('j') | KeyCode::Down => player.view.pan(0, height / 8),
            KeyCode::Char('i') => player.zoom(1, width / 2, height / 2),
            KeyCode::Char('o') => player.zoom(-1, width / 2, height / 2),
            KeyCode::Char('f') => player.fit(2)?,
            KeyCode::Char('r') => player.show(self.start.clone()),
            KeyCode::Char('b') => {
                self.characters = self.characters.other();
                self.resize()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn resize(&mut self) -> Result<()> {
        let ((columns, rows), (across, down)) = (self.terminal.resize()?, self.characters.pixels());
        let rows = rows.saturating_sub(TEXT_ROWS).max(1);
        Ok(self.player.view.resize(u32::from(columns) * across, u32::from(rows) * down)?)
    }

    fn draw(&mut self) -> io::Result<()> {
        let Self { player, characters, theme, .. } = self;
        if self.drawn.replace(player.version()) != Some(player.version()) {
            let style = Style { theme: *theme, lines: false };
            let picture = Picture::draw(&player.now().universe, &player.view, style);
            self.picture = characters.rows(&picture, player.view.zoom());
        }
        let columns = usize::from(self.terminal.columns());
        let keys = KEYS.into_iter().find(|keys| keys.chars().count() <= columns).unwrap_or(KEYS[2]);
        let line = |text: &str| format!("{text:columns$.columns$}");
        let text = [line(&self.status()).reverse().to_string(), line(keys).dim().to_string()];
        self.terminal.show(self.picture.iter().chain(&text))
    }

    fn status(&self) -> String {
        let (player, Moment { universe, population, .. }) = (&self.player, self.player.now());
        let state = match (&player.error, player.slow_step()) {
            (Some(error), _) => return format!(" {error:#}"),
            (None, Some(reached)) => format!("working, at {}", short_count(&reached)),
            (None, None) if player.is_running() => player.pace(),
            (None, None) => format!("paused ({})", player.pace()),
        };
        let (generation, population) =
            (short_count(universe.generation()), short_count(population));
        let (zoom, rule) = (player.view.zoom(), &universe.settings().rule);
        format!(" generation {generation}  population {population}  {state}  zoom {zoom}  {rule}")
    }
}
