// Resolves a multisampled scene so that its edges are smooth after the tone curve (Karis, 2013).
//
// The curve should come before the mean of the samples. In a plain mean, one sample of a lamp outweighs all the
// dark ones, so the whole pixel turns white. Here each sample is weighted by what a curve does to it: the
// mean through c / (1 + c) is then exactly the mean of the samples through that curve.

struct Params {
    scene: View,
    // What the curve multiplies the light by.
    curve_gain: f32,
    samples: i32,
}

var<uniform> params: Params;
var scene: texture_multisampled_2d<f32>;
// The exposure that comes before the curve.
var exposure: texture_2d<f32>;

// The plain mean, as the hardware takes it. The passes that read it deal with any NaN.
@fragment
fn resolve(in: Fragment) -> @location(0) vec4f {
    let pixel = params.scene.origin + vec2i(in.position.xy);
    var sum = vec4f(0.0);
    var index = 0;
    loop {
        // Every count of samples is even.
        sum += textureLoad(scene, pixel, index) + textureLoad(scene, pixel, index + 1);
        index += 2;
        if index >= params.samples {
            break;
        }
    }
    let mean = sanitize(sum / f32(params.samples));
    return vec4f(nearest_half(mean.rgb), mean.a);
}

@fragment
fn weighted_resolve(in: Fragment) -> @location(0) vec4f {
    let gain = params.curve_gain * exposure_gain(exposure);
    let pixel = params.scene.origin + vec2i(in.position.xy);
    var sum = vec3f(0.0);
    var total_weight = 0.0;
    var alpha = 0.0;
    var index = 0;
    loop {
        let sample = sanitize(textureLoad(scene, pixel, index));
        let weight = 1.0 / (1.0 + min(gain * max(brightest(sample.rgb), 0.0), BRIGHTEST_LIGHT));
        sum += weight * sample.rgb;
        total_weight += weight;
        alpha += sample.a;
        index += 1;
        if index >= params.samples {
            break;
        }
    }
    return vec4f(nearest_half(sum / total_weight), alpha / f32(params.samples));
}
