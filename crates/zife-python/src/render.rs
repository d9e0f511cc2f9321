//! Pictures and animations, as the bytes of a file.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use zife::format::Target;
use zife::render::{Animation, AnimationFormat, Options, Picture, RenderError, Style};
use zife::{BigUint, Bounds, Universe};

use crate::arrays::Window;
use crate::detached::Signals;
use crate::error::{Error, Result, parse};

/// A dictionary of the keywords that `picture` and `animation` take.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    format: String,
    window: Option<Window>,
    cell_size: Option<String>,
    size: Option<(u32, u32)>,
    theme: String,
    lines: bool,
    #[pyo3(default)]
    frames: Option<u32>,
    #[pyo3(default)]
    step: Option<BigUint>,
    #[pyo3(default)]
    delay: Option<f64>,
}

pub fn draw(universe: &Universe, request: Request, signals: &mut Signals) -> Result<Vec<u8>> {
    let Request { format, window, cell_size, size, theme, lines, frames, step, delay } = request;
    let options = Options {
        window: window.map(|(x, y, width, height)| Bounds { x, y, width, height }),
        zoom: cell_size.as_deref().map(parse).transpose()?,
        size,
        style: Style { theme: parse(&theme)?, lines },
        frames,
        step,
        delay: delay.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default()),
    };
    let (mut file, mut watch) = (Vec::new(), |_| signals.poll());
    let format = match &*format {
        "png" => {
            Picture::of(universe, &options)?.write_png(&mut file).map_err(RenderError::Io)?;
            return Ok(file);
        }
        "gif" => AnimationFormat::Gif,
        "apng" => AnimationFormat::Apng,
        _ => return Err(Error::value("an animation's format is 'gif' or 'apng'")),
    };
    Animation::plan(universe, &options, &mut watch)?.write(format, &mut file, &mut watch)?;
    Ok(file)
}

/// Replaces a file only once the new one is whole.
#[pyfunction]
pub fn write_file(path: PathBuf, data: &[u8]) -> Result<()> {
    let write = |mut target: Target| target.write_all(data).and_then(|()| target.finish());
    Target::create(&path).and_then(write).map_err(|cause| Error::file(cause, &path))
}
