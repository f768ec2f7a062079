// A blur spreads each point over its neighbours. A fragment shader cannot spread light, so each pixel looks round
// instead, for the points that reach it. To know how far to look, it reads its tile, which holds the widest blur that
// reaches the tile from anywhere. Where nothing is blurred, it then need not look at all.
//
// Depth of field and motion blur each append a file that says what a blur is to them:
//
//   fn blur_of(texel: vec4f) -> vec4f                       one texel's blur
//   fn widen(blur: vec4f, other: vec4f, gap: f32) -> vec4f  a blur, widened by another that is `gap` texels away

struct Params {
    // The texels round the source that are no part of the picture.
    border: i32,
    // A tile's side, in the source's texels.
    span: i32,
    // How far a blur can reach, in tiles.
    reach: i32,
}

var<uniform> params: Params;
var source: texture_2d<f32>;

// A tile's side in texels, as in `grid.rs`.
const TILE = 8;

// These loops are the same for every tile, which makes them cheap. At the picture's edge they read the last texel again.

@fragment
fn widest_in_tile(in: Fragment) -> @location(0) vec4f {
    let corner = params.span * vec2i(in.position.xy) + params.border;
    let last = vec2i(textureDimensions(source)) - params.border - 1;
    var widest = blur_of(textureLoad(source, corner, 0));
    for (var y = 0; y < params.span; y++) {
        for (var x = 0; x < params.span; x++) {
            widest = widen(widest, blur_of(textureLoad(source, min(corner + vec2i(x, y), last), 0)), 0.0);
        }
    }
    return widest;
}

@fragment
fn widest_near_tile(in: Fragment) -> @location(0) vec4f {
    let tile_size = 1.0 / vec2f(textureDimensions(source));
    var widest = tap_nearest(source, in.uv);
    for (var y = -params.reach; y <= params.reach; y++) {
        for (var x = -params.reach; x <= params.reach; x++) {
            let between = TILE * max(abs(vec2i(x, y)) - 1, vec2i(0));
            let gap = sqrt(f32(dot(between, between)));
            widest = widen(widest, tap_nearest(source, in.uv + vec2f(vec2i(x, y)) * tile_size), gap);
        }
    }
    return widest;
}
