// The glow straight from the source: the ring's taps, each thresholded as it is read.
// A small light shows 17 copies of itself once the radius passes its size.

// Keeps a tap's second texel inside the rectangle, whatever the rounding.
const INSET = 0.5 + 1.0 / 512.0;

fn ring_tap(position: vec2f) -> vec3f {
    let size = vec2f(bloom.light.size);
    let mirrored = abs(position - 2.0 * size * round(position / (2.0 * size)));
    let inside = max(min(mirrored, size - INSET), min(vec2f(INSET), size / 2.0));
    var color = tap((vec2f(bloom.light.origin) + inside) * bloom.glow_scale);
    if (DECODES || FULL) && bloom.light.decoding == SRGB {
        color = srgb_decode(light(color));
    }
    return bright_part(color, bloom.bright);
}

fn glow(uv: vec2f) -> vec3f {
    return ring(uv * vec2f(bloom.light.size), bloom.radius);
}

