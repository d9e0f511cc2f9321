//! Pictures as PNG, APNG and GIF.

use std::io::{self, Write};
use std::time::Duration;

use super::{Picture, RenderError, lzw};
use crate::UniverseError;

/// One picture or more, all of one size and palette.
pub(super) trait Pictures: Iterator<Item = Result<Picture, UniverseError>> {}

impl<T: Iterator<Item = Result<Picture, UniverseError>>> Pictures for T {}

pub(super) fn png(picture: &Picture, output: &mut dyn Write) -> io::Result<()> {
    let mut writer = png_encoder(picture, output).write_header().map_err(png_error)?;
    writer.write_image_data(&packed(picture)).map_err(png_error)?;
    writer.finish().map_err(png_error)
}

pub(super) fn apng(
    mut pictures: impl Pictures,
    frames: u32,
    delay: Duration,
    output: &mut dyn Write,
) -> Result<(), RenderError> {
    let first = pictures.next().expect("there is a frame")?;
    let mut encoder = png_encoder(&first, output);
    encoder.set_animated(frames, 0).map_err(png_error)?;
    encoder.set_frame_delay(delay.as_millis() as u16, 1000).map_err(png_error)?;
    let mut writer = encoder.write_header().map_err(png_error)?;
    for picture in [Ok(first)].into_iter().chain(pictures) {
        writer.write_image_data(&packed(&picture?)).map_err(png_error)?;
    }
    Ok(writer.finish().map_err(png_error)?)
}

fn png_encoder<'a>(
    picture: &Picture,
    output: &'a mut dyn Write,
) -> png::Encoder<'static, &'a mut dyn Write> {
    let mut encoder = png::Encoder::new(output, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(if is_packed(picture) { png::BitDepth::Two } else { png::BitDepth::Eight });
    encoder.set_palette(picture.palette.concat());
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    // An index is no quantity, so differences between neighbours do not help.
    encoder.set_filter(png::Filter::NoFilter);
    encoder
}

fn is_packed(picture: &Picture) -> bool {
    picture.palette.len() <= 4
}

/// The rows as PNG holds them.
fn packed(picture: &Picture) -> Vec<u8> {
    if !is_packed(picture) {
        return picture.pixels.clone();
    }
    let byte = |pixels: &[u8]| pixels.iter().zip([6, 4, 2, 0]).map(|(pixel, to)| pixel << to).sum();
    let mut bytes = Vec::new();
    for row in picture.pixels.chunks_exact(picture.width) {
        let (fours, rest) = row.as_chunks::<4>();
        bytes.extend(fours.iter().map(|four| -> u8 { byte(four) }));
        bytes.extend((!rest.is_empty()).then(|| byte(rest)));
    }
    bytes
}

fn png_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

/// With `only_changes`, a pixel that stays is left transparent. That pays where cells are large.
pub(super) fn gif(
    mut pictures: impl Pictures,
    delay: Duration,
    only_changes: bool,
    output: &mut dyn Write,
) -> Result<(), RenderError> {
    let first = pictures.next().expect("there is a frame")?;
    let (width, height, mut palette) =
        (first.width as u16, first.height as u16, first.palette.clone());
    let transparent = u8::try_from(palette.len()).ok().filter(|_| only_changes);
    palette.extend(transparent.map(|_| first.palette[0]));
    let mut encoder =
        gif::Encoder::new(output, width, height, &palette.concat()).map_err(gif_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
    let delay = ((delay.as_millis() + 5) / 10) as u16;
    let mut shown: Option<Vec<u8>> = None;
    for picture in [Ok(first)].into_iter().chain(pictures) {
        let pixels = picture?.pixels;
        let transparent = transparent.filter(|_| shown.is_some());
        let codes = match (&mut shown, transparent) {
            (Some(shown), Some(same)) => {
                let changes = shown.iter_mut().zip(&pixels);
                changes.for_each(|(old, &new)| *old = if *old == new { same } else { new });
                lzw::compress(shown, palette.len())
            }
            _ => lzw::compress(&pixels, palette.len()),
        };
        shown = Some(pixels);
        let (buffer, dispose) = (codes.into(), gif::DisposalMethod::Keep);
        let frame =
            gif::Frame { width, height, delay, transparent, dispose, buffer, ..Default::default() };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)?;
    }
    encoder.into_inner().map_err(gif_error)?;
    Ok(())
}

fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
