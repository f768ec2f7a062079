// A Gaussian blur of one level, along one axis. The CPU works out the taps, two texels to each.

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
    count: i32,
    @align(16) taps: array<Tap, MAX_TAPS>,
}

var<uniform> params: Params;
var level: texture_2d<f32>;

@fragment
fn blur(in: Fragment) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(level));
    let texel = 1.0 / size;
    // At the right and bottom edges, the level's margin holds the mirror image. Only a tap beyond it is reflected.
    let may_pass_margin = any(in.position.xy + params.reach > size);
    var sum = vec3f(0.0);
    for (var i = 0; ; i++) {
        var at = in.position.xy + params.taps[i].offset;
        if may_pass_margin {
            at = select(at, mirror(at, params.extent), abs(at) > size - 0.5);
        }
        // `abs` mirrors at the left and top edges.
        sum += tap(level, abs(at) * texel) * params.taps[i].weight;
        if i + 1 >= params.count {
            break;
        }
    }
    return store_mean(sum);
}
