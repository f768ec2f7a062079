// A lookup table: a 1D table for each channel (the shaper), a 3D table (the cube), or both in that order.
//
// The 3D table usually holds how far each colour moves, not where it ends. Hardware filtering is
// imprecise, and this way its error is only a share of the move: an identity table changes nothing at all.

struct Params {
    amount: f32,
    // Not 0 if the tables take and give sRGB codes, and not linear light.
    is_encoded: u32,
    // Not 0 if they give sRGB codes, but take LogC.
    takes_log: u32,
    // Not 0 if the display can go above white, and the table ends at white.
    keeps_headroom: u32,
    has_shaper: u32,
    shaper_size: f32,
    // The inputs that each table's first and last entries stand for.
    shaper_min: vec3f,
    shaper_max: vec3f,
    cube_min: vec3f,
    cube_max: vec3f,
    // From an input to the 3D table's UV.
    cube_scale: vec3f,
    cube_offset: vec3f,
    // 1 if the 3D table holds moves, and 0 if it holds colours.
    input_weight: f32,
    // For LogC: the matrix to the table's primaries, as what it makes of each channel.
    from_red: vec3f,
    from_green: vec3f,
    from_blue: vec3f,
}

var shaper: texture_2d<f32>;
var cube: texture_3d<f32>;

// The 1D table is folded into rows of this many entries.
const SHAPER_WIDTH = 256;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    // A table clips any colour past its largest input. So on an HDR display, such a colour is dimmed to fit
    // the table, and brightened again afterwards.
    var dimmed_by = 1.0;
    if params.keeps_headroom != 0u {
        let end = select(params.cube_max, params.shaper_max, params.has_shaper != 0u);
        let end_light = select(end, srgb_decode(end), params.is_encoded != 0u);
        dimmed_by = clamp(brightest(color.rgb / max(end_light, vec3f(1.0))), 1.0, headroom());
    }
    var value = select(color.rgb / dimmed_by, srgb_encode(color.rgb / dimmed_by), params.is_encoded != 0u);
    if params.takes_log != 0u {
        value = log_c(mat3x3f(params.from_red, params.from_green, params.from_blue) * color.rgb);
    }
    if params.has_shaper != 0u {
        let at = saturate((value - params.shaper_min) / (params.shaper_max - params.shaper_min));
        let index = at * (params.shaper_size - 1.0);
        value = vec3f(lookup_1d(index.r).r, lookup_1d(index.g).g, lookup_1d(index.b).b);
    }
    value = clamp(value, params.cube_min, params.cube_max);
    let at = value * params.cube_scale + params.cube_offset;
    value = value * params.input_weight + textureSampleLevel(cube, bilinear, at, 0.0).rgb;
    let light = dimmed_by * select(value, srgb_decode(value), params.is_encoded != 0u);
    return exact_mix(color, vec4f(light, color.a), params.amount);
}

// ARRI's LogC3 curve at EI 1000: a logarithm, with a straight line at its dark end.
const LOG_C_CUT = 0.011361;
const LOG_10_OF_2 = 0.30103;

fn log_c(light: vec3f) -> vec3f {
    let curve = 0.244161 * LOG_10_OF_2 * log2(5.555556 * max(light, vec3f(LOG_C_CUT)) + 0.047996) + 0.386036;
    return select(5.301883 * light + 0.092819, curve, light > vec3f(LOG_C_CUT));
}

fn lookup_1d(index: f32) -> vec3f {
    return mix(entry(i32(index)), entry(i32(ceil(index))), fract(index));
}

fn entry(index: i32) -> vec3f {
    return textureLoad(shaper, vec2i(index % SHAPER_WIDTH, index / SHAPER_WIDTH), 0).rgb;
}
