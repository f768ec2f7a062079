// The ring, of radius `level.width`, on the level where its taps lie close enough to merge.

fn ring_tap(position: vec2f) -> vec3f {
    return tap(mirror(position, level.edges));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return store(ring(in.position.xy, level.width));
}
