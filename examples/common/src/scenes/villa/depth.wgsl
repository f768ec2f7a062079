// The villa's depth buffer, under the projection of `viewpoint.rs`.

const NEAR_PLANE = 0.1;

struct Pixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(in: Corner) -> Pixel {
    let distance = distance_ahead(from_centre(in.uv));
    return Pixel(vec4f(0.0), select(saturate(1.0 - NEAR_PLANE / distance), 1.0, distance >= FAR));
}
