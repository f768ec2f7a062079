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

// No disc is taken to be wider than `reach`, which is in fine texels.
fn add_up_discs(position: vec2f, side: f32, reach: f32) -> Discs {
    let level = params.level;
    let widest = to_disc_radius(reach, level);
    let panel_size = level.panel_size;
    let corner = vec2f(0.0, select(0.0, panel_size.y, side == FAR));
    let centre = corner + APRON + position;

    // The texel's own disc always reaches it.
    let own_radii = textureLoad(panels, vec2i(centre + vec2f(panel_size.x, 0.0)), 0);
    let own_weight = 1.0 / area_of(radius_in(own_radii, widest));
    var sum = Discs(own_weight * textureLoad(panels, vec2i(centre), 0), own_weight * own_radii.b);

    let to_uv = 0.5 / panel_size;
    let first_uv = (corner + 1.0) * to_uv;
    let last_uv = (corner + panel_size - 1.0) * to_uv;
    // The rays cross at the focus, so the aperture's shape is upside down on one side of it.
    let step = side * to_uv;
    var index = 0;
    var tap = params.taps[0];
    loop {
        let offset = tap.xy * step;
        let uv = clamp(centre * to_uv + offset, first_uv, last_uv);
        let radii = textureSampleLevel(panels, bilinear, uv + vec2f(0.5, 0.0), 0.0);
        let radius = radius_in(radii, widest);
        let share_inside = saturate(0.5 * radius - 0.5 * tap.z);
        // On a disc's edge, the tap leans towards its inner texels. Otherwise the edge would be made of squares.
        let lean = (1.0 - share_inside) * tap.w;
        let light = textureSampleLevel(panels, bilinear, uv - lean * offset, 0.0);
        let weight = share_inside / (area_of(radius) / 4.0);
        sum.layer += weight * light;
        sum.too_wide += weight * radii.b;

        index++;
        tap = params.taps[index];
        if tap.z >= widest || index == TAPS - 1 {
            break;
        }
    }
    return sum;
}

fn radius_in(radii: vec4f, widest: f32) -> f32 {
    return clamp(radii.x / max(radii.y, 1e-12), ONE_TEXEL, widest);
}

// How many texels a disc covers. The first form is exact while the disc reaches only the four closest taps. The second is
// a little under the truth, so that the discs of a whole surface never leave it see-through.
fn area_of(radius: f32) -> f32 {
    return max(1.0 + 8.0 * (radius - ONE_TEXEL), PI * radius * radius - 0.5);
}
