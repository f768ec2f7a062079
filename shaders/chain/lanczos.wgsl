// `Scaling::Lanczos`: enlarging by a filter that is four pixels wide. Its outer weights are negative, which keeps
// edges steep.
//
// It works on the square roots of the light, which are about evenly spaced to the eye. The draw before it writes
// those, since it has fewer pixels to work them out for.

const HAS_LANCZOS = true;

fn to_roots(color: vec4f) -> vec4f {
    return sign(color) * sqrt(abs(color));
}

// Lanczos's window of two lobes is close to a cubic that has this slope where it first crosses 0 (Keys, 1981).
const LOBE_SLOPE = -0.65;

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

    let texel = 1.0 / draw.source_size;
    let low = (position - t + 0.5) * texel;
    let high = low + texel;
    let top_left = tap_roots(image, low);
    let top_right = tap_roots(image, vec2f(high.x, low.y));
    let bottom_left = tap_roots(image, vec2f(low.x, high.y));
    let bottom_right = tap_roots(image, high);
    var sum = first.y * (first.x * top_left + second.x * top_right) + second.y * (first.x * bottom_left + second.x * bottom_right);

    // One bilinear tap reads the two pixels on each side of those four. The corners weigh too little to be read.
    let between = low + second / inner * texel;
    sum += inner.x * before.y * tap_roots(image, vec2f(between.x, low.y - texel.y));
    sum += inner.x * after.y * tap_roots(image, vec2f(between.x, high.y + texel.y));
    sum += inner.y * before.x * tap_roots(image, vec2f(low.x - texel.x, between.y));
    sum += inner.y * after.x * tap_roots(image, vec2f(high.x + texel.x, between.y));
    let total_weight = 1.0 - (1.0 - inner.x) * (1.0 - inner.y);

    // Held between the four nearest pixels, it cannot ring.
    let least = min(min(top_left, top_right), min(bottom_left, bottom_right));
    let most = max(max(top_left, top_right), max(bottom_left, bottom_right));
    let roots = clamp(sum / total_weight, least, most);
    return roots * abs(roots);
}

// One binding serves both the scene and the textures between draws. So if the scene's format cannot be filtered,
// the roots cannot be either.
fn tap_roots(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    if CAN_FILTER {
        return textureSampleLevel(image, source_sampler, uv, 0.0);
    }
    return sample(image, View(vec2i(0), vec2i(draw.source_size), 0u, 0u, vec4u()), uv);
}
