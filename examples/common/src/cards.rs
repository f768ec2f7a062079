//! Flat cards at several distances, and what a real lens and a real shutter would show of them.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3, Vec4, vec2};

use crate::{Picture, srgb_encode};

/// A picture that faces the camera. It goes on past the frame, and behind the cards before it.
#[derive(Clone, Copy)]
pub struct Card {
    pub distance: f32,
    paint: Paint,
}

#[derive(Clone, Copy)]
enum Paint {
    Drawn(fn(Vec2) -> Option<Vec3>),
    Striped(Shape, Stripes),
}

impl Paint {
    /// The light at a position in pixels, or `None` where the card is not.
    fn at(self, position: Vec2) -> Option<Vec3> {
        match self {
            Self::Drawn(paint) => paint(position),
            Self::Striped(shape, stripes) => shape.contains(position).then(|| stripes.at(position)),
        }
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Disc { centre: Vec2, radius: f32 },
    Bar { centre: Vec2, across: Vec2, half_width: f32 },
    Wall,
}

impl Shape {
    fn random(rng: &mut Rng, size: Vec2) -> Self {
        let centre = size * vec2(rng.f32(), rng.f32());
        if rng.bool() {
            return Self::Disc { centre, radius: 20.0 + 35.0 * rng.f32() };
        }
        Self::Bar {
            centre,
            across: Vec2::from_angle(0.6 * rng.f32() - 0.3),
            half_width: 5.0 + 15.0 * rng.f32(),
        }
    }

    fn contains(self, position: Vec2) -> bool {
        match self {
            Self::Disc { centre, radius } => position.distance_squared(centre) < radius * radius,
            Self::Bar { centre, across, half_width } => (position - centre).dot(across).abs() < half_width,
            Self::Wall => true,
        }
    }
}

#[derive(Clone, Copy)]
struct Stripes {
    /// In stripes for each pixel.
    across: Vec2,
    colors: [Vec3; 2],
}

impl Stripes {
    fn random(rng: &mut Rng) -> Self {
        let mut color = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let first = color();
        let colors = [first, first.lerp(color(), 0.6)];
        Self { across: Vec2::from_angle(TAU * rng.f32()) / (4.0 + 12.0 * rng.f32()), colors }
    }

    fn at(self, position: Vec2) -> Vec3 {
        self.colors[(position.dot(self.across).floor() as i32 & 1) as usize]
    }
}

/// Cards, from the nearest to the farthest. The last must be everywhere.
pub struct Cards {
    cards: Vec<Card>,
    size: [u32; 2],
}

impl Cards {
    /// That of [`ball_before_a_wall`](Self::ball_before_a_wall).
    pub const SIZE: [u32; 2] = [240, 135];

    /// The two are at these distances.
    pub fn ball_before_a_wall(ball: f32, wall: f32) -> Self {
        let cards = vec![
            Card { distance: ball, paint: Paint::Drawn(ball_on_a_post) },
            Card { distance: wall, paint: Paint::Drawn(tiled_wall) },
        ];
        Self { cards, size: Self::SIZE }
    }

    /// Nine striped discs and bars at distances from 1.6 to 20, and a striped wall at 60.
    pub fn cut_outs(seed: u64) -> Self {
        const COUNT: u8 = 9;
        let (mut rng, size) = (Rng::with_seed(seed), UVec2::new(400, 224));
        let mut cards: Vec<_> = (0..COUNT)
            .map(|place| Card {
                distance: 1.6 * (20.0_f32 / 1.6).powf(f32::from(place) / f32::from(COUNT - 1)),
                paint: Paint::Striped(Shape::random(&mut rng, size.as_vec2()), Stripes::random(&mut rng)),
            })
            .collect();
        cards.push(Card { distance: 60.0, paint: Paint::Striped(Shape::Wall, Stripes::random(&mut rng)) });
        Self { cards, size: size.into() }
    }

    /// The light and the card that a pixel sees, when `source` tells which point of a card has come to a position.
    fn seen(&self, x: u32, y: u32, source: impl Fn(Card, Vec2) -> Vec2) -> (Vec3, Card) {
        let centre = vec2(x as f32, y as f32) + 0.5;
        let meet = |card: &Card| Some((card.paint.at(source(*card, centre).floor() + 0.5)?, *card));
        self.cards.iter().find_map(meet).expect("the last card is everywhere")
    }

    pub fn card_at(&self, x: u32, y: u32) -> Card {
        self.seen(x, y, |_, at| at).1
    }

    /// Through a pinhole, in an instant.
    pub fn sharp(&self) -> Picture {
        self.mean_of(1, |_, _, at| at)
    }

    /// The mean of 256 views through a round lens.
    pub fn through_lens(&self, focus: f32, blur: f32) -> Picture {
        const VIEWS: u32 = 256;
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let on_lens =
            |view| ((view as f32 + 0.5) / VIEWS as f32).sqrt() * Vec2::from_angle(GOLDEN_ANGLE * view as f32);
        let points: Vec<_> = (0..VIEWS).map(on_lens).collect();
        self.mean_of(VIEWS, |view, card, at| {
            at + points[view as usize] * blur * (1.0 - focus / card.distance)
        })
    }

    /// The mean of 64 moments. `source` is also given the moment, from -0.5 to 0.5 of the time that the shutter is open.
    pub fn through_shutter(&self, source: impl Fn(f32, Card, Vec2) -> Vec2) -> Picture {
        const MOMENTS: u32 = 64;
        self.mean_of(MOMENTS, |moment, card, at| {
            source((moment as f32 + 0.5) / MOMENTS as f32 - 0.5, card, at)
        })
    }

    fn mean_of(&self, count: u32, source: impl Fn(u32, Card, Vec2) -> Vec2) -> Picture {
        Picture::from_fn(self.size, |x, y| {
            let views = (0..count).map(|index| self.seen(x, y, |card, at| source(index, card, at)).0);
            (views.sum::<Vec3>() / count as f32).extend(1.0)
        })
    }
}

/// Tiles of several colours under a gentle light, with dark joints.
fn tiled_wall(at: Vec2) -> Option<Vec3> {
    let grid = Vec2::from_angle(0.3).rotate(at) / 22.0;
    let tile = grid.floor();
    let tint =
        Vec3::new(tile.x * 1.7 + tile.y, tile.x - tile.y * 2.3, tile.x * 0.6 + tile.y * 1.1).map(f32::sin);
    let is_joint = (grid - tile).min_element() < 0.1;
    Some(
        (Vec3::new(0.3, 0.42, 0.55) + 0.1 * tint)
            * (1.0 + 0.3 * (at.y / 40.0).sin())
            * if is_joint { 0.5 } else { 1.0 },
    )
}

/// A striped ball on a post.
pub fn ball_on_a_post(at: Vec2) -> Option<Vec3> {
    let from_centre = at - vec2(120.3, 58.6);
    let is_post = (from_centre.x + 0.1 * from_centre.y).abs() < 5.0 && from_centre.y > 0.0;
    let stripe = if ((at.x + at.y) / 3.0).sin() > 0.0 {
        Vec3::new(0.9, 0.2, 0.03)
    } else {
        Vec3::new(0.3, 0.03, 0.01)
    };
    (from_centre.length() < 36.0 || is_post).then_some(stripe)
}

/// The root mean square difference in 8-bit codes. It leaves out a `margin`, where the truth sees past the frame.
pub fn error_in_codes(picture: &Picture, truth: &Picture, margin: u32) -> f32 {
    let inner =
        |picture: &Picture| picture.crop([margin; 2], picture.size().map(|side| side - 2 * margin)).pixels;
    let codes = |pixel: &Vec4| 255.0 * pixel.truncate().map(srgb_encode);
    let (picture, truth) = (inner(picture), inner(truth));
    let sum: f64 = picture
        .iter()
        .zip(&truth)
        .map(|(own, truth)| f64::from(codes(own).distance_squared(codes(truth))))
        .sum();
    (sum / (3 * picture.len()) as f64).sqrt() as f32
}

/// The share of pixels whose step to a neighbour is over 8 codes more than any that the truth has within 2 pixels.
pub fn false_edges(picture: &Picture, truth: &Picture) -> f32 {
    let [width, height] = picture.size();
    let steps = |picture: &Picture| {
        let codes = |x: u32, y: u32| {
            255.0 * picture[[x.min(width - 1), y.min(height - 1)]].truncate().map(srgb_encode)
        };
        let step = |x, y| (codes(x + 1, y) - codes(x, y)).abs().max((codes(x, y + 1) - codes(x, y)).abs());
        Picture::from_fn([width, height], |x, y| Vec4::splat(step(x, y).max_element()))
    };
    let (own_steps, true_steps) = (steps(picture), steps(truth));
    let round = |at: u32, end: u32| at.saturating_sub(2)..(at + 3).min(end);
    let is_false = |&(x, y, step): &(u32, u32, Vec4)| {
        round(y, height).all(|y| round(x, width).all(|x| step.x > true_steps[[x, y]].x + 8.0))
    };
    own_steps.enumerate().filter(is_false).count() as f32 / (width * height) as f32
}
