//! Which cells a shape covers: those whose middles are inside it. A shape too thin for that covers the cells along it.

use std::f64::consts::{FRAC_PI_2, TAU};

pub(super) type Point = [f64; 2];
/// The corners that stand for each quarter of a curve.
const QUARTER: u32 = 16;
/// Places are rounded to so many parts of a cell, so that an edge through a cell's middle always falls one way.
const GRAIN: f64 = 65_536.0;

/// Takes a point to `origin + x * across + y * down`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    pub across: Point,
    pub down: Point,
    pub origin: Point,
}

impl Transform {
    pub const SAME: Self = Self::scale([1.0, 1.0]);

    pub const fn scale([x, y]: Point) -> Self {
        Self { across: [x, 0.0], down: [0.0, y], origin: [0.0, 0.0] }
    }

    /// Clockwise, in degrees.
    pub fn turn(degrees: f64) -> Self {
        let (sine, cosine) = libm::sincos(degrees.rem_euclid(360.0).to_radians());
        Self { across: [cosine, sine], down: [-sine, cosine], origin: [0.0, 0.0] }
    }

    fn stretch(self, [x, y]: Point) -> Point {
        [0, 1].map(|axis| x * self.across[axis] + y * self.down[axis])
    }

    pub fn apply(self, point: Point) -> Point {
        let [x, y] = self.stretch(point);
        [x + self.origin[0], y + self.origin[1]]
    }

    pub fn then(self, next: Self) -> Self {
        Self { across: next.stretch(self.across), down: next.stretch(self.down), origin: next.apply(self.origin) }
    }

    pub fn moved(self, [x, y]: Point) -> Self {
        Self { origin: [self.origin[0] + x, self.origin[1] + y], ..self }
    }
}

/// In its own pixels. Those with a size reach from 0 to that.
#[derive(Clone, Debug)]
pub(super) enum Shape {
    Rectangle(Point),
    Ellipse(Point),
    Capsule(Point),
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

/// A shape on the map, in cells.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    points: Vec<Point>,
    is_filled: bool,
    /// The cells along its edge are covered too.
    is_traced: bool,
}

/// A box about 0 with corners of some radius.
fn rounded([half_width, half_height]: Point, [across, down]: Point) -> Vec<Point> {
    let mut points = Vec::new();
    for (quarter, [x, y]) in (0..).zip([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]) {
        for part in 0..=if across > 0.0 { QUARTER } else { 0 } {
            let (sine, cosine) =
                libm::sincos(f64::from(quarter) * FRAC_PI_2 + TAU * f64::from(part) / f64::from(4 * QUARTER));
            points.push([x * (half_width - across) + across * cosine, y * (half_height - down) + down * sine]);
        }
    }
    points
}

impl Shape {
    pub fn outline(&self, to_cells: Transform) -> Outline {
        let placed = |points: &[Point], by: Transform| -> Vec<Point> {
            points.iter().map(|&point| by.apply(point).map(|part| (part * GRAIN).round() / GRAIN)).collect()
        };
        let size = match self {
            Self::Polyline(points) => {
                return Outline { points: placed(points, to_cells), is_filled: false, is_traced: true };
            }
            Self::Polygon(points) => {
                let outline = Outline { points: placed(points, to_cells), is_filled: true, is_traced: false };
                return Outline { is_traced: outline.is_thin(), ..outline };
            }
            Self::Rectangle(size) | Self::Ellipse(size) | Self::Capsule(size) => size,
        };
        // Each side grows to the breadth of a cell in its direction, so that a thin wall has no gaps.
        let half = [(size[0], to_cells.across), (size[1], to_cells.down)]
            .map(|(side, [x, y])| side.abs().max((x.abs() + y.abs()) / (x * x + y * y)) / 2.0);
        let radius = match self {
            _ if half[0] > size[0].abs() / 2.0 || half[1] > size[1].abs() / 2.0 => [0.0; 2],
            Self::Ellipse(_) => half,
            Self::Capsule(_) => [half[0].min(half[1]); 2],
            _ => [0.0; 2],
        };
        let from_middle = Transform::SAME.moved(size.map(|side| side / 2.0)).then(to_cells);
        Outline { points: placed(&rounded(half, radius), from_middle), is_filled: true, is_traced: false }
    }
}

/// The part of the editor's grid that the map is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub origin: Point,
    pub size: [u32; 2],
}

impl Grid {
    pub fn cell(self, point: Point) -> Option<u32> {
        let [column, row] = [0, 1].map(|axis| point[axis].floor() - self.origin[axis]);
        let is_inside = (0.0..self.size[0].into()).contains(&column) && (0.0..self.size[1].into()).contains(&row);
        is_inside.then(|| row as u32 * self.size[0] + column as u32)
    }

    /// The middles of its columns or its rows that are past `low`, and not past `high`.
    fn middles(self, axis: usize, low: f64, high: f64) -> impl ExactSizeIterator<Item = f64> {
        let [first, end] =
            [low, high].map(|edge| (((edge - self.origin[axis]) + 0.5).floor() as u32).min(self.size[axis]));
        (first..end).map(move |at| self.origin[axis] + f64::from(at) + 0.5)
    }
}

impl Outline {
    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        let closing = self.points.first().filter(|_| self.is_filled);
        self.points.iter().copied().zip(self.points.iter().skip(1).chain(closing).copied())
    }

    /// Whether it is long, and less than a cell across on the whole.
    fn is_thin(&self) -> bool {
        let twice_area: f64 = self.edges().map(|(from, to)| from[0] * to[1] - to[0] * from[1]).sum();
        let perimeter: f64 = self.edges().map(|(from, to)| libm::hypot(to[0] - from[0], to[1] - from[1])).sum();
        let root = libm::sqrt((perimeter * perimeter - 8.0 * twice_area.abs()).max(0.0));
        // The sides of the rectangle that has this area and perimeter.
        perimeter - root < 3.99 && perimeter + root > 8.0
    }

    /// Its least corner and its greatest.
    pub fn bounds(&self) -> [Point; 2] {
        let along = |axis: usize| self.points.iter().map(move |point| point[axis]);
        [
            [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min)),
            [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max)),
        ]
    }

    /// No less than the work of finding its cells.
    pub fn effort(&self, grid: Grid) -> u64 {
        let [low, high] = self.bounds();
        let [columns, rows] = [0, 1].map(|axis| grid.middles(axis, low[axis], high[axis]).len() as u64 + 1);
        columns * rows + (columns + rows) * self.points.len() as u64 / 8
    }

    /// In order.
    pub fn cells(&self, grid: Grid) -> Vec<u32> {
        let ([low, high], mut cells) = (self.bounds(), Vec::new());
        let crossing = |(from, to): (Point, Point), axis: usize, at: f64| {
            from[1 - axis] + (to[1 - axis] - from[1 - axis]) * (at - from[axis]) / (to[axis] - from[axis])
        };
        for y in grid.middles(1, low[1], high[1]).filter(|_| self.is_filled) {
            let crossed = self.edges().filter(|(from, to)| (from[1] < y) != (to[1] < y));
            let mut sides: Vec<_> = crossed.map(|edge| crossing(edge, 1, y)).collect();
            sides.sort_by(f64::total_cmp);
            for &[left, right] in sides.as_chunks().0 {
                cells.extend(grid.middles(0, left, right).filter_map(|x| grid.cell([x, y])));
            }
        }
        for (from, to) in self.edges().filter(|_| self.is_traced) {
            let axis = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
            for along in grid.middles(axis, from[axis].min(to[axis]), from[axis].max(to[axis])) {
                let beside = crossing((from, to), axis, along);
                cells.extend(grid.cell(if axis == 0 { [along, beside] } else { [beside, along] }));
            }
        }
        if self.is_traced && !self.is_filled {
            // An end that lies on the edge of a cell does not reach into it.
            let is_inside = |(at, point): &(usize, &Point)| {
                (1..self.points.len() - 1).contains(at) || point.iter().all(|part| part.fract() != 0.0)
            };
            cells.extend(self.points.iter().enumerate().filter(is_inside).filter_map(|(_, &point)| grid.cell(point)));
        }
        if cells.is_empty() && !self.points.is_empty() {
            cells.extend(grid.cell([0, 1].map(|axis| low[axis].midpoint(high[axis]))));
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}
