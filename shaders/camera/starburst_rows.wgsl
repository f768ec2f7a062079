// Filters each row of a starburst's atlas by itself. This one pass both shrinks a level, on the way down,
// and blurs a level and adds the coarser ones to it, on the way up. The CPU works out the weights.

const MAX_TAPS = 40;

struct Params {
    // The texel at column x reads the `count` columns from `x * stride + first` on.
    stride: i32,
    first: i32,
    count: i32,
    // The last column of `level`. It is black, and so is the first.
    last: i32,
    // From a position along the row to the same place in `coarser`.
    coarser_scale: f32,
    coarser_offset: f32,
    coarser_texel: vec2f,
    // Not 0 if there is a coarser level to add.
    has_coarser: u32,
    // For each channel, since each may fall off at its own rate.
    weights: array<vec3f, MAX_TAPS>,
}

var<uniform> params: Params;
var level: texture_2d<f32>;
var coarser: texture_2d<f32>;

@fragment
fn filter_rows(in: Fragment) -> @location(0) vec4f {
    let own = vec2i(in.position.xy);
    let first = own.x * params.stride + params.first;
    var sum = vec3f(0.0);
    if params.has_coarser != 0u {
        sum = enlarged(in.position.xy);
    }
    for (var i = 0; ; i++) {
        let column = clamp(first + i, 0, params.last);
        sum += textureLoad(level, vec2i(column, own.y), 0).rgb * params.weights[i];
        if i + 1 >= params.count {
            break;
        }
    }
    return store(sum);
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
