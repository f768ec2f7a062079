// What lies beyond the villa: the sky, the sun, islands and the sea.
//
// Light is in thousands of nits, so that the sun fits in a half float. The sky is about 1, the
// sun 60,000, and the room's walls 0.01.

const PI = 3.14159265;
// Towards the sun: 8 degrees up, and a little to the right.
const SUN = vec3f(0.27, 0.14, 0.95263);
// In radians. It is a little larger than life.
const SUN_RADIUS = 0.0066;
const SUN_DISC = vec3f(60000.0, 33000.0, 12000.0);
// The light that it throws on a surface that faces it. A disc bright enough for this would not quite fit.
const SUNLIGHT = vec3f(13.0, 7.1, 2.6);
// The sky's mean, for lighting what stands under it.
const SKYLIGHT = vec3f(0.68, 0.66, 0.84);

// The share of a spot `width` across that lies where a signed distance is negative.
fn cover(distance: f32, width: f32) -> f32 {
    return saturate(0.5 - distance / width);
}

// The sky with no clouds: blue overhead, amber low down, and brightest round the sun.
fn air(direction: vec3f) -> vec3f {
    let height = max(direction.y, 0.0);
    let from_sun = distance(direction, SUN);
    let sunward = exp(-2.2 * abs(direction.x - SUN.x));
    let blue = mix(vec3f(0.04, 0.24, 0.64), vec3f(0.32, 0.8, 1.04), exp(-5.0 * height));
    let amber = mix(vec3f(2.0, 0.92, 0.4), vec3f(4.0, 1.7, 0.2), sunward);
    let rose = mix(vec3f(1.3, 0.4, 0.3), vec3f(3.6, 0.84, 0.08), sunward);
    let low = exp(-pow(height / (0.11 + 0.085 * sunward), 1.4));
    let light = mix(mix(blue, amber, low), rose, exp(-26.0 * height));
    return light + vec3f(1.0, 0.5, 0.1) * (2.2 * exp(-9.0 * from_sun) + 6.0 * exp(-36.0 * from_sun));
}

fn sky(direction: vec3f, blur: f32) -> vec3f {
    let clear = air(direction);
    // Where the ray meets a layer of cloud that curves with the earth.
    let at = direction.xz / (max(direction.y, 0.0) + 0.09) * vec2f(1.5, 1.9) + vec2f(3.0 + 0.004 * frame.time, 11.0);
    let wisps = 0.2 * clouds(at * vec2f(5.0, 6.0)) + 0.035 * noise(at * 47.0);
    let body = clouds(at);
    let from_sun = distance(direction, SUN);
    let depth = body + wisps - 0.575 - 0.3 * exp(-14.0 * from_sun);
    // The side that thins towards the sun is lit. The rest lies in the cloud's own shadow.
    let lit = saturate(0.8 + 4.0 * (body - clouds(at + 0.16 * SUN.xz)) - 2.4 * depth);
    let gold = vec3f(2.0, 0.68, 0.34) + vec3f(12.0, 5.4, 0.9) * exp(-4.5 * from_sun);
    let cloud = mix(vec3f(0.22, 0.17, 0.26) + 0.2 * clear, gold, lit * lit);
    // A wide ray, as from the marble, sees softer clouds.
    let softness = 12.0 * blur;
    return mix(clear, cloud, smoothstep(-softness, 0.12 + softness, depth) * smoothstep(0.02, 0.12, direction.y));
}

// How much light a smooth surface reflects, by the cosine of the angle at which it is met.
fn fresnel(cosine: f32) -> f32 {
    return 0.03 + 0.97 * pow(saturate(1.0 - cosine), 5.0);
}

// The sun, mirrored by a level surface whose facets slope by about `roughness`.
fn glitter(direction: vec3f, tilt: vec2f, roughness: f32) -> vec3f {
    let facet = normalize(SUN - direction);
    let slope = (facet.xz / facet.y - tilt) / roughness;
    let share = exp(-dot(slope, slope)) / (PI * roughness * roughness);
    return SUNLIGHT * share * fresnel(dot(facet, SUN)) / (4.0 * (abs(direction.y) + roughness));
}

fn sea(direction: vec3f) -> vec3f {
    let dip = max(-direction.y, 1e-4);
    // The waves that show are those a few pixels across, so they grow with distance.
    let at = vec2f(direction.x / direction.z, 1.0) / sqrt(dip + 0.004);
    let swell = clouds(at * vec2f(2.0, 3.0));
    let waves = noise(at * vec2f(34.0, 26.0) + vec2f(0.0, frame.time)) + noise(at * vec2f(71.0, 53.0) - frame.time) - 1.0;
    let mirrored = air(normalize(vec3f(direction.x, dip + 0.13 + 0.07 * waves + 0.1 * swell, direction.z)));
    let water = vec3f(0.008, 0.044, 0.07) + mirrored * fresnel(dip + 0.2);
    let sparkle = 0.022 * exp(4.5 * waves - swell);
    return mix(water + glitter(direction, vec2f(0.0), 0.2) * sparkle, 0.7 * air(direction), 0.7 * exp(-110.0 * dip));
}

// Three rows of islands, each nearer and less hazy.
fn islands(direction: vec3f, blur: f32, behind: vec3f) -> vec3f {
    let at = direction.xy / direction.z;
    let haze = mix(air(direction), vec3f(0.32, 0.36, 0.6), 0.62);
    var light = behind;
    for (var row = 0.0; row < 3.0; row += 1.0) {
        // They leave the water under the sun clear.
        let left = smoothstep(0.2 * row - 0.2, 0.25 + 0.22 * row, -at.x);
        let right = smoothstep(0.33 + 0.07 * row, 0.7 + 0.1 * row, at.x);
        let crags = 0.6 * noise(vec2f(at.x * 7.0, row * 3.0)) + 0.27 * ridge(at.x * 19.0, row)
            + 0.1 * ridge(at.x * 47.0, row) + 0.03 * ridge(at.x * 131.0, row);
        let height = max(left, 0.7 * right) * (0.025 + 0.1 * crags) - 0.004;
        let above_shore = at.y + 0.003 + 0.009 * row * row;
        let mist = (0.7 - 0.27 * row) * (0.8 + 0.3 * exp(-40.0 * max(above_shore, 0.0)));
        let rock = mix(vec3f(0.016, 0.024, 0.044), haze, mist);
        light = mix(light, rock, cover(max(above_shore - height, -above_shore), blur));
    }
    return light;
}

// All but the sun's disc. `blur` is the ray's width as an angle.
fn coast(direction: vec3f, blur: f32) -> vec3f {
    let is_sea = cover(direction.y, blur);
    var light = vec3f(0.0);
    if is_sea < 1.0 {
        light += (1.0 - is_sea) * sky(direction, blur);
    }
    if is_sea > 0.0 {
        light += is_sea * sea(direction);
    }
    return islands(direction, blur, light);
}

