// Phong shading in which every factor is a colour:
//
//     Ia Ka + sum of Ii (Kd cos(theta) + Ks cos(alpha)^n) + It Kt + Ir Ks + emission
//
// Each I is light: ambient, from lamp i, transmitted or reflected. Each K is a colour of the material. Theta is
// the angle from the normal to the lamp, and alpha the angle from the lamp's reflection to the eye.
//
// Declare `var<uniform> lights: Lights` at a binding of your own: passed as an argument, its array
// would be copied for every pixel. The Rust types of wgpu_bloom::lighting match these structs.

// A light of any shape, reduced to a softened point.
struct Lamp {
    position: vec3f,
    // Added to the distance squared.
    softening: f32,
    candela: vec3f,
    // Zero for a light that shines every way, whose `all_round` is 1.
    facing: vec3f,
    all_round: f32,
}

struct Lights {
    ambient: vec3f,
    count: u32,
    lamps: array<Lamp, 16>,
}

struct Material {
    color: vec3f,
    reflectivity: vec3f,
    specular: vec3f,
    exponent: vec3f,
    transmission: vec3f,
    emission: vec3f,
}

struct Surface {
    position: vec3f,
    normal: vec3f,
    eye: vec3f,
    // The light from behind the surface, and from its mirror direction. Zero will do.
    transmitted: vec3f,
    reflected: vec3f,
}

// A light counts as at least a millimetre away, so that nothing divides by 0.
const SHADE_NEAREST_SQUARED = 1e-6;

// `normalize`, but zero stays zero.
fn shade_unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

fn shade(material: Material, surface: Surface) -> vec4f {
    let normal = shade_unit(surface.normal);
    let to_eye = shade_unit(surface.eye - surface.position);

    var light = lights.ambient * material.color * material.reflectivity
        + surface.transmitted * material.transmission
        + surface.reflected * material.specular
        + material.emission;
    for (var i = 0u; i < lights.count; i++) {
        let lamp = lights.lamps[i];
        let offset = lamp.position - surface.position;
        let to_light = shade_unit(offset);
        let cos_theta = dot(normal, to_light);
        if cos_theta <= 0.0 {
            continue;
        }
        // A one-sided light dims by the cosine of the angle from the way that it faces.
        let facing_factor = lamp.all_round + max(-dot(lamp.facing, to_light), 0.0);
        let distance_squared = max(dot(offset, offset) + lamp.softening, SHADE_NEAREST_SQUARED);
        let arriving = lamp.candela * facing_factor / distance_squared;
        let cos_alpha = min(dot(reflect(-to_light, normal), to_eye), 1.0);
        var highlight = vec3f(0.0);
        if cos_alpha > 0.0 {
            highlight = pow(vec3f(cos_alpha), max(material.exponent, vec3f(0.0)));
        }
        light += arriving * (material.color * cos_theta + material.specular * highlight);
    }
    return vec4f(light, 1.0);
}

