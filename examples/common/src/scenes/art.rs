//! The line art in each scene.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::canvas::{Canvas, Pen, strokes};

pub const CYAN: Vec3 = vec3(0.05, 0.85, 1.0);
pub const PINK: Vec3 = vec3(1.0, 0.06, 0.55);
pub const AMBER: Vec3 = vec3(1.0, 0.55, 0.06);
pub const GREEN: Vec3 = vec3(0.15, 1.0, 0.3);
const DARK: Vec3 = vec3(0.006, 0.003, 0.02);

/// The right half of a shape, mirrored to make the whole.
fn symmetric(half: &[[f32; 2]], place: impl Fn(Vec2) -> Vec2) -> Vec<Vec2> {
    let right = half.iter().map(|point| Vec2::from(*point));
    right.clone().chain(right.rev().map(|point| point * vec2(-1.0, 1.0))).map(place).collect()
}

pub fn circle(centre: Vec2, radii: Vec2, sides: u16) -> Vec<Vec2> {
    (0..sides).map(|i| centre + radii * Vec2::from_angle(TAU * f32::from(i) / f32::from(sides))).collect()
}

pub fn rock(rng: &mut Rng, at: Vec2, radius: f32, time: f32) -> Vec<Vec2> {
    let spin = Vec2::from_angle(time * (rng.f32() - 0.5));
    let corners = circle(Vec2::ZERO, Vec2::splat(radius), 11).into_iter();
    corners.map(|corner| at + spin.rotate(corner) * (0.7 + 0.4 * rng.f32())).collect()
}

/// The length of `heading` is its scale.
pub fn ship(canvas: &mut Canvas, at: Vec2, heading: Vec2, color: Vec3) {
    let place = |point: Vec2| at + heading.perp().rotate(point);
    let hull = symmetric(&[[0.0, -44.0], [11.0, -4.0], [34.0, 24.0], [12.0, 17.0], [7.0, 24.0]], place);
    canvas.outline(Pen::solid(3.0, color), &hull);
    canvas
        .outline(Pen::solid(2.0, color.lerp(Vec3::ONE, 0.6)), &symmetric(&[[0.0, -18.0], [5.0, 4.0]], place));
    canvas.path(Pen::solid(3.0, AMBER), &[[-6.0, 31.0], [0.0, 62.0], [6.0, 31.0]].map(|p| place(p.into())));
}

pub fn racer(time: f32) -> Canvas {
    let mut canvas = Canvas::default();
    let centre = vec2(640.0 + 40.0 * (time * 0.7).sin(), 590.0);
    let place = |point: Vec2| centre + point * 1.05;
    for side in [-1.0, 1.0] {
        let tyre =
            [[78.0, 30.0], [116.0, 30.0], [114.0, 60.0], [80.0, 60.0]].map(|[x, y]| place(vec2(side * x, y)));
        canvas.fill(Vec3::splat(0.001), &tyre);
        canvas.outline(Pen::solid(2.0, CYAN * 0.25), &tyre);
    }
    let body =
        symmetric(&[[52.0, -62.0], [82.0, -26.0], [118.0, -16.0], [124.0, 18.0], [114.0, 42.0]], place);
    canvas.fill(DARK, &body);
    canvas.outline(Pen::solid(3.0, CYAN), &body);
    let window = symmetric(&[[47.0, -54.0], [69.0, -27.0]], place);
    canvas.fill(vec3(0.09, 0.01, 0.11), &window);
    canvas.outline(Pen::solid(1.5, CYAN * 0.6), &window);
    canvas.path(Pen::solid(2.0, CYAN * 0.7), &symmetric(&[[118.0, -16.0]], place));
    canvas.outline(Pen::solid(1.5, AMBER * 0.8), &symmetric(&[[22.0, 14.0], [22.0, 28.0]], place));
    for side in [-1.0, 1.0] {
        for y in [-3.0, 7.0] {
            canvas.line(
                Pen::solid(6.0, vec3(1.0, 0.03, 0.05)),
                place(vec2(side * 44.0, y)),
                place(vec2(side * 108.0, y)),
            );
        }
        for x in [56.0, 72.0] {
            canvas.dot(Pen::solid(10.0, vec3(0.5, 0.8, 1.0)), place(vec2(side * x, 31.0)));
        }
    }
    canvas
}

pub fn vectors(time: f32) -> Canvas {
    let mut canvas = Canvas::default();
    // A wireframe planet, showing only its near side.
    let tilt = Quat::from_rotation_z(0.35) * Quat::from_rotation_x(0.4);
    let mut arc = |pen, point: &dyn Fn(Vec2) -> Vec3| {
        let points: Vec<_> =
            circle(Vec2::ZERO, Vec2::ONE, 120).into_iter().map(|p| tilt * point(p)).collect();
        for (a, b) in points.iter().zip(points.iter().cycle().skip(1)) {
            if a.z < 0.0 || a.truncate().length() > 1.0 {
                let [a, b] = [a, b].map(|point| vec2(900.0, 330.0) + 170.0 * point.truncate());
                canvas.line(pen, a, b);
            }
        }
    };
    for i in 0..7 {
        let (turn, height) =
            (Quat::from_rotation_y(i as f32 * TAU / 14.0 + time * 0.2), (i as f32 - 3.0) * 0.39);
        arc(Pen::solid(2.0, CYAN), &|p| turn * p.extend(0.0));
        arc(Pen::solid(2.0, CYAN), &|p| vec3(p.x * height.cos(), height.sin(), p.y * height.cos()));
    }
    for radius in [1.45, 1.6, 1.85] {
        arc(Pen::solid(3.0, PINK), &|p| vec3(p.x, 0.0, p.y) * radius);
    }
    canvas.outline(Pen::solid(3.0, CYAN), &circle(vec2(900.0, 330.0), Vec2::splat(170.0), 96));

    let mut rng = Rng::with_seed(5);
    for (x, y, size) in [
        (170.0, 210.0, 70.0),
        (470.0, 160.0, 42.0),
        (560.0, 590.0, 56.0),
        (520.0, 310.0, 22.0),
        (1150.0, 620.0, 38.0),
    ] {
        canvas.outline(Pen::solid(2.5, GREEN), &rock(&mut rng, vec2(x, y), size, time));
    }
    let (at, heading) = (vec2(230.0, 520.0), Vec2::from_angle(-0.62));
    ship(&mut canvas, at, heading, Vec3::ONE);
    for shot in 0..4 {
        let along = 70.0 + 62.0 * (shot as f32 + (time * 3.0).fract());
        canvas.line(Pen::solid(4.0, AMBER), at + heading * along, at + heading * (along + 20.0));
    }
    canvas.text(Pen::solid(2.5, AMBER), vec2(140.0, 56.0), 26.0, "048210");
    canvas
}

pub fn sparks(time: f32) -> Canvas {
    let mut canvas = Canvas::default();
    let mut rng = Rng::with_seed(3);
    let beams = [
        (vec2(130.0, 600.0), vec2(800.0, 280.0), CYAN, vec3(1.0, 0.3, 0.04), 520, 330.0),
        (vec2(1150.0, 630.0), vec2(330.0, 190.0), PINK, vec3(0.15, 0.4, 1.0), 240, 190.0),
        (vec2(1160.0, 110.0), vec2(660.0, 570.0), GREEN, vec3(1.0, 0.1, 0.6), 120, 120.0),
    ];
    for (from, to, color, spark, count, reach) in beams {
        let heading = (to - from).normalize();
        ship(&mut canvas, from, heading, color);
        canvas.line(Pen::additive(7.0, color), from + heading * 54.0, to);
        canvas.line(Pen::additive(2.0, Vec3::ONE), from + heading * 54.0, to);
        for _ in 0..count {
            let velocity = Vec2::from_angle(rng.f32() * TAU) * reach * (0.25 + 0.75 * rng.f32());
            let age = (rng.f32() + time * 0.5).fract();
            let at = |age: f32| to + velocity * age * (2.0 - age) + vec2(0.0, 0.22 * reach * age * age);
            let heat = spark.lerp(Vec3::ONE, 0.3 * (1.0 - age).powi(3)) * (0.3 + 1.6 * (1.0 - age));
            canvas.line(Pen::additive(1.2 + 1.6 * rng.f32(), heat), at((age - 0.06).max(0.0)), at(age));
        }
    }
    canvas
}

pub fn title() -> Canvas {
    let mut canvas = Canvas::default();
    let mut tube = |text, centre: Vec2, height: f32, width, color: Vec3| {
        for pen in [Pen::solid(width, color), Pen::solid(width / 3.5, color.lerp(Vec3::ONE, 0.75))] {
            for stroke in strokes(text) {
                let slanted = stroke.iter().map(|p| centre + height * vec2(p.x - 0.18 * p.y, p.y));
                canvas.path(pen, &slanted.collect::<Vec<_>>());
            }
        }
    };
    tube("WGPU", vec2(670.0, 185.0), 70.0, 8.0, CYAN);
    tube("BLOOM", vec2(640.0, 360.0), 170.0, 15.0, PINK);
    for (y, reach) in [(498.0, 440.0), (518.0, 340.0), (536.0, 220.0)] {
        canvas.line(Pen::solid(3.0, vec3(0.5, 0.2, 1.0)), vec2(620.0 - reach, y), vec2(620.0 + reach, y));
    }
    canvas.text(Pen::solid(3.0, AMBER), vec2(620.0, 610.0), 26.0, "PRESS START");
    canvas
}
