//! What a user can do in the page. Places are pixels from the board's top left.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Command {
    /// Runs, or pauses, or cancels a slow step.
    Toggle,
    Pause,
    Step,
    Reset,
    GoTo {
        text: String,
    },
    Speed {
        index: u32,
    },
    Faster {
        by: i32,
    },
    ByCell {
        on: bool,
    },

    Pan {
        x: i32,
        y: i32,
    },
    Zoom {
        stops: i8,
        x: i32,
        y: i32,
    },
    Fit,

    /// Starts a stroke. A pen that starts on a live cell erases.
    Press {
        x: i16,
        y: i16,
        erase: bool,
    },
    /// Carries on the stroke, in a straight line.
    Drag {
        x: i16,
        y: i16,
    },
    Clear,
    Undo,
    Redo,

    Pattern {
        text: String,
    },
    /// A square of random cells, or with no side as many as fill the grid.
    Soup {
        side: Option<u16>,
    },
    Rule {
        text: String,
    },
    Grid {
        text: String,
    },
    Order {
        text: String,
    },
}
