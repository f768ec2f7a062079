// Draws one level's two layers, side by side. Each texel adds up the texels whose discs reach it. It reads every one
// within reach, which is what makes a disc even and its edge crisp.

struct Params {
    level: u32,
    // The aperture's, at a radius of 1.
    area: f32,
    // A layer's, in texels.
    size: vec2f,
    // As `aperture.rs` lists them: an offset, and the least radius that touches it.
    taps: array<vec4f, TAPS>,
}

const TAPS = 864;
const FINE = 0u;
// A tile's side in fine texels, as in tiles.wgsl.
const TILE = 8.0;

var<uniform> params: Params;
var source: texture_2d<f32>;
var tiles: texture_2d<f32>;
// For the fine level: the coarse level's layers.
var coarser: texture_2d<f32>;

// Which texels a layer takes, and how wide it takes their discs to be.
struct Rule {
    // A texel's share rises between these radii, and falls again between those. They count in the layer's own
    // direction from the focus.
    rises: vec2f,
    falls: vec2f,
    // No disc is taken to be wider than this.
    most: f32,
    // The widest disc that there may be.
    reach: f32,
}

// A disc of this radius lies within its own texel.
const ONE_TEXEL = 0.5;
// The edges of a share that never falls, except at the border.
const AT_BORDER = vec2f(2.0 * WIDEST, 4.0 * WIDEST);
// Discs that cover this share of the aperture are enough to tell its colour.
const ENOUGH_DISCS = 0.2;

// A texel is well behind a near one if its radius is no more than these shares of that one's.
const WELL_BEHIND = vec2f(0.6, 0.3);
// Hidden ground is the mean of so many texels.
const GROUND_TEXELS = 4.0;
const SPREADING = 0.4;
const MOST_OVER_HARMONIC_MEAN = 3.0;

@fragment
fn gather(in: Fragment) -> @location(0) vec4f {
    let size = params.size;
    let side = select(NEAR, FAR, in.position.x > size.x);
    let position = in.position.xy - vec2f(select(0.0, size.x, side == FAR), 0.0);
    let is_fine = params.level == FINE;
    let texel_size = select(2.0, 1.0, is_fine);
    let tile = textureLoad(tiles, vec2i(position * texel_size / TILE), 0);
    if is_sharp(tile) {
        return vec4f(0.0);
    }

    if !is_fine {
        let rule = Rule(WIDE, AT_BORDER, WIDEST, select(tile.z, tile.w, side == FAR));
        return to_stored(add_up_discs(position, side, rule, texel_size).layer);
    }
    if side == NEAR {
        return to_stored(near_layer(position, tile));
    }
    return to_stored(far_layer(position, tile));
}

// Wide discs lie in front of narrow ones, which fill as much of the aperture as those leave open.
fn near_layer(position: vec2f, tile: vec4f) -> vec4f {
    let narrow = add_up_discs(position, NEAR, Rule(SHARP, WIDE, WIDEST, tile.x), 1.0).layer;
    let wide = enlarge_coarse(NEAR, position, tile.z);
    return wide + narrow * saturate((1.0 - wide.a) / max(narrow.a, 1e-6));
}

fn far_layer(position: vec2f, tile: vec4f) -> vec4f {
    let own = textureLoad(source, vec2i(position) + BORDER, 0);
    // The layer is left empty under what is in focus.
    let softness = blurriness(abs(own.a));
    var ground = Ground(own.rgb, own.a, 1.0);
    if own.a < 0.0 {
        ground = hidden_ground(position, own.a, tile);
    }
    let radius = max(ground.radius, 0.0);

    // What lies behind the ground may spread over it only as far as it is blurred itself. So a narrow disc
    // lets in the wide discs only by the share of it that they cover, however bright they are.
    let narrow = add_up_discs(position, FAR, Rule(SHARP, WIDE, radius, min(tile.y, radius)), 1.0);
    let wide = enlarge_coarse(FAR, position, tile.w);
    let open = saturate(max(narrow.left_out, ramp(WIDE, radius) * (1.0 - narrow.layer.a)));
    let discs = narrow.layer + wide * (open / max(wide.a, TRACE));

    // Whatever is missing from the discs is hidden, and is taken to be like the rest. Where there is next to nothing
    // to go by, the ground's own colour stands in.
    let whole = discs + vec4f(ground.light, 1.0) * max(ENOUGH_DISCS - discs.a, 0.0);
    return whole * (softness * ground.certainty / whole.a);
}

// The surface that a texel of the far layer shows.
struct Ground {
    light: vec3f,
    radius: f32,
    // 0 if none was found.
    certainty: f32,
}

// A near texel's edge is see-through, and the picture does not hold what it hides. That is taken to be the same as the
// closest texels that lie well behind it, so that it joins the ground beside it with no seam.
fn hidden_ground(position: vec2f, own_radius: f32, tile: vec4f) -> Ground {
    let well_behind = WELL_BEHIND * own_radius;
    if -own_radius <= SHARP.x || farthest_near_radius(tile) <= well_behind.x {
        return Ground();
    }
    let to_uv = 1.0 / (params.size + 2.0 * f32(BORDER));
    var sum = vec4f(0.0);
    var darkness = 0.0;
    var found = 0.0;
    for (var index = 1; found < GROUND_TEXELS; index++) {
        // The taps spread out as they go, so that few are needed to cross a wide edge.
        let tap = params.taps[index];
        let offset = tap.xy * (1.0 + SPREADING * tap.z);
        let within_edge = saturate(1.0 - own_radius - tap.z * (1.0 + SPREADING * tap.z));
        if within_edge <= 0.0 {
            break;
        }
        let texel = tap_nearest(source, (position + f32(BORDER) + offset) * to_uv);
        let weight = min(within_edge * ramp(well_behind, texel.a) * f32(texel.a < OUTSIDE), GROUND_TEXELS - found);
        sum += weight * texel;
        darkness += weight / (brightest(texel.rgb) + 1e-4);
        found += weight;
    }
    // A lamp at the edge must not be painted all over the hidden ground. The harmonic mean hardly notices it.
    let mean = sum / max(found, 1e-6);
    return Ground(cap(mean.rgb, MOST_OVER_HARMONIC_MEAN * found / max(darkness, 1e-12)), mean.a, saturate(found));
}

// One bilinear tap would show the coarse texels as lumps on the outline of a bright disc. Four make it smooth.
fn enlarge_coarse(side: f32, fine_position: vec2f, widest: f32) -> vec4f {
    const APART = 0.4;
    if widest == 0.0 {
        return vec4f(0.0);
    }
    let texel_size = 1.0 / ceil(params.size / 2.0);
    let uv = fine_position / 2.0 * texel_size;
    return (tap_layer(coarser, side, uv + vec2f(-APART, -APART) * texel_size, texel_size)
        + tap_layer(coarser, side, uv + vec2f(APART, -APART) * texel_size, texel_size)
        + tap_layer(coarser, side, uv + vec2f(-APART, APART) * texel_size, texel_size)
        + tap_layer(coarser, side, uv + vec2f(APART, APART) * texel_size, texel_size)) / 4.0;
}

struct Discs {
    // The light of the discs that reach a texel, and in alpha the share of the aperture that they cover.
    layer: vec4f,
    // The share that is covered by discs that are too wide for this level.
    left_out: f32,
}

fn add_up_discs(position: vec2f, side: f32, rule: Rule, texel_size: f32) -> Discs {
    if rule.reach <= NO_BLUR {
        return Discs();
    }
    let to_uv = 1.0 / (params.size + 2.0 * f32(BORDER));
    let uv = (position + f32(BORDER)) * to_uv;
    // The rays cross at the focus, so the aperture's shape is upside down on one side of it.
    let step = side * to_uv;
    // From a texel's alpha to its share.
    let edges = vec4f(rule.rises, rule.falls);
    let slopes = side / (edges.yz - edges.xw);
    let offsets = -edges.xw / (edges.yz - edges.xw);
    let to_own_texels = 1.0 / texel_size;
    let most = max(rule.most * to_own_texels, ONE_TEXEL);
    let reach = rule.reach * to_own_texels;

    var sum = vec4f(0.0);
    var of_any_width = 0.0;
    var index = 0;
    loop {
        let tap = params.taps[index];
        let texel = tap_nearest(source, uv + tap.xy * step);
        let shares = saturate(texel.a * slopes + offsets);
        let radius = clamp(abs(texel.a) * to_own_texels, ONE_TEXEL, most);
        // A disc's edge fades over one texel, which adds a little to its area.
        let weight = shares.x * saturate(radius - tap.z) / (radius * radius + 1.0 / 12.0);
        of_any_width += weight;
        sum += weight * shares.y * vec4f(texel.rgb, 1.0);
        index++;
        let next_tap = params.taps[index];
        if index == TAPS - 1 || next_tap.z >= reach {
            break;
        }
    }
    return Discs(sum / params.area, (of_any_width - sum.a) / params.area);
}

// Discs that overlap cannot cover more than the whole aperture.
fn to_stored(layer: vec4f) -> vec4f {
    let covering = layer / max(layer.a, 1.0);
    return vec4f(store(covering.rgb).rgb, covering.a);
}
