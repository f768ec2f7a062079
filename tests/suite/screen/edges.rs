//! Clean edges: anti-aliasing, Lanczos's scaling and sharpening.

use common::edges::Edges;
use common::{Picture, measure, srgb_decode, srgb_encode};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb, Rgba32Float};
use wgpu_bloom::*;

use crate::support::*;

fn to_codes(picture: &Picture) -> Picture {
    picture.map(|pixel| ((255.0 * pixel.truncate().map(srgb_encode)).round() / 255.0).extend(pixel.w))
}

fn to_light(picture: &Picture) -> Picture {
    picture.map(|pixel| pixel.truncate().map(srgb_decode).extend(pixel.w))
}

#[test]
fn anti_aliasing_comes_nearer_to_64_samples_a_pixel_and_sharpening_does_not_undo_that() {
    const SIZE: [u32; 2] = [240, 135];
    let gpu = gpu();
    let look = || Look::default().with(AntiAlias::default());
    let (mut on_light, mut on_codes) =
        (chain_with(&gpu, [HALF; 2], look()), chain_with(&gpu, [Rgba8Unorm; 2], look()));
    let mut sharpening = chain_with(&gpu, [HALF; 2], look().with(Sharpen::default()));
    // `benches/smaa` holds the same pictures to 0.85 of what SMAA leaves.
    let triangles = (1..4).map(|seed| (Edges::triangles(SIZE, seed), 0.58));
    for (edges, most) in triangles.chain([(Edges::villa(&gpu, SIZE, 6.1).unwrap(), 0.69)]) {
        let from_light = through(&gpu, &mut on_light, &edges.jagged, [HALF; 2], SIZE);
        let from_codes =
            to_light(&through(&gpu, &mut on_codes, &to_codes(&edges.jagged), [Rgba8Unorm; 2], SIZE));
        let sharpened = through(&gpu, &mut sharpening, &edges.jagged, [HALF; 2], SIZE);
        near!(edges.error(&sharpened) / edges.error(&from_light), 0, 1.15, "of the error without sharpening");
        for smoothed in [from_light, from_codes] {
            near!(edges.error(&smoothed) / edges.error(&edges.jagged), 0, most, "of the error with none");
        }
    }
}

#[test]
fn a_faint_line_that_meets_an_edge_does_not_stipple_it() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, AntiAlias::default());
    let [ground, line, post_color] =
        [[0.02, 0.03, 0.04], [0.12; 3], [0.0, 0.6, 0.8]].map(|it| Vec3::from(it).extend(1.0));
    for line_row in 11..40 {
        // The edge steps into column 8 at row 10, so that column is covered more and more from there on.
        let scene = Picture::from_fn([16, 48], |x, y| match (x, y) {
            (9.., _) | (8, 10..) => post_color,
            _ if y == line_row => line,
            _ => ground,
        });
        let shown = to_codes(&through(&gpu, &mut post, &scene, [HALF; 2], scene.size()));
        let column: Vec<_> = (10..48).filter(|y| *y != line_row).map(|y| 255.0 * shown[[8, y]].y).collect();
        assert!(
            column.windows(2).all(|pair| pair[1] > pair[0] - 4.0),
            "{column:?} with a line at {line_row}"
        );
    }
}

#[test]
fn a_star_of_one_pixel_keeps_its_light() {
    let gpu = gpu();
    let smoothing = Look::default().with(AntiAlias::default());
    let sharpening = smoothing.clone().with(Sharpen::default());
    for (look, side) in [(&smoothing, 12), (&sharpening, 12), (&Look::default(), 18), (&Look::default(), 24)]
    {
        let mut post = chain_with(&gpu, [HALF; 2], look.clone());
        post.set_scaling(Scaling::Lanczos);
        for (at, light) in [([5, 5], 1.0), ([6, 5], 0.7), ([6, 6], 0.4)] {
            let star = dot([12; 2], at, light);
            let shown = through(&gpu, &mut post, &star, [HALF; 2], [side; 2]);
            let kept = measure::total(&shown) / measure::total(&star) * (12.0 / f64::from(side)).powi(2);
            near!(kept, 1, 0.1, "of a star of {light}, at {side} pixels for 12, through {look:?}");
        }
    }
}

#[test]
fn anti_aliasing_leaves_gradients_and_boxes_as_they_are() {
    let gpu = gpu();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut boxes = Picture::flat([160, 90], grey(0.2));
    for (column, row) in (0..5).flat_map(|column| (0..3).map(move |row| (column, row))) {
        let color = Vec3::new(rng.f32(), rng.f32(), rng.f32()).extend(1.0);
        boxes.paste([32 * column + 2, 30 * row + 2], &Picture::flat([rng.u32(6..28), rng.u32(6..26)], color));
    }
    let gradient =
        Picture::from_fn([160, 90], |x, y| Vec4::new(x as f32, y as f32, (x + y) as f32, 255.0) / 255.0);
    let stripes = Picture::from_fn([160, 90], |x, _| grey((x / 3 % 2) as f32));
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let mut post = chain_with(&gpu, [format; 2], Look::default().with(AntiAlias::default()));
        post.set_dither(false);
        for (index, scene) in [&boxes, &gradient, &stripes].into_iter().enumerate() {
            let scene = scene.map(|pixel| (255.0 * pixel).round() / 255.0);
            let shown = through(&gpu, &mut post, &scene, [format; 2], scene.size());
            assert_eq!(code_difference(&shown, &scene), 0.0, "picture {index} in {format:?}");
        }
    }
}

#[test]
fn small_text_stays_legible() {
    let gpu = gpu();
    let word =
        ["###.###.#.#.###", "#...#.#.#.#.#..", "##..###..#..###", "#...#.#.#.#...#", "###.#.#.#.#.###"];
    let is_ink = |x: u32, y: u32| {
        word.get(y.wrapping_sub(2) as usize).and_then(|row| row.as_bytes().get(x.wrapping_sub(2) as usize))
            == Some(&b'#')
    };
    for (ink, paper) in [(1.0, 0.0), (0.0, 1.0)] {
        let scene = Picture::from_fn([20, 9], |x, y| grey(if is_ink(x, y) { ink } else { paper }));
        for (x, y, pixel) in apply(&gpu, AntiAlias::default(), &scene, scene.size()).enumerate() {
            assert_eq!(pixel.y > 0.5, scene[[x, y]].y > 0.5, "({x}, {y}) is {pixel}");
        }
    }
}

#[test]
fn after_a_curve_the_picture_passes_through_eight_bits_and_keeps_its_bytes() {
    let gpu = gpu();
    let scene = Picture::from_fn([256, 64], |x, y| {
        Vec4::new(0.02 + x as f32 / 400.0, 0.1 + y as f32 / 300.0, 0.3, 1.0)
    });
    // The texture between the two draws is dithered as an `Srgb` view is, whatever the output.
    let mut right = None;
    for format in [Rgba8UnormSrgb, Rgba8Unorm] {
        let mut post = chain_with(&gpu, [HALF, format], Look::default().with(ToneMap::AGX));
        let bytes = |post: &PostChain| post.cost().passes.iter().map(|pass| pass.bytes).sum::<u64>();
        let (plain, plain_bytes) =
            (through(&gpu, &mut post, &scene, [HALF, format], scene.size()), bytes(&post));
        post.add(AntiAlias::default());
        assert!(
            through(&gpu, &mut post, &scene, [HALF, format], scene.size()) == *right.get_or_insert(plain),
            "{format:?}"
        );
        assert!(bytes(&post) - plain_bytes <= 2 * 4 * 256 * 64, "{:?}", post.cost());
    }
}

#[test]
fn anti_aliasing_leaves_thin_outlines_and_lines_along_the_axes_as_they_are() {
    let gpu = gpu();
    let mut post = chain_with(&gpu, [HALF, Rgba8UnormSrgb], Look::default().with(AntiAlias::default()));
    let mut plain = chain_with(&gpu, [HALF, Rgba8UnormSrgb], Look::default());
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..20 {
        let [right, bottom] = [0; 2].map(|_| rng.u32(14..70));
        let (ink, paper) = if rng.bool() { (0.0, 1.0) } else { (0.8, 0.05) };
        let scene = Picture::from_fn([96, 96], |x, y| {
            let (along_x, along_y) = ((4..=right).contains(&x), (4..=bottom).contains(&y));
            let is_outline = along_x && (y == 4 || y == bottom) || along_y && (x == 4 || x == right);
            let is_lone_line = along_x && y == 85 || along_y && x == 85;
            grey(if is_outline || is_lone_line { ink } else { paper })
        });
        let [smoothed, right_picture] =
            [&mut post, &mut plain].map(|post| through(&gpu, post, &scene, [HALF, Rgba8UnormSrgb], [96, 96]));
        let changed = smoothed.enumerate().filter(|&(x, y, pixel)| pixel != right_picture[[x, y]]);
        // A lone line's tip is a side one pixel long, which is softened like any small detail.
        let past_tips = [[3, 85], [right + 1, 85], [85, 3], [85, bottom + 1]];
        let changed: Vec<_> = changed.map(|(x, y, _)| [x, y]).filter(|at| !past_tips.contains(at)).collect();
        assert!(changed.is_empty(), "{changed:?} of a box to {right}, {bottom}");
    }
}

#[test]
fn a_sloping_line_one_pixel_wide_is_smoothed_and_keeps_its_light() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, AntiAlias::default());
    for (run, (ink, paper)) in [4, 8, 16].into_iter().flat_map(|run| [(run, (1.0, 0.0)), (run, (0.1, 0.9))]) {
        let scene = Picture::from_fn([96, 32], |x, y| grey(if y == 4 + x / run { ink } else { paper }));
        let shown = through(&gpu, &mut post, &scene, [HALF; 2], scene.size());
        for x in 32..64 {
            let coverage = |y: u32| (shown[[x, y]].y - paper) / (ink - paper);
            let width: f32 = (0..32).map(coverage).sum();
            let middle = (0..32).map(|y| (y as f32 + 0.5) * coverage(y)).sum::<f32>() / width;
            near!(width, 1, 0.1, "the width at {x}, with runs of {run}");
            near!(middle, 4.0 + (x as f32 + 0.5) / run as f32, 0.15, "the middle at {x}, with runs of {run}");
        }
    }
}

#[test]
fn anti_aliasing_leaves_a_wall_of_bricks_in_any_colours_as_it_is() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, AntiAlias::default());
    let colors = noise([8, 8], 1.0, 3);
    let scene = Picture::from_fn([160, 64], |x, y| colors[[(x + y / 8 % 2 * 13) / 26, y / 8]]);
    let shown = through(&gpu, &mut post, &scene, [HALF; 2], scene.size());
    let changed = shown.enumerate().filter(|&(x, y, pixel)| !pixel.abs_diff_eq(scene[[x, y]], 0.001));
    let changed: Vec<_> = changed.map(|(x, y, _)| [x, y]).collect();
    assert!(changed.is_empty(), "{changed:?}");
}

#[test]
fn dither_does_not_break_a_faint_boxs_sides_into_runs() {
    let gpu = gpu();
    let curve = || Look::default().with(ToneMap::AGX);
    let mut rng = fastrand::Rng::with_seed(2);
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let mut chains = [(curve(), Rgba8UnormSrgb), (curve().with(AntiAlias::default()), format)]
            .map(|(look, output)| (chain_with(&gpu, [HALF, output], look), output));
        for _ in 0..20 {
            let ground = 0.02 + rng.f32();
            let mut scene = Picture::flat([96, 96], grey(ground));
            let size = [0; 2].map(|_| rng.u32(8..88));
            scene.paste([4, 4], &Picture::flat(size, grey(ground * (1.5 + rng.f32()))));
            let [plain, smoothed] = chains
                .each_mut()
                .map(|(post, output)| through(&gpu, post, &scene, [HALF, *output], [96, 96]));
            near!(code_difference(&smoothed, &plain), 0, 1.0, "a box of {size:?} on {ground}, in {format:?}");
        }
    }
}

#[test]
fn a_plain_view_and_an_srgb_one_show_the_same_edges() {
    const SIZE: [u32; 2] = [160, 90];
    let gpu = gpu();
    let pictures = [Edges::triangles(SIZE, 1).jagged, photograph(SIZE)];
    for effects in [vec![AnyEffect::from(AntiAlias::default())], vec![Sharpen { strength: 1.0 }.into()]] {
        let (alone, after_a_curve) = (
            Look { effects: effects.clone() },
            Look { effects: [Look::natural().effects, effects].concat() },
        );
        for picture in &pictures {
            let codes = to_codes(picture);
            let [plain, srgb] = [Rgba8Unorm, Rgba8UnormSrgb].map(|view| {
                [
                    ([HALF, view], &after_a_curve, picture),
                    ([HALF, view], &alone, picture),
                    ([view; 2], &alone, &codes),
                ]
                .map(|(formats, look, scene)| {
                    through(&gpu, &mut chain_with(&gpu, formats, look.clone()), scene, formats, SIZE)
                })
            });
            for (case, (plain, srgb)) in plain.iter().zip(&srgb).enumerate() {
                near!(code_difference(plain, srgb), 0, 2.0, "case {case} of {alone:?}");
            }
        }
    }
}

#[test]
fn anti_aliasing_smooths_coverage_too() {
    let gpu = gpu();
    let output = Target { transparency: Transparency::Premultiplied, ..HALF.into() };
    let mut post = PostChain::new(&gpu.device, HALF, output).unwrap();
    post.add(AntiAlias::default());
    let silhouette = Picture::from_fn([64, 16], |x, y| Vec4::W * f32::from(8 * y > x + 16));
    let shown = through(&gpu, &mut post, &silhouette, [HALF; 2], [64, 16]);
    let column_coverage = |x| (0..16).map(|y| shown[[x, y]].w).sum::<f32>();
    // The staircase is up to 0.44 of a pixel from the line through its steps.
    let line = |x: u32| 15.5 - (x as f32 + 16.5) / 8.0;
    (10..50).for_each(|x| near!(column_coverage(x), line(x), 0.05, "column {x}"));
}

/// So all that this file shows of a linear output holds for those too.
#[test]
fn an_hdr_output_shows_the_same_light_as_a_linear_one() {
    let gpu = gpu();
    let hdr_chain = |output: Format, look: &Look| {
        let mut post = PostChain::new(&gpu.device, HALF, output).unwrap();
        post.set_display(HdrDisplay { paper_white: 200.0, peak: 1000.0 });
        post.set_dither(false);
        post.set_scaling(Scaling::Lanczos);
        post.set_look(look);
        post
    };
    let curve = Look::default().with(ToneMap::REINHARD);
    let all = curve.clone().with(AntiAlias::default()).with(Sharpen { strength: 1.0 });
    let jagged = gpu.upload(&Edges::triangles([64, 36], 1).jagged.map(|pixel| 20.0 * pixel), HALF);
    let samples =
        multisampled(&gpu, &mut chain_with(&gpu, [HALF; 2], Look::default()), [0.0, 0.0, 16.0, 16.0]);
    for (look, scene, size) in
        [(&all, &jagged, [64, 36]), (&all, &jagged, [96, 54]), (&curve, &samples, [33, 33])]
    {
        let shown = |output: Format, look: &Look, scene: &wgpu::TextureView| {
            let target = gpu.target(size, output.view);
            gpu.submit(|encoder| hdr_chain(output, look).render(encoder, scene, &target)).unwrap();
            target
        };
        let light = shown(HALF.into(), look, scene);
        let brightest = gpu
            .download(&light)
            .unwrap()
            .pixels
            .iter()
            .map(|pixel| pixel.truncate().max_element())
            .fold(0.0, f32::max);
        assert!(brightest > 1.5 && brightest < 5.0, "{brightest} should be past white, and under the peak");
        for encoding in [Encoding::ScRgb, Encoding::Pq, Encoding::ExtendedSrgb] {
            let (output, no_effects) = (Format { view: HALF, encoding }, Look::default());
            let [direct, right] = [shown(output, look, scene), shown(output, &no_effects, &light)]
                .map(|view| gpu.download(&view).unwrap());
            for (direct, right) in direct.pixels.iter().zip(&right.pixels) {
                assert!(
                    direct.abs_diff_eq(*right, 0.003 * right.max_element()),
                    "{direct} is not {right} in {encoding:?}"
                );
            }
        }
    }
}

#[test]
fn lanczos_is_nearer_the_full_size_picture_than_linear() {
    let gpu = gpu();
    let mut curve = chain_with(&gpu, [HALF; 2], Look::natural());
    let large = gpu.download(&common::scenes::Scene::Villa.still(&gpu, [768, 432])).unwrap();
    let large = through(&gpu, &mut curve, &large, [HALF; 2], large.size());
    let full = Edges { jagged: large.shrunk(2), truth: large.shrunk(2) };
    for (scene_format, by, least_gain) in [(HALF, 3, 0.6), (HALF, 4, 1.0), (Rgba32Float, 3, 0.6)] {
        let mut post = chain_with(&gpu, [scene_format, HALF], Look::default());
        let [linear, lanczos] = [Scaling::Linear, Scaling::Lanczos].map(|scaling| {
            post.set_scaling(scaling);
            full.error(&through(&gpu, &mut post, &large.shrunk(by), [scene_format, HALF], [384, 216]))
        });
        let decibels = 20.0 * (linear / lanczos).log10();
        assert!(decibels >= least_gain, "{decibels} dB from 2/{by} of the size");
    }
}

#[test]
fn lanczos_never_rings_and_at_other_sizes_is_linear() {
    let gpu = gpu();
    let edge = Picture::from_fn([24, 16], |x, y| grey(if x + y / 4 < 12 { 0.05 } else { 0.6 }));
    for look in
        [Look::default(), Look::default().with(Grade::NOIR).with(Grain { strength: 0.0, ..Grain::default() })]
    {
        let mut post = chain_with(&gpu, [HALF, Rgba8Unorm], look);
        post.set_dither(false);
        let mut shown = |scaling, size| {
            post.set_scaling(scaling);
            through(&gpu, &mut post, &edge, [HALF, Rgba8Unorm], size)
        };
        for size in [[24, 16], [12, 8], [48, 8]] {
            assert!(shown(Scaling::Lanczos, size) == shown(Scaling::Linear, size), "{size:?}");
        }
        let (plain, enlarged) = (shown(Scaling::Linear, [24, 16]), shown(Scaling::Lanczos, [61, 40]));
        let [dark, light] = [plain[[0, 0]], plain[[23, 0]]];
        near!(
            code_difference(&enlarged, &enlarged.map(|pixel| pixel.clamp(dark, light))),
            0,
            1.0,
            "the overshoot"
        );
        assert!(enlarged != shown(Scaling::Linear, [61, 40]));
    }
}

#[test]
fn at_three_times_the_size_lanczos_shows_each_pixel_itself_at_its_centre() {
    let gpu = gpu();
    let mut post = chain_with(&gpu, [HALF; 2], Look::default());
    post.set_scaling(Scaling::Lanczos);
    for size in [[37, 23], [320, 180]] {
        let scene = noise(size, 1.0, 1);
        let enlarged = through(&gpu, &mut post, &scene, [HALF; 2], size.map(|side| 3 * side));
        let centres = Picture::from_fn(size, |x, y| enlarged[[3 * x + 1, 3 * y + 1]]);
        near!(largest_difference(&centres, &scene), 0, 0.003, "from {size:?}");
    }
}

#[test]
fn sharpening_steepens_a_soft_edge_and_changes_nothing_else() {
    let gpu = gpu();
    let mut post = chain_with(&gpu, [Rgba8Unorm; 2], Look::default());
    let mut sharpened = |strength, codes: &[u8]| {
        post.set_look(&Look::default().with(Sharpen { strength }));
        let size = [codes.len() as u32, 3];
        let scene = Picture::from_fn(size, |x, _| grey(f32::from(codes[x as usize]) / 255.0));
        let shown = through(&gpu, &mut post, &scene, [Rgba8Unorm; 2], size);
        (0..size[0]).map(|x| (255.0 * shown[[x, 1]].y).round() as u8).collect::<Vec<_>>()
    };
    let soft = [60, 60, 70, 100, 150, 180, 190, 190];
    assert_eq!(sharpened(0.0, &soft), soft);
    assert_eq!(sharpened(1.0, &[93; 4]), [93; 4]);
    let steeper = sharpened(1.0, &soft);
    assert!(steeper[4] - steeper[3] > 60, "{steeper:?}");
    assert_eq!(sharpened(1.0, &[0, 0, 255, 255]), [0, 0, 255, 255]);
    let hard = sharpened(1.0, &[8, 8, 247, 247]);
    assert!(hard.iter().all(|code| (1..255).contains(code)), "{hard:?}");
}
