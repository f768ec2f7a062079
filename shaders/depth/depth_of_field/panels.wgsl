// The image that split.wgsl draws and discs.wgsl reads. It has four panels, each the size of one level:
//
//   the near layer's light    the near layer's radius
//   the far layer's light     the far layer's radius
//
// A texel of light holds the mean of the pixels that are in the layer, times the share of the texel that they cover.
// Its alpha is that share. The near layer's is scaled by a few percent, as `gain_at` in split.wgsl explains.
//
// A texel of radius holds its disc's radius times a weight in red, and that weight in green. So a bilinear tap's red over its
// green is the mean radius of four texels. In the fine level's far layer, blue is the share of the texel that is too wide
// for that level.

// Round each panel lie so many more texels, which repeat the picture's outermost pixels.
const APRON = 2.0;

// The least radius, in a level's own texels. Its taps all lean so far that they read little but the centre.
const SMALLEST_DISC = 0.8;

struct Level {
    // In its own texels, without the apron and with it.
    @align(16) size: vec2f,
    panel_size: vec2f,
    // The part of the first panel that a tap's centre may be in, in the image's UV, and 1 over its size in texels.
    inner_origin: vec2f,
    inner_size: vec2f,
    to_inner: vec2f,
    is_coarse: u32,
    // From the aperture's radius in fine texels to that of a disc of the same area, in the level's own texels.
    to_round: f32,
    // In fine texels. As the fine level fades out, its discs grow no further, which spares its costliest taps.
    widest: f32,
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

// From the aperture's radius in fine texels to that of a disc in the level's own. A disc's soft edge adds a third to the
// square of its radius, so that much is taken off.
fn to_disc_radius(radius: f32, level: Level) -> f32 {
    let round = min(radius, level.widest) * level.to_round;
    return sqrt(max(round * round - 1.0 / 3.0, SMALLEST_DISC * SMALLEST_DISC));
}
