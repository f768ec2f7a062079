// Draws the base from 16 reads, each thresholded before any filtering.

// Four pixels in a line, round the centre of `texel`, mirrored at the view's edges.
fn footprint(texel: f32, origin: i32, size: i32) -> vec4i {
    let pixels = i32(texel) * base.pitch + base.pitch / 2 + vec4i(-2, -1, 0, 1);
    let mirrored = min(max(pixels, -1 - pixels), 2 * size - 1 - pixels);
    return origin + max(mirrored, vec4i(0));
}

fn pixel(x: i32, y: i32) -> vec3f {
    var color = textureLoad(source, vec2i(x, y), 0).rgb;
    if DECODES {
        color = srgb_decode(light(color));
    }
    return bright_part(color, base.bright);
}

fn weigh(first: vec3f, second: vec3f, third: vec3f, fourth: vec3f) -> vec3f {
    return (first + fourth) * base.outer_weight + (second + third) * (0.5 - base.outer_weight);
}

fn row(xs: vec4i, y: i32) -> vec3f {
    return weigh(pixel(xs.x, y), pixel(xs.y, y), pixel(xs.z, y), pixel(xs.w, y));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let xs = footprint(in.position.x, base.view.origin.x, base.view.size.x);
    let ys = footprint(in.position.y, base.view.origin.y, base.view.size.y);
    return store(weigh(row(xs, ys.x), row(xs, ys.y), row(xs, ys.z), row(xs, ys.w)));
}
