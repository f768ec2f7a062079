// Reads the picture and its radii by quads of 2x2 pixels. Past its border, each goes on as it is at the border.
// A `vec4f` of a quad has its pixels in reading order.

// How a pass reads them.
struct Source {
    // Not 0 to blur the picture's alpha, as grey.
    @align(16) takes_alpha: u32,
    // The side of the pass's texels, in quads.
    quads: i32,
    // 1 over the number of pixels in such a texel.
    per_pixel: f32,
    // From a position in such texels to the UV of `tiles`.
    to_tiles: vec2f,
}

var picture: texture_2d<f32>;
// What radii.wgsl drew.
var radii: texture_2d<f32>;

fn tile_at(position: vec2f, source: Source) -> vec4f {
    return tap_nearest(tiles, position * source.to_tiles);
}

fn radii_at(quad: vec2i) -> vec4f {
    return textureLoad(radii, clamp(quad + 1, vec2i(0), vec2i(textureDimensions(radii)) - 1), 0);
}

// The sum of the four pixels from a `corner`, each times its weight.
fn weighted_sum(corner: vec2i, weights: vec4f, view: View) -> vec4f {
    return weights.x * load(picture, view, corner)
        + weights.y * load(picture, view, corner + vec2i(1, 0))
        + weights.z * load(picture, view, corner + vec2i(0, 1))
        + weights.w * load(picture, view, corner + 1);
}

// The same for what is to be blurred of a quad. Its alpha is the sum of the weights.
fn light_of(quad: vec2i, weights: vec4f, view: View, source: Source) -> vec4f {
    let sum = weighted_sum(2 * quad, weights, view);
    return vec4f(select(sum.rgb, sum.aaa, source.takes_alpha != 0u), sum_of(weights));
}

// The quad that comes after `quad` in a texel. Past the last, its y is `side`.
fn next_quad(quad: vec2i, side: i32) -> vec2i {
    return select(quad + vec2i(1, 0), vec2i(0, quad.y + 1), quad.x + 1 == side);
}

// The share of a texel's pixels that are blurred on one side of the focus, and their mean radius.
struct BlurredPixels {
    share: f32,
    radius: f32,
}

fn blurred_pixels(texel: vec2i, side: f32, source: Source) -> BlurredPixels {
    var count = 0.0;
    var sum_of_radii = 0.0;
    var within = vec2i(0);
    loop {
        let own_radii = side * radii_at(source.quads * texel + within);
        count += sum_of(softness(own_radii));
        sum_of_radii += dot(softness(own_radii), own_radii);
        within = next_quad(within, source.quads);
        if within.y == source.quads {
            break;
        }
    }
    return BlurredPixels(count * source.per_pixel, sum_of_radii / max(count, 1e-12));
}
