// `Kernel::RingOnePass`: the ring's 17 taps, taken from the picture itself, and each thresholded as it is read.
// Once the radius passes a light's size, the light shows 17 copies of itself.

const TAPS = 17;

struct Tap {
    // In pixels. An array in a uniform needs the alignment.
    @align(16) offset: vec2f,
    weight: f32,
}

struct Params {
    source: View,
    bright: Bright,
    @align(16) taps: array<Tap, TAPS>,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
var exposure: texture_2d<f32>;

// A tap stays this far inside the view, so that whatever the rounding, it blends in no pixel from outside.
const INSET = 0.5 + 1.0 / 512.0;

@fragment
fn ring_one_pass(in: Fragment) -> @location(0) vec4f {
    let gain = exposure_gain(exposure);
    let bright = before_exposure(params.bright, gain);
    let size = vec2f(params.source.size);
    let texel = 1.0 / vec2f(textureDimensions(source));
    var sum = vec3f(0.0);
    for (var i = 0; i < TAPS; i++) {
        let position = mirror(in.position.xy + params.taps[i].offset, size);
        // A clamp, which gives the centre if the view is only one pixel wide.
        let inside = max(min(position, size - INSET), min(vec2f(INSET), size / 2.0));
        var light = sanitize_light(tap(source, (vec2f(params.source.origin) + inside) * texel));
        if params.source.is_encoded != 0u {
            light = srgb_decode(light);
        }
        sum += bright_part(light, bright) * params.taps[i].weight;
    }
    return store(sum * gain);
}
