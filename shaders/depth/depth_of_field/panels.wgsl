// The image that split.wgsl draws and discs.wgsl reads. It has four panels, each the size of one level:
//
//   the near layer's light    the near layer's radius
//   the far layer's light     the far layer's radius
//
// A texel of light holds the mean of the pixels that are in the layer, times the share of the texel that they cover.
// Its alpha is that share.
//
// A texel of radius holds the sum of its pixels' weighted radii, and then the sum of the weights. So a bilinear tap
// gives the mean radius of four texels. Its blue is the share of the texel that is too wide for the level.

// Round each panel lie so many more texels, which repeat the picture's outermost pixels.
const APRON = 2.0;

// A disc of this radius, in a level's own texels, lies within one texel.
const ONE_TEXEL = 0.69;

struct Level {
    // In its own texels.
    @align(16) size: vec2f,
    // A texel's side in fine texels: 1 or 2.
    scale: f32,
    // The radius of the disc that has the aperture's area, over the aperture's radius.
    to_round: f32,
}

// A tile's side in fine texels, as in ../tiles.wgsl.
const TILE = 8.0;

var tiles: texture_2d<f32>;

// `position` is in the level's own texels.
fn tile_at(position: vec2f, level: Level) -> vec4f {
    let inside = clamp(position, vec2f(0.5), level.size - 0.5);
    return textureLoad(tiles, vec2i(inside * (level.scale / TILE)), 0);
}

// The widest radius that reaches a tile in one layer of one level, or 0 if the layer is empty there.
fn reach_in(tile: vec4f, side: f32, of_coarse_level: bool) -> f32 {
    let of_level = select(tile.xy, tile.zw, of_coarse_level);
    let reach = select(of_level.x, of_level.y, side == FAR);
    return select(0.0, reach, reach > SHARP.x);
}

fn is_coarse(level: Level) -> bool {
    return level.scale > 1.0;
}

// From the aperture's radius in fine texels to the radius that discs.wgsl needs, in the level's own texels. Shrinking the
// picture and enlarging it again is itself a blur of about one texel, so the smallest discs are drawn smaller.
fn to_disc_radius(radius: f32, level: Level) -> f32 {
    let round = radius * level.to_round / level.scale;
    return max(min(round, mix(ONE_TEXEL, 2.0, round - 1.0)), ONE_TEXEL);
}
