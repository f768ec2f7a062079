// A spike is glare along one line, and the pyramid blurs along rows. So for each line:
//
//   shear      slants the bright part until the line lies along the rows, and shrinks the rows
//   (pyramid)  blurs each row by itself
//   unshear    slants the result back, and adds the lines up
//
// A steep line is transposed first. The lines' rows lie one under another in one atlas, so they
// share every pass. Positions are in texels of the half-size bright part, with x along the line's
// main axis and y across it.

const MOST_LINES = 8;

struct Line {
    // Texels across for each texel along.
    slope: f32,
    // Texels along for each column of the atlas.
    pitch: f32,
    // The atlas's row for the position (0, 0).
    shift: f32,
    // The row at which its band of the atlas ends.
    end: f32,
    // 1 if its main axis is the picture's vertical one.
    @size(16) is_transposed: f32,
}

struct Params {
    // The view's size in texels.
    extent: vec2f,
    // The atlas's columns before the view's edge.
    lead: f32,
    count: i32,
    lines: array<Line, MOST_LINES>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var bright: texture_2d<f32>;
@group(0) @binding(2) var atlas: texture_2d<f32>;
// The lines of earlier atlases, if they did not all fit in one.
@group(0) @binding(3) var earlier: texture_2d<f32>;

@fragment
fn shear(in: Fragment) -> @location(0) vec4f {
    var index = 0;
    while index + 1 < params.count && in.position.y > params.lines[index].end {
        index++;
    }
    let line = params.lines[index];
    let extent = turned(params.extent, line);
    let texel = 1.0 / vec2f(textureDimensions(bright));
    let centre = (in.position.x - params.lead) * line.pitch;

    // A tent filter along the line. Two neighbouring texels share their taps.
    var sum = vec3f(0.0);
    var near = floor(centre - line.pitch + 0.5) + 0.5;
    loop {
        let pair = vec2f(near, near + 1.0);
        let inside = saturate(pair + 0.5) * saturate(extent.x - pair + 0.5);
        let weights = saturate(1.0 - abs(pair - centre) / line.pitch) * inside;
        let along = near + weights.y / max(weights.x + weights.y, 1e-9);

        let across = spline(in.position.y - line.shift + line.slope * along);
        let shares = across.weights * saturate(across.at + 0.5) * saturate(extent.y - across.at + 0.5);
        let first = tap(bright, turned(vec2f(along, across.at.x), line) * texel);
        let second = tap(bright, turned(vec2f(along, across.at.y), line) * texel);
        sum += (first * shares.x + second * shares.y) * (weights.x + weights.y);
        near += 2.0;
        if !(near < centre + line.pitch) {
            break;
        }
    }
    return store(sum / line.pitch);
}

@fragment
fn unshear(in: Fragment) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(atlas));
    var sum = textureLoad(earlier, vec2i(in.position.xy), 0).rgb;
    var index = 0;
    loop {
        let line = params.lines[index];
        let position = turned(in.position.xy, line);
        let column = position.x / line.pitch + params.lead;
        let rows = spline(position.y + line.shift - line.slope * position.x);
        sum += tap(atlas, vec2f(column, rows.at.x) * texel) * rows.weights.x
            + tap(atlas, vec2f(column, rows.at.y) * texel) * rows.weights.y;
        index++;
        if index >= params.count {
            break;
        }
    }
    return store(sum);
}

// Between the picture's axes and the line's.
fn turned(position: vec2f, line: Line) -> vec2f {
    return select(position, position.yx, line.is_transposed != 0.0);
}

// Two bilinear taps that together give three texels their weights.
struct Taps {
    at: vec2f,
    weights: vec2f,
}

// A quadratic B-spline is equally wide wherever it falls between texels. Bilinear filtering is not,
// and would string a slanted spike with beads.
fn spline(position: f32) -> Taps {
    let nearest = floor(position) + 0.5;
    let distances = 0.5 + vec2f(-1.0, 1.0) * (position - nearest);
    let outer = distances * distances / 2.0;
    let weights = outer + (1.0 - outer.x - outer.y) / 2.0;
    return Taps(nearest + vec2f(-1.0, 1.0) * outer / weights, weights);
}
