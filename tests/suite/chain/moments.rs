//! Only time changes what the effects remember: no resize, pause, failure or screenshot does.

use common::{Gpu, Picture, measure};
use glam::{Mat4, Vec3, Vec4, vec3};
use wgpu_bloom::wgpu::TextureFormat::{Rgba8UnormSrgb, Rgba32Float};
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::*;

use crate::support::*;

const FRAME: f32 = 1.0 / 60.0;
const SIZE: [u32; 2] = [96, 54];

fn look_through(post: &mut PostChain, view: Mat4, size: [u32; 2]) {
    post.set_camera(view.to_cols_array_2d(), projection(size).to_cols_array_2d());
}

/// Sizes that change by 1 to 5% on every frame, each side by itself.
fn changing_sizes(around: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    let mut rng = fastrand::Rng::with_seed(3);
    [1.0, -1.0].into_iter().cycle().map(move |sign: f32| {
        around.map(|side| (side as f32 * (1.0 + sign * (0.005 + 0.02 * rng.f32()))).round() as u32)
    })
}

/// A smooth spot of light, which looks alike at any size. `across` is in widths of the picture.
fn spot(size @ [width, height]: [u32; 2], across: f32) -> Picture {
    Picture::from_fn(size, |x, y| {
        let offset = glam::vec2(
            (x as f32 + 0.5) / width as f32 - across,
            ((y as f32 + 0.5) / height as f32 - 0.5) / 2.0,
        );
        grey(2.0 * (-offset.length_squared() / 0.001).exp())
    })
}

#[test]
fn a_streak_keeps_its_length_while_the_scenes_size_changes() {
    const SIZE: [u32; 2] = [320, 180];
    let gpu = gpu();
    let (mut post, _) = with(&gpu, MotionBlur { shutter: 1.0, ..MotionBlur::default() });
    set_distances(&gpu, &mut post, [1, 1], |_, _| 5.0);
    let mut angle = 0.0;
    let mut streak_at = |size: [u32; 2]| {
        angle += 0.1;
        post.advance(FRAME);
        look_through(&mut post, Mat4::from_rotation_y(angle), size);
        let shown = through(&gpu, &mut post, &dot(size, size.map(|side| side / 2), 100.0), [HALF; 2], size);
        measure::spread(&shown).x / f64::from(size[0])
    };
    let [_, steady] = [SIZE; 2].map(&mut streak_at);
    assert!(steady > 0.01);
    for size in changing_sizes(SIZE).take(20) {
        near!(streak_at(size) / steady, 1, 0.1, "at {size:?}");
    }
}

#[test]
fn a_zoom_streaks_alike_whether_or_not_the_shape_changes() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, MotionBlur { shutter: 1.0, ..MotionBlur::default() });
    set_distances(&gpu, &mut post, [1, 1], |_, _| 5.0);
    let [steady, resized] = [SIZE, [961, 540]].map(|last_size| {
        let zoomed_out = Mat4::from_scale(vec3(0.8, 0.8, 1.0)) * projection(last_size);
        let [_, shown] = [zoomed_out, projection(SIZE)].map(|projection| {
            post.advance(FRAME);
            post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection.to_cols_array_2d());
            through(&gpu, &mut post, &dot(SIZE, [80, 27], 100.0), [HALF; 2], SIZE)
        });
        measure::spread(&shown).x
    });
    assert!(steady > 1.0);
    near!(resized / steady, 1, 0.1, "the streak");
}

#[test]
fn a_trail_stays_while_the_scenes_size_changes() {
    const SIZE: [u32; 2] = [320, 180];
    let gpu = gpu();
    let trail = |sizes: &mut dyn Iterator<Item = [u32; 2]>| {
        let (mut post, _) = with(&gpu, Trails { half_life: 0.1 });
        let frames = (0..20u8).zip(sizes).map(|(frame, size)| {
            post.advance(FRAME);
            through(&gpu, &mut post, &spot(size, 0.1 + 0.04 * f32::from(frame)), [HALF; 2], SIZE)
        });
        measure::total(&frames.fold(Picture::flat(SIZE, Vec4::W), |_, shown| shown))
    };
    let steady = trail(&mut std::iter::repeat(SIZE));
    assert!(steady > 4.0 * measure::total(&spot(SIZE, 0.5)));
    near!(trail(&mut changing_sizes(SIZE)) / steady, 1, 0.03, "the trail's light");
}

/// A game in which all that can be remembered keeps changing.
struct Flight {
    gpu: Gpu,
    post: PostChain,
    frame: u8,
}

impl Flight {
    fn new(gpu: &Gpu) -> Self {
        let look = Look::default()
            .with(DepthOfField { auto_focus: 1.0, blur: 40.0, ..DepthOfField::default() })
            .with(MotionBlur::default())
            .with(Trails { half_life: 0.1 })
            .with(Exposure { speed: [10.0; 2], ..Exposure::AUTO })
            .with(Bloom { radius: 3.0, ..Bloom::default() })
            .with(ToneMap::AGX);
        let mut flight =
            Self { gpu: gpu.clone(), post: chain_with(gpu, [HALF, Rgba8UnormSrgb], look), frame: 0 };
        for _ in 0..4 {
            let scene = flight.advance();
            flight.show(&scene);
        }
        flight
    }

    /// Returns the next frame's scene.
    fn advance(&mut self) -> TextureView {
        self.frame += 1;
        let frame = f32::from(self.frame);
        self.post.advance(FRAME);
        set_distances(&self.gpu, &mut self.post, [3, 3], |x, _| if x == 1 { frame } else { 20.0 });
        look_through(&mut self.post, Mat4::from_rotation_y(0.2 * frame), SIZE);
        self.scene(SIZE)
    }

    fn scene(&self, size: [u32; 2]) -> TextureView {
        let frame = f32::from(self.frame);
        let picture =
            spot(size, 0.1 * frame).map(|pixel| (pixel.truncate() + 0.03 * frame * frame).extend(1.0));
        self.gpu.upload(&picture, HALF)
    }

    /// The window shows the picture in a panel.
    fn show(&mut self, scene: &TextureView) -> Picture {
        let window = self.gpu.target([SIZE[0] + 20, SIZE[1]], Rgba8UnormSrgb);
        self.gpu
            .submit(|encoder| self.post.render(encoder, scene, Region::new(&window, [20, 0], SIZE)))
            .unwrap();
        self.gpu.download(&window).unwrap().crop([20, 0], SIZE)
    }

    fn screenshot(&mut self, size: [u32; 2]) -> Picture {
        let (scene, shot) = (self.scene(size), self.gpu.target(size, Rgba8UnormSrgb));
        self.gpu
            .submit(|encoder| self.post.screenshot(encoder, &scene, Layer::new(&shot, Rgba8UnormSrgb)))
            .unwrap();
        self.gpu.download(&shot).unwrap()
    }

    /// Draws to another place, in an encoder that is never submitted.
    fn draw_in_vain(&mut self, scene: &TextureView) -> Result<(), Error> {
        let encoder = &mut self.gpu.device.create_command_encoder(&Default::default());
        self.post.render(encoder, scene, &self.gpu.target(SIZE, Rgba8UnormSrgb))
    }
}

#[test]
fn a_frame_that_is_repeated_fails_or_is_dropped_counts_once() {
    let gpu = gpu();
    type Mishap = fn(&mut Flight, &TextureView);
    let mishaps: [(&str, Mishap); 6] = [
        ("nothing", |_, _| {}),
        ("three draws", |flight, scene| _ = [0; 2].map(|_| flight.show(scene))),
        ("a dropped encoder", |flight, scene| flight.draw_in_vain(scene).unwrap()),
        ("a draw, and a dropped one", |flight, scene| {
            flight.show(scene);
            flight.draw_in_vain(scene).unwrap();
        }),
        ("a failure after the effects have planned", |flight, scene| {
            let wgsl = "var lacking: texture_2d<f32>; fn effect(uv: vec2f) -> vec4f { return tap_nearest(lacking, uv); }";
            let broken = flight.post.add(Custom::new("broken", wgsl).unwrap());
            flight.draw_in_vain(scene).unwrap_err();
            flight.post.remove(broken);
        }),
        ("a screenshot", |flight, scene| {
            flight.screenshot([50, 40]);
            flight.show(scene);
            flight.screenshot([192, 108]);
        }),
    ];
    let courses = mishaps.map(|(name, mishap)| {
        let mut flight = Flight::new(&gpu);
        let scene = flight.advance();
        mishap(&mut flight, &scene);
        let shown = flight.show(&scene);
        let scene = flight.advance();
        (name, [shown, flight.show(&scene)])
    });
    for (name, course) in &courses[1..] {
        assert!(*course == courses[0].1, "after {name}");
    }
}

#[test]
fn a_screenshot_is_the_windows_picture_from_a_scene_of_any_size() {
    let mut flight = Flight::new(&gpu());
    for occasion in 0..2 {
        let scene = flight.advance();
        let (shown, cost) = (flight.show(&scene), flight.post.cost());
        near!(code_difference(&flight.screenshot(SIZE), &shown), 0, 1.0, "on occasion {occasion}");
        // Twice the pixels draw each blur a little more finely.
        let large = flight.screenshot(SIZE.map(|side| 2 * side)).shrunk(2);
        near!(code_difference(&large, &shown), 0, 8.0, "at twice the size, on occasion {occasion}");
        assert_eq!(flight.post.cost(), cost);
        flight.post.advance(FRAME);
        near!(code_difference(&flight.screenshot(SIZE), &shown), 0, 1.0, "after the next `advance`");
    }
}

#[test]
fn a_screenshot_keeps_a_prepared_draw_and_scales_a_radius_in_pixels() {
    let gpu = gpu();
    let mut pass = BloomPass::new(&gpu.device, HALF, HALF).unwrap();
    let [small, large] = [1, 2].map(|zoom| {
        let [size, origin, lamp] = [SIZE, [46, 25], [4, 4]].map(|pair| pair.map(|side| zoom * side));
        gpu.upload(&measure::light(size, origin, lamp, Vec3::splat(8.0)), HALF)
    });
    let ([rendered, composited], shot) =
        ([0; 2].map(|_| gpu.target(SIZE, HALF)), gpu.target([192, 108], HALF));
    gpu.submit(|encoder| {
        pass.render(encoder, &small, &rendered).unwrap();
        pass.prepare(encoder, &small).unwrap();
        let glow = pass.glow().unwrap().view;
        pass.screenshot(encoder, &large, Layer::new(&shot, HALF)).unwrap();
        assert_eq!(pass.glow().unwrap().view, glow);
        pass.composite(&mut common::begin_pass(encoder, &composited, None, None)).unwrap();
    });
    let [rendered, composited, shot] = [rendered, composited, shot].map(|view| gpu.download(&view).unwrap());
    near!(largest_difference(&composited, &rendered), 0, 0.01, "the prepared draw");
    near!(measure::spread(&shot).x / measure::spread(&rendered).x, 2, 0.06, "the glow's width");
}

#[test]
fn a_paused_game_has_one_cursor_and_holds_no_more_memory() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Trails { half_life: 0.1 });
    let black = |size| Picture::flat(size, Vec4::W);
    for _ in 0..3 {
        post.advance(FRAME);
        through(&gpu, &mut post, &black(SIZE), [HALF; 2], SIZE);
    }
    let when_running = post.cost().texture_bytes;
    for x in 0..10 {
        post.advance(0.0);
        let menu = dot(SIZE, [x, 5], 1.0);
        assert!(through(&gpu, &mut post, &menu, [HALF; 2], SIZE) == menu, "the cursor at {x}");
    }
    for width in (60..SIZE[0]).rev() {
        through(&gpu, &mut post, &black([width, SIZE[1]]), [HALF; 2], [width, SIZE[1]]);
        assert!(post.cost().texture_bytes <= when_running, "at a width of {width}");
    }
}

#[test]
fn a_pause_holds_the_motion_and_a_photo_mode_has_none() {
    let mut flight = Flight::new(&gpu());
    let scene = flight.advance();
    let moving = flight.show(&scene);
    let blurs = |flight: &Flight| flight.post.cost().passes.iter().any(|pass| pass.label == "smear");
    for _ in 0..3 {
        flight.post.advance(0.0);
        assert!(flight.show(&scene) == moving && blurs(&flight));
    }
    for angle in [3.0, 3.0, 3.5] {
        flight.post.advance(0.0);
        look_through(&mut flight.post, Mat4::from_rotation_y(angle), SIZE);
        flight.show(&scene);
        assert!(!blurs(&flight), "at an angle of {angle}");
    }
}

#[test]
fn only_a_turn_streaks_the_sky() {
    const FAR: f32 = 100.0;
    let gpu = gpu();
    let (mut post, _) = with(&gpu, MotionBlur { shutter: 1.0, ..MotionBlur::default() });
    let scene = noise(SIZE, 1.0, 1);
    for (near, far, sky) in [(0.1, FAR, 1.0), (FAR, 0.1, 0.0)] {
        let depth = gpu.upload(&Picture::flat([1, 1], Vec4::splat(sky)), Rgba32Float);
        post.set_depth(Some(Layer::new(&depth, Rgba32Float)));
        let to_depth = far / (near - far);
        let lens = Mat4 {
            z_axis: Vec4::new(0.0, 0.0, to_depth, -1.0),
            w_axis: near * to_depth * Vec4::Z,
            ..projection(SIZE)
        };
        let [_, moved, turned] =
            [(0.0, 0.0), (FAR / 20.0, 0.0), (FAR / 20.0, 0.05)].map(|(sideways, angle)| {
                let view = Mat4::from_rotation_y(angle) * Mat4::from_translation(sideways * Vec3::X);
                post.advance(FRAME);
                post.set_camera(view.to_cols_array_2d(), lens.to_cols_array_2d());
                through(&gpu, &mut post, &scene, [HALF; 2], SIZE)
            });
        assert!(moved == scene && turned != scene, "with the sky at {sky}");
    }
}

#[test]
fn a_fade_arrives_on_time_while_a_number_keeps_changing() {
    let mut post = chain_with(&gpu(), [HALF; 2], Look::natural());
    let live = |frame: u8| {
        // It jumps once, as a ray meets another object.
        let focus = 5.0 + 3.0 * (0.1 * f32::from(frame)).sin() + if frame < 30 { 0.0 } else { 25.0 };
        Look::cinema().with(DepthOfField { focus, ..DepthOfField::default() })
    };
    for frame in 0..70 {
        post.fade_to(&live(frame), 1.0);
        post.advance(FRAME);
        assert_eq!(post.look() == live(frame), frame >= 59, "at frame {frame}");
        let weight = post.look().effects.last().unwrap().weight;
        near!(weight, (f32::from(frame + 1) * FRAME).min(1.0), 1e-3, "at frame {frame}");
    }
    // A small change that comes by itself is a fade like any other.
    post.advance(1.0);
    post.fade_to(&live(70), 1.0);
    post.advance(0.5);
    assert!(post.look() != live(70));
}

#[test]
fn auto_focus_is_back_soon_after_one_bad_frame() {
    let gpu = gpu();
    let lens = DepthOfField { auto_focus: 1.0, blur: 60.0, ..DepthOfField::default() };
    let scene = noise(SIZE, 1.0, 1);
    // The last is a good depth under an identity projection.
    for bad_depth in [f32::NAN, f32::INFINITY, 1.0, 0.02] {
        let (mut post, _) = with(&gpu, lens);
        let course = (0..14).map(|frame| {
            post.advance(FRAME);
            set_distances(&gpu, &mut post, SIZE, |x, _| if x < 70 { 5.0 } else { 30.0 });
            if frame == 3 {
                let depth = gpu.upload(&Picture::flat([1, 1], Vec4::splat(bad_depth)), Rgba32Float);
                post.set_depth(Some(Layer::new(&depth, Rgba32Float)));
                if bad_depth == 0.02 {
                    post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), Mat4::IDENTITY.to_cols_array_2d());
                }
            }
            through(&gpu, &mut post, &scene, [HALF; 2], SIZE)
        });
        let course: Vec<_> = course.collect();
        near!(code_difference(&course[13], &course[2]), 0, 3.0, "after a depth of {bad_depth}");
    }
}

#[test]
fn a_mirror_of_another_size_is_another_eye() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Trails { half_life: 0.1 });
    let (dark, mirror) = (Picture::flat(SIZE, Vec4::W), Picture::flat([8, 8], grey(1.0)));
    for frame in 0..3 {
        post.advance(FRAME);
        assert!(through(&gpu, &mut post, &dark, [HALF; 2], SIZE) == dark, "at frame {frame}");
        through(&gpu, &mut post, &mirror, [HALF; 2], [8, 8]);
    }
}

#[test]
fn a_dropped_frame_of_another_size_leaves_no_stray_image() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Trails { half_life: 0.1 });
    for light in [1.0, 0.0] {
        post.advance(0.1);
        through(&gpu, &mut post, &Picture::flat(SIZE, grey(light)), [HALF; 2], SIZE);
    }
    let [scene, output] = [0; 2].map(|_| gpu.target([8, 8], HALF));
    post.render(&mut gpu.device.create_command_encoder(&Default::default()), &scene, &output).unwrap();
    post.advance(0.1);
    let shown = through(&gpu, &mut post, &Picture::flat(SIZE, Vec4::W), [HALF; 2], SIZE);
    near!(shown[[0, 0]].y, 0.25, 0.001, "two half-lives after the flash");
}
