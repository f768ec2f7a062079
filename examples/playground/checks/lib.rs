//! The library itself in a browser, with no egui. `web/tests/library.js` gives it looks to draw on a
//! canvas, and checks the pixels.

#![cfg(target_arch = "wasm32")]

use anyhow::{Context, Result, bail};
use common::edges::Edges;
use common::{FULL_SCREEN, Gpu, Picture, Pipeline};
use wasm_bindgen::prelude::*;
use wgpu_bloom::wgpu::{self, CompositeAlphaMode, CurrentSurfaceTexture, TextureFormat, TextureView};
use wgpu_bloom::{HdrDisplay, Layer, Look, PostChain, Scaling};

const SCENE: TextureFormat = TextureFormat::Rgba16Float;

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Surface {
    Bytes,
    /// `Rgba16Float`, with its colour space left on `Auto`.
    Float,
    /// `Rgba16Float` of extended range, with a peak of four times white. Only WebGPU has it.
    Hdr,
    Transparent,
}

#[wasm_bindgen]
pub struct Scene(TextureView);

/// A canvas, and the device that draws on it.
#[wasm_bindgen]
pub struct Rig {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
}

#[wasm_bindgen]
impl Rig {
    pub async fn on(canvas: web_sys::HtmlCanvasElement) -> Result<Rig, JsError> {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(Browser));
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let (device, queue) =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await?;
        Ok(Self { gpu: Gpu { adapter, device, queue }, surface })
    }

    pub fn backend(&self) -> String {
        format!("{:?}", self.gpu.adapter.get_info().backend)
    }

    pub fn look(name: &str) -> Result<String, JsError> {
        Ok(Look::ready_made(name).ok_or_else(|| JsError::new("there is no such look"))?.to_json()?)
    }

    /// Forty triangles in linear RGBA: at one sample for each pixel, and after that at 64.
    pub fn triangles(width: u32, height: u32, seed: u32) -> Vec<f32> {
        let Edges { jagged, truth } = Edges::triangles([width, height], seed.into());
        jagged.pixels.iter().chain(&truth.pixels).flat_map(|pixel| pixel.to_array()).collect()
    }

    /// From linear RGBA.
    pub fn upload(&self, width: u32, rgba: &[f32]) -> Scene {
        let (pixels, _) = rgba.as_chunks::<4>();
        let size = [width, pixels.len() as u32 / width];
        let picture = Picture::from_fn(size, |x, y| pixels[(y * width + x) as usize].into());
        Scene(self.gpu.upload(&picture, SCENE))
    }

    pub fn villa(&self, width: u32, height: u32) -> Scene {
        Scene(common::scenes::Scene::Villa.still(&self.gpu, [width, height]))
    }

    /// 33×33 black pixels, of which the middle one has these four samples.
    pub fn multisampled(&self, samples: &[f32]) -> Result<Scene, JsError> {
        let device = &self.gpu.device;
        let mut post = PostChain::new(device, SCENE, SCENE)?;
        post.set_scene_samples(4)?;
        let view = post.scene_view(33, 33)?;
        let pipeline =
            Pipeline { samples: 4, ..Pipeline::new(include_str!("samples.wgsl"), SCENE) }.build(device);
        let lights = common::buffer(device, wgpu::BufferUsages::UNIFORM, samples);
        self.gpu.submit(|encoder| {
            let mut pass = common::begin_pass(encoder, &view, None, None);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &common::bind(device, &pipeline, [lights.as_entire_binding()]), &[]);
            pass.draw(0..24, 0..1);
        });
        Ok(Scene(view))
    }

    /// Draws through a look, to a canvas of `size`. An effect may declare a `depth`, a `table` and a `velocity`.
    pub fn draw(
        &self,
        look: &str,
        scene: &Scene,
        size: &[u32],
        scaling: &str,
        surface: Surface,
    ) -> Result<(), JsError> {
        let drawn = self.try_draw(&look.parse()?, &scene.0, size.try_into()?, scaling.parse()?, surface);
        drawn.map_err(|error| JsError::new(&format!("{error:#}")))
    }
}

impl Rig {
    fn try_draw(
        &self,
        look: &Look,
        scene: &TextureView,
        size: [u32; 2],
        scaling: Scaling,
        surface: Surface,
    ) -> Result<()> {
        let Gpu { adapter, device, queue } = &self.gpu;
        let mut config = self.surface.get_default_config(adapter, size[0], size[1]).context("no surface")?;
        match surface {
            Surface::Bytes => {}
            Surface::Float => (config.format, config.color_space) = (SCENE, wgpu::SurfaceColorSpace::Auto),
            Surface::Hdr => {
                (config.format, config.color_space) = (SCENE, wgpu::SurfaceColorSpace::ExtendedSrgb)
            }
            // A WebGL canvas is always premultiplied, though wgpu lists only `Opaque`.
            Surface::Transparent if adapter.get_info().backend == wgpu::Backend::Gl => {}
            Surface::Transparent => config.alpha_mode = CompositeAlphaMode::PreMultiplied,
        }
        self.surface.configure(device, &config);

        let mut post = PostChain::new(device, SCENE, &config)?;
        post.set_look(look);
        post.set_scaling(scaling);
        post.set_display(HdrDisplay { paper_white: 200.0, peak: 800.0 });
        post.set_dither(false);
        // A perspective from 1 to 20 metres, with a right angle of view.
        let [x, y, z, w] = [0, 1, 2, 3].map(|axis| std::array::from_fn(|row| f32::from(row == axis)));
        post.set_camera([x, y, z, w], [x, y, [0.0, 0.0, -1.0 / 0.95, -1.0], [0.0, 0.0, -1.0 / 0.95, 0.0]]);
        let depth = self.depth_ramp(size);
        post.set_depth(Some(Layer::new(&depth, TextureFormat::Depth32Float)));
        let velocity = self.gpu.upload(&Picture::flat([1, 1], [0.25, 0.0, 0.0, 0.0].into()), SCENE);
        post.advance(0.01);
        for (name, view) in [("depth", depth), ("table", self.table()), ("velocity", velocity)] {
            for id in post.ids().collect::<Vec<_>>() {
                // Most effects have no texture of that name.
                _ = post.set_texture(id, name, Some(Layer::new(&view, view.texture().format())));
            }
        }
        let CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            bail!("the canvas gave no texture");
        };
        let output = frame.texture.create_view(&Default::default());
        let drawn = self.gpu.submit(|encoder| post.render(encoder, scene, &output));
        queue.present(frame);
        Ok(drawn?)
    }

    /// A depth buffer that runs from 0 on the left to 1 on the right.
    fn depth_ramp(&self, size: [u32; 2]) -> TextureView {
        let wgsl = format!(
            "{FULL_SCREEN} struct Out {{ @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }}
            @fragment fn main(in: Corner) -> Out {{ return Out(vec4f(), in.uv.x); }}"
        );
        let format = TextureFormat::Depth32Float;
        let pipeline =
            Pipeline { depth: Some(format), ..Pipeline::new(&wgsl, SCENE) }.build(&self.gpu.device);
        let depth = self.gpu.target(size, format);
        self.gpu.submit(|encoder| {
            let mut pass = common::begin_pass(encoder, &self.gpu.target(size, SCENE), None, Some(&depth));
            pass.set_pipeline(&pipeline);
            pass.draw(0..3, 0..1);
        });
        depth
    }

    /// A 16³ table that turns (r, g, b) into (b, 1 - r, g).
    fn table(&self) -> TextureView {
        let size = wgpu::Extent3d { width: 16, height: 16, depth_or_array_layers: 16 };
        let view = self.gpu.create(&wgpu::TextureDescriptor {
            size,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            dimension: wgpu::TextureDimension::D3,
            ..Gpu::descriptor([1, 1], TextureFormat::Rgba8Unorm)
        });
        let texel = |i: u32| [i / 256, 15 - i % 16, i / 16 % 16, 15].map(|step| 17 * step as u8);
        let texels: Vec<_> = (0..16 * 16 * 16).flat_map(texel).collect();
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(16 * 4), rows_per_image: Some(16) };
        self.gpu.queue.write_texture(view.texture().as_image_copy(), &texels, layout, size);
        view
    }
}

/// wgpu makes a WebGL surface only for an instance that has a display.
#[derive(Debug)]
struct Browser;

impl wgpu::rwh::HasDisplayHandle for Browser {
    fn display_handle(&self) -> Result<wgpu::rwh::DisplayHandle<'_>, wgpu::rwh::HandleError> {
        Ok(wgpu::rwh::DisplayHandle::web())
    }
}
