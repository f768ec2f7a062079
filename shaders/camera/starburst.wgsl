// A starburst's passes. A spike is glare along one line, and the pyramid can blur along rows. So for each line:
//
//   shear      slants the bright part until the line lies along the rows, and shrinks the rows
//   (pyramid)  blurs each row by itself
//   unshear    slants the result back, and adds the lines up
//
// Each line has a band of rows in one texture, the atlas, so the lines share every pass. A steep line is
// transposed first. Positions are in texels of the half-size bright part. "Along" is the picture's axis that
// is nearer to the line's direction, its main axis, and "across" is the other.

const MAX_LINES = 8;

struct Line {
    // Texels across for each texel along.
    slope: f32,
    // Texels along for each column of the atlas.
    pitch: f32,
    // Texels along by which each row is slid, so that the columns are square to the line.
    skew: f32,
    // The position along at which the first column starts.
    start: f32,
    // The atlas's row for the position (0, 0).
    origin_row: f32,
    // The row at which its band of the atlas ends.
    end_row: f32,
    // 1 if its main axis is the picture's vertical one. The size pads the struct to a multiple of 16 bytes.
    @size(8) is_transposed: f32,
}

struct Params {
    // The view's size in texels.
    extent: vec2f,
    // The atlas's columns before the view's edge.
    near_margin: f32,
    count: i32,
    lines: array<Line, MAX_LINES>,
}

var<uniform> params: Params;
var bright: texture_2d<f32>;
var atlas: texture_2d<f32>;
// The lines of earlier atlases, if they did not all fit in one.
var earlier: texture_2d<f32>;

@fragment
fn shear(in: Fragment) -> @location(0) vec4f {
    // Find the line whose band holds this row.
    var index = 0;
    while index + 1 < params.count && in.position.y > params.lines[index].end_row {
        index++;
    }
    let line = params.lines[index];
    let extent = swap_axes(params.extent, line);
    let texel = 1.0 / vec2f(textureDimensions(bright));
    let row = in.position.y - line.origin_row;
    let centre = (in.position.x - params.near_margin) * line.pitch + line.start - line.skew * row;
    // Much of a slanted band lies outside the view.
    let beyond = abs(vec2f(centre, row + line.slope * centre) - extent / 2.0) - extent / 2.0;
    if any(beyond > vec2f(line.pitch, abs(line.slope) * line.pitch) + 2.0) {
        return vec4f(0.0);
    }

    // A tent filter along the line, and a spline across it. Each `saturate` of a position fades out the
    // taps that leave the view.
    var sum = vec3f(0.0);
    var along = floor(centre - line.pitch + 0.5) + 0.5;
    loop {
        let inside = saturate(along + 0.5) * saturate(extent.x - along + 0.5);
        let weight = saturate(1.0 - abs(along - centre) / line.pitch) * inside;
        let across = spline(row + line.slope * along);
        let shares = weight * across.weights * saturate(across.at + 0.5) * saturate(extent.y - across.at + 0.5);
        sum += tap(bright, swap_axes(vec2f(along, across.at.x), line) * texel) * shares.x
            + tap(bright, swap_axes(vec2f(along, across.at.y), line) * texel) * shares.y;
        along += 1.0;
        if !(along < centre + line.pitch) {
            break;
        }
    }
    return store(sum / line.pitch);
}

@fragment
fn unshear(in: Fragment) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(atlas));
    var sum = load_texel(earlier, vec2i(in.position.xy));
    var index = 0;
    loop {
        let line = params.lines[index];
        let position = swap_axes(in.position.xy, line);
        let row = position.y - line.slope * position.x;
        let rows = spline(row + line.origin_row);
        let columns = spline((position.x + line.skew * row - line.start) / line.pitch + params.near_margin);
        sum += two_columns(columns, rows.at.x, texel) * rows.weights.x
            + two_columns(columns, rows.at.y, texel) * rows.weights.y;
        index++;
        if index >= params.count {
            break;
        }
    }
    return store(sum);
}

fn two_columns(columns: Taps, row: f32, texel: vec2f) -> vec3f {
    return tap(atlas, vec2f(columns.at.x, row) * texel) * columns.weights.x
        + tap(atlas, vec2f(columns.at.y, row) * texel) * columns.weights.y;
}

// From the picture's x and y to the line's along and across, or back.
fn swap_axes(position: vec2f, line: Line) -> vec2f {
    return select(position, position.yx, line.is_transposed != 0.0);
}

// Two bilinear taps that together give three texels their weights.
struct Taps {
    at: vec2f,
    weights: vec2f,
}

// A quadratic B-spline is equally wide wherever it falls between texels. Bilinear filtering is not,
// so a slanted spike would swell and narrow like a string of beads.
fn spline(position: f32) -> Taps {
    let nearest = floor(position) + 0.5;
    let distances = 0.5 + vec2f(-1.0, 1.0) * (position - nearest);
    let outer = distances * distances / 2.0;
    let weights = outer + (1.0 - outer.x - outer.y) / 2.0;
    return Taps(nearest + vec2f(-1.0, 1.0) * outer / weights, weights);
}
