// Draws one level's two layers, side by side. Each texel adds up the texels whose discs reach it. It reads every one
// within reach, which is what makes a disc even and its edge crisp. Radii here are in the level's own texels.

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
    // direction from the focus, and in fine texels.
    rises: vec2f,
    falls: vec2f,
    // Each disc's radius is held between these.
    least: f32,
    most: f32,
}

// A disc of this radius lies within its own texel.
const ONE_TEXEL = 0.5;
// The edges of a share that never falls, except at the border.
const AT_BORDER = vec2f(2.0 * WIDEST, 4.0 * WIDEST);

@fragment
fn gather(in: Fragment) -> @location(0) vec4f {
    let side = select(NEAR, FAR, in.position.x > params.size.x);
    let position = in.position.xy - vec2f(select(0.0, params.size.x, side == FAR), 0.0);
    let is_fine = params.level == FINE;
    let texel_size = select(2.0, 1.0, is_fine);
    let tile = textureLoad(tiles, vec2i(position * texel_size / TILE), 0);
    if all(tile <= vec4f(HAS_GROUND)) {
        return vec4f(0.0);
    }

    let widest = select(tile.zw, tile.xy, is_fine) / texel_size;
    let own_radius = textureLoad(source, vec2i(position) + BORDER, 0).a;
    var rule = Rule(select(WIDE, SHARP, is_fine), select(AT_BORDER, WIDE, is_fine), ONE_TEXEL, WIDEST);
    var reach = select(widest.x, widest.y, side == FAR);
    if side == FAR && own_radius < 0.0 {
        // This texel is in the near layer, whose edge is see-through. What it hides is made up from whatever is
        // beside it and is not in that layer.
        let radius = clamp(-own_radius / texel_size, ONE_TEXEL, select(WIDEST, WIDE.y, is_fine));
        rule = Rule(-SHARP.yx, AT_BORDER, radius, radius);
        reach = select(0.0, radius, widest.x > 0.0 && tile.y > 0.0);
    } else if side == FAR && is_fine {
        // What lies behind this texel may spread over it only as far as it is blurred itself.
        rule.most = max(own_radius, ONE_TEXEL);
        reach = min(reach, rule.most);
    }
    let own = add_up_discs(position, side, rule, reach, texel_size);
    if !is_fine {
        return to_stored(own.layer);
    }

    // Wide discs lie in front of narrow ones in the near layer, and behind them in the far one. Those behind fill as much
    // of the aperture as those in front leave open.
    let wide = enlarge_coarse(side, position / 2.0);
    if side == NEAR {
        return to_stored(wide + own.layer * saturate((1.0 - wide.a) / max(own.layer.a, 1e-6)));
    }
    // A narrow disc that is not quite covered must not let in a bright sky that it does not even reach.
    let open = max(own.left_out, ramp(WIDE, abs(own_radius)) * (1.0 - own.layer.a));
    let far = own.layer + wide * (max(open, 0.0) / max(wide.a, TRACE));
    // The far layer is a plain mean wherever it has anything, and is left empty under what is in focus.
    return to_stored(far * (blurriness(abs(own_radius)) / max(far.a, TRACE)));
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

fn add_up_discs(position: vec2f, side: f32, rule: Rule, reach: f32, texel_size: f32) -> Discs {
    if reach <= HAS_GROUND {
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

    var sum = vec4f(0.0);
    var of_any_width = 0.0;
    var index = 0;
    loop {
        let tap = params.taps[index];
        let texel = tap_nearest(source, uv + tap.xy * step);
        let shares = saturate(texel.a * slopes + offsets);
        let radius = clamp(abs(texel.a) * to_own_texels, rule.least, rule.most);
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
