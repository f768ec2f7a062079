// Gives each of the four samples of the middle pixel of 33×33 its own light.
// They lie at different heights, so each quarter of the pixel's height holds one.

@group(0) @binding(0) var<uniform> lights: vec4f;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) quarter: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let quarter = index / 6u;
    let corner = index % 3u + index % 6u / 3u;
    let in_pixel = vec2f(f32(corner % 2u), f32(quarter + corner / 2u) / 4.0);
    return Corner(vec4f((16.0 + in_pixel) / 16.5 - 1.0, 0.0, 1.0), quarter);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    return vec4f(vec3f(lights[in.quarter]), 1.0);
}
