// Radial distortion: each pixel reads further out, or further in, by its distance from the centre.

struct Params {
    strength: f32,
}

// Any further below 0, and the picture would fold over at the corners.
const MIN_STRENGTH = -0.45;
const MAX_STRENGTH = 2.0;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let strength = clamp(params.strength, MIN_STRENGTH, MAX_STRENGTH);
    // Distances are 1 at the corners.
    let corner = normalize(vec2f(aspect_ratio(), 1.0));
    let position = (2.0 * uv - 1.0) * corner;
    // Pixels at this distance do not move. It is the distance of the part of the edge that would read furthest
    // out, so no read leaves the picture: the corners for barrel, and the nearest edges for pincushion.
    let fixed_distance = select(min(corner.x, corner.y), 1.0, strength > 0.0);
    let scale = exp(strength * (dot(position, position) - fixed_distance * fixed_distance));
    return input(0.5 + (uv - 0.5) * scale);
}
