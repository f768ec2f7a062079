//! A scripted flight through the villa, with all that a game changes as it goes.
//!
//! `SAVE_FLIGHT=folder` saves each frame, and its difference from the one before.

use std::ops::Range;

use common::scenes::{DEPTH_FORMAT, Painter, Scene, Viewpoint};
use common::{Gpu, Picture};
use wgpu_bloom::wgpu::TextureFormat::Rgba8UnormSrgb;
use wgpu_bloom::wgpu::{BindingResource, TextureView};
use wgpu_bloom::*;

use crate::support::*;

const WINDOW: [u32; 2] = [256, 144];
const FRAME: f32 = 1.0 / 60.0;
const FADE_SECONDS: f32 = 0.25;

// The script, in frames. The camera stands still until it sets off.
const SETS_OFF: u16 = 4;
const FLASH: Range<u16> = 12..24;
const FADES: [(u16, fn() -> Look); 2] = [(26, Look::retro), (54, Look::natural)];
const PAUSE: Range<u16> = 46..50;
const SCREENSHOTS: [u16; 2] = [20, 48];
const END: u16 = 76;

/// The villa has no triangles, and its view would widen and narrow as a size is rounded. So it is drawn at one large
/// size, and each of the scene's samples takes the pixel under it.
const TO_SAMPLES: &str = "
    struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(perspective, sample) uv: vec2f }
    @group(0) @binding(0) var large: texture_2d<f32>;
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
        let uv = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
        return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
    }
    @fragment fn fragment(in: Corner) -> @location(0) vec4f {
        return textureLoad(large, vec2i(in.uv * vec2f(textureDimensions(large))), 0);
    }";

struct Villa {
    gpu: Gpu,
    painter: Painter,
    samples: u32,
    to_samples: wgpu::RenderPipeline,
}

impl Villa {
    fn new(gpu: &Gpu) -> Self {
        // WebGL2 cannot shade each sample.
        let (samples, shaded_at) = if is_gl(gpu) { (1, "center)") } else { (4, "sample)") };
        let wgsl = &TO_SAMPLES.replace("sample)", shaded_at);
        let to_samples = common::Pipeline { samples, ..common::Pipeline::new(wgsl, HALF) }.build(&gpu.device);
        Self { gpu: gpu.clone(), painter: Painter::new(&gpu.device, Scene::Villa), samples, to_samples }
    }

    /// Draws the scene so many seconds into the flight, and gives the chain its depth and camera.
    fn draw(&mut self, post: &mut PostChain, seconds: f32) -> TextureView {
        let gpu = &self.gpu;
        // The scene gains or loses one row on each frame, so its pixels slide over the window's evenly.
        let rows = 104 + ((seconds / FRAME).round() as u32 % 40).abs_diff(20);
        let size = [rows * WINDOW[0] / WINDOW[1], rows];
        let flown = (seconds - f32::from(SETS_OFF) * FRAME).max(0.0);
        let viewpoint = Viewpoint::walking(4.0 + 1.5 * flown * flown);
        self.painter.viewpoint = Some(viewpoint);

        let [large, depth] = [HALF, DEPTH_FORMAT]
            .map(|format| multisampled_target(gpu, WINDOW.map(|side| 2 * side), format, 1));
        gpu.submit(|encoder| self.painter.draw_with_depth(encoder, [&large, &depth], 0.0));
        post.set_depth(Some(Layer::new(&depth, DEPTH_FORMAT)));
        post.set_camera(viewpoint.view(), viewpoint.projection());

        let pipeline = &self.to_samples;
        let scene = multisampled_target(gpu, size, HALF, self.samples);
        gpu.submit(|encoder| {
            let mut pass = common::begin_pass(encoder, &scene, None, None);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &common::bind(&gpu.device, pipeline, [BindingResource::TextureView(&large)]),
                &[],
            );
            pass.draw(0..3, 0..1);
        });
        scene
    }
}

fn fly(gpu: &Gpu) -> Vec<Picture> {
    let mut post = chain_with(gpu, [HALF, Rgba8UnormSrgb], Look::cinema());
    post.set_scaling(Scaling::Lanczos);
    let (blur, flash) =
        (post.insert(0, MotionBlur::default()), post.add(Fade { color: [1.0, 0.0, 0.0], amount: 0.0 }));
    post.pin(blur);
    post.pin(flash);

    let (mut villa, mut seconds, mut frames) = (Villa::new(gpu), 0.0, Vec::new());
    for frame in 0..END {
        let step = if PAUSE.contains(&frame) { 0.0 } else { FRAME };
        seconds += step;
        if let Some((_, look)) = FADES.iter().rfind(|(start, _)| *start <= frame) {
            post.fade_to(&look(), FADE_SECONDS);
        }
        let into_flash = f32::from(frame.clamp(FLASH.start, FLASH.end) - FLASH.start) / FLASH.len() as f32;
        post.get_mut(flash).unwrap().amount = 0.4 * into_flash * (1.0 - into_flash);
        post.advance(step);

        let (scene, window) = (villa.draw(&mut post, seconds), gpu.target(WINDOW, Rgba8UnormSrgb));
        gpu.submit(|encoder| post.render(encoder, &scene, &window)).unwrap();
        frames.push(gpu.download(&window).unwrap());
        if SCREENSHOTS.contains(&frame) {
            let shot = gpu.target(WINDOW, Rgba8UnormSrgb);
            gpu.submit(|encoder| post.screenshot(encoder, &scene, Layer::new(&shot, Rgba8UnormSrgb)))
                .unwrap();
            near!(
                code_difference(&gpu.download(&shot).unwrap(), &frames[usize::from(frame)]),
                0,
                1.0,
                "the screenshot"
            );
        }
    }
    frames
}

fn save(name: &str, pictures: &[Picture]) {
    let Ok(folder) = std::env::var("SAVE_FLIGHT") else { return };
    for (frame, picture) in pictures.iter().enumerate() {
        let codes =
            picture.pixels.iter().flat_map(|pixel| (255.0 * pixel.truncate()).round().as_u8vec3().to_array());
        let path = format!("{folder}/{name}-{frame:02}.png");
        image::save_buffer(path, &codes.collect::<Vec<_>>(), WINDOW[0], WINDOW[1], image::ColorType::Rgb8)
            .unwrap();
    }
}

#[test]
fn no_frame_of_a_flight_changes_much_more_than_those_beside_it() {
    /// A frame pops if it changes by this many times as much as either frame beside it.
    const POP: f32 = 1.5;
    let frames = fly(&gpu());
    let differences: Vec<_> = frames
        .windows(2)
        .map(|pair| common::measure::minus(&pair[1], &pair[0]).map(glam::Vec4::abs))
        .collect();
    save("frame", &frames);
    save("difference", &differences);

    let mean_codes = |picture: &Picture| {
        255.0 * picture.pixels.iter().map(|pixel| pixel.truncate().max_element()).sum::<f32>()
            / picture.pixels.len() as f32
    };
    let changes: Vec<_> = differences.iter().map(mean_codes).collect();
    println!("{changes:.1?}");
    for frame in PAUSE {
        assert_eq!(changes[usize::from(frame) - 1], 0.0, "frame {frame} is paused");
    }
    for (frame, three) in (2..).zip(changes.windows(3)) {
        assert!(three[1] <= POP * three[0].max(three[2]), "frame {frame} pops: {three:?}");
    }
}
