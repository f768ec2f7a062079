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
    // In its own texels, without the apron and with it.
    @align(16) size: vec2f,
    panel_size: vec2f,
    is_coarse: u32,
    // A texel's side in fine texels: 1 or 2.
    scale: f32,
    // From the aperture's radius in fine texels to that of a disc of the same area, in the level's own texels.
    to_round: f32,
}

// The widest radius that reaches a tile in one layer of a level.
fn widest_in(tile: vec4f, side: f32, level: Level) -> f32 {
    let of_level = select(tile.xy, tile.zw, level.is_coarse != 0u);
    return select(of_level.x, of_level.y, side == FAR);
}

// Whether such a radius is wide enough for the level to have any of it.
fn reaches(widest: f32, level: Level) -> bool {
    return widest > select(SHARP.x, WIDE.x, level.is_coarse != 0u);
}

// From the aperture's radius in fine texels to the radius that discs.wgsl needs, in the level's own texels. Shrinking the
// picture and enlarging it again is itself a blur of about one texel, so the smallest discs are drawn smaller.
fn to_disc_radius(radius: f32, level: Level) -> f32 {
    let round = radius * level.to_round;
    return max(min(round, mix(ONE_TEXEL, 2.0, round - 1.0)), ONE_TEXEL);
}
