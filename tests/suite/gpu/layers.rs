//! Array textures, as a stereo pair uses them.

use common::measure::light;
use common::{Gpu, Picture};
use glam::Vec3;
use wgpu_bloom::*;

use crate::support::*;

const SIZE: [u32; 2] = [48, 32];

fn copy(gpu: &Gpu, (from, from_layer): (&wgpu::Texture, u32), (to, to_layer): (&wgpu::Texture, u32)) {
    let layer = |texture, z| wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: 0, y: 0, z },
        ..wgpu::Texture::as_image_copy(texture)
    };
    let size = Gpu::descriptor(SIZE, HALF).size;
    gpu.submit(|encoder| encoder.copy_texture_to_texture(layer(from, from_layer), layer(to, to_layer), size));
}

fn array(gpu: &Gpu, pictures: &[Picture; 2]) -> wgpu::Texture {
    let mut descriptor = Gpu::descriptor(SIZE, HALF);
    descriptor.size.depth_or_array_layers = 2;
    let array = gpu.device.create_texture(&descriptor);
    (0..)
        .zip(pictures)
        .for_each(|(index, picture)| copy(gpu, (gpu.upload(picture, HALF).texture(), 0), (&array, index)));
    array
}

fn read(gpu: &Gpu, array: &wgpu::Texture, index: u32) -> Picture {
    let plain = gpu.target(SIZE, HALF);
    copy(gpu, (array, index), (plain.texture(), 0));
    gpu.download(&plain).unwrap()
}

fn eyes() -> [Picture; 2] {
    [([8, 8], Vec3::new(9.0, 1.0, 1.0)), ([30, 20], Vec3::new(1.0, 1.0, 40.0))]
        .map(|(at, color)| light(SIZE, at, [4, 4], color))
}

#[test]
fn each_layer_equals_its_own_run() {
    let gpu = gpu();
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        for bloom in every_bloom() {
            let right = eyes().map(|eye| rig.run(bloom, &eye));
            let [scene, output, crossed] = [0; 3].map(|_| array(&gpu, &eyes()));
            let layer = |texture, index| Region::layer(texture, index).unwrap();
            gpu.submit(|encoder| {
                for index in 0..2 {
                    either!(&mut rig.post, render(encoder, layer(&scene, index), layer(&output, index)))
                        .unwrap();
                    either!(&mut rig.post, render_in_place(encoder, layer(&scene, index))).unwrap();
                }
                either!(&mut rig.post, render(encoder, layer(&crossed, 0), layer(&crossed, 1))).unwrap();
            });
            for (texture, index, eye) in
                [(&output, 0, 0), (&output, 1, 1), (&scene, 0, 0), (&scene, 1, 1), (&crossed, 1, 0)]
            {
                near!(
                    common::measure::error(&read(&gpu, texture, index), &right[eye]),
                    0,
                    0.002,
                    "{index} {bloom:?}"
                );
            }
        }
    }
}

#[test]
fn a_hosts_own_view_of_an_array_works_or_is_refused() {
    let gpu = gpu();
    let mut rig = Rig::pass(&gpu, HALF.into(), HALF.into());
    let right = rig.run(Bloom::default(), &eyes()[1]);
    let [scene, output] = [0; 2].map(|_| array(&gpu, &eyes()));
    let [whole_scene, whole_output] =
        [&scene, &output].map(|texture| texture.create_view(&Default::default()));
    let second = |texture: &wgpu::Texture| {
        let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
        texture.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            base_array_layer: 1,
            array_layer_count,
            ..Default::default()
        })
    };
    let plain = gpu.upload(&eyes()[1], HALF);
    let mut render = |from: &wgpu::TextureView, to| {
        gpu.submit(|encoder| either!(&mut rig.post, render(encoder, from, to)))
    };
    assert_eq!(render(&whole_scene, &plain), Err(Error::NotOneLayer { role: Role::Scene }));
    assert_eq!(render(&plain, &whole_output), Err(Error::NotOneLayer { role: Role::Output }));

    let target = second(&output);
    if is_gl(&gpu) {
        assert_eq!(render(&second(&scene), &target), Err(Error::NotOneLayer { role: Role::Scene }));
        render(&plain, &target).unwrap();
    } else {
        render(&second(&scene), &target).unwrap();
    }
    assert!(read(&gpu, &output, 1) == right);
    assert_eq!(Region::layer(&scene, 2), Err(Error::NoSuchLayer { index: 2 }));
}

#[test]
fn both_eyes_share_one_exposure() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Exposure::AUTO);
    let [scene, output] =
        [0; 2].map(|_| array(&gpu, &[1.0, 8.0].map(|value| Picture::flat(SIZE, grey(value)))));
    for _ in 0..3 {
        post.advance(0.1);
        for [from, to] in
            [0, 1].map(|eye| [&scene, &output].map(|texture| Region::layer(texture, eye).unwrap()))
        {
            gpu.submit(|encoder| post.render(encoder, from, to)).unwrap();
        }
        let [left, right] = [0, 1].map(|eye| read(&gpu, &output, eye)[[0, 0]].x);
        near!(left, 0.18, 0.005, "the eye that is metered");
        near!(right / left, 8, 0.01, "the other");
    }
}
