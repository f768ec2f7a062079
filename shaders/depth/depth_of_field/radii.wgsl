// Turns the depth buffer into an image of radii, for the passes that blur.

struct Params {
    lens: Lens,
    picture: View,
    // In the picture's UV.
    pixel_size: vec2f,
    // The last pixel whose radius is read. Past it, the radius stays the same.
    last_pixel: vec2f,
    // How many pixels of the picture, each way, one pixel of the blur's source stands for: 1, or 2 after `halve`.
    stride: f32,
}

var<uniform> params: Params;

// Two radii count as one surface's while they differ by less than `ALIKE_SHARE * (1 + the first)`, and as two surfaces'
// from twice that difference on.
const ALIKE_SHARE = 0.25;

// A texel holds the radii of a quad, which is 2x2 pixels, in reading order. Round the picture's quads lies a
// border of one more, which repeats the picture's outermost pixels.
@fragment
fn find_radii(in: Fragment) -> @location(0) vec4f {
    let quad = floor(in.position.xy) - 1.0;
    return radii_of_quad(2.0 * params.stride * quad, params.stride);
}

// The source of the fast blur. Each texel goes with the first of its four pixels, and leaves out any of another radius,
// so that a sharp subject does not glow in the blur behind it.
@fragment
fn halve(in: Fragment) -> @location(0) vec4f {
    let corner = 2.0 * floor(in.position.xy);
    let radii = radii_of_quad(corner, 1.0);
    let weights = saturate(2.0 - abs(radii - radii.x) / (ALIKE_SHARE * (1.0 + abs(radii.x))));
    let mean = weighted_sum(vec2i(corner), weights, params.picture) / sum_of(weights);
    return vec4f(storable(mean.rgb), mean.a);
}

fn radii_of_quad(corner: vec2f, apart: f32) -> vec4f {
    let lens = focused(params.lens);
    return vec4f(
        radius_of(corner, lens),
        radius_of(corner + vec2f(apart, 0.0), lens),
        radius_of(corner + vec2f(0.0, apart), lens),
        radius_of(corner + apart, lens),
    );
}

fn radius_of(pixel: vec2f, lens: Lens) -> f32 {
    let uv = (min(pixel, params.last_pixel) + 0.5) * params.pixel_size;
    return radius_from(uv, depth_at(uv), lens);
}
