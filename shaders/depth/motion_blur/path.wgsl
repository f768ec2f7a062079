// What the passes of motion blur share. Positions and lengths are in the texels of `motion`.

const TAPS = 8.0;
// The most that a streak reaches each way.
const LONGEST_REACH = 16.0;
// A tile's side, as in tiles.wgsl.
const TILE = 8.0;
// Ground that is brighter than this is a lamp. A sunlit wall is near 1.
const BRIGHTEST_GROUND = 2.0;

var motion: texture_2d<f32>;
var tiles: texture_2d<f32>;

struct Point {
    // From the point to one end of its streak.
    reach: vec2f,
    log_distance: f32,
}

// An orthographic camera also sees what is behind it, at a negative distance.
fn to_log_distance(distance: f32) -> f32 {
    return sign(distance) * log2(1.0 + 100.0 * abs(distance));
}

fn point_at(position: vec2f) -> Point {
    let texel = tap_nearest(motion, position / vec2f(textureDimensions(motion)));
    return Point(texel.xy, texel.z);
}

struct Tile {
    longest: vec2f,
    // 0 if all that reaches the tile moves alike, and 1 if it does not.
    unevenness: f32,
    // What the square of a difference of motions is multiplied by, to judge it.
    strictness: f32,
}

// Two motions are apart if the square of their difference is over this share of that of the tile's longest, and
// alike if it is under half of that.
const APART = 0.16;

fn tile_at(position: vec2f) -> Tile {
    let texel = tap_nearest(tiles, position / (TILE * vec2f(textureDimensions(tiles))));
    let strictness = 2.0 / (APART * dot(texel.xy, texel.xy) + 1e-6);
    // A tile is wholly uneven before any two of its motions begin to count as apart.
    return Tile(texel.xy, saturate(2.0 * texel.z * texel.z * strictness - 1.0), strictness);
}

// A surface is in front of another if the logarithm of its distance is less by this.
const IN_FRONT = 0.03;

// 1 if `other` is a thing of its own in front of `own`, and -1 if it is one behind it. It is 0 for another part of the
// same surface, which moves nearly alike.
fn precedence(other: Point, own: Point, tile: Tile) -> f32 {
    let difference = other.reach - own.reach;
    let moves_apart = saturate(dot(difference, difference) * tile.strictness - 1.0);
    return moves_apart * clamp((own.log_distance - other.log_distance) * (1.0 / IN_FRONT), -1.0, 1.0);
}
