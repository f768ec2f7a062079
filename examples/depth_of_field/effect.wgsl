// Depth of field. A lens spreads each point that is out of focus into a disc. A fragment shader
// cannot spread light, so each pixel looks round instead, for the points whose discs reach it.
//
//   shrink   halves the picture, and notes each texel's radius in its alpha
//   widest   finds the widest disc near each tile, so that `gather` looks no further than it must
//   gather   averages the discs that reach each texel
//   effect   takes that where the picture is out of focus, and the picture itself where it is sharp
//
// It falls short where a real lens sees round an edge, since the picture does not hold what is hidden.
// `load`, `bilinear`, `View` and `Fragment` come from the crate's prelude.

struct Params {
    // For a pass that reads a texture, the chain fills in the `View` of the same name.
    picture: View,
    focus: f32,
    blur: f32,
    planes: vec2f,
    // From the picture's UV to that of `blurred`.
    blurred_scale: vec2f,
}

// The passes read this, and `effect` is given its own copy. The chain numbers the bindings.
var<uniform> pass_params: Params;
var picture: texture_2d<f32>;
var depth: texture_depth_2d;
var small: texture_2d<f32>;
var tiles: texture_2d<f32>;
var blurred: texture_2d<f32>;

// These are in texels of the half-size picture, as every radius here is.
const TILE = 8;
const MOST_RADIUS = 16;
// A disc smaller than this lies within its own texel.
const SHARP = 0.5;

// The radius of a point's disc. It is negative in front of the focus, so a nearer point has less.
fn radius_at(uv: vec2f, params: Params) -> f32 {
    let size = vec2f(textureDimensions(depth));
    let stored = textureLoad(depth, vec2i(min(uv * size, size - 1.0)), 0);
    // A depth buffer is linear in one over the distance.
    let nearness = mix(1.0 / params.planes.x, 1.0 / params.planes.y, stored);
    let pixels = params.blur * (1.0 - params.focus * nearness);
    return clamp(pixels / 2.0, -f32(MOST_RADIUS), f32(MOST_RADIUS));
}

fn texel_at(place: vec2i) -> vec4f {
    return textureLoad(small, clamp(place, vec2i(0), vec2i(textureDimensions(small)) - 1), 0);
}

@fragment
fn shrink(in: Fragment) -> @location(0) vec4f {
    var light = vec3f(0.0);
    var radius = f32(MOST_RADIUS);
    for (var i = 0; i < 4; i++) {
        let pixel = 2 * vec2i(in.position.xy) + vec2i(i % 2, i / 2);
        light += load(picture, pass_params.picture, pixel).rgb / 4.0;
        // The nearest of the four counts, or a sharp edge would leak into the blur behind it.
        radius = min(radius, radius_at((vec2f(pixel) + 0.5) / vec2f(pass_params.picture.size), pass_params));
    }
    return vec4f(cap(light, HALF_MAX), radius);
}

@fragment
fn widest(in: Fragment) -> @location(0) vec4f {
    let corner = TILE * vec2i(in.position.xy);
    var radius = 0.0;
    for (var y = -MOST_RADIUS; y < TILE + MOST_RADIUS; y++) {
        for (var x = -MOST_RADIUS; x < TILE + MOST_RADIUS; x++) {
            radius = max(radius, abs(texel_at(corner + vec2i(x, y)).a));
        }
    }
    return vec4f(radius);
}

// Its alpha is the mean radius of the discs in front of the focus, which may cover a sharp pixel.
@fragment
fn gather(in: Fragment) -> @location(0) vec4f {
    let centre = vec2i(in.position.xy);
    let own = texel_at(centre).a;
    let reach = i32(ceil(textureLoad(tiles, centre / TILE, 0).r));
    var sum = vec4f(0.0);
    var weights = 0.0;
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let other = texel_at(centre + vec2i(x, y));
            // What lies behind this texel may spread over it only as far as it is blurred itself.
            let radius = max(abs(min(other.a, abs(own))), SHARP);
            // A wider disc is fainter. Its edge fades over one texel.
            let weight = saturate(radius + 0.5 - length(vec2f(vec2i(x, y)))) / (radius * radius);
            sum += weight * vec4f(other.rgb, max(-other.a, 0.0));
            weights += weight;
        }
    }
    return sum / weights;
}

// The chain joins this to the effects after it, in one full-size draw.
fn effect(uv: vec2f, params: Params) -> vec4f {
    let sharp = input(uv);
    let soft = textureSampleLevel(blurred, bilinear, uv * params.blurred_scale, 0.0);
    let radius = max(abs(radius_at(uv, params)), soft.a);
    return vec4f(mix(sharp.rgb, soft.rgb, smoothstep(SHARP / 2.0, 2.0 * SHARP, radius)), sharp.a);
}
