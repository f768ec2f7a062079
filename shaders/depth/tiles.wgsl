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
    // How far a blur can reach, in tiles.
    reach: i32,
}

var<uniform> params: Params;
var source: texture_2d<f32>;

// A tile's side in texels, as in `grid.rs`.
const TILE = 8;

@fragment
fn widest_in_tile(in: Fragment) -> @location(0) vec4f {
    let corner = TILE * vec2i(in.position.xy) + params.border;
    let last = min(corner + TILE, vec2i(textureDimensions(source)) - params.border) - 1;
    var widest = blur_of(textureLoad(source, corner, 0));
    for (var y = corner.y; y <= last.y; y++) {
        for (var x = corner.x; x <= last.x; x++) {
            widest = widen(widest, blur_of(textureLoad(source, vec2i(x, y), 0)), 0.0);
        }
    }
    return widest;
}

@fragment
fn widest_near_tile(in: Fragment) -> @location(0) vec4f {
    let own = vec2i(in.position.xy);
    let first = max(own - params.reach, vec2i(0));
    let last = min(own + params.reach, vec2i(textureDimensions(source)) - 1);
    var widest = textureLoad(source, own, 0);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let tiles_between = max(abs(vec2i(x, y) - own) - 1, vec2i(0));
            widest = widen(widest, textureLoad(source, vec2i(x, y), 0), length(vec2f(TILE * tiles_between)));
        }
    }
    return widest;
}
