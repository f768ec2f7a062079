//! The effect against its formula.

use glam::{Vec2, vec2};

use super::*;

/// Odd, since halving an odd side is where a picture slips.
const SIZE: [u32; 2] = [161, 91];
const LENS: DepthOfField = DepthOfField { focus: 4.0, blur: 20.0, planes: PLANES };

/// `pixel` is WGSL for the `Pixel` at the whole position `at`.
fn through_lens(gpu: &Gpu, pixel: &str) -> Result<Picture> {
    let wgsl = format!(
        "@fragment fn main(in: Corner) -> Pixel {{ let at = vec2i(in.position.xy); return {pixel}; }}"
    );
    let [color, depth] = draw(gpu, &wgsl, SIZE);
    let mut post = PostChain::new(&gpu.device, COLOR_FORMAT, COLOR_FORMAT)?;
    let lens = post.add(LENS);
    post.set_texture(lens, DEPTH, Some(Layer::new(&depth, DEPTH_FORMAT)))?;
    let output = gpu.target(SIZE, COLOR_FORMAT);
    gpu.submit(|encoder| post.render(encoder, &color, &output))?;
    gpu.download(&output)
}

#[test]
fn what_is_in_focus_keeps_every_pixel_even_beside_a_blur() -> Result<()> {
    // A chequer of single pixels. Its top is at the focus, and its bottom is far away.
    let chequer = "pixel_at(vec3f(f32((at.x + at.y) % 2)), select(100.0, 4.0, at.y < 40))";
    for (x, y, pixel) in through_lens(&Gpu::new()?, chequer)?.enumerate() {
        let expected = if y < 40 { ((x + y) % 2) as f32 } else { 0.5 };
        // The last column and row are half of a texel, which holds no even share of the chequer.
        if y < 40 || (x < SIZE[0] - 24 && y < SIZE[1] - 24) {
            assert!((pixel.x - expected).abs() < 0.01, "{} at {x}, {y}, and not {expected}", pixel.x);
        }
    }
    Ok(())
}

#[test]
fn a_point_spreads_to_the_disc_that_the_formula_gives() -> Result<()> {
    let gpu = Gpu::new()?;
    for distance in [2.5, 8.0, 100.0] {
        // Two pixels wide, with 1000 in all.
        let point = format!("pixel_at(vec3f(250.0 * f32(all(at / 2 == vec2i(60, 22)))), {distance}f)");
        let picture = through_lens(&gpu, &point)?;
        let pixels =
            picture.enumerate().map(|(x, y, pixel)| (vec2(x as f32 - 120.5, y as f32 - 44.5), pixel.x));
        let total: f32 = pixels.clone().map(|(_, light)| light).sum();
        let centre = pixels.clone().map(|(at, light)| at * light).sum::<Vec2>() / total;
        // Over a disc, the mean of the squared distance from the centre is half the squared radius.
        let radius =
            (2.0 * pixels.map(|(at, light)| at.length_squared() * light).sum::<f32>() / total).sqrt();

        let expected = LENS.blur * (1.0 - LENS.focus / distance).abs();
        assert!(
            (radius - expected).abs() < 0.4,
            "at {distance} m the radius is {radius}, and not {expected}"
        );
        assert!((total - 1000.0).abs() < 10.0, "at {distance} m the light is {total}");
        assert!(centre.length() < 0.05, "at {distance} m the disc has moved by {centre}");
    }
    Ok(())
}
