//! A small forward renderer: meshes, depth and MSAA into `Rgba16Float`, shaded by `lighting`.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use common::scenes::FORMAT;
use common::{Gpu, Pipeline};
use glam::{Mat4, Vec3};
use wgpu_bloom::PostChain;
use wgpu_bloom::lighting::{self, Lights, Material};
use wgpu_bloom::wgpu::{self, BufferUsages, TextureFormat};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// Each is one unit across.
#[derive(Clone, Copy)]
pub enum Mesh {
    Cube,
    Sphere,
}

#[derive(Clone, Copy)]
pub struct Object {
    pub mesh: Mesh,
    pub place: Mat4,
    pub material: Material,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
}

pub struct Room {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    meshes: [wgpu::Buffer; 2],
}

/// A position and a normal.
type Vertex = [Vec3; 2];

impl Room {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        };
        let wgsl = [lighting::WGSL, include_str!("room.wgsl")].concat();
        let pipeline = Pipeline {
            vertices: Some(layout),
            depth: Some(DEPTH),
            samples: SAMPLES,
            ..Pipeline::new(&wgsl, FORMAT)
        };
        let meshes =
            [cube(), sphere()].map(|vertices| common::buffer(&gpu.device, BufferUsages::VERTEX, &vertices));
        Self { gpu: gpu.clone(), pipeline: pipeline.build(&gpu.device), meshes }
    }

    /// The scene, with all its samples.
    pub fn draw(
        &self,
        size: [u32; 2],
        camera: Camera,
        lights: &Lights,
        objects: &[Object],
    ) -> Result<wgpu::TextureView> {
        let gpu = &self.gpu;
        let uniform = |parts: &[&[u8]]| common::buffer(&gpu.device, BufferUsages::UNIFORM, &parts.concat());
        let projection =
            glam::camera::rh::proj::directx::perspective(0.55, size[0] as f32 / size[1] as f32, 0.5, 100.0);
        let clip_from_world =
            projection * glam::camera::rh::view::look_at_mat4(camera.eye, camera.target, Vec3::Y);
        let camera =
            uniform(&[bytemuck::bytes_of(&clip_from_world), bytemuck::bytes_of(&camera.eye.extend(1.0))]);
        let lights = uniform(&[bytemuck::bytes_of(lights)]);

        let mut post = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
        post.set_scene_samples(SAMPLES)?;
        let color = post.scene_view(size[0], size[1])?;
        let depth = gpu.create(&wgpu::TextureDescriptor {
            sample_count: SAMPLES,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            ..Gpu::descriptor(size, DEPTH)
        });
        gpu.submit(|encoder| {
            let mut pass = common::begin_pass(encoder, &color, None, Some(&depth));
            pass.set_pipeline(&self.pipeline);
            for Object { mesh, place, material } in objects {
                let object = uniform(&[bytemuck::bytes_of(place), bytemuck::bytes_of(&material.uniform())]);
                let resources = [&camera, &lights, &object].map(wgpu::Buffer::as_entire_binding);
                let vertices = &self.meshes[*mesh as usize];
                pass.set_bind_group(0, &common::bind(&gpu.device, &self.pipeline, resources), &[]);
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.draw(0..(vertices.size() / size_of::<Vertex>() as u64) as u32, 0..1);
            }
        });
        Ok(color)
    }
}

/// The corners of a unit square's two triangles.
const QUAD: [[f32; 2]; 6] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

fn cube() -> Vec<Vertex> {
    let face = |normal: Vec3| {
        let [across, up] = [Vec3::new(normal.y, normal.z, normal.x), Vec3::new(normal.z, normal.x, normal.y)];
        QUAD.map(|[u, v]| [normal / 2.0 + across * (u - 0.5) + up * (v - 0.5), normal])
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect()
}

fn sphere() -> Vec<Vertex> {
    const STEPS: u16 = 48;
    let patch = |index: u16| {
        QUAD.map(|[u, v]| {
            let round = TAU * (f32::from(index % STEPS) + u) / f32::from(STEPS);
            let down = PI * (f32::from(index / STEPS) + v) / f32::from(STEPS);
            let normal = Vec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin());
            [normal / 2.0, normal]
        })
    };
    (0..STEPS * STEPS).flat_map(patch).collect()
}
