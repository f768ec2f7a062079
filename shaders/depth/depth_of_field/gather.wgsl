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
    // Each disc's radius is held between these.
    radii: vec2f,
    // The widest disc that there may be.
    reach: f32,
}

// A disc of this radius lies within its own texel.
const ONE_TEXEL = 0.5;
// A texel is well behind a near one if its radius is no more than these shares of that one's.
const WELL_BEHIND = vec2f(0.6, 0.3);
// The edges of a share that never falls, except at the border.
const AT_BORDER = vec2f(2.0 * WIDEST, 4.0 * WIDEST);

@fragment
fn gather(in: Fragment) -> @location(0) vec4f {
    let side = select(NEAR, FAR, in.position.x > params.size.x);
    let position = in.position.xy - vec2f(select(0.0, params.size.x, side == FAR), 0.0);
    let is_fine = params.level == FINE;
    let texel_size = select(2.0, 1.0, is_fine);
    let tile = textureLoad(tiles, vec2i(position * texel_size / TILE), 0);
    if all(tile <= vec4f(NO_BLUR)) {
        return vec4f(0.0);
    }

    let own_radius = textureLoad(source, vec2i(position) + BORDER, 0).a;
    let rule = rule_for(side, own_radius, tile, is_fine);
    let own = add_up_discs(position, side, rule, texel_size);
    if !is_fine {
        return to_stored(own.layer);
    }

    // Wide discs lie in front of narrow ones in the near layer, and behind them in the far one. Those behind fill as much
    // of the aperture as those in front leave open.
    let wide = enlarge_coarse(side, position / 2.0);
    if side == NEAR {
        return to_stored(wide + own.layer * saturate((1.0 - wide.a) / max(own.layer.a, 1e-6)));
    }
    // The layer is left empty under what is in focus.
    let softness = blurriness(abs(own_radius));
    let wideness = ramp(WIDE, abs(own_radius));
    if own_radius < 0.0 {
        return to_stored(softness * mix(own.layer, wide, wideness));
    }
    // A narrow disc that is not quite covered must not let in a bright sky that it does not even reach. What is
    // still missing after that is hidden, and is taken to be like the rest.
    let open = saturate(max(own.left_out, wideness * (1.0 - own.layer.a)));
    let far = own.layer + wide * (open / max(wide.a, TRACE));
    return to_stored(far * (softness / max(far.a, TRACE)));
}

fn rule_for(side: f32, own_radius: f32, tile: vec4f, is_fine: bool) -> Rule {
    const ANY_RADIUS = vec2f(0.0, WIDEST);
    if side == NEAR {
        if is_fine {
            return Rule(SHARP, WIDE, ANY_RADIUS, tile.x);
        }
        return Rule(WIDE, AT_BORDER, ANY_RADIUS, tile.z);
    }
    if is_fine && own_radius >= 0.0 {
        // What lies behind this texel may spread over it only as far as it is blurred itself.
        return Rule(SHARP, WIDE, vec2f(0.0, own_radius), min(tile.y, own_radius));
    }

    // A near texel's edge is see-through. What it hides is made up from whatever is beside it and well behind it.
    let rises = WELL_BEHIND * min(own_radius, -SHARP.y);
    let has_ground = tile.y > to_spare_range(rises.x);
    if is_fine {
        let is_narrow = -own_radius > SHARP.x && -own_radius < WIDE.y;
        return Rule(rises, AT_BORDER, vec2f(-own_radius), select(0.0, -own_radius, has_ground && is_narrow));
    }
    // The coarse level does that only for a wide radius, and otherwise takes the wide discs behind the focus.
    let hides = ramp(NEARLY_WIDE, -own_radius);
    let radii = mix(ANY_RADIUS, vec2f(-own_radius), hides);
    let reach = min(radii.y, max(tile.w, select(0.0, -own_radius, has_ground && hides > 0.0)));
    return Rule(mix(WIDE, rises, hides), AT_BORDER, radii, reach);
}

// One bilinear tap would show the coarse texels as lumps on the outline of a bright disc. Four make it smooth.
fn enlarge_coarse(side: f32, position: vec2f) -> vec4f {
    const APART = 0.4;
    let size = ceil(params.size / 2.0);
    return (tap_layer(coarser, side, position + vec2f(-APART, -APART), size)
        + tap_layer(coarser, side, position + vec2f(APART, -APART), size)
        + tap_layer(coarser, side, position + vec2f(-APART, APART), size)
        + tap_layer(coarser, side, position + vec2f(APART, APART), size)) / 4.0;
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
    let radii = max(rule.radii * to_own_texels, vec2f(ONE_TEXEL));
    let reach = rule.reach * to_own_texels;

    var sum = vec4f(0.0);
    var of_any_width = 0.0;
    var index = 0;
    loop {
        let tap = params.taps[index];
        let texel = tap_nearest(source, uv + tap.xy * step);
        let shares = saturate(texel.a * slopes + offsets);
        let radius = clamp(abs(texel.a) * to_own_texels, radii.x, radii.y);
        // A disc's edge fades over one texel, which adds a little to its area.
        let weight = shares.x * saturate(radius - tap.z) / (radius * radius + 1.0 / 12.0);
        of_any_width += weight;
        sum += weight * shares.y * vec4f(texel.rgb, 1.0);
        index++;
        if index == TAPS - 1 || params.taps[index].z >= reach {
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
