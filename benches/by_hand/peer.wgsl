// Two blooms as a game's author would write them from their papers. They have no dither, and no check for NaN.
//
//   Jimenez's          "Next Generation Post Processing in Call of Duty: Advanced Warfare", SIGGRAPH 2014
//   The dual filter    Marius Bjørge, "Bandwidth-Efficient Rendering", SIGGRAPH 2015
//
// peer.rs writes the constants `THRESHOLD` and `STRENGTH`, and the vertex stage.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
// One texel of `source`, in UV.
@group(0) @binding(2) var<uniform> texel: vec4f;
// For the last draw, whose `source` is the sum of the levels.
@group(0) @binding(3) var scene: texture_2d<f32>;

fn tap(uv: vec2f, offset: vec2f) -> vec3f {
    return textureSampleLevel(source, bilinear, uv + offset * texel.xy, 0.0).rgb;
}

// The sum of four taps, at the corners of a square or at the middles of its sides.
fn corners(uv: vec2f, reach: f32) -> vec3f {
    return tap(uv, vec2f(-reach, -reach)) + tap(uv, vec2f(reach, -reach)) + tap(uv, vec2f(-reach, reach)) + tap(uv, vec2f(reach, reach));
}

fn sides(uv: vec2f, reach: f32) -> vec3f {
    return tap(uv, vec2f(-reach, 0.0)) + tap(uv, vec2f(reach, 0.0)) + tap(uv, vec2f(0.0, -reach)) + tap(uv, vec2f(0.0, reach));
}

fn bright(color: vec3f) -> vec3f {
    let peak = max(color.r, max(color.g, color.b));
    return color * (max(peak - THRESHOLD, 0.0) / max(peak, 1e-4));
}

// ---- Jimenez's: five overlapping boxes on the way down, and a tent on the way up

fn thirteen_taps(uv: vec2f) -> vec3f {
    return (tap(uv, vec2f(0.0)) + corners(uv, 1.0)) / 8.0 + sides(uv, 2.0) / 16.0 + corners(uv, 2.0) / 32.0;
}

@fragment
fn jimenez_first(in: Corner) -> @location(0) vec4f {
    return vec4f(bright(thirteen_taps(in.uv)), 1.0);
}

@fragment
fn jimenez_down(in: Corner) -> @location(0) vec4f {
    return vec4f(thirteen_taps(in.uv), 1.0);
}

@fragment
fn jimenez_up(in: Corner) -> @location(0) vec4f {
    return vec4f(tap(in.uv, vec2f(0.0)) / 4.0 + sides(in.uv, 1.0) / 8.0 + corners(in.uv, 1.0) / 16.0, 0.0);
}

// ---- The dual filter: five taps on the way down, and eight on the way up

fn five_taps(uv: vec2f) -> vec3f {
    return tap(uv, vec2f(0.0)) / 2.0 + corners(uv, 1.0) / 8.0;
}

@fragment
fn dual_first(in: Corner) -> @location(0) vec4f {
    return vec4f(bright(five_taps(in.uv)), 1.0);
}

@fragment
fn dual_down(in: Corner) -> @location(0) vec4f {
    return vec4f(five_taps(in.uv), 1.0);
}

@fragment
fn dual_up(in: Corner) -> @location(0) vec4f {
    return vec4f(sides(in.uv, 1.0) / 12.0 + corners(in.uv, 0.5) / 6.0, 0.0);
}

// ---- The last draw

fn with_glow(in: Corner) -> vec3f {
    return textureLoad(scene, vec2i(in.position.xy), 0).rgb + STRENGTH * tap(in.uv, vec2f(0.0));
}

// Krzysztof Narkowicz's fit to ACES (2016).
@fragment
fn finish_with_curve(in: Corner) -> @location(0) vec4f {
    let x = with_glow(in);
    return vec4f(saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)), 1.0);
}

@fragment
fn finish_as_light(in: Corner) -> @location(0) vec4f {
    return vec4f(with_glow(in), 1.0);
}
