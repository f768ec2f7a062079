// Filters each row of a starburst's atlas by itself. This one pass both shrinks a level, on the way down,
// and blurs a level and adds the coarser ones to it, on the way up. The CPU works out the taps, most of which read two columns.
//
// A level's alpha is 0 where a texel lies so far outside the view that nothing will read its blur.

const MAX_TAPS = 41;

struct Tap {
    // For each channel, since each may fall off at its own rate.
    weight: vec3f,
    // In columns.
    offset: f32,
}

struct Params {
    // The columns of `level` for each one that is drawn. It is 1 for a blur.
    stride: f32,
    // One texel of `level`, in UV. Its first and last columns are black, so a tap past either reads nothing.
    texel: vec2f,
    count: i32,
    // From a position along the row to the same place in `coarser`.
    coarser_scale: f32,
    coarser_offset: f32,
    coarser_texel: vec2f,
    // Not 0 if there is a coarser level to add.
    has_coarser: u32,
    taps: array<Tap, MAX_TAPS>,
}

var<uniform> params: Params;
var level: texture_2d<f32>;
var coarser: texture_2d<f32>;

@fragment
fn filter_rows(in: Fragment) -> @location(0) vec4f {
    let is_blur = params.stride == 1.0;
    if is_blur && textureLoad(level, vec2i(in.position.xy), 0).a == 0.0 {
        return vec4f(0.0);
    }
    var sum = vec3f(0.0);
    if params.has_coarser != 0u {
        sum = enlarged(in.position.xy);
    }
    // A shrunk texel is enlarged over the same columns that it was made from, so it is needed if any of those is.
    var needed = 0.0;
    for (var i = 0; ; i++) {
        let at = vec2f(in.position.x * params.stride + params.taps[i].offset, in.position.y);
        let texel = textureSampleLevel(level, bilinear, at * params.texel, 0.0);
        sum += texel.rgb * params.taps[i].weight;
        needed = max(needed, texel.a);
        if i + 1 >= params.count {
            break;
        }
    }
    return vec4f(store(sum).rgb, needed);
}

// A cubic B-spline through four texels of the coarser level, in two bilinear taps (Sigg and Hadwiger, 2005).
fn enlarged(position: vec2f) -> vec3f {
    let centre = position.x * params.coarser_scale + params.coarser_offset;
    let t = fract(centre - 0.5);
    let s = 1.0 - t;
    let outer_low = s * s * s / 6.0;
    let outer_high = t * t * t / 6.0;
    let inner_low = 2.0 / 3.0 - t * t + 3.0 * outer_high;
    let low_weight = outer_low + inner_low;
    let high_weight = 1.0 - low_weight;

    let low = vec2f(centre - t - outer_low / low_weight, position.y);
    let high = vec2f(centre + s + outer_high / high_weight, position.y);
    return tap(coarser, low * params.coarser_texel) * low_weight + tap(coarser, high * params.coarser_texel) * high_weight;
}
