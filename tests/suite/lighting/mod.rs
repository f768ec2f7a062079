//! The lighting module, on the CPU and through its WGSL.

use common::{FULL_SCREEN, Gpu, Pipeline, measure};
use glam::{Vec3, Vec4};
use wgpu_bloom::lighting::*;
use wgpu_bloom::{Bloom, wgpu};

use crate::support::*;

const DARK: Ambient = Ambient { color: [1.0; 3], strength: 0.0 };
const FLOOR: Surface = Surface {
    position: [0.0; 3],
    normal: [0.0, 1.0, 0.0],
    eye: [-1.2, 2.0, 0.1],
    transmitted: [0.3; 3],
    reflected: [0.2; 3],
};

struct Shader {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
}

impl Shader {
    fn new() -> Self {
        let host = "
            @group(0) @binding(0) var<uniform> lights: Lights;
            @group(0) @binding(1) var<uniform> material: Material;
            @group(0) @binding(2) var<uniform> surface: Surface;
            @fragment fn main() -> @location(0) vec4u { return bitcast<vec4u>(shade(material, surface)); }";
        let gpu = gpu();
        let pipeline = Pipeline::new(&[WGSL, FULL_SCREEN, host].concat(), wgpu::TextureFormat::Rgba32Uint)
            .build(&gpu.device);
        Self { gpu, pipeline }
    }

    /// Checks that the GPU and the CPU agree on a finite colour, and returns it.
    fn shade(&self, ambient: Ambient, lights: &[Light], material: Material, surface: Surface) -> Vec3 {
        let Self { gpu, pipeline } = self;
        // Lights that cancel leave a rounding error in proportion to each of them, and not to their sum.
        let positive: Vec<_> =
            lights.iter().map(|&light| Light { intensity: light.intensity.abs(), ..light }).collect();
        let uncancelled = Vec4::from(Lights::new(ambient, &positive).unwrap().shade(&material, &surface));
        let lights = Lights::new(ambient, lights).unwrap();
        let vectors = [surface.position, surface.normal, surface.eye, surface.transmitted, surface.reflected]
            .map(|v| Vec3::from(v).extend(0.0));
        let uniform = material.uniform();
        let contents =
            [bytemuck::bytes_of(&lights), bytemuck::bytes_of(&uniform), bytemuck::bytes_of(&vectors)];
        let buffers = contents.map(|bytes| common::buffer(&gpu.device, wgpu::BufferUsages::UNIFORM, bytes));
        let output = gpu.target([1, 1], wgpu::TextureFormat::Rgba32Uint);
        gpu.submit(|encoder| {
            let mut pass = common::begin_pass(encoder, &output, None, None);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &common::bind(&gpu.device, pipeline, buffers.iter().map(wgpu::Buffer::as_entire_binding)),
                &[],
            );
            pass.draw(0..3, 0..1);
        });
        let (shaded, cpu) =
            (gpu.download(&output).unwrap()[[0, 0]], Vec4::from(lights.shade(&material, &surface)));
        let tolerance = (1e-3 * cpu.abs().max_element()).max(1e-6 * uncancelled.max_element());
        assert!(cpu.is_finite() && shaded.abs_diff_eq(cpu, tolerance), "{shaded} and {cpu}");
        assert_eq!((shaded.w, cpu.w), (1.0, 1.0));
        shaded.truncate()
    }

    fn lit_by(&self, light: Light) -> f32 {
        self.shade(DARK, &[light], Material::default(), FLOOR).x
    }
}

fn shapes(size: f32) -> [Shape; 5] {
    let facing = [0.0, -1.0, 0.0];
    [
        Shape::Point,
        Shape::Rectangle { size: [size; 2], facing },
        Shape::Disc { radius: size, facing },
        Shape::Sphere { radius: size },
        Shape::Mesh { area: size * size },
    ]
}

#[test]
fn normalised_lights_ignore_their_size() {
    let shader = Shader::new();
    let panel = |side, intensity, normalized| Light {
        intensity,
        normalized,
        ..Light::new(shapes(side)[1], [0.0, 100.0, 0.0])
    };
    assert_eq!(panel(2.0, 20.0, true).radiance(), [5.0; 3]);
    assert_eq!(panel(2.0, 5.0, false).radiance(), [5.0; 3]);
    let ratio = |a, b| shader.lit_by(a) / shader.lit_by(b);
    near!(ratio(panel(2.0, 20.0, true), panel(2.0, 5.0, false)), 1, 1e-3, "equal radiance");
    near!(ratio(panel(2.0, 1.0, false), panel(1.0, 1.0, false)), 4, 1e-3, "unnormalised");
    near!(ratio(panel(2.0, 1.0, true), panel(1.0, 1.0, true)), 1, 1e-3, "normalised");
    near!(
        ratio(Light { exposure: 1.0, ..panel(2.0, 1.0, true) }, panel(2.0, 1.0, true)),
        2,
        1e-3,
        "exposure"
    );
    assert_eq!(
        shapes(1.0).map(|shape| Light::new(shape, [0.0; 3]).normalized),
        [true, true, true, true, false]
    );
}

#[test]
fn a_light_gives_what_its_surface_would() {
    let shader = Shader::new();
    // From 2 m, a point falls to a quarter. A disc or sphere of radiance 1 gives π·sin² of its half-angle.
    let right = [0.25, f64::NAN, std::f64::consts::PI / 5.0, std::f64::consts::PI / 4.0];
    for index in [0, 2, 3] {
        let light = Light { normalized: false, ..Light::new(shapes(1.0)[index], [0.0, 2.0, 0.0]) };
        near!(shader.lit_by(light), right[index], 1e-4, "{light:?}");
    }
    assert_eq!(
        shader.lit_by(Light::new(Shape::Disc { radius: 1.0, facing: [0.0, 1.0, 0.0] }, [0.0, 2.0, 0.0])),
        0.0
    );
    assert_eq!(Lights::new(DARK, &[Light::point([0.0; 3]); 17]), Err(TooManyLights(17)));
}

#[test]
fn ambient_is_a_product_of_colours() {
    let shader = Shader::new();
    let (ambient, white) = (Ambient { color: [1.0, 1.0, 0.0], strength: 0.2 }, Material::default());
    for (material, right) in [
        (white, 0.2),
        (Material { reflectivity: [0.5; 3], ..white }, 0.1),
        (Material { color: [0.0, 0.0, 1.0], ..white }, 0.0),
    ] {
        assert!(shader.shade(ambient, &[], material, FLOOR).abs_diff_eq(Vec3::new(right, right, 0.0), 1e-6));
    }
}

#[test]
fn every_factor_is_a_colour() {
    type Scene = (Ambient, Light, Material, Surface);
    type Set = fn(&mut Scene, [f32; 3]);
    let shader = Shader::new();
    let factors: [Set; 10] = [
        |s, v| s.2.exponent = v.map(|v| 128.0 * v),
        |s, v| s.0.color = v,
        |s, v| s.1.color = v,
        |s, v| s.2.color = v,
        |s, v| s.2.reflectivity = v,
        |s, v| s.2.specular = v,
        |s, v| s.2.transmission = v,
        |s, v| s.2.emission = v,
        |s, v| s.3.transmitted = v,
        |s, v| s.3.reflected = v,
    ];
    for (index, set) in factors.into_iter().enumerate() {
        let shade = |value| {
            let material = Material { specular: [0.5; 3], transmission: [0.5; 3], ..Material::default() };
            let mut scene = (Ambient::default(), Light::point([1.0, 1.0, 0.0]), material, FLOOR);
            set(&mut scene, value);
            shader.shade(scene.0, &[scene.1], scene.2, scene.3)
        };
        let values = [1.0 / 16.0, 0.25, 1.0];
        let (colored, greys) = (shade(values), Vec3::from(values.map(|value| shade([value; 3]).x)));
        assert!(
            colored.abs_diff_eq(greys, 1e-6) && greys.x != greys.y,
            "factor {index}: {colored} and {greys}"
        );
    }
}

#[test]
fn lights_cancel_and_never_give_nan() {
    let shader = Shader::new();
    let untraced = Surface { transmitted: [0.0; 3], reflected: [0.0; 3], ..FLOOR };
    for (shape, exponent) in
        shapes(0.0).into_iter().chain(shapes(0.5)).flat_map(|shape| [(shape, 0.0), (shape, 32.0)])
    {
        let material = Material { specular: [1.0; 3], exponent: [exponent; 3], ..Material::default() };
        for position in [[1.0, 1.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0], [1.0, 1e-9, 0.0], [0.0, 1e-5, 0.0]] {
            let light = Light::new(shape, position);
            assert!(Vec3::from(light.radiance()).is_finite());
            let alone = shader.shade(DARK, &[light], material, untraced);
            let both = shader.shade(DARK, &[light, Light { intensity: -1.0, ..light }], material, untraced);
            assert!(both.abs_diff_eq(Vec3::ZERO, 1e-6 * alone.x), "{light:?}");
            shader.shade(DARK, &[light], material, Surface::default());
        }
    }
}

#[test]
fn only_emitters_past_the_threshold_glow() {
    let (shader, mut rig) = (Shader::new(), Rig::new());
    assert_eq!(emission(0xFF00FF, 1000.0), [1000.0, 0.0, 1000.0]);
    near!(
        Vec3::from(emission(0x59BCF3, 1.0)).dot(Vec3::new(0.2126, 0.7152, 0.0722)),
        0.446,
        0.001,
        "luminance"
    );
    for (nits, glows) in [(1.0, false), (4.0, false), (16.0, false), (64.0, true), (256.0, true)] {
        let color = shader.shade(
            DARK,
            &[],
            Material { emission: emission(0x59BCF3, nits), ..Material::default() },
            FLOOR,
        );
        let scene = measure::light([128, 256], [60, 120], [8, 8], color);
        let glow = measure::total(&rig.glow(Bloom::EMISSIVE, &scene));
        let bright = f64::from(Bloom::EMISSIVE.bright_part(color)[1]);
        assert_eq!(bright > 0.0, glows, "{nits} nits");
        near!(glow / 64.0, 0.2 * bright, 0.004 * bright + 0.003, "{nits} nits");
    }
}
