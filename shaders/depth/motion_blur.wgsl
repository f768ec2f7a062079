// Motion blur: the mean of the picture over the time for which the shutter is open.
//
//   motion.wgsl       finds each texel's streak and distance
//   ../tiles.wgsl     finds the longest streak that reaches each tile
//   smear.wgsl        blurs each pixel over an eighth of its streak
//   this file         takes eight taps of that along the whole streak, so a small lamp draws a line with no gaps
//
// A pixel is also covered, for part of the time, by whatever passes in front of it. So where a tile has more than one
// motion, a second walk along the tile's longest streak looks for such things.
//
// The fast blur does all of that to a copy of half the size, from `halve` to `blur_copy`, and lays the result over the picture.
//
// Where it falls short: streaks are straight, and the ground behind a moving object is made up from that beside it.

struct Params {
    grid: Grid,
    picture: View,
    // That of `smeared`, in pixels.
    size: vec2f,
    // Not 0 if the blur is in `blurred_copy`.
    is_fast: u32,
}

var<uniform> pass_params: Params;
var picture: texture_2d<f32>;
// What `blur_copy` drew.
var blurred_copy: texture_2d<f32>;

// One image under two names, since on OpenGL a name is read by only one kind of tap. Among several surfaces, a tap
// reads one whole pixel. Between two pixels it could take light from both.
var smeared: texture_2d<f32>;
var smeared_pixels: texture_2d<f32>;

// Between these reaches, in pixels, the blur takes over from the picture's own pixel.
const STILL = vec2f(0.05, 0.25);
// The same for the copy, in its own pixels. Shrinking and enlarging is itself a blur, so it waits for a longer streak.
const STILL_IN_COPY = vec2f(0.25, 1.0);
// Ground at the end of a streak counts for so many halvings less than ground at its middle.
const GROUND_FALLOFF = 10.0;
// Two streaks are as good as the same if they differ by this share of their length.
const SAME_STREAK = 0.15;

// What takes the place of a pixel's own colour, for a share of the time.
struct Blur {
    // It is multiplied by that share.
    light: vec4f,
    share: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    if params.is_fast != 0u {
        let blur = textureSampleLevel(blurred_copy, bilinear, uv, 0.0);
        return vec4f((1.0 - blur.a) * color.rgb + blur.rgb, color.a);
    }
    let blur = blur_at(uv, STILL, params);
    let blurred = (1.0 - blur.share) * color + blur.light;
    // On an opaque output, the compiler drops the fourth channel.
    return vec4f(blurred.rgb, select(color.a, blurred.a, alpha_is_coverage));
}

@fragment
fn halve(in: Fragment) -> @location(0) vec4f {
    return store(sample(picture, pass_params.picture, in.uv).rgb);
}

@fragment
fn blur_copy(in: Fragment) -> @location(0) vec4f {
    let blur = blur_at(in.uv, STILL_IN_COPY, pass_params);
    return vec4f(nearest_half(blur.light.rgb), blur.share);
}

fn blur_at(uv: vec2f, still: vec2f, params: Params) -> Blur {
    let grid = params.grid;
    let tile = tile_at(uv, grid);
    if max(abs(tile.longest.x), abs(tile.longest.y)) * grid.block <= still.x / 2.0 {
        return Blur();
    }
    let own = point_at(uv, grid);
    let moving = saturate((length(own.reach) * grid.block - still.x) * (1.0 / (still.y - still.x)));
    if is_even(tile) {
        return Blur(moving * mean_along(uv, own.reach * grid.texel_size), moving);
    }
    // Taps that all fell at the same places would show an object's outline eight times.
    let noise = fract(dot(floor(uv * params.size), R2)) - 0.5;
    let jitter = unevenness(tile) * noise * (2.0 / TAPS);
    var blur = Blur();
    if moving > 0.0 {
        blur = Blur(moving * along_own_streak(uv, own, tile, jitter, grid), moving);
    }
    // Nothing passes before a pixel that has the tile's longest streak itself.
    if distance(own.reach, tile.longest) > SAME_STREAK * length(tile.longest) {
        let passing = passing_in_front(uv, own, tile, jitter, grid);
        blur = Blur(mix(blur.light, passing.color, passing.time), mix(blur.share, 1.0, passing.time));
    }
    return blur;
}

// Where a tap falls along a streak, from -1 to 1.
fn place_of(tap: f32) -> f32 {
    return (tap + 0.5) * (2.0 / TAPS) - 1.0;
}

// `reach` is in UV.
fn mean_along(uv: vec2f, reach: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        sum += textureSampleLevel(smeared, bilinear, uv + reach * place_of(tap), 0.0);
    }
    return sum / TAPS;
}

fn along_own_streak(uv: vec2f, own: Point, tile: Tile, jitter: f32, grid: Grid) -> vec4f {
    let reach = own.reach * grid.texel_size;
    let middle = uv + reach * jitter;
    // The pixel's own colour counts only if all of its streak is hidden.
    var total_weight = 1e-3;
    var sum = total_weight * tap_nearest(smeared_pixels, uv);
    // For part of the time, the pixel shows the ground behind its surface. The closest ground is the best guess at that.
    var ground = vec4f(0.0);
    var closeness = 1e-24;
    var time_uncovered = 0.0;
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let at = middle + reach * place_of(tap);
        let color = tap_nearest(smeared_pixels, at);
        // What stands in front of the streak counts for nothing here.
        let order = precedence(point_at(at, grid), own, tile);
        let is_own_surface = saturate(1.0 - abs(order));
        sum += is_own_surface * color;
        total_weight += is_own_surface;
        if order < 0.0 {
            // A lamp beside the surface must not be painted behind it as well, so it counts for next to nothing.
            let glare = brightest(color.rgb) * (1.0 / BRIGHTEST_GROUND);
            let weight = -order * exp2(-GROUND_FALLOFF * abs(place_of(tap))) / (1.0 + (glare * glare) * (glare * glare));
            ground += weight * color;
            closeness += weight;
            time_uncovered -= order;
        }
    }
    return (sum + time_uncovered * (ground / closeness)) / (total_weight + time_uncovered);
}

// The mean colour of what passes before a pixel, and the share of the time for which it is there.
struct Passing {
    color: vec4f,
    time: f32,
}

fn passing_in_front(uv: vec2f, own: Point, tile: Tile, jitter: f32, grid: Grid) -> Passing {
    let longest = tile.longest * grid.texel_size;
    let to_share = tile.longest / dot(tile.longest, tile.longest);
    var sum = vec4f(0.0);
    var time = 0.0;
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let place = place_of(tap) + jitter;
        let at = uv + longest * place;
        let other = point_at(at, grid);
        let order = precedence(other, own, tile);
        if order > 0.0 {
            // Its reach along this walk, as a share of the longest. A slower thing stays over the pixel for longer.
            let reach = abs(dot(other.reach, to_share));
            let arrives = saturate((reach - abs(place)) * TAPS + 1.0) * saturate(reach * TAPS);
            let weight = order * arrives / max(reach * TAPS, 1.0);
            sum += weight * tap_nearest(smeared_pixels, at);
            time += weight;
        }
    }
    return Passing(sum / max(time, 1e-6), saturate(time));
}
