// The sum of the discs that reach a texel. It reads every texel within reach, which is what makes a disc even and its
// edge crisp. One bilinear tap reads four of them, and `aperture.rs` lays the taps out.
//
// Lengths are in the level's own texels.

const TAPS = 860;
const PI = 3.14159265;

// What split.wgsl drew.
var panels: texture_2d<f32>;

struct Discs {
    // The light of the discs, and in alpha the share of the aperture that they cover.
    layer: vec4f,
    // The share that is covered by pixels that are too wide for the level.
    too_wide: f32,
}

// How a texel's taps are placed and weighted.
struct Walk {
    // A tap is placed from 0 to 1 across the panel, less the outer half of its apron. `saturate` then keeps it inside.
    centre: vec2f,
    step: vec2f,
    // From there to the image's UV.
    first_uv: vec2f,
    step_in_uv: vec2f,
    // 1 over the widest radius that a disc is taken to have.
    least_inverse: f32,
    // A disc counts by `x`, plus `y` over its radius, from 0 to 1.
    counted: vec2f,
}

const EVERY_DISC = vec2f(1.0, 0.0);

// What the two panels of a layer hold at one texel.
struct PanelTexel {
    light: vec4f,
    radii: vec4f,
}

fn panel_texel(position: vec2f, side: f32) -> PanelTexel {
    let panel_size = params.level.panel_size;
    let texel = vec2i(position + APRON + vec2f(0.0, select(0.0, panel_size.y, side == FAR)));
    return PanelTexel(textureLoad(panels, texel, 0), textureLoad(panels, texel + vec2i(i32(panel_size.x), 0), 0));
}

// No disc is taken to have a radius over `widest`. `counted` is as in `Walk`.
fn add_up_discs(position: vec2f, side: f32, widest: f32, counted: vec2f) -> Discs {
    let level = params.level;
    let row = select(0.0, 1.0, side == FAR);
    // The rays cross at the focus, so the aperture's shape is upside down on one side of it.
    let step = side * level.to_inner;
    let centre = (position + APRON / 2.0) * level.to_inner;
    let first_uv = level.inner_origin + vec2f(0.0, row / 2.0);
    let walk = Walk(centre, step, first_uv, step * level.inner_size, 1.0 / widest, counted);

    // The texel's own disc always reaches it. It is one texel, where a tap is four.
    let own = panel_texel(position, side);
    let own_inverse = max(own.radii.y / own.radii.x, walk.least_inverse);
    let own_weight = own_inverse * own_inverse / 4.0;
    var sum = Discs(own_weight * own.light, own_weight * own.radii.b);

    var index = 0;
    loop {
        sum = with_tap(sum, params.taps[index], walk);
        sum = with_tap(sum, params.taps[index + 1], walk);
        sum = with_tap(sum, params.taps[index + 2], walk);
        sum = with_tap(sum, params.taps[index + 3], walk);
        index += 4;
        let next = params.taps[index];
        if next.z >= widest / 2.0 || index == TAPS - 4 {
            break;
        }
    }
    return Discs(sum.layer * (4.0 / PI), sum.too_wide * (4.0 / PI));
}

// A disc's light is spread over its area, so a tap counts for 1 over the square of its radius. Across the disc's edge, which
// is two texels wide, that falls to 0. All is worked from 1 over the radius, which spares a division.
fn with_tap(sum: Discs, tap: vec4f, walk: Walk) -> Discs {
    let inner_size = params.level.inner_size;
    let uv = walk.first_uv + saturate(walk.centre + tap.xy * walk.step) * inner_size;
    let radii = textureSampleLevel(panels, bilinear, uv + vec2f(0.5, 0.0), 0.0);
    let inverse = max(radii.y / radii.x, walk.least_inverse);
    // The share of the tap that is inside the disc is half of the radius, less `tap.z`, up to 1.
    // `inside` is that share divided by the radius.
    let inside = min(saturate(0.5 - tap.z * inverse), inverse);
    // On a disc's edge, the tap leans towards its inner texels. Otherwise the edge would be made of squares.
    let lean = saturate((inverse - inside) * tap.w);
    let light = textureSampleLevel(panels, bilinear, uv - (lean * walk.step_in_uv) * tap.xy, 0.0);
    let weight = inside * inverse * saturate(walk.counted.x + walk.counted.y * inverse);
    return Discs(sum.layer + weight * light, sum.too_wide + weight * radii.b);
}
