// Copies an image as it is stored. A chain that runs in place draws to a spare texture, and this
// puts the result back.

var image: texture_2d<f32>;

@fragment
fn copy(in: Fragment) -> @location(0) vec4f {
    return textureLoad(image, vec2i(in.uv * vec2f(textureDimensions(image))), 0);
}
