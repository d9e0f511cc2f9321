//! Frames a second on a full screen, and the time for a GIF.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, ensure};
use zife::render::{Animation, AnimationFormat, Options, Picture, Style, Zoom};
use zife::{Document, Overrides, Universe};

use crate::peers::GOLLY_PATTERNS;
use crate::table::{Table, Target, seconds};
use crate::timing::{best, timed};

const SCREEN: (u32, u32) = (1920, 1080);
/// The median of a run this long counts, since the engine may change on the way.
const FRAMES: usize = 90;
const FRAME_RATE: f64 = 30.0;

pub fn viewing(table: &Table) -> Result<()> {
    let soup_zooms = ["8", "2", "1", "1/2", "1/4", "1/8", "1/64"];
    for grid in ["torus", "plane"] {
        let overrides = Overrides { grid: Some(grid.parse()?), ..Overrides::default() };
        let soup = Document::open("soup:4096x4096", &overrides)?.to_universe()?;
        frames(table, &format!("4096² soup, {grid}"), &soup, &soup_zooms)?;
    }
    let galaxy = Path::new(GOLLY_PATTERNS).join("HashLife/metapixel-galaxy.mc.gz");
    if galaxy.exists() {
        let galaxy = Document::open(galaxy, &Overrides::default())?.to_universe()?;
        let zooms = ["4", "1", "1/2", "1/4", "1/8", "1/16", "1/32", "1/1024"];
        frames(table, "metapixel-galaxy", &galaxy, &zooms)?;
    }
    gif(table, "512² soup", "soup:512x512")?;
    gif(table, "64² soup", "soup:64x64")
}

/// A frame is all that the viewer does for one, on one thread: a step, a copy, a count, a picture.
fn frames(table: &Table, name: &str, start: &Universe, zooms: &[&str]) -> Result<()> {
    for zoom in zooms {
        let work = format!("{name}, 1920×1080, cell size {zoom}");
        if !table.wants(&work) {
            continue;
        }
        let (zoom, mut universe): (Zoom, _) = (zoom.parse()?, start.clone());
        let options = Options { zoom: Some(zoom), size: Some(SCREEN), ..Options::default() };
        let view = options.view(&start.settings().grid, start.bounds())?;
        let mut times = Vec::new();
        for _ in 0..FRAMES {
            let (time, frame) = timed(|| {
                universe.advance(1u8)?;
                let shown = universe.clone();
                anyhow::Ok((shown.population(), Picture::draw(&shown, &view, Style::default())))
            });
            let (population, picture) = frame?;
            let lit = picture.pixels.iter().filter(|&&pixel| pixel >= Picture::LIVE).count();
            let (left, top) = view.cell_at(0, 0);
            let is_right = match zoom == Zoom::magnified(1) {
                true => {
                    let cells = zife::Pattern::from_raster(universe.window(left, top, 1920, 1080));
                    cells.population() == lit.into()
                }
                false => zoom.level() == 0 || lit > 0 && population >= lit.into(),
            };
            ensure!(is_right, "{work}: {lit} pixels are lit");
            times.push(time);
        }
        times.sort_by(f64::total_cmp);
        let time = times[FRAMES / 2];
        let ours = format!("{:.0} frames/s", 1.0 / time);
        table.row(&work, &ours, "30 frames/s", 1.0 / time / FRAME_RATE, Target::Times(1.0));
    }
    Ok(())
}

fn gif(table: &Table, name: &str, input: &str) -> Result<()> {
    let work = format!("GIF of 500 frames of 512², {name}");
    if !table.wants(&work) {
        return Ok(());
    }
    let overrides = Overrides { grid: Some("torus".parse()?), ..Overrides::default() };
    let universe = Document::open(input, &overrides)?.to_universe()?;
    let options = Options { frames: Some(500), size: Some((512, 512)), ..Options::default() };
    let (go_on, mut file) = (&mut |_| ControlFlow::Continue(()), Vec::new());
    let time = best(|| {
        file.clear();
        let (time, result) = timed(|| {
            Animation::plan(&universe, &options, go_on)?.write(
                AnimationFormat::Gif,
                &mut file,
                go_on,
            )
        });
        Ok(result.map(|()| time)?)
    })?;
    let mut decoder = gif::Decoder::new(&file[..])?;
    let mut frames = 0;
    while decoder.read_next_frame()?.is_some() {
        frames += 1;
    }
    ensure!(frames == 500, "{work}: it has {frames} frames");
    table.row(&work, &seconds(time), "1 s", 1.0 / time, Target::Times(1.0));
    Ok(())
}
