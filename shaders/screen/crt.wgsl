// An aperture-grille monitor. Scanlines and mask are pure cosines in linear light, well below the
// output's Nyquist limit, so they have no harmonics to alias into moire.

struct Params {
    curvature: f32,
    scanlines: f32,
    mask: f32,
    corners: f32,
}

const TAU = 6.2831853;
// In output pixels. Any finer, and the lines beat against the display's own.
const FINEST_SCANLINE = 2.6;
const MASK_PERIOD = 3.0;
// How many output pixels the beam takes to change colour: it smears along its own line.
const BEAM_EDGE = vec2f(3.0, 1.5);
// The radius of the glass's corners, as a share of the picture's height, for each unit of curvature.
const CORNER_RADIUS = 0.7;
// To make room for the patterns, white is divided by up to 1 plus this. So it keeps 83% of its light.
const MAX_DIMMING = 0.2;
const TINY = 1e-6;

fn effect(uv: vec2f, params: Params) -> vec4f {
    // From -1 to 1 across the glass.
    let straight = 2.0 * uv - 1.0;
    let glass = straight * (1.0 + params.curvature * straight.yx * straight.yx);
    let position = (glass + 1.0) / 2.0 * source_size();
    let zoom = output_size() / source_size();

    // Flat inside each source pixel, and blended only near its edges.
    let edge = round(position);
    let crisp = edge + clamp((position - edge) * max(zoom / BEAM_EDGE, vec2f(1.0)), vec2f(-0.5), vec2f(0.5));
    let color = input(crisp / source_size());

    // The scanlines and the mask both average 1, so they keep the light. But their peaks would take a bright
    // colour past white. So such a colour is dimmed a little, and the patterns get shallower until they fit,
    // as a real beam widens. In each `vec2f`, x is for the scanlines and y for the mask.
    let level = saturate(brightest(color.rgb) / headroom());
    let full_depth = saturate(vec2f(params.scanlines, params.mask));
    let peak = (1.0 + full_depth.x) * (1.0 + full_depth.y);
    let dimming = min(peak, 1.0 + MAX_DIMMING * level * level);
    let room = dimming / max(level, TINY) - 1.0;
    let depth = full_depth * saturate(room / max(peak - 1.0, TINY));

    // At a zoom that divides it exactly, a GPU's inexact division must not add a row.
    let rows_per_line = ceil(FINEST_SCANLINE / zoom.y * (1.0 - TINY));
    let beam = 1.0 - depth.x * cos(TAU * fract(position.y / rows_per_line));
    let stripe = fract((uv.x * output_size().x - 0.5) / MASK_PERIOD);
    let phosphor = 1.0 + depth.y * cos(TAU * (stripe - vec3f(0.0, 1.0, 2.0) / 3.0));
    return vec4f(color.rgb * phosphor * (beam / dimming * visibility(glass, params)), color.a);
}

// How much of the picture shows: dimmer towards the rim, and nothing past the rounded glass.
fn visibility(glass: vec2f, params: Params) -> f32 {
    let fourth = glass * glass * glass * glass;
    let lit = saturate(1.0 - fourth * fourth);
    let radius = clamp(params.curvature * CORNER_RADIUS, 0.0, 0.5) * output_size().y;
    // The signed distance to a rounded rectangle, in output pixels.
    let past = (abs(glass) - 1.0) * output_size() / 2.0 + radius;
    let outside = length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0) - radius;
    return mix(1.0, lit.x * lit.y, params.corners) * saturate(0.5 - outside);
}
