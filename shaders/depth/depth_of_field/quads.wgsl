// Reads the picture and its radii by quads of 2x2 pixels. Past its border, each goes on as it is at the border.

struct Source {
    // Not 0 to blur the picture's alpha, as grey.
    @align(16) takes_alpha: u32,
    // A texel's side, in quads.
    quads: i32,
}

var picture: texture_2d<f32>;
// What radii.wgsl drew.
var radii: texture_2d<f32>;

// Each member has the four pixels in reading order.
struct Quad {
    red: vec4f,
    green: vec4f,
    blue: vec4f,
    brightness: vec4f,
    radii: vec4f,
}

fn quad_at(quad: vec2i, view: View, source: Source) -> Quad {
    let a = load(picture, view, 2 * quad);
    let b = load(picture, view, 2 * quad + vec2i(1, 0));
    let c = load(picture, view, 2 * quad + vec2i(0, 1));
    let d = load(picture, view, 2 * quad + 1);
    let brightness = vec4f(brightest(a.rgb), brightest(b.rgb), brightest(c.rgb), brightest(d.rgb));
    let own_radii = radii_at(quad);
    if source.takes_alpha != 0u {
        let alpha = vec4f(a.a, b.a, c.a, d.a);
        return Quad(alpha, alpha, alpha, brightness, own_radii);
    }
    return Quad(vec4f(a.r, b.r, c.r, d.r), vec4f(a.g, b.g, c.g, d.g), vec4f(a.b, b.b, c.b, d.b), brightness, own_radii);
}

// The sum of a quad's pixels, each times its weight.
fn light_of(quad: Quad, weights: vec4f) -> vec3f {
    return vec3f(dot(quad.red, weights), dot(quad.green, weights), dot(quad.blue, weights));
}

fn radii_at(quad: vec2i) -> vec4f {
    return textureLoad(radii, clamp(quad + 1, vec2i(0), vec2i(textureDimensions(radii)) - 1), 0);
}

// The quad that comes after `quad` in a texel, in reading order. Past the last, its y is `side`.
fn next_quad(quad: vec2i, side: i32) -> vec2i {
    return select(quad + vec2i(1, 0), vec2i(0, quad.y + 1), quad.x + 1 == side);
}

// The share of a texel's pixels that are blurred on one side of the focus, and their mean radius.
struct BlurredPixels {
    share: f32,
    radius: f32,
}

// The texel's side is so many `quads`.
fn blurred_pixels(texel: vec2i, side: f32, quads: i32) -> BlurredPixels {
    var count = 0.0;
    var sum_of_radii = 0.0;
    var within = vec2i(0);
    loop {
        let own_radii = side * radii_at(quads * texel + within);
        count += sum_of(softness(own_radii));
        sum_of_radii += dot(softness(own_radii), own_radii);
        within = next_quad(within, quads);
        if within.y == quads {
            break;
        }
    }
    return BlurredPixels(count / f32(4 * quads * quads), sum_of_radii / max(count, 1e-12));
}
