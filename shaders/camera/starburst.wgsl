// A starburst's passes. A spike is glare along one line, and rows are cheap to blur. So for each line:
//
//   shear      slants the bright part until the line lies along the rows, and shrinks the rows
//   (rows)     blurs each row by itself, in starburst_rows.wgsl
//   unshear    slants the result back, and adds the lines up
//
// Each line has a band of rows in one texture, the atlas, so the lines share every pass. A steep line is
// transposed first. Positions are in texels of the bright part. "Along" is the picture's axis that
// is nearer to the line's direction, its main axis, and "across" is the other.

const MAX_LINES = 8;

struct Line {
    // Texels across for each texel along.
    slope: f32,
    // Texels along for each column of the atlas, and 1 over that.
    pitch: f32,
    columns_per_texel: f32,
    // Texels along by which each row is slid, so that the columns are square to the line.
    skew: f32,
    // The position along at which the first column starts.
    start: f32,
    // The atlas's row for the position (0, 0).
    origin_row: f32,
    // The row at which its band of the atlas ends.
    end_row: f32,
    // 1 if its main axis is the picture's vertical one.
    is_transposed: u32,
}

struct Params {
    // The view's size in texels.
    extent: vec2f,
    // One texel of the atlas, in UV.
    atlas_texel: vec2f,
    // The atlas's columns before the view's edge.
    near_margin: f32,
    count: i32,
    @align(16) lines: array<Line, MAX_LINES>,
}

var<uniform> params: Params;
var bright: texture_2d<f32>;
var atlas: texture_2d<f32>;
// The lines of earlier atlases, if they did not all fit in one.
var earlier: texture_2d<f32>;

// How far `spline` reads, in columns or rows of the atlas.
const SPLINE_REACH = 1.5;
// That reach in rows, and one texel for the composite's tap at the view's edge.
const SPARE_TEXELS = SPLINE_REACH + 1.0;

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
    // About half of a slanted band lies outside the view. An alpha of 0 marks the texels that are too far out for
    // `unshear` to read, so that the rows' filters can skip those.
    let beyond = abs(vec2f(centre, row + line.slope * centre) - extent / 2.0) - extent / 2.0;
    if any(beyond > SPLINE_REACH * line.pitch * vec2f(1.0, abs(line.slope)) + SPARE_TEXELS) {
        return vec4f(0.0);
    }

    // A tent filter along the line, and a spline across it. A step of one texel along or across moves
    // this far in the UV of `bright`.
    let along_uv = swap_axes(vec2f(1.0, 0.0), line) * texel;
    let across_uv = swap_axes(vec2f(0.0, 1.0), line) * texel;
    let middle = extent / 2.0;
    var sum = vec3f(0.0);
    var along = floor(centre - line.pitch + 0.5) + 0.5;
    loop {
        let across = row + line.slope * along;
        // The taps fade out as they leave the view.
        let inside = saturate(middle + 0.5 - abs(vec2f(along, across) - middle));
        let weight = saturate(1.0 - abs(along - centre) * line.columns_per_texel) * inside.x * inside.y;
        let taps = spline(across);
        let on_axis = along * along_uv;
        sum += (tap(bright, on_axis + taps.x * across_uv) + tap(bright, on_axis + taps.y * across_uv)) * weight;
        along += 1.0;
        if !(along < centre + line.pitch) {
            break;
        }
    }
    return vec4f(store(sum * (line.columns_per_texel / 2.0)).rgb, 1.0);
}

@fragment
fn unshear(in: Fragment) -> @location(0) vec4f {
    let texel = params.atlas_texel;
    var sum = vec3f(0.0);
    var index = 0;
    loop {
        let line = params.lines[index];
        let position = swap_axes(in.position.xy, line);
        let row = position.y - line.slope * position.x;
        let column = (position.x + line.skew * row - line.start) * line.columns_per_texel + params.near_margin;
        let us = spline(column) * texel.x;
        let vs = spline(row + line.origin_row) * texel.y;
        sum += tap(atlas, vec2f(us.x, vs.x)) + tap(atlas, vec2f(us.y, vs.x))
            + tap(atlas, vec2f(us.x, vs.y)) + tap(atlas, vec2f(us.y, vs.y));
        index++;
        if index >= params.count {
            break;
        }
    }
    return store(sum / 4.0 + load_texel(earlier, vec2i(in.position.xy)));
}

// From the picture's x and y to the line's along and across, or back.
fn swap_axes(position: vec2f, line: Line) -> vec2f {
    return select(position, position.yx, line.is_transposed != 0u);
}

// Where two bilinear taps lie, whose mean gives three texels the weights of a quadratic B-spline.
//
// That spline is equally wide wherever it falls between texels. Bilinear filtering is not,
// so a slanted spike would swell and narrow like a string of beads.
fn spline(position: f32) -> vec2f {
    let nearest = floor(position) + 0.5;
    // The two outer texels' weights are half the squares of these.
    let high = fract(position);
    let low = 1.0 - high;
    return vec2f(nearest - low * low, nearest + high * high);
}
