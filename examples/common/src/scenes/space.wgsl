// Stars, and a faint nebula.

fn backdrop(p: vec2f) -> vec3f {
    let gas = clouds(p * 2.2 + 5.0);
    let hue = mix(vec3f(0.003, 0.010, 0.034), vec3f(0.026, 0.003, 0.036), smoothstep(-0.7, 0.7, p.x - p.y));
    return vec3f(0.0005, 0.0006, 0.002) + hue * gas * gas * gas * 1.6 + stars(p) * vec3f(0.7, 0.8, 1.0);
}
