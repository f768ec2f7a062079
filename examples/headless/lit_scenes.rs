//! The gallery's 3D scenes, which show the `lighting` module.

use anyhow::Result;
use glam::{Mat4, Quat, Vec3, vec3};
use wgpu_bloom::lighting::{Ambient, Light, Lights, Material, Shape, emission};
use wgpu_bloom::{Bloom, ToneMap};

use crate::room::{Camera, Mesh, Object, Room};
use crate::studio::{HALF_HD, HD, Studio};

pub fn run(studio: &Studio) -> Result<()> {
    let room = Room::new(&studio.gpu);
    cubes(studio, &room)?;
    normalization(studio, &room)?;
    materials(studio, &room)
}

fn matt(color: Vec3) -> Material {
    Material { color: color.into(), ..Material::default() }
}

fn block(centre: Vec3, size: Vec3, material: Material) -> Object {
    Object {
        mesh: Mesh::Cube,
        place: Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, centre),
        material,
    }
}

/// A floor at y = 0, and a wall `depth` behind the origin.
fn floor_and_wall(depth: f32, floor: Material, wall: Material) -> Vec<Object> {
    vec![
        block(vec3(0.0, -0.5, 0.0), vec3(60.0, 1.0, 60.0), floor),
        block(vec3(0.0, 0.0, -depth - 0.5), vec3(60.0, 40.0, 1.0), wall),
    ]
}

fn cubes(studio: &Studio, room: &Room) -> Result<()> {
    const BLUE: u32 = 0x59BCF3;
    let floor = Material { specular: [0.006; 3], exponent: [60.0; 3], ..matt(Vec3::splat(0.012)) };
    let mut objects = floor_and_wall(3.0, floor, matt(Vec3::splat(0.008)));
    let mut lamps = Vec::new();
    for (index, nits) in [1.0, 4.0, 16.0, 64.0, 256.0].into_iter().enumerate() {
        let centre = vec3(2.4 * (index as f32 - 2.0), 1.5, 0.0);
        let place = Mat4::from_scale_rotation_translation(
            Vec3::splat(0.6),
            Quat::from_rotation_y(0.7 - centre.x * 0.06),
            centre,
        );
        objects.push(Object {
            mesh: Mesh::Cube,
            place,
            material: Material { emission: emission(BLUE, nits), ..matt(Vec3::ZERO) },
        });
        // Emission is the same on every face, so a dark frame shows the shape.
        let mut frame = vec![block(vec3(0.0, -1.5, 0.0), vec3(0.07, 2.0, 0.07), matt(Vec3::splat(0.02)))];
        for (along, [a, b]) in
            [(Vec3::X, [Vec3::Y, Vec3::Z]), (Vec3::Y, [Vec3::X, Vec3::Z]), (Vec3::Z, [Vec3::X, Vec3::Y])]
        {
            frame.extend(
                [a + b, a - b, b - a, -a - b]
                    .map(|corner| block(corner / 2.0, along + 0.045, matt(Vec3::splat(0.01)))),
            );
        }
        objects.extend(frame.into_iter().map(|part| Object { place: place * part.place, ..part }));
        lamps.push(Light { color: emission(BLUE, 1.0), intensity: nits, ..Light::point(centre) });
    }

    let camera = Camera { eye: vec3(0.0, 4.4, 12.5), target: vec3(0.0, 1.0, 0.0) };
    let ambient = Ambient { color: [0.8, 0.85, 1.0], strength: 8.0 };
    let [unlit, lit] =
        [&[][..], &lamps].map(|lamps| room.draw(HD, camera, &Lights::new(ambient, lamps)?, &objects));
    let (unlit, lit) = (unlit?, lit?);
    for (name, scene, has_bloom) in
        [("cubes-emission", &unlit, false), ("cubes-lit", &lit, false), ("cubes-bloom", &lit, true)]
    {
        let mut post = if has_bloom { studio.with(Bloom::EMISSIVE) } else { studio.chain() };
        post.add(ToneMap { exposure: 0.25, ..ToneMap::BLENDER_AGX });
        studio.save(name, &studio.shoot(post, scene, HD, "")?)?;
    }
    Ok(())
}

fn normalization(studio: &Studio, room: &Room) -> Result<()> {
    let cell = |(side, normalized): (f32, bool)| {
        let shape = Shape::Rectangle { size: [side; 2], facing: [0.0, -1.0, 0.0] };
        let light = Light {
            color: emission(0xFFD9B0, 1.0),
            intensity: 5.0,
            normalized,
            ..Light::new(shape, [0.0, 3.0, 0.0])
        };
        let grey = matt(Vec3::splat(0.4));
        let mut objects = floor_and_wall(2.0, grey, grey);
        objects.push(block(
            vec3(0.0, 3.01, 0.0),
            vec3(side, 0.02, side),
            Material { emission: light.radiance(), ..matt(Vec3::ZERO) },
        ));
        let ball = Material { specular: [0.2; 3], ..matt(vec3(0.7, 0.12, 0.06)) };
        objects.push(Object { mesh: Mesh::Sphere, ..block(vec3(0.0, 0.55, 0.0), Vec3::splat(1.1), ball) });

        let camera = Camera { eye: vec3(2.5, 1.2, 7.5), target: vec3(0.0, 1.45, 0.0) };
        let scene = room.draw(
            HALF_HD,
            camera,
            &Lights::new(Ambient { strength: 0.07, ..Ambient::default() }, &[light])?,
            &objects,
        )?;
        let mut post = studio.with(Bloom::NATURAL);
        post.add(ToneMap::AGX);
        studio.shoot(
            post,
            &scene,
            HALF_HD,
            &format!("{side}x{side}, {}normalised", if normalized { "" } else { "not " }),
        )
    };
    studio.sheet("light-normalization", 2, [(1.0, true), (2.0, true), (1.0, false), (2.0, false)].map(cell))
}

fn materials(studio: &Studio, room: &Room) -> Result<()> {
    let key = Light { intensity: 22.0, ..Light::point([-2.2, 3.6, 3.0]) };
    let shadow = Light { intensity: -0.42, color: [0.1, 1.0, 1.0], ..Light::point([-0.1, 1.5, 1.7]) };
    let dim = Ambient { strength: 0.08, ..Ambient::default() };
    let (white, black) = (matt(Vec3::splat(0.7)), matt(Vec3::splat(0.015)));
    let cells: [(&str, Material, Ambient, &[Light]); 6] = [
        (
            "blue ambient",
            white,
            Ambient { color: [0.1, 0.3, 1.0], strength: 0.5 },
            &[Light { color: [1.0, 0.6, 0.25], ..key }],
        ),
        (
            "gold specular",
            Material { specular: [1.0, 0.6, 0.03], exponent: [10.0; 3], ..matt(vec3(0.02, 0.04, 0.1)) },
            dim,
            &[key],
        ),
        (
            "green transmitted",
            Material { transmission: [0.1, 0.85, 0.45], specular: [0.06; 3], exponent: [600.0; 3], ..black },
            dim,
            &[key],
        ),
        (
            "copper reflected",
            Material { specular: [0.95, 0.45, 0.25], exponent: [600.0; 3], ..black },
            dim,
            &[key],
        ),
        (
            "exponent 2, 8, 32",
            Material { specular: [0.7, 0.9, 1.3], exponent: [2.0, 8.0, 32.0], ..black },
            dim,
            &[key],
        ),
        ("negative cyan light", white, dim, &[key, shadow]),
    ];
    let cell = |(caption, material, ambient, lights): (&str, Material, Ambient, &[Light])| {
        let grey = matt(Vec3::splat(0.16));
        let mut objects = floor_and_wall(3.0, grey, grey);
        objects.push(Object { mesh: Mesh::Sphere, ..block(Vec3::Y, Vec3::splat(2.0), material) });
        let camera = Camera { eye: vec3(0.0, 2.2, 5.2), target: vec3(0.0, 0.9, 0.0) };
        let mut post = studio.chain();
        post.add(ToneMap::NEUTRAL);
        studio.shoot(
            post,
            &room.draw(HALF_HD, camera, &Lights::new(ambient, lights)?, &objects)?,
            HALF_HD,
            caption,
        )
    };
    studio.sheet("materials", 3, cells.map(cell))
}
