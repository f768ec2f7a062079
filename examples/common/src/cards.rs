//! Flat cards at several distances, and what a real lens and a real shutter would show of them.

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::{Picture, srgb_encode};

/// A picture that faces the camera. It goes on past the frame, and behind the cards before it.
#[derive(Clone, Copy)]
pub struct Card {
    pub distance: f32,
    /// Its light at a position in pixels, or `None` where it is not.
    paint: fn(Vec2) -> Option<Vec3>,
}

/// Cards, from the nearest to the farthest. The last must be everywhere.
pub struct Cards {
    cards: [Card; 2],
}

impl Cards {
    pub const SIZE: [u32; 2] = [240, 135];

    /// The two are at these distances.
    pub fn ball_before_a_wall(ball: f32, wall: f32) -> Self {
        Self {
            cards: [
                Card { distance: ball, paint: ball_on_a_post },
                Card { distance: wall, paint: tiled_wall },
            ],
        }
    }

    /// The light and the card that a pixel sees, when `source` tells which point of a card has come to a position.
    fn seen(&self, x: u32, y: u32, source: impl Fn(Card, Vec2) -> Vec2) -> (Vec3, Card) {
        let centre = vec2(x as f32, y as f32) + 0.5;
        let meet = |card: &Card| Some(((card.paint)(source(*card, centre).floor() + 0.5)?, *card));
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
        Picture::from_fn(Self::SIZE, |x, y| {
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
