@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    return vec4f(backdrop(from_centre(in.uv)), 1.0);
}
