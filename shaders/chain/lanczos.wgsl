// `Scaling::Lanczos`: enlarging by a filter that is four pixels wide. Its outer weights are negative, which keeps
// edges steep.
//
// It works on the light to the power of 2/3, here called its roots. On the light itself, the filter would add a quarter to
// a star of one pixel, since the negative ring round it is cut off. On square roots it would lose more than that. The draw
// before it writes the roots, since it has fewer pixels to work them out for.

const HAS_LANCZOS = true;

// Keeps black from raising 0 to a negative power.
const LEAST_FOR_ROOTS = 1e-30;

fn to_roots(color: vec4f) -> vec4f {
    return color * pow(max(abs(color), vec4f(LEAST_FOR_ROOTS)), vec4f(-1.0 / 3.0));
}

fn from_roots(roots: vec4f) -> vec4f {
    return roots * sqrt(abs(roots));
}

// Lanczos's window of two lobes is close to a cubic that has about this slope where it first crosses 0 (Keys, 1981).
const LOBE_SLOPE = -0.75;

fn lanczos(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let position = uv * draw.source_size - 0.5;
    let t = fract(position);
    let s = 1.0 - t;
    // The weights of the four pixels along each axis: one before the position's two, those two, and one after.
    let before = LOBE_SLOPE * t * s * s;
    let after = LOBE_SLOPE * t * t * s;
    let second = t * t * (3.0 - 2.0 * t) - before;
    let inner = 1.0 - before - after;
    let first = inner - second;

    // Within the picture, the position is never under -1, so rounding towards 0 keeps `near` inside the image. A bar
    // round the picture discards what it reads.
    let near = vec2i(position);
    let far = vec2i(min(floor(position) + 1.0, draw.source_size - 1.0));
    let top_left = textureLoad(image, near, 0);
    let top_right = textureLoad(image, vec2i(far.x, near.y), 0);
    let bottom_left = textureLoad(image, vec2i(near.x, far.y), 0);
    let bottom_right = textureLoad(image, far, 0);
    var sum = first.y * (first.x * top_left + second.x * top_right) + second.y * (first.x * bottom_left + second.x * bottom_right);

    // One bilinear tap reads the two pixels on each side of those four. The corners weigh too little to be read, so
    // each corner's weight is shared by the two sides next to it.
    let side = (inner + 1.0) / 2.0;
    let texel = draw.source_pixel;
    let first_uv = uv - t * texel;
    let before_uv = first_uv - texel;
    let between_uv = first_uv + second / inner * texel;
    let after_uv = first_uv + 2.0 * texel;
    sum += side.x * before.y * tap_roots(image, vec2f(between_uv.x, before_uv.y));
    sum += side.x * after.y * tap_roots(image, vec2f(between_uv.x, after_uv.y));
    sum += side.y * before.x * tap_roots(image, vec2f(before_uv.x, between_uv.y));
    sum += side.y * after.x * tap_roots(image, vec2f(after_uv.x, between_uv.y));

    // Held between the four nearest pixels, it cannot ring.
    let least = min(min(top_left, top_right), min(bottom_left, bottom_right));
    let most = max(max(top_left, top_right), max(bottom_left, bottom_right));
    return from_roots(clamp(sum, least, most));
}

// One binding serves both the scene and the textures between draws. So if the scene's format cannot be filtered,
// the roots cannot be either.
fn tap_roots(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    if CAN_FILTER {
        return textureSampleLevel(image, source_sampler, uv, 0.0);
    }
    return sample(image, View(vec2i(0), vec2i(draw.source_size), 0u, 0u, vec4u()), uv);
}
