// What the passes of motion blur share. Positions and lengths are in the texels of `motion`.

const TAPS = 8.0;
// The most that a streak reaches each way.
const LONGEST_REACH = 16.0;
// A tile's side, as in tiles.wgsl.
const TILE = 8.0;

var motion: texture_2d<f32>;
var tiles: texture_2d<f32>;

struct Point {
    // From the point to one end of its streak.
    reach: vec2f,
    // The logarithm of its distance.
    stops_away: f32,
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

// A surface is in front of another if it is this many stops nearer.
const IN_FRONT = 0.03;

// Whether `other` is a thing of its own in front of `own`, from 0 to 1. The nearer part of the same surface is not,
// since it moves nearly alike.
fn hides(other: Point, own: Point, tile: Tile) -> f32 {
    let difference = other.reach - own.reach;
    let moves_apart = saturate(dot(difference, difference) * tile.strictness - 1.0);
    return moves_apart * saturate((own.stops_away - other.stops_away) * (1.0 / IN_FRONT));
}

// How much a place on a point's own streak counts. What stands in front of the streak must not be smeared into it.
fn visibility(position: vec2f, own: Point, tile: Tile) -> f32 {
    if tile.unevenness == 0.0 {
        return 1.0;
    }
    return 1.0 - hides(point_at(position), own, tile);
}
