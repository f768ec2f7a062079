//! The game itself. It knows nothing of the GPU, and still drives the look.

use std::f32::consts::TAU;

use common::canvas::{Canvas, Pen, SIZE};
use common::scenes::art::{self, AMBER, CYAN, GREEN, PINK};
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};

use crate::mood::{Mood, Phase};

const SHIP_RADIUS: f32 = 20.0;
const POWER_SECONDS: f32 = 6.0;
const POINTS_PER_POWER_UP: u32 = 500;

pub struct Controls {
    pub turn: f32,
    pub thrust: f32,
    pub fire: bool,
}

/// Anything that drifts. `life` is a rock's radius, the player's ships, or else seconds left.
#[derive(Clone, Copy)]
struct Body {
    at: Vec2,
    velocity: Vec2,
    life: f32,
    color: Vec3,
}

pub struct World {
    pub paused: bool,
    pub mood: Mood,
    rng: Rng,
    ship: Body,
    heading: Vec2,
    rocks: Vec<Body>,
    shots: Vec<Body>,
    sparks: Vec<Body>,
    power_ups: Vec<Body>,
    score: u32,
    wave: u32,
    time: f32,
    /// The times until which each holds.
    reloading: f32,
    shielded: f32,
    powered: f32,
}

impl World {
    pub fn new() -> Self {
        let ship = Body { at: SIZE / 2.0, velocity: Vec2::ZERO, life: 3.0, color: CYAN };
        let power_ups = vec![Body { at: ship.at - vec2(0.0, 130.0), life: 20.0, color: AMBER, ..ship }];
        Self {
            paused: false,
            mood: Mood::default(),
            rng: Rng::with_seed(1),
            ship,
            heading: Vec2::NEG_Y,
            rocks: Vec::new(),
            shots: Vec::new(),
            sparks: Vec::new(),
            power_ups,
            score: 0,
            wave: 0,
            time: 0.0,
            reloading: 0.0,
            shielded: 2.0,
            powered: 0.0,
        }
    }

    pub fn update(&mut self, dt: f32, controls: Controls) {
        if !self.paused {
            self.fly(dt, controls);
            self.collide();
        }
        self.mood.phase = match self.paused {
            true => Phase::Paused,
            false if self.time < self.powered => Phase::Powered,
            false => Phase::Playing,
        };
        // The last hit never quite wears off.
        self.mood.wear_off(if self.ship.life == 0.0 { 0.5 } else { 0.0 }, dt);
    }

    fn fly(&mut self, dt: f32, controls: Controls) {
        self.time += dt;
        self.heading = Vec2::from_angle(controls.turn * 4.2 * dt).rotate(self.heading).normalize();
        self.ship.velocity += (self.heading * controls.thrust * 560.0 - self.ship.velocity * 0.9) * dt;
        if controls.fire && self.time >= self.reloading {
            if self.ship.life == 0.0 {
                return *self = Self::new();
            }
            self.reloading = self.time + 0.16;
            let fan: &[f32] = if self.time < self.powered { &[-0.2, 0.0, 0.2] } else { &[0.0] };
            for angle in fan {
                let velocity = Vec2::from_angle(*angle).rotate(self.heading) * 820.0;
                self.shots.push(Body {
                    at: self.ship.at + self.heading * 26.0,
                    velocity,
                    life: 0.75,
                    color: AMBER,
                });
            }
        }

        for body in [&mut self.shots, &mut self.sparks, &mut self.power_ups] {
            body.retain_mut(|body| {
                body.life -= dt;
                body.life > 0.0
            });
        }
        for body in
            [&mut self.rocks, &mut self.shots, &mut self.sparks].into_iter().flatten().chain([&mut self.ship])
        {
            body.at = (body.at + body.velocity * dt).rem_euclid(SIZE);
        }
        if self.rocks.is_empty() {
            self.wave += 1;
            for _ in 0..4 + self.wave {
                let at = self.ship.at + self.scatter(1.0).normalize_or(Vec2::X) * 340.0;
                let rock = Body {
                    at,
                    velocity: self.scatter(70.0),
                    life: 60.0,
                    color: [PINK, GREEN][self.rng.usize(..2)],
                };
                self.rocks.push(rock);
            }
        }
    }

    fn collide(&mut self) {
        let is_alive = self.ship.life > 0.0;
        for rock in std::mem::take(&mut self.rocks) {
            if is_alive
                && self.time > self.shielded
                && rock.at.distance(self.ship.at) < rock.life + SHIP_RADIUS
            {
                (self.ship.life, self.shielded, self.reloading) =
                    (self.ship.life - 1.0, self.time + 2.0, self.time + 0.8);
                self.explode(self.ship);
                self.mood.hurt = 1.0;
            }
            let Some(shot) = self.shots.iter().position(|shot| shot.at.distance(rock.at) < rock.life + 8.0)
            else {
                self.rocks.push(rock);
                continue;
            };
            self.shots.swap_remove(shot);
            self.explode(rock);
            self.score += 50;
            if self.score.is_multiple_of(POINTS_PER_POWER_UP) {
                self.power_ups.push(Body { life: 10.0, color: AMBER, ..rock });
            }
            for _ in 0..if rock.life > 25.0 { 2 } else { 0 } {
                let velocity = rock.velocity + self.scatter(110.0);
                self.rocks.push(Body { velocity, life: rock.life * 0.6, ..rock });
            }
        }
        if is_alive
            && self
                .power_ups
                .extract_if(.., |body| body.at.distance(self.ship.at) < 2.0 * SHIP_RADIUS)
                .count()
                > 0
        {
            self.powered = self.time + POWER_SECONDS;
        }
    }

    fn explode(&mut self, body: Body) {
        self.mood.flash = 1.0;
        for _ in 0..70 {
            let spark = Body { velocity: self.scatter(380.0), life: 0.2 + 0.7 * self.rng.f32(), ..body };
            self.sparks.push(spark);
        }
    }

    fn scatter(&mut self, speed: f32) -> Vec2 {
        Vec2::from_angle(self.rng.f32() * TAU) * speed * (0.2 + 0.8 * self.rng.f32())
    }

    /// Everything that may glow.
    pub fn scene(&self) -> Canvas {
        let mut canvas = Canvas::default();
        canvas.outline(
            Pen::solid(3.0, Vec3::new(0.05, 0.02, 0.25)),
            &[Vec2::ZERO, SIZE * Vec2::X, SIZE, SIZE * Vec2::Y],
        );
        for rock in &self.rocks {
            // Its velocity never changes, so it can stand for its shape and spin.
            let mut rng = Rng::with_seed(rock.velocity.x.to_bits().into());
            canvas.outline(
                Pen::solid(3.0, rock.color),
                &art::rock(&mut rng, rock.at, rock.life * 1.15, self.time),
            );
        }
        for body in &self.power_ups {
            canvas.outline(
                Pen::solid(3.0, body.color * 1.5),
                &art::circle(body.at, Vec2::splat(19.0 + 3.0 * (self.time * 6.0).sin()), 6),
            );
            canvas.text(Pen::solid(2.5, Vec3::ONE), body.at, 16.0, "+");
        }
        for shot in &self.shots {
            canvas.line(Pen::additive(4.0, shot.color * 2.0), shot.at, shot.at - shot.velocity * 0.02);
        }
        for spark in &self.sparks {
            canvas.line(
                Pen::additive(2.0, (spark.color + 0.1) * spark.life * 3.0),
                spark.at,
                spark.at - spark.velocity * 0.04,
            );
        }
        if self.ship.life > 0.0 {
            art::ship(&mut canvas, self.ship.at, self.heading * 0.65, self.ship.color);
            if self.time < self.shielded {
                canvas
                    .outline(Pen::solid(1.5, CYAN * 0.6), &art::circle(self.ship.at, Vec2::splat(44.0), 32));
            }
        }
        canvas
    }

    /// Drawn after the chain, so it stays crisp. `white` is the number that the surface shows as white.
    pub fn hud(&self, white: f32) -> Canvas {
        let (mut canvas, white) = (Canvas::default(), Vec3::splat(white));
        let status = format!("score {:05}    wave {}    ships {}", self.score, self.wave, self.ship.life);
        canvas.text(Pen::solid(2.0, white), vec2(640.0, 34.0), 18.0, &status);
        canvas.text(
            Pen::solid(1.5, white * 0.3),
            vec2(640.0, 692.0),
            12.0,
            "arrows fly    space fires    p pauses",
        );
        if self.paused || self.ship.life == 0.0 {
            canvas.text(
                Pen::solid(5.0, white),
                vec2(640.0, 250.0),
                56.0,
                if self.paused { "paused" } else { "game over" },
            );
        }
        canvas
    }
}
