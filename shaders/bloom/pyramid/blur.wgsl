// A Gaussian blur of one level, along one axis. The CPU works out the taps, two texels to each.

const MAX_TAPS = 16;

struct Params {
    // The view's size, in texels.
    extent: vec2f,
    count: i32,
    // Each tap's offset in `xy`, and its weight in `z`.
    taps: array<vec4f, MAX_TAPS>,
}

var<uniform> params: Params;
var level: texture_2d<f32>;

@fragment
fn blur(in: Fragment) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(level));
    var sum = vec3f(0.0);
    for (var i = 0; i < params.count; i++) {
        let offset_and_weight = params.taps[i];
        // `abs` mirrors at the left and top edges.
        let at = abs(in.position.xy + offset_and_weight.xy);
        // At the other two, the level's margin holds the mirror image. Only a tap beyond it is reflected.
        let inside = select(at, mirror(at, params.extent), at > size - 0.5);
        sum += tap(level, inside / size) * offset_and_weight.z;
    }
    return store(sum);
}
