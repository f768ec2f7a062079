// What the passes of motion blur share. Lengths are in the texels of `motion`.

const TAPS = 8.0;
// Ground that is brighter than this is a lamp. A sunlit wall is near 1.
const BRIGHTEST_GROUND = 2.0;

// How the images lie over the picture. Each may reach a little past its right and bottom edges.
struct Grid {
    // From the picture's UV to that of `motion`, and to that of `tiles`.
    @align(16) to_motion: vec2f,
    to_tiles: vec2f,
    // A texel's size in the picture's UV, and its side in pixels.
    texel_size: vec2f,
    block: f32,
}

var motion: texture_2d<f32>;
var tiles: texture_2d<f32>;

struct Point {
    // From the point to one end of its streak.
    reach: vec2f,
    log_distance: f32,
    // Which of the texel's corner pixels it stands for: 1 for the right, plus 2 for the bottom.
    corner: f32,
}

// A surface is in front of another if the logarithm of its distance is less by 1. That takes 2% of the distance.
const STEPS_PER_DOUBLING = 33.0;

// An orthographic camera also sees what is behind it, at a negative distance.
fn to_log_distance(distance: f32) -> f32 {
    return sign(distance) * STEPS_PER_DOUBLING * log2(1.0 + 100.0 * abs(distance));
}

fn point_at(uv: vec2f, grid: Grid) -> Point {
    let texel = tap_nearest(motion, uv * grid.to_motion);
    return Point(texel.xy, texel.z, texel.w);
}

// Two motions are alike while the square of their difference is under this share of that of the tile's longest,
// plus the square of a third of a texel, which is too little to see. At twice as much, they are wholly apart.
const ALIKE_SHARE = 0.08;
const ALIKE_ANYWAY = 0.125;

struct Tile {
    longest: vec2f,
    // The square of the largest difference between motions that still counts as alike.
    tolerance: f32,
    // The square of the largest difference that the tile has.
    spread: f32,
}

fn tile_at(uv: vec2f, grid: Grid) -> Tile {
    let texel = tap_nearest(tiles, uv * grid.to_tiles);
    return Tile(texel.xy, ALIKE_SHARE * dot(texel.xy, texel.xy) + ALIKE_ANYWAY, texel.z * texel.z);
}

// Whether all that reaches the tile moves alike.
fn is_even(tile: Tile) -> bool {
    return 2.0 * tile.spread <= tile.tolerance;
}

// Rises from 0 in an even tile. It is 1 before any two of the tile's motions begin to count as apart.
fn unevenness(tile: Tile) -> f32 {
    return saturate(2.0 * tile.spread / tile.tolerance - 1.0);
}

// 1 if `other` is a thing of its own in front of `own`, and -1 if it is one behind it. It is 0 for another part of the
// same surface, which moves nearly alike.
fn precedence(other: Point, own: Point, tile: Tile) -> f32 {
    let difference = other.reach - own.reach;
    let moves_apart = saturate(dot(difference, difference) / tile.tolerance - 1.0);
    return moves_apart * clamp(own.log_distance - other.log_distance, -1.0, 1.0);
}
