//! Pixels as coloured characters.

use crossterm::style::{Color, Colors, ResetColor, SetColors};
use zife::render::{Picture, Zoom};

#[derive(Clone, Copy)]
pub enum Characters {
    Blocks,
    Braille,
}

impl Characters {
    pub fn other(self) -> Self {
        match self {
            Self::Blocks => Self::Braille,
            Self::Braille => Self::Blocks,
        }
    }

    /// The pixels across and down one character.
    pub fn pixels(self) -> (u32, u32) {
        match self {
            Self::Blocks => (1, 2),
            Self::Braille => (2, 4),
        }
    }

    /// A picture of whole characters, as rows of text.
    pub fn rows(self, picture: &Picture, zoom: Zoom) -> Vec<String> {
        let mut inks: Vec<_> =
            picture.palette.iter().map(|&colour| Some(nearest(colour))).collect();
        // Dead and live cells are in the terminal's own colours.
        inks[0] = None;
        if zoom.level() == 0 {
            inks[usize::from(Picture::LIVE)] = Some(Color::Reset);
        }
        let (across, down) = (self.pixels().0 as usize, self.pixels().1 as usize);
        let row = |pixels: &[u8]| {
            let (mut text, mut colours) = (String::new(), (Color::Reset, Color::Reset));
            for x in (0..picture.width).step_by(across) {
                let pixel = |right: usize, below: usize| pixels[below * picture.width + x + right];
                let ink = |pixel: u8| inks[usize::from(pixel)];
                let (character, front, back) = match self {
                    Self::Blocks => block(ink(pixel(0, 0)), ink(pixel(0, 1))),
                    Self::Braille => braille(pixel, ink),
                };
                let wanted = (front.unwrap_or(colours.0), back.unwrap_or(Color::Reset));
                if wanted != colours {
                    colours = wanted;
                    text += &SetColors(Colors::new(wanted.0, wanted.1)).to_string();
                }
                text.push(character);
            }
            text + &ResetColor.to_string()
        };
        picture.pixels.chunks_exact(picture.width * down).map(row).collect()
    }
}

/// A character, with its colour and its background's where it needs them.
type Inked = (char, Option<Color>, Option<Color>);

fn block(top: Option<Color>, bottom: Option<Color>) -> Inked {
    match (top, bottom) {
        (None, None) => (' ', None, None),
        _ if top == bottom => ('█', top, None),
        // The terminal's own ink cannot be a background.
        (None, _) | (_, Some(Color::Reset)) => ('▄', bottom, top),
        _ => ('▀', top, bottom),
    }
}

fn braille(pixel: impl Fn(usize, usize) -> u8, ink: impl Fn(u8) -> Option<Color>) -> Inked {
    /// Where each bit of a braille character has its dot.
    const DOTS: [(usize, usize); 8] =
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let pixels = DOTS.map(|(x, y)| pixel(x, y));
    let dots: u32 = (0..8).filter(|&bit| pixels[bit] >= Picture::LIVE).map(|bit| 1 << bit).sum();
    let back = pixels.iter().all(|&pixel| pixel == Picture::OUTSIDE).then(|| ink(Picture::OUTSIDE));
    match pixels.into_iter().filter(|&pixel| pixel >= Picture::LIVE).min() {
        Some(first) => (char::from_u32(0x2800 + dots).expect("it is braille"), ink(first), None),
        None => (' ', None, back.flatten()),
    }
}

/// The nearest of the 256 colours that nearly every terminal has: a cube of 6, then 24 greys.
fn nearest(colour: [u8; 3]) -> Color {
    let [red, green, blue] = colour;
    if red.abs_diff(blue) < 24 && red.abs_diff(green) < 24 {
        return Color::AnsiValue(232 + (green.saturating_sub(3) / 10).min(23));
    }
    let [red, green, blue] = colour.map(|part| part.saturating_sub(35) / 40);
    Color::AnsiValue(16 + 36 * red + 6 * green + blue)
}
