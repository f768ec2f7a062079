//! A lens at the edges of things, and at the edge of the frame.

use std::f32::consts::PI;

use common::cards::{Cards, error_in_codes, false_edges};
use common::{FULL_SCREEN, Picture, Pipeline, srgb_encode};
use glam::camera::rh;
use glam::{Mat4, Vec3, vec2};
use wgpu_bloom::wgpu::TextureFormat::Depth32Float;
use wgpu_bloom::*;

use crate::support::*;

fn code_at(picture: &Picture, x: u32, y: u32) -> f32 {
    255.0 * srgb_encode(picture[[x, y]].y)
}

#[test]
fn random_cut_outs_are_near_to_256_views_through_the_lens() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, DepthOfField { focus: 5.0, ..lens(8.0) });
    for seed in 0..8 {
        let cards = Cards::cut_outs(seed);
        let shown = draw_at(&gpu, &mut post, &cards.sharp(), |x, y| cards.card_at(x, y).distance);
        let truth = cards.through_lens(5.0, 8.0);
        let (error, false_edges) = (error_in_codes(&shown, &truth, 0), 100.0 * false_edges(&shown, &truth));
        println!("seed {seed}: {error:.2} codes, and {false_edges:.2}% false edges");
        assert!(error <= 5.4 && false_edges <= 0.4, "seed {seed}: {error} codes, and {false_edges}%");
    }
}

#[test]
fn the_fast_lens_has_half_of_the_error_of_no_blur_and_gives_a_sharp_object_no_halo() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, lens(16.0));
    post.set_quality(Quality::Fast);
    for [object, ground] in [[FOCUS, 100.0], [FOCUS / 2.0, FOCUS], [FOCUS / 1.5, 100.0]] {
        let cards = Cards::ball_before_a_wall(object, ground);
        let distance = |x, y| cards.card_at(x, y).distance;
        let shown = draw_at(&gpu, &mut post, &cards.sharp(), distance);
        let truth = cards.through_lens(FOCUS, 16.0);
        let [error, with_none] = [&shown, &cards.sharp()].map(|picture| error_in_codes(picture, &truth, 20));
        println!("fast, at {object} before {ground}: {error:.2} codes, and {with_none:.2} with no blur");
        assert!(error < with_none / 2.0, "at {object} before {ground}: {error} codes");

        if object == FOCUS {
            let scene =
                Picture::from_fn(Cards::SIZE, |x, y| grey(if distance(x, y) == FOCUS { 50.0 } else { 0.1 }));
            near!(
                largest_difference(&draw_at(&gpu, &mut post, &scene, distance), &scene),
                0,
                0.003,
                "the halo"
            );
        }
    }
}

#[test]
fn a_near_pillar_is_as_soft_at_the_border_as_in_the_middle() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, lens(20.0));
    for (ground, stands) in [(FOCUS, true), (FOCUS, false), (100.0, true), (100.0, false)] {
        let is_pillar = |x, y| (51..110).contains(if stands { &x } else { &y });
        let scene = Picture::from_fn([161; 2], |x, y| grey(if is_pillar(x, y) { 0.02 } else { 0.8 }));
        let shown =
            draw_at(&gpu, &mut post, &scene, |x, y| if is_pillar(x, y) { FOCUS / 2.0 } else { ground });
        for (x, y, _) in shown.enumerate() {
            let in_middle = if stands { code_at(&shown, x, 80) } else { code_at(&shown, 80, y) };
            near!(code_at(&shown, x, y), in_middle, 3.0, "at ({x}, {y}) before {ground}");
        }
        // Half of the aperture is covered at the pillar's edge, and four fifths at half a radius within it.
        for (at, covered) in [(41, 0.21), (51, 0.515), (61, 0.82)] {
            near!(shown[[at, at]].y, 0.8 - 0.78 * covered, 0.04, "at {at} before {ground}");
        }
    }
}

#[test]
fn a_distant_wall_spreads_over_a_blurred_card_only_as_far_as_the_cards_own_radius() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, lens(40.0));
    const EDGE: u32 = 64;
    let scene = Picture::from_fn([2 * EDGE, 16], |x, _| grey(f32::from(x < EDGE)));
    for radius in [4.0, 9.0, 10.0, 10.25, 10.5, 10.75, 11.0, 13.0, 16.0, 22.0f32] {
        let distance = |x, _| if x < EDGE { 1e6 } else { FOCUS / (1.0 - radius / 40.0) };
        let shown = draw_at(&gpu, &mut post, &scene, distance);
        for x in EDGE..2 * EDGE {
            // The share of the card's own disc that lies past its edge.
            let inside = (((x - EDGE) as f32 + 0.5) / radius).min(1.0);
            let open = (inside.acos() - inside * (1.0 - inside * inside).sqrt()) / PI;
            let slack = if (x - EDGE) as f32 > radius + 4.0 { 0.005 } else { 0.08 };
            near!(shown[[x, 8]].y, open, slack, "at {x}, for a radius of {radius}");
        }
    }
}

#[test]
fn an_edge_that_is_blurred_by_one_pixel_is_a_smooth_ramp() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, lens(8.0));
    // A point's disc lies over the next pixel by this share.
    const SPILT: f32 = 0.195;
    for (radius, ground) in [(-1.0, FOCUS), (-1.0, 100.0), (1.0, 100.0)] {
        for edge in 16..20 {
            let scene = Picture::from_fn([40, 16], |x, _| grey(f32::from(x >= edge)));
            let distance = |x, _| if x < edge { FOCUS / (1.0 - radius / 8.0) } else { ground };
            let shown = draw_at(&gpu, &mut post, &scene, distance);
            for (x, right) in (edge - 3..).zip([0.0, 0.0, SPILT, 1.0 - SPILT, 1.0, 1.0]) {
                near!(
                    shown[[x, 8]].y,
                    right,
                    0.01,
                    "at {x}, for an edge at {edge} and {radius} before {ground}"
                );
            }
        }
    }
}

#[test]
fn a_distant_lamp_that_touches_a_sharp_edge_keeps_its_light_as_both_move() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, lens(24.0));
    let light_at = |shift: u32| {
        let (edge, top) = (48 + shift % 4, 46 + shift / 4);
        let is_lamp = |x, y| (edge..edge + 2).contains(&x) && (top..top + 2).contains(&y);
        let scene = Picture::from_fn([112, 96], |x, y| grey(100.0 * f32::from(is_lamp(x, y))));
        let shown = draw_at(&gpu, &mut post, &scene, |x, _| if x < edge { FOCUS } else { f32::INFINITY });
        shown.pixels.iter().map(|pixel| pixel.y).sum()
    };
    let lights: Vec<f32> = (0..16).map(light_at).collect();
    let mean = lights.iter().sum::<f32>() / 16.0;
    // The edge hides some of the lamp's disc, but no more than half of it.
    assert!((200.0..400.0).contains(&mean), "{lights:?}");
    lights.iter().for_each(|light| near!(light / mean, 1, 0.2, "{lights:?}"));
}

#[test]
fn a_multisampled_outline_holds_nothing_of_the_sharp_ground() {
    let gpu = gpu();
    if is_gl(&gpu) {
        // `distances.rs` tests that OpenGL refuses such a depth buffer.
        return;
    }
    const SIZE: [u32; 2] = [96, 96];
    const RADIUS: f32 = 30.0;
    let projection = rh::proj::directx::perspective(1.0, 1.0, 0.1, 100.0);
    let [disc, wall] = [FOCUS, 90.0].map(|distance| projection.project_point3(distance * Vec3::NEG_Z).z);
    let [checkered, flat] = ["f32((u32(at.x) + u32(at.y)) % 2u)", "0.5"].map(|ground| {
        let wgsl = format!(
            "{FULL_SCREEN}
            struct Out {{ @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }}
            @fragment fn fragment(@builtin(position) at: vec4f, @builtin(sample_index) index: u32) -> Out {{
                let sample = floor(at.xy) + vec2f(f32(index), f32((2u * index + index / 2u + 1u) % 4u)) / 4.0 + 0.125;
                if distance(sample, vec2f(48.0)) < {RADIUS} {{ return Out(vec4f(0.6, 0.1, 0.05, 1.0), {disc}); }}
                return Out(vec4f(vec3f({ground}), 1.0), {wall});
            }}"
        );
        let pipeline = Pipeline { depth: Some(Depth32Float), samples: 4, ..Pipeline::new(&wgsl, HALF) }.build(&gpu.device);
        let [samples, depth] = [HALF, Depth32Float].map(|format| multisampled_target(&gpu, SIZE, format, 4));
        let [scene, output] = [0; 2].map(|_| gpu.target(SIZE, HALF));
        let (mut post, _) = with(&gpu, lens(12.0));
        post.set_depth(Some(Layer::new(&depth, Depth32Float)));
        post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection.to_cols_array_2d());
        gpu.submit(|encoder| {
            let mut pass = common::begin_pass(encoder, &samples, Some(&scene), Some(&depth));
            pass.set_pipeline(&pipeline);
            pass.draw(0..3, 0..1);
            drop(pass);
            post.render(encoder, &scene, &output).unwrap();
        });
        let shown = gpu.download(&output).unwrap();
        let is_outline = |x, y| (vec2(x as f32 - 47.5, y as f32 - 47.5).length() - RADIUS).abs() < 0.5;
        let outline: Vec<_> = shown.enumerate().filter(|(x, y, _)| is_outline(*x, *y)).map(|(_, _, pixel)| pixel).collect();
        Picture::from_fn([outline.len() as u32, 1], |x, _| outline[x as usize])
    });
    let error = error_in_codes(&checkered, &flat, 0);
    println!("the outline differs by {error:.2} codes");
    assert!(error <= 8.0, "{error} codes");
    let is_partly_covered = |pixel: &&glam::Vec4| (0.15..0.45).contains(&pixel.y);
    assert!(
        2 * flat.pixels.iter().filter(is_partly_covered).count() > flat.pixels.len(),
        "the outline is jagged"
    );
}
