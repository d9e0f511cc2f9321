//! Pictures against the cells that they show, and animations as a decoder reads them back.

use std::io::Cursor;
use std::ops::ControlFlow;

use zife::render::{Animation, AnimationFormat, Options, Picture, RenderError, Style, View, Zoom};
use zife::{
    BigInt, BigUint, Bounds, Document, EngineChoice, Overrides, Pattern, Settings, Universe,
};

const PLAIN: Style = Style { theme: zife::render::Theme::Light, lines: false };

fn open(input: &str, rule: &str, engine: EngineChoice) -> Universe {
    let overrides = Overrides { rule: Some(rule.parse().unwrap()), engine, ..Overrides::default() };
    Document::open(input, &overrides).unwrap().to_universe().unwrap()
}

fn life(input: &str) -> Universe {
    open(input, "life", EngineChoice::Auto)
}

fn view_around(x: impl Into<BigInt>, y: impl Into<BigInt>, zoom: Zoom, size: (u32, u32)) -> View {
    let cell = Bounds { x: x.into(), y: y.into(), width: 1u8.into(), height: 1u8.into() };
    View::centred(&cell, zoom, size).unwrap()
}

fn places(picture: &Picture) -> impl Iterator<Item = (i64, i64, u8)> {
    let place = |(i, &pixel)| ((i % picture.width) as i64, (i / picture.width) as i64, pixel);
    picture.pixels.iter().enumerate().map(place)
}

/// Soups in every kind of body: made as read, folded, in tiles, and in a tree.
fn soups(rule: &str) -> Vec<Universe> {
    let mut universes = vec![
        open("soup:150x130:0.3", &format!("{rule}:T150,130"), EngineChoice::Dense),
        open("soup:150x130:0.3", rule, EngineChoice::Tiles),
        open("soup:150x130:0.3", rule, EngineChoice::HashLife),
    ];
    universes.iter_mut().for_each(|universe| universe.advance(9u8).unwrap());
    universes.push(open("soup:150x130:0.02", rule, EngineChoice::Auto));
    universes
}

#[test]
fn a_magnified_pixel_shows_its_cell() {
    let mut random = fastrand::Rng::with_seed(1);
    for universe in soups("B3/S23").into_iter().chain(soups("345/2/4")) {
        for pixels in [1, 2, 3, 7, 20] {
            let size = (random.u32(1..140), random.u32(1..70));
            let (x, y) = (random.i32(-90..90), random.i32(-70..70));
            let mut view = view_around(x, y, Zoom::magnified(pixels), size);
            view.pan(random.i8(..) / 8, random.i8(..) / 8);
            let ((left, top), grid) = (view.cell_at(0, 0), universe.settings().grid);
            let cells = universe.window(left.clone(), top.clone(), 141, 71);
            for (x, y, pixel) in places(&Picture::draw(&universe, &view, PLAIN)) {
                let (x, y) = view.cell_at(x, y);
                let is_on_grid =
                    x >= (-75).into() && x < 75.into() && y >= (-65).into() && y < 65.into();
                let expected = match cells
                    .get((x - &left).try_into().unwrap(), (y - &top).try_into().unwrap())
                {
                    _ if grid.size().is_some() && !is_on_grid => Picture::OUTSIDE,
                    0 => 0,
                    state => Picture::LIVE + state - 1,
                };
                assert_eq!(pixel, expected, "{view:?}");
            }
        }
    }
}

#[test]
fn a_reduced_pixel_is_darker_the_more_cells_it_has() {
    let mut random = fastrand::Rng::with_seed(2);
    for (index, universe) in soups("B3/S23").into_iter().chain(soups("345/2/4")).enumerate() {
        // A tree's nodes go whole to the nearest pixel, which is exact only below a leaf's size.
        let levels = if index % 4 == 2 { 1..3 } else { 1..8 };
        for level in levels {
            let (x, y, side) = (random.i32(-60..60), random.i32(-60..60), 1 << level);
            let view =
                view_around(x, y, Zoom::reduced(level), (3 + (70 >> level), 2 + (90 >> level)));
            let picture = Picture::draw(&universe, &view, PLAIN);
            let counted = places(&picture).map(|(x, y, pixel)| {
                let (x, y) = view.cell_at(x, y);
                (Pattern::from_raster(universe.window(x, y, side, side)).population(), pixel)
            });
            let mut counted: Vec<_> = counted.collect();
            counted.sort();
            for pair in counted.windows(2) {
                let ((fewer, lighter), (more, darker)) = (&pair[0], &pair[1]);
                assert_eq!(*more > BigUint::ZERO, *darker >= Picture::LIVE, "{view:?}");
                assert!(
                    lighter <= darker
                        && (fewer < more || lighter == darker || *darker < Picture::LIVE)
                );
            }
        }
    }
}

#[test]
fn a_tree_that_lines_up_gives_the_same_picture() {
    let soup = life("soup:256x256:0.1");
    let saved = Document::of(&soup, Default::default(), Default::default());
    let text = saved.to_text(zife::Format::Macrocell).unwrap();
    let tree = Document::parse(&text, &Overrides::default()).unwrap().to_universe().unwrap();
    // Macrocell's squares start at row 1.
    let [soup, tree] = [soup, tree].map(|universe| {
        Universe::new(universe.pattern().translated(0, -1), Settings::default()).unwrap()
    });
    for level in 1..8 {
        let view = view_around(100, 100, Zoom::reduced(level), (25, 40));
        assert_eq!(
            Picture::draw(&soup, &view, PLAIN),
            Picture::draw(&tree, &view, PLAIN),
            "{level}"
        );
    }
}

#[test]
fn a_lone_glider_shows_at_any_zoom_and_distance() {
    let mut flown = open("glider", "life", EngineChoice::HashLife);
    flown.advance(BigUint::from(1u8) << 300).unwrap();
    let far = BigInt::from(-1) << 200;
    let moved = Universe::new(life("glider").pattern().translated(far, 5), Settings::default());
    for universe in [life("glider"), moved.unwrap(), flown] {
        let Bounds { x, y, .. } = universe.bounds().unwrap();
        for level in [1, 2, 3, 5, 6, 7, 20, 63, 64, 65, 100, 250, 299, 1000] {
            let view = view_around(x.clone(), y.clone(), Zoom::reduced(level), (9, 9));
            let picture = Picture::draw(&universe, &view, PLAIN);
            let lit: Vec<_> = places(&picture).filter(|&(.., pixel)| pixel != 0).collect();
            let is_central = |&(x, y, _): &(i64, i64, u8)| x.abs_diff(4).max(y.abs_diff(4)) <= 1;
            assert!(!lit.is_empty() && lit.iter().all(is_central), "level {level}: {lit:?}");
        }
    }
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let mut view = view_around(BigInt::from(-7) << 90, 3, Zoom::reduced(4), (300, 200));
    while view.zoom() != view.zoom().closer() {
        let before = view.clone();
        view.zoom_at(view.zoom().closer(), 250, 31);
        let (x, y) = view.cell_at(250, 31);
        let (x, y) = before.place_of(&x, &y);
        assert_eq!(
            (before.cell_at(250, 31), view.zoom().farther()),
            (before.cell_at(x.try_into().unwrap(), y.try_into().unwrap()), before.zoom())
        );
        assert_eq!(view.zoom().to_string().parse::<Zoom>().unwrap(), view.zoom());
    }
}

/// Each frame's pixels as colours, as a program that shows the file has them.
fn played(universe: &Universe, options: &Options, format: AnimationFormat) -> Vec<Vec<u8>> {
    let (go_on, mut file) = (&mut |_| ControlFlow::Continue(()), Vec::new());
    Animation::plan(universe, options, go_on).unwrap().write(format, &mut file, go_on).unwrap();
    let mut frames = Vec::new();
    if format == AnimationFormat::Apng {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        for _ in 0..reader.info().animation_control.unwrap().num_frames {
            frames.push(vec![0; reader.output_buffer_size().unwrap()]);
            reader.next_frame(frames.last_mut().unwrap()).unwrap();
        }
        return frames;
    }
    let mut decoder = gif::Decoder::new(&file[..]).unwrap();
    let (width, palette) =
        (usize::from(decoder.width()), decoder.global_palette().unwrap().to_vec());
    let mut screen = vec![0; width * usize::from(decoder.height())];
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
            let shown = screen[y * width + usize::from(frame.left)..].iter_mut().zip(row);
            shown
                .filter(|(_, new)| Some(**new) != frame.transparent)
                .for_each(|(old, new)| *old = *new);
        }
        frames.push(
            screen
                .iter()
                .flat_map(|&pixel| &palette[3 * usize::from(pixel)..][..3])
                .copied()
                .collect(),
        );
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    frames
}

#[test]
fn every_frame_reads_back_as_its_generation() {
    for (rule, zoom) in [
        ("life:T201,150", "1"),
        ("life:T201,150", "1/2"),
        ("/2/256:T201,150", "1"),
        ("life:P201,150", "6"),
    ] {
        let mut universe = open("soup:100x150", rule, EngineChoice::Auto);
        let (zoom, step) = (Some(zoom.parse().unwrap()), Some(2u8.into()));
        let options = Options { zoom, step, frames: Some(3), ..Options::default() };
        let gif = played(&universe, &options, AnimationFormat::Gif);
        assert!(gif.len() == 3 && gif == played(&universe, &options, AnimationFormat::Apng));
        for frame in gif {
            assert!(frame == Picture::of(&universe, &options).unwrap().to_rgb(), "{rule}");
            universe.advance(2u8).unwrap();
        }
    }
}

#[test]
fn what_repeats_gets_one_period_without_a_seam() {
    for (name, period) in
        [("block", 1), ("pulsar", 3), ("glider", 4), ("lwss", 4), ("copperhead", 10)]
    {
        let once = played(&life(name), &Options::default(), AnimationFormat::Gif);
        assert_eq!(once.len(), period, "{name}");
        let longer = Options { frames: Some(2 * period as u32), ..Options::default() };
        assert!(played(&life(name), &longer, AnimationFormat::Gif) == [&once[..], &once].concat());
    }
}

#[test]
fn anything_else_is_held_whole() {
    let go_on = &mut |_| ControlFlow::Continue(());
    for (name, frames) in [("gosper-gun", 200), ("r-pentomino", 200), ("diehard", 131)] {
        let mut universe = life(name);
        let options = Options { zoom: Some(Zoom::magnified(1)), ..Options::default() };
        let animation = Animation::plan(&universe, &options, go_on).unwrap();
        assert_eq!(animation.frames(), frames, "{name}");
        for _ in 0..frames {
            let picture = Picture::draw(&universe, animation.view(), PLAIN);
            let lit = picture.pixels.iter().filter(|&&pixel| pixel == Picture::LIVE).count();
            assert_eq!(universe.population(), lit.into());
            universe.advance(1u8).unwrap();
        }
    }
}

#[test]
fn absurd_sizes_are_refused() {
    let huge =
        Bounds { x: 0.into(), y: 0.into(), width: BigUint::from(1u8) << 99, height: 1u8.into() };
    for options in [
        Options { zoom: Some(Zoom::magnified(u32::MAX)), ..Options::default() },
        Options { size: Some((20_000, 20_000)), ..Options::default() },
        Options { size: Some((0, 5)), ..Options::default() },
        Options { window: Some(huge), zoom: Some(Zoom::magnified(1)), ..Options::default() },
    ] {
        assert!(matches!(Picture::of(&life("glider"), &options), Err(RenderError::Size(_))));
    }
}
