// A Gaussian blur of one level. The CPU works out the taps, two texels to each.
//
// A blur along one axis is one line of taps. A very small level is blurred along both at once, by several such lines.

const MAX_TAPS = 16;

struct Tap {
    // In texels. An array in a uniform needs the alignment.
    @align(16) offset: vec2f,
    weight: f32,
}

struct Params {
    // The view's size, in texels.
    extent: vec2f,
    // No tap reads further than this from the centre.
    reach: vec2f,
    along_count: i32,
    between_count: i32,
    // The taps along a line, and where each line lies.
    @align(16) along: array<Tap, MAX_TAPS>,
    between: array<Tap, MAX_TAPS>,
}

var<uniform> params: Params;
var level: texture_2d<f32>;

@fragment
fn blur(in: Fragment) -> @location(0) vec4f {
    // At the right and bottom edges, the level's margin holds the mirror image. Only a tap beyond it is reflected.
    let may_pass_margin = any(in.position.xy + params.reach > vec2f(textureDimensions(level)));
    var sum = vec3f(0.0);
    for (var i = 0; ; i++) {
        sum += line_of_taps(in.position.xy + params.between[i].offset, may_pass_margin) * params.between[i].weight;
        if i + 1 >= params.between_count {
            break;
        }
    }
    return store_mean(sum);
}

fn line_of_taps(centre: vec2f, may_pass_margin: bool) -> vec3f {
    let size = vec2f(textureDimensions(level));
    let texel = 1.0 / size;
    var sum = vec3f(0.0);
    for (var i = 0; ; i++) {
        var at = centre + params.along[i].offset;
        if may_pass_margin {
            at = select(at, mirror(at, params.extent), abs(at) > size - 0.5);
        }
        // `abs` mirrors at the left and top edges.
        sum += tap(level, abs(at) * texel) * params.along[i].weight;
        if i + 1 >= params.along_count {
            break;
        }
    }
    return sum;
}
