// A host's own shader, with `lighting::WGSL` pasted in front of it.

struct Camera {
    clip_from_world: mat4x4f,
    eye: vec3f,
}

struct Object {
    world_from_local: mat4x4f,
    material: Material,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> lights: Lights;
@group(0) @binding(2) var<uniform> object: Object;

// Only a surface with a higher exponent than this reflects its surroundings.
const MIRROR = 500.0;
// In metres.
const ROOM_SIZED = 10.0;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f) -> Point {
    let world = object.world_from_local * vec4f(position, 1.0);
    // Right for boxes at any scale, and for spheres that stay round.
    return Point(camera.clip_from_world * world, world.xyz, (object.world_from_local * vec4f(normal, 0.0)).xyz);
}

// Stands in for a traced ray: a studio with a bright sky, strip lights, and a chequered floor.
fn surroundings(ray: vec3f) -> vec3f {
    let tile = sin(ray.xz / max(abs(ray.y), 0.05) * 4.0);
    let ground = 0.16 + 0.13 * clamp(tile.x * tile.y * 8.0, -1.0, 1.0) * smoothstep(0.1, 0.5, -ray.y);
    let strips = 2.5 * smoothstep(0.8, 0.9, sin(ray.x * 7.0)) * smoothstep(0.25, 0.4, ray.y);
    return vec3f(mix(ground, 0.9 - 0.7 * ray.y + strips, smoothstep(-0.02, 0.02, ray.y)));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let ray = normalize(in.position - camera.eye);
    let reflected = surroundings(reflect(ray, normal)) * select(0.0, 1.0, object.material.exponent.r > MIRROR);

    // Seams, a metre apart, on the floor and the back wall.
    var material = object.material;
    let across = select(in.position.xy, in.position.xz, normal.y > 0.5);
    let seam = saturate((0.012 - abs(fract(across + 0.5) - 0.5)) / fwidth(across) + 0.5);
    if length(object.world_from_local[0]) > ROOM_SIZED {
        material.color *= 1.0 - 0.6 * max(seam.x, seam.y);
    }
    return shade(material, Surface(in.position, normal, camera.eye, surroundings(refract(ray, normal, 0.5)), reflected));
}
