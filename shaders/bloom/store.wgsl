// Many GPUs truncate when they write a half float. Over a pyramid's passes that would lose about
// 1% of the light, so round to the nearest first.

const DROPPED_BITS = 0x1fffu;
// A little under 65504, so that no rounding in a later blend can reach infinity.
const BRIGHTEST_STORED = 64992.0;

fn store(color: vec3f) -> vec4f {
    let bits = (bitcast<vec3u>(min(color, vec3f(BRIGHTEST_STORED))) + DROPPED_BITS / 2u) & vec3u(~DROPPED_BITS);
    return vec4f(bitcast<vec3f>(bits), 0.0);
}

