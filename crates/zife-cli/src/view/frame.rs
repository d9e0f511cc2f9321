//! One exchange with the page: its commands come in, and all that it shows goes out.
//!
//! The answer is a line of JSON, and then a byte a pixel unless the page has them already.
//! The types in `page/server.js` mirror these.

use std::ops::Range;

use anyhow::Result;
use num_traits::ToPrimitive;
use serde::Deserialize;
use serde_json::{Value, json};
use zife::{BigInt, Order};

use super::command::Command;
use super::session::Session;
use crate::player::{self, Moment, Player, Speed, short_count};

/// How much of a pattern's comments is shown.
const MOST_COMMENT: usize = 4000;
/// The smallest cell, in pixels, on which a path is drawn.
const PATH_CELL: u32 = 6;

#[derive(Deserialize)]
pub struct Request {
    width: u32,
    height: u32,
    theme: String,
    /// The `picture` of the page's last frame.
    has: String,
    commands: Vec<Command>,
}

pub fn answer(session: &mut Session, request: Request) -> Result<Vec<u8>> {
    let Request { width, height, theme, has, commands } = request;
    session.style.theme = theme.parse()?;
    session.resize(width, height)?;
    let mut error = None;
    for command in commands {
        error = session.obey(command).err().or(error);
        session.resize(width, height)?;
    }
    session.player.tick();
    let error = session.player.error.take().or(error);

    let identity = format!("{} {theme} {:?}", session.player.version(), session.player.view);
    let picture = (identity != has).then(|| session.picture());
    let mut frame = describe(session);
    frame["picture"] = identity.into();
    frame["palette"] = json!(picture.as_ref().map(|picture| &picture.palette));
    frame["error"] = json!(error.map(|error| format!("{error:#}")));
    let pixels = picture.map(|picture| picture.pixels).unwrap_or_default();
    Ok([frame.to_string().as_bytes(), b"\n", &pixels].concat())
}

fn describe(session: &Session) -> Value {
    let (player, notes) = (&session.player, &session.notes);
    let Moment { universe, population, engine, .. } = player.now();
    let (settings, (can_undo, can_redo)) = (universe.settings(), session.can_undo_and_redo());
    let lines = notes.author.iter().chain(&notes.comments);
    let comments = lines.flat_map(|line| line.chars().chain(['\n'])).take(MOST_COMMENT);
    json!({
        "name": notes.name,
        "comments": comments.collect::<String>().trim(),
        "generation": short_count(&settings.generation),
        "population": short_count(population),
        "point": [settings.generation.to_f64(), population.to_f64()],
        "rule": settings.rule.to_string(),
        "grid": settings.grid.to_string(),
        "order": settings.order.to_string(),
        "engine": engine.to_string(),
        "zoom": player.view.zoom().to_string(),
        "speed": player.speed.index(),
        "topSpeed": Speed::DOUBLING.index(),
        "pace": player.pace(),
        "isRunning": player.is_running(),
        "isStepping": player.is_stepping(),
        "slowStep": player.slow_step().as_ref().map(short_count),
        "canUndo": can_undo,
        "canRedo": can_redo,
        "hasTurns": player::has_turns(settings),
        "byCell": player.by_cell,
        "round": (player.steps_by_cell() || player.now().turns > 0).then(|| round(player)),
    })
}

/// How far the round has come, and the places of the cells just done and about to be.
fn round(player: &Player) -> Value {
    let (Moment { universe, turns, .. }, zoom) = (player.now(), player.view.zoom());
    let cells = player::round(universe.settings());
    let reach = match universe.settings().order {
        _ if zoom.pixels() < PATH_CELL => 1,
        Order::Sweep(_) => 2500,
        // A random path is only a scribble.
        _ => 3,
    };
    let places = |turns: Range<usize>| -> Vec<_> {
        let place = |&(x, y): &(i64, i64)| {
            let (x, y) = player.view.place_of(&BigInt::from(x), &BigInt::from(y));
            [x.to_f64(), y.to_f64()]
        };
        cells[turns].iter().map(place).collect()
    };
    json!({
        "turn": format!("{} of {}", short_count(&(turns + 1).into()), short_count(&cells.len().into())),
        "side": zoom.pixels(),
        "behind": places(turns.saturating_sub(reach)..turns + 1),
        "ahead": places(*turns..cells.len().min(turns + reach)),
    })
}
