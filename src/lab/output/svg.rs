//! Drawing: axes, lines, points with intervals, and labels.

use super::escape_html as escape;

/// Of a label.
const MOST_CHARACTERS: usize = 60;
/// Narrow, so that the text stays legible on a phone.
const WIDTH: f64 = 420.0;
const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 18.0;
const TOP: f64 = 10.0;
const BELOW: f64 = 40.0;
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLORS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    /// With a little room at each end.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 0.0) } else { (low, high) };
        let room = if high > low { 0.06 * (high - low) } else { 1.0 };
        Self { low: low - room, high: high + room }
    }

    /// Three to seven round values, with their texts.
    pub fn ticks(self) -> Vec<(f64, String)> {
        let least = (self.high - self.low) / 7.0;
        let power = 10f64.powf(least.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0);
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let values =
            ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64).take(8).map(|nth| nth as f64 * step);
        values.map(|value| (value, format!("{value:.decimals$}"))).collect()
    }

    fn share(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

pub struct Canvas {
    pub across: Range,
    pub up: Range,
    bottom: f64,
    legend_lines: usize,
    shapes: String,
}

impl Canvas {
    pub fn new(across: Range, up: Range, height: f64) -> Self {
        Self { across, up, bottom: TOP + height, legend_lines: 0, shapes: String::new() }
    }

    pub fn bottom_axis(&mut self, title: &str, ticks: Vec<(f64, String)>) {
        for (value, text) in ticks {
            self.rule("grid", (value, self.up.low), (value, self.up.high));
            self.text((self.place((value, 0.0)).0, self.bottom + 15.0), "middle", &text);
        }
        self.text((f64::midpoint(LEFT, RIGHT), self.bottom + 33.0), "middle", title);
    }

    pub fn left_axis(&mut self) {
        for (value, text) in self.up.ticks() {
            self.rule("grid", (self.across.low, value), (self.across.high, value));
            self.text((LEFT - 5.0, self.place((0.0, value)).1 + 4.0), "end", &text);
        }
    }

    /// A dashed line that the eye compares against.
    pub fn mark(&mut self, from: Point, to: Point) {
        self.rule("mark", from, to);
    }

    pub fn level(&mut self, value: f64) {
        self.mark((self.across.low, value), (self.across.high, value));
    }

    pub fn line(&mut self, series: usize, points: &[Point]) {
        let places = points.iter().map(|&point| self.place(point));
        let places: String = places.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        let color = color(series);
        self.shapes +=
            &format!("<polyline points=\"{places}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"1.8\"/>\n");
    }

    /// With whiskers of the given half-widths.
    pub fn dot(&mut self, series: usize, (x, y): Point, (x_error, y_error): Point) {
        self.line(series, &[(x - x_error, y), (x + x_error, y)]);
        self.line(series, &[(x, y - y_error), (x, y + y_error)]);
        self.disc(series, self.place((x, y)));
    }

    /// Text that starts at a point.
    pub fn label(&mut self, point: Point, text: &str) {
        self.text(self.place(point), "start", text);
    }

    pub fn legend(&mut self, series: usize, text: &str) {
        self.legend_lines += 1;
        let y = self.height() - 4.0;
        self.disc(series, (LEFT + 4.0, y - 4.0));
        self.text((LEFT + 14.0, y), "start", text);
    }

    pub fn finish(self) -> String {
        format!("<svg viewBox=\"0 0 {WIDTH} {}\" role=\"img\">\n{}</svg>", self.height(), self.shapes)
    }

    /// With the style that a page would otherwise give it, on white, which reads on any background.
    pub fn into_file(self) -> String {
        const STYLE: &str = "text { font: 12px sans-serif; stroke: white; stroke-width: 3px; paint-order: stroke; } \
            .grid { stroke: #ddd; } .mark { stroke: black; stroke-dasharray: 4 3; }";
        let (height, shapes) = (self.height(), self.shapes);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" role=\"img\">\n\
             <style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{shapes}</svg>\n"
        )
    }

    fn height(&self) -> f64 {
        self.bottom + BELOW + 17.0 * self.legend_lines as f64
    }

    fn place(&self, (x, y): Point) -> Point {
        (LEFT + (RIGHT - LEFT) * self.across.share(x), self.bottom - (self.bottom - TOP) * self.up.share(y))
    }

    fn rule(&mut self, class: &str, from: Point, to: Point) {
        let ((x1, y1), (x2, y2)) = (self.place(from), self.place(to));
        self.shapes +=
            &format!("<line class=\"{class}\" x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\"/>\n");
    }

    fn disc(&mut self, series: usize, (x, y): Point) {
        self.shapes += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\" fill=\"{}\"/>\n", color(series));
    }

    fn text(&mut self, (x, y): Point, anchor: &str, text: &str) {
        let text = escape(&shortened(text));
        self.shapes += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n");
    }
}

/// The middle gives way, since labels that begin alike often differ at the end, in their limit.
fn shortened(text: &str) -> String {
    let length = text.chars().count();
    if length <= MOST_CHARACTERS {
        return text.into();
    }
    let half = MOST_CHARACTERS / 2;
    let end: String = text.chars().skip(length - half).collect();
    format!("{text:.half$}…{end}")
}

fn color(series: usize) -> &'static str {
    COLORS[series % COLORS.len()]
}

#[test]
fn a_long_label_keeps_both_ends() {
    let label = shortened(&format!("mine against {}, 400 nodes a move", "é".repeat(100)));
    assert!(label.starts_with("mine against") && label.ends_with("400 nodes a move"), "{label}");
    assert!(label.chars().count() <= MOST_CHARACTERS + 1);
    assert_eq!(shortened("short"), "short");
}
