// The brightest light of each square tile of a picture.

@group(0) @binding(0) var picture: texture_2d<f32>;
// The weights of a luminance, or zeros for the brightest channel. `w` is the side of a tile.
@group(0) @binding(1) var<uniform> settings: vec4f;

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let side = u32(settings.w);
    let start = vec2u(in.position.xy) * side;
    let end = min(start + side, textureDimensions(picture));
    let has_weights = any(settings.xyz != vec3f());
    var peak = 0.0;
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            let c = max(textureLoad(picture, vec2u(x, y), 0).rgb, vec3f());
            peak = max(peak, select(max(max(c.r, c.g), c.b), dot(c, settings.xyz), has_weights));
        }
    }
    // WebGL2 is sure to read back only bytes, so red and green hold the two of a half float.
    return unpack4x8unorm(pack2x16float(vec2f(min(peak, 65504.0), 0.0)));
}
