//! Checks the host's scene and output, and makes the textures and views that sometimes stand in for them.

use glam::UVec2;

use super::resolve::{self, can_read_samples};
use crate::error::{Error, Result, Role};
use crate::gpu::{Context, Format, Layer, Region, catch, texture_bytes};
use crate::wgpu::{self, Backend, TextureDimension, TextureUsages, TextureView};

#[derive(Debug, Default)]
pub(super) struct HostViews {
    scene_view: Option<TextureView>,
    /// OpenGL cannot read one layer of an array. There, such a scene is copied to this first.
    layer_copy: Option<TextureView>,
    /// The size and usage of the last output texture that proved to have views of only one format.
    single_format: Option<(wgpu::Extent3d, TextureUsages)>,
}

impl HostViews {
    pub fn scene_view(
        &mut self,
        context: &Context,
        size: UVec2,
        format: Format,
        samples: u32,
    ) -> Result<TextureView> {
        let fits = |view: &&TextureView| {
            (Region::from(*view).size, view.texture().sample_count()) == (size, samples)
        };
        if let Some(view) = self.scene_view.as_ref().filter(fits) {
            return Ok(view.clone());
        }
        format.check_renderable(&context.device, Role::Scene)?;
        context.check_size(size)?;
        let view = if samples == 1 {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
            context.texture(size.extend(1), format.view, usage)
        } else {
            let mut usage = TextureUsages::RENDER_ATTACHMENT;
            usage.set(TextureUsages::TEXTURE_BINDING, can_read_samples(&context.device));
            context.multisampled_texture(size, format.view, usage, samples)
        };
        Ok(self.scene_view.insert(view).clone())
    }

    /// The scene, or the texture that [`copy_layer`](Self::copy_layer) will fill from it.
    pub fn readable_scene(&mut self, context: &Context, scene: &Layer) -> Result<Layer> {
        if scene.region.samples() > 1 {
            self.layer_copy = None;
            return resolve::check(&context.device, scene).map(|()| scene.clone());
        }
        let Layer { region, format } = scene;
        let must_copy = region.layer.is_some()
            && region.is_in_array()
            && context.device.adapter_info().backend == Backend::Gl;
        let usage = if must_copy { TextureUsages::COPY_SRC } else { TextureUsages::TEXTURE_BINDING };
        scene.check(&context.device, Role::Scene, TextureDimension::D2, usage)?;
        self.layer_copy.take_if(|copy| !must_copy || Region::from(&*copy).size != region.size);
        if !must_copy {
            return Ok(scene.clone());
        }
        let create = || {
            context.texture(region.size.extend(1), region.view.texture().format(), TextureUsages::COPY_DST)
        };
        Ok(Layer::new(&*self.layer_copy.get_or_insert_with(create), *format))
    }

    pub fn copy_layer(&self, encoder: &mut wgpu::CommandEncoder, scene: &Region) {
        if let (Some(copy), Some(z)) = (self.layer_copy.as_ref().map(TextureView::texture), scene.layer) {
            let origin = wgpu::Origin3d { z, ..wgpu::Origin3d::ZERO };
            let layer = wgpu::TexelCopyTextureInfo { origin, ..scene.view.texture().as_image_copy() };
            encoder.copy_texture_to_texture(layer, copy.as_image_copy(), copy.size());
        }
    }

    /// The output, through a view that is sure to have the `declared` format.
    ///
    /// A surface is often drawn to both with and without the `Srgb` suffix, and a view does not tell which it has.
    /// So a texture that allows both gets a new view. The new view is not cached: it would keep a surface alive.
    pub fn drawable_output(&mut self, context: &Context, output: Region, declared: Format) -> Result<Region> {
        let (device, texture) = (&context.device, output.view.texture());
        Layer { region: output.clone(), format: declared }.check_drawable(device, Role::Output)?;
        let (declared, found) = (declared.view, texture.format());
        let with_and_without = [found.add_srgb_suffix(), found.remove_srgb_suffix()];
        let Some(other) = with_and_without.into_iter().find(|format| *format != found) else {
            return Ok(output);
        };
        let kind = Some((texture.size(), texture.usage()));
        if (declared == found && self.single_format == kind)
            || texture.mip_level_count() > 1
            || output.is_in_array()
        {
            return Ok(output);
        }
        let usage = Some(TextureUsages::RENDER_ATTACHMENT);
        let view_as = |format| {
            let descriptor =
                wgpu::TextureViewDescriptor { format: Some(format), usage, ..Default::default() };
            catch(device, || texture.create_view(&descriptor))
        };
        // A browser would report the refusal too late, and as an error in its console.
        let can_ask = device.adapter_info().backend != Backend::BrowserWebGpu;
        if declared == found && can_ask && view_as(other).is_err() {
            self.single_format = kind;
            return Ok(output);
        }
        let mismatch = Error::FormatMismatch { role: Role::Output, declared, found };
        Ok(Region { view: view_as(declared).or(Err(mismatch))?, ..output })
    }

    pub fn bytes(&self) -> u64 {
        self.scene_view.iter().chain(&self.layer_copy).map(texture_bytes).sum()
    }
}
