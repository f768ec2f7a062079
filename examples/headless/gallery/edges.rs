//! The villa's arches and a multisampled lamp, enlarged, with and without what cleans their edges.

use anyhow::Result;
use common::Picture;
use common::scenes::FORMAT;
use glam::{Mat4, Vec3, vec3};
use wgpu_bloom::lighting::{Ambient, Lights, Material};
use wgpu_bloom::*;

use crate::room::{Camera, Mesh, Object, Room};
use crate::studio::{HD, Studio};

const TWO_THIRDS: [u32; 2] = [854, 480];
/// Seconds into the walk.
const TIME: f32 = 3.4;
const CROP_CORNER: [u32; 2] = [520, 200];
const CROP_SIZE: [u32; 2] = [176, 100];
const ZOOM: u32 = 4;

pub fn run(studio: &Studio) -> Result<()> {
    let smoothed = cinema_with([AntiAlias::default().into()]);
    let sharpened = cinema_with([AntiAlias::default().into(), Sharpen::default().into()]);
    let cells = [
        ("edges-plain", "one sample", HD, Look::cinema(), Scaling::Linear),
        ("edges-smoothed", "anti-alias", HD, smoothed.clone(), Scaling::Linear),
        ("edges-linear", "two thirds, linear", TWO_THIRDS, smoothed, Scaling::Linear),
        ("edges-lanczos", "two thirds, sharpen, lanczos", TWO_THIRDS, sharpened, Scaling::Lanczos),
    ];
    let cells = cells.map(|(name, caption, size, look, scaling)| {
        let mut post = studio.with_look(&look);
        post.set_scaling(scaling);
        let whole = studio.shoot(post, &studio.villa_with_one_sample(TIME, size), HD, "")?;
        studio.save(name, &whole)?;
        enlarged(studio, &whole.crop(CROP_CORNER, CROP_SIZE), caption)
    });
    studio.sheet("edges", 2, cells.into_iter().chain(multisampled(studio)?.map(Ok)))
}

/// Dark bars before a bright lamp: resolved before the chain, and by it.
fn multisampled(studio: &Studio) -> Result<[Picture; 2]> {
    let lamp = Material { emission: [12.0, 9.0, 5.0], ..Material::default() };
    let mut objects =
        vec![Object { mesh: Mesh::Sphere, place: Mat4::from_scale(Vec3::splat(2.4)), material: lamp }];
    let wall = Mat4::from_translation(-3.0 * Vec3::Z) * Mat4::from_scale(vec3(20.0, 20.0, 0.01));
    objects.push(Object { mesh: Mesh::Cube, place: wall, material: Material::default() });
    for angle in [0.08, 1.2, 2.5] {
        let place = Mat4::from_rotation_z(angle)
            * Mat4::from_translation(vec3(0.0, 0.35, 1.5))
            * Mat4::from_scale(vec3(9.0, 0.14, 0.01));
        objects.push(Object { mesh: Mesh::Cube, place, material: Material::default() });
    }
    let camera = Camera { eye: 5.0 * Vec3::Z, target: Vec3::ZERO };
    let samples =
        Room::new(&studio.gpu).draw(CROP_SIZE, camera, &Lights::new(Ambient::default(), &[])?, &objects)?;

    let mean = studio.gpu.target(CROP_SIZE, FORMAT);
    let mut only_resolves = PostChain::new(&studio.gpu.device, FORMAT, FORMAT)?;
    studio.gpu.submit(|encoder| only_resolves.render(encoder, &samples, &mean))?;
    let cell = |scene: &wgpu::TextureView, caption| {
        let post = studio.with_look(&Look::default().with(ToneMap::AGX));
        enlarged(studio, &studio.shoot(post, scene, CROP_SIZE, "")?, caption)
    };
    Ok([cell(&mean, "msaa, resolved first")?, cell(&samples, "msaa, resolved by the chain")?])
}

/// These effects go directly after the curve.
fn cinema_with(effects: impl IntoIterator<Item = AnyEffect>) -> Look {
    let mut look = Look::cinema();
    let after_curve = look.effects.iter().take_while(|effect| effect.kind() != "tone-map").count() + 1;
    look.effects.splice(after_curve..after_curve, effects);
    look
}

fn enlarged(studio: &Studio, codes: &Picture, caption: &str) -> Result<Picture> {
    let light = codes.map(|pixel| pixel.map(common::srgb_decode));
    let mut post = studio.chain();
    post.set_scaling(Scaling::Nearest);
    post.set_dither(false);
    studio.shoot(post, &studio.gpu.upload(&light, FORMAT), CROP_SIZE.map(|side| side * ZOOM), caption)
}
