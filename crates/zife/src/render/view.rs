//! Which cells a picture shows, and how large.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::RenderError;
use crate::Bounds;

/// The size of a cell. It reads and prints as pixels a cell: `8`, `1/4` or `1/2^40`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zoom {
    /// A cell's side is `pixels` / 2^`level`. Either `pixels` is 1 or `level` is 0.
    pixels: u32,
    level: u32,
}

impl Zoom {
    /// The sizes that zooming in and out stops at, from one pixel up.
    const STOPS: [u32; 12] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];

    /// A cell is a square of this many pixels, or of one.
    pub fn magnified(pixels: u32) -> Self {
        Self { pixels: pixels.max(1), level: 0 }
    }

    /// A pixel is a square of 2^`level` cells.
    pub fn reduced(level: u32) -> Self {
        Self { pixels: 1, level }
    }

    /// The closest zoom, up to `largest` pixels a cell, at which `cells` fit in a size.
    pub fn fitting(cells: &Bounds, (width, height): (u32, u32), largest: u32) -> Self {
        let along = |cells: &BigUint, pixels: u32| {
            let (cells, pixels) = (cells.clone().max(1u8.into()), BigUint::from(pixels.max(1)));
            let magnified = (&pixels / &cells).to_u32().expect("it is at most `pixels`");
            (magnified, (cells.div_ceil(&pixels) - 1u8).bits() as u32)
        };
        let (across, down) = (along(&cells.width, width), along(&cells.height, height));
        Self { pixels: across.0.min(down.0).clamp(1, largest.max(1)), level: across.1.max(down.1) }
    }

    /// The pixels along a cell, or 1 if a cell is smaller than a pixel.
    pub fn pixels(self) -> u32 {
        self.pixels
    }

    /// A pixel is 2^this cells along.
    pub fn level(self) -> u32 {
        self.level
    }

    /// The next larger size.
    pub fn closer(self) -> Self {
        match Self::STOPS.into_iter().find(|&stop| stop > self.pixels) {
            _ if self.level > 0 => Self::reduced(self.level - 1),
            stop => stop.map_or(self, Self::magnified),
        }
    }

    /// The next smaller size.
    pub fn farther(self) -> Self {
        let stop = Self::STOPS.into_iter().rfind(|&stop| stop < self.pixels);
        stop.map_or(Self::reduced(self.level + 1), Self::magnified)
    }

    /// The pixel in which a cell starts, along either axis.
    pub(super) fn pixel_of(self, cell: &BigInt) -> BigInt {
        (cell * self.pixels) >> self.level
    }

    /// The first cell in a pixel, along either axis.
    pub(super) fn cell_of(self, pixel: &BigInt) -> BigInt {
        (pixel << self.level).div_floor(&self.pixels.into())
    }

    /// The first pixel of some cells in a line, and the pixel after their last.
    pub(super) fn span(self, first: &BigInt, cells: &BigUint) -> (BigInt, BigInt) {
        let last = first + BigInt::from(cells.clone()) - 1;
        (self.pixel_of(first), self.pixel_of(&last) + self.pixels)
    }
}

impl fmt::Display for Zoom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.level {
            0 => write!(formatter, "{}", self.pixels),
            level @ ..=10 => write!(formatter, "1/{}", 1 << level),
            level => write!(formatter, "1/2^{level}"),
        }
    }
}

impl FromStr for Zoom {
    type Err = RenderError;

    fn from_str(text: &str) -> Result<Self, RenderError> {
        let text = text.trim();
        let level = |cells: f64| {
            let is_power = cells >= 1.0 && cells.log2().fract() == 0.0;
            is_power.then(|| Self::reduced(cells.log2() as u32))
        };
        let zoom = if let Some(level) = text.strip_prefix("1/2^") {
            level.parse::<u16>().ok().map(|level| Self::reduced(level.into()))
        } else if let Some(cells) = text.strip_prefix("1/") {
            cells.parse().ok().and_then(level)
        } else if let Ok(pixels @ 1..) = text.parse() {
            Some(Self::magnified(pixels))
        } else {
            text.parse().ok().and_then(|pixels: f64| level(pixels.recip()))
        };
        zoom.ok_or(RenderError::Option(
            "a cell's size is a whole number of pixels, or one over a power of 2, such as 1/16",
        ))
    }
}

/// A rectangle of pixels over a universe. Places in it are counted from its top left pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// The top left pixel, counted from the pixel in which cell (0, 0) starts.
    pub(super) corner: [BigInt; 2],
    size: (u32, u32),
    zoom: Zoom,
}

impl View {
    /// The most pixels along a side, which is what GIF can hold.
    pub const MAX_SIDE: u32 = 65_535;
    /// The most pixels in all.
    pub const MAX_PIXELS: u64 = 100_000_000;

    /// A view that just holds `cells`.
    pub fn holding(cells: &Bounds, zoom: Zoom) -> Result<Self, RenderError> {
        let (left, right) = zoom.span(&cells.x, &cells.width);
        let (top, bottom) = zoom.span(&cells.y, &cells.height);
        let size = checked_size(right - &left, bottom - &top)?;
        Ok(Self { corner: [left, top], size, zoom })
    }

    /// A view of a width and height, with `cells` at its centre.
    pub fn centred(cells: &Bounds, zoom: Zoom, size: (u32, u32)) -> Result<Self, RenderError> {
        let size = checked_size(size.0.into(), size.1.into())?;
        let start = |(first, end): (BigInt, BigInt), pixels: u32| (first + end - pixels) >> 1;
        let left = start(zoom.span(&cells.x, &cells.width), size.0);
        let top = start(zoom.span(&cells.y, &cells.height), size.1);
        Ok(Self { corner: [left, top], size, zoom })
    }

    /// Width and height, in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The size of a cell.
    pub fn zoom(&self) -> Zoom {
        self.zoom
    }

    /// Changes the size, and keeps the centre.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<(), RenderError> {
        let size = checked_size(width.into(), height.into())?;
        let shift = |old: u32, new: u32| i64::from(old / 2) - i64::from(new / 2);
        self.pan(shift(self.size.0, width), shift(self.size.1, height));
        self.size = size;
        Ok(())
    }

    /// Moves right and down over the universe, by some pixels.
    pub fn pan(&mut self, right: impl Into<BigInt>, down: impl Into<BigInt>) {
        self.corner[0] += right.into();
        self.corner[1] += down.into();
    }

    /// Changes the zoom, and keeps what is at a place there.
    pub fn zoom_at(&mut self, zoom: Zoom, x: i64, y: i64) {
        for (corner, place) in self.corner.iter_mut().zip([x, y]) {
            // The middle of the pixel is what stays, so lengths are in half pixels.
            let middle = (2 * (&*corner + place) + 1) * zoom.pixels;
            let divisor = BigInt::from(2 * u64::from(self.zoom.pixels)) << zoom.level;
            *corner = BigInt::div_floor(&(middle << self.zoom.level), &divisor) - place;
        }
        self.zoom = zoom;
    }

    /// The cell at a place. Of many, it is the top left one.
    pub fn cell_at(&self, x: i64, y: i64) -> (BigInt, BigInt) {
        (self.zoom.cell_of(&(&self.corner[0] + x)), self.zoom.cell_of(&(&self.corner[1] + y)))
    }

    /// The place where a cell starts, which may be outside the view.
    pub fn place_of(&self, x: &BigInt, y: &BigInt) -> (BigInt, BigInt) {
        (self.zoom.pixel_of(x) - &self.corner[0], self.zoom.pixel_of(y) - &self.corner[1])
    }
}

fn checked_size(width: BigInt, height: BigInt) -> Result<(u32, u32), RenderError> {
    let side = |side: &BigInt| side.to_u32().filter(|side| (1..=View::MAX_SIDE).contains(side));
    let fits = |&(width, height): &(u32, u32)| u64::from(width * height) <= View::MAX_PIXELS;
    let short = |side: &BigInt| match side.bits() {
        ..64 => side.to_string(),
        bits => format!("2^{}", bits - 1),
    };
    let refusal = || RenderError::Size(format!("{} by {}", short(&width), short(&height)));
    side(&width).zip(side(&height)).filter(fits).ok_or_else(refusal)
}
