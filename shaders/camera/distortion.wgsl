// Radial distortion: each pixel reads further out, or further in, by its distance from the centre.

struct Params {
    strength: f32,
}

// Any further below 0, and the picture would fold over at the corners.
const LEAST = -0.45;
const MOST = 2.0;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let strength = clamp(params.strength, LEAST, MOST);
    // Distances are 1 at the corners.
    let corner = normalize(vec2f(aspect_ratio(), 1.0));
    let position = (2.0 * uv - 1.0) * corner;
    // The point of the edge that reads furthest out stays where it is, so no read leaves the picture.
    let fixed = select(min(corner.x, corner.y), 1.0, strength > 0.0);
    return input(0.5 + (uv - 0.5) * exp(strength * (dot(position, position) - fixed * fixed)));
}
