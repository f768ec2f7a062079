// Anti-aliased lines with round ends: one quad each, shaded by its distance from the line.

struct View {
    pixels: vec2f,
    units: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
    // In pixels, along and across the line from its middle.
    @location(1) local: vec2f,
    @location(2) half_length: f32,
    @location(3) radius: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) color: vec4f, @location(1) ends: vec4f, @location(2) width: f32) -> Corner {
    let zoom = min(view.pixels.x / view.units.x, view.pixels.y / view.units.y);
    let middle = ((ends.xy + ends.zw) - view.units) / 2.0 * zoom;
    let half = (ends.zw - ends.xy) / 2.0 * zoom;
    let along = normalize(half + vec2f(1e-4, 0.0));
    let radius = width / 2.0 * zoom;

    let corner = index % 3u + index / 3u;
    let local = (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * (vec2f(length(half), 0.0) + radius + 1.0);
    let pixel = middle + along * local.x + vec2f(-along.y, along.x) * local.y;
    return Corner(vec4f(pixel / view.pixels * vec2f(2.0, -2.0), 0.0, 1.0), color, local, length(half), radius);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let distance = length(vec2f(max(abs(in.local.x) - in.half_length, 0.0), in.local.y));
    return in.color * min(saturate(in.radius + 0.5 - distance), 2.0 * in.radius);
}
