//! Graphs as SVG: a population through time, and the densities of ensembles.

use std::io::{self, Write};
use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use plotters::prelude::*;

use crate::Order;
use crate::analysis::{Ensemble, Estimate, Outcome};

const SIZE: (u32, u32) = (800, 480);
const FONT: &str = "sans-serif";
/// A longer line keeps only the lowest and highest point of each stretch.
const MOST_POINTS: usize = 2000;
const MOST_BARS: usize = 50;
/// Colours that the colour-blind can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// Lines over two labelled axes.
#[derive(Clone, Debug)]
pub struct Plot {
    x_label: &'static str,
    y_label: &'static str,
    /// The names of x = 0, 1, 2, ..., where x is no quantity. Points are then not joined.
    categories: Vec<String>,
    lines: Vec<(String, Vec<Point>)>,
}

#[derive(Clone, Copy, Debug)]
struct Point {
    x: f64,
    y: f64,
    error: Option<f64>,
}

impl Plot {
    /// The largest number that an axis can show.
    pub const LARGEST: f64 = 1e300;

    /// A graph of population against generation, for [`add_population`](Self::add_population).
    pub fn population() -> Self {
        Self { x_label: "generation", y_label: "population", categories: vec![], lines: vec![] }
    }

    /// Carries the line on to a later generation.
    pub fn add_population(&mut self, generation: &BigUint, population: &BigUint) {
        let [x, y] = [generation, population].map(|count| count.to_f64().unwrap_or(f64::INFINITY));
        self.add("", Point { x, y, error: None });
    }

    /// Mean densities, with a bar of one standard error each way.
    ///
    /// They go against generation if there are series, against alpha if every order is one,
    /// and otherwise against the orders by name.
    pub fn of_ensembles(ensembles: &[Ensemble], outcomes: &[Outcome]) -> Self {
        let y_label = "density, with its standard error";
        let mut plot = Self { y_label, ..Self::population() };
        let alpha = |ensemble: &Ensemble| match ensemble.settings.order {
            Order::Alpha(chance) => Some(chance),
            _ => None,
        };
        let is_by_alpha = ensembles.iter().all(|ensemble| alpha(ensemble).is_some());
        let point = |x, mean: Estimate| Point { x, y: mean.density, error: mean.error };
        for (ensemble, outcome) in ensembles.iter().zip(outcomes) {
            let (rule, order) =
                (ensemble.settings.rule.to_string(), ensemble.settings.order.to_string());
            if ensemble.every.is_some() {
                let name = format!("{rule}, {order}");
                outcome.series().for_each(|(at, mean)| plot.add(&name, point(at as f64, mean)));
            } else if let Some(chance) = alpha(ensemble).filter(|_| is_by_alpha) {
                plot.x_label = "alpha, the chance that a cell updates";
                plot.add(&rule, point(chance, outcome.estimate()));
            } else {
                plot.x_label = "order";
                if !plot.categories.contains(&order) {
                    plot.categories.push(order.clone());
                }
                let x = plot.categories.iter().take_while(|&known| *known != order).count();
                plot.add(&rule, point(x as f64, outcome.estimate()));
            }
        }
        plot.lines
            .iter_mut()
            .for_each(|(_, line)| line.sort_by(|one, other| one.x.total_cmp(&other.x)));
        plot
    }

    /// Writes an SVG file, and does not flush.
    pub fn write_svg(&self, output: &mut dyn Write) -> io::Result<()> {
        if self.points().any(|point| point.x.max(point.y) > Self::LARGEST) {
            return Err(io::Error::other("a plot cannot show numbers above 10^300"));
        }
        let mut svg = String::new();
        self.draw(&mut svg).map_err(|error| io::Error::other(error.to_string()))?;
        output.write_all(svg.as_bytes())
    }

    fn add(&mut self, name: &str, point: Point) {
        match self.lines.iter_mut().find(|(known, _)| known == name) {
            Some((_, points)) => points.push(point),
            None => self.lines.push((name.into(), vec![point])),
        }
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.lines.iter().flat_map(|(_, points)| points)
    }

    fn ranges(&self) -> (Range<f64>, Range<f64>) {
        let xs = || self.points().map(|point| point.x);
        let (left, right) = (xs().reduce(f64::min).unwrap_or(0.0), xs().fold(0.0, f64::max));
        let top = self.points().map(|at| at.y + at.error.unwrap_or(0.0)).fold(0.0, f64::max);
        let margin = match right - left {
            // A span that is too fine for an `f64` has no room for ticks.
            span if !self.categories.is_empty() || span <= right * 1e-9 => (right * 1e-9).max(0.5),
            span => span / 50.0,
        };
        (left - margin..right + margin, 0.0..if top > 0.0 { 1.08 * top } else { 1.0 })
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        // The key goes beside the graph, where it hides nothing.
        let key = 9 * self.lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0) as u32;
        let key = if key > 0 { key + 32 } else { 0 };
        let area = SVGBackend::with_string(svg, (SIZE.0 + key, SIZE.1)).into_drawing_area();
        let (xs, ys) = self.ranges();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(24)
            .margin_right(24 + key)
            .x_label_area_size(50)
            .y_label_area_size(84)
            .build_cartesian_2d(xs, ys)?;
        let x_text = |&x: &f64| match self.categories.get(x as usize) {
            Some(name) if x >= 0.0 && x.fract() == 0.0 => name.clone(),
            _ if x < 0.0 || !self.categories.is_empty() => String::new(),
            _ => tick(&x),
        };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(228, 232, 237))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_labels(if self.categories.is_empty() { 9 } else { self.categories.len() + 1 })
            .x_label_formatter(&x_text)
            .y_label_formatter(&tick)
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .draw()?;
        for (index, (name, points)) in self.lines.iter().enumerate() {
            let colour = COLOURS[index % COLOURS.len()];
            if self.categories.is_empty() {
                chart.draw_series(LineSeries::new(thinned(points), colour.stroke_width(2)))?;
            }
            let bar = |&Point { x, y, error }: &Point| {
                let reach = error.or((points.len() <= MOST_BARS).then_some(0.0))?;
                Some(ErrorBar::new_vertical(x, y - reach, y, y + reach, colour.filled(), 6))
            };
            chart.draw_series(
                points.iter().step_by(points.len().div_ceil(MOST_BARS)).filter_map(bar),
            )?;
            if !name.is_empty() {
                let (x, y) = (SIZE.0 as i32, 36 + 22 * index as i32);
                area.draw(&PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)))?;
                area.draw(&Text::new(name.as_str(), (x + 28, y - 5), (FONT, 16)))?;
            }
        }
        Ok(area.present()?)
    }
}

fn thinned(points: &[Point]) -> Vec<(f64, f64)> {
    let extremes = |stretch: &[Point]| {
        let by_height = |one: &&Point, other: &&Point| one.y.total_cmp(&other.y);
        let both = [stretch.iter().min_by(by_height), stretch.iter().max_by(by_height)];
        let mut both: Vec<_> = both.into_iter().flatten().map(|at| (at.x, at.y)).collect();
        both.sort_by(|one, other| one.0.total_cmp(&other.0));
        both.dedup();
        both
    };
    points.chunks(points.len().div_ceil(MOST_POINTS / 2)).flat_map(extremes).collect()
}

/// A tick's number, without the noise in its last digits.
fn tick(value: &f64) -> String {
    let rounded: f64 = format!("{value:.11e}").parse().expect("it is a number");
    if rounded < 1e7 { rounded.to_string() } else { format!("{rounded:e}") }
}
