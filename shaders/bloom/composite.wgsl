// Adds the glow to the source. It heads a stage, and a chain's effects follow it in the same draw.

@group(0) @binding(6) var selective: texture_2d<f32>;
@group(0) @binding(7) var dirt: texture_2d<f32>;

fn head(uv: vec2f) -> vec4f {
    let scene = read_source(uv);
    let centre = snap(uv);

    if !FULL {
        // With no threshold to apply, the bright part is all of the light.
        let added = glow(centre) - bloom.conserve * light(scene.rgb);
        return vec4f(scene.rgb + bloom.gain * added, scene.a);
    }

    var emitted = scene.rgb;
    if bloom.selective != 0u {
        emitted = read_linear(selective, bloom.light, centre, bloom.light.decoding).rgb;
    }
    let bright = bright_part(emitted, bloom.bright);
    let spread = (1.0 - bloom.unspread) * glow(centre) + bloom.unspread * bright;

    // A selective source may hold light that the scene has not got to give.
    var added = spread - bloom.conserve * min(bright, light(scene.rgb));
    if bloom.dirt_amount != 0.0 {
        let specks = light(read_linear(dirt, bloom.dirt, centre, bloom.dirt.decoding).rgb);
        added += bloom.dirt_amount * select(specks, specks.rrr, bloom.dirt.grey != 0u) * spread;
    }
    return vec4f(scene.rgb + bloom.gain * added, scene.a);
}

