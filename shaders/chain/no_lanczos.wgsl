// Stands in for lanczos.wgsl in a chain that scales in another way, so that the compiler has less to read.

const HAS_LANCZOS = false;

fn to_roots(color: vec4f) -> vec4f {
    return color;
}

fn lanczos(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return vec4f();
}
