//! A multisampled scene. The hardware resolves it to the plain mean of its samples, which the glows and the meter
//! read, so that a small light keeps its energy. For a draw with a tone curve, `resolve.wgsl` resolves it again.

use glam::UVec2;

use crate::effect::{Args, Light, Shader, shader};
use crate::error::{Error, Result, Role};
use crate::gpu::{Context, Image, Layer, PassList, Region, Resolve, texture_bytes};
use crate::wgpu::{self, Backend, TextureDimension, TextureFormatFeatureFlags, TextureUsages, TextureView};

pub(super) fn shader() -> Shader {
    shader!("chain/resolve")
}

/// Whether a shader on this device can read a texture's samples.
pub(super) fn can_read_samples(device: &wgpu::Device) -> bool {
    device.adapter_info().backend != Backend::Gl
}

/// The scene's plain mean.
#[derive(Debug, Default)]
pub(super) struct Resolved(Option<TextureView>);

impl Resolved {
    /// What the scene will be resolved to. `None` if the scene has one sample.
    pub fn prepare(&mut self, context: &Context, scene: &Layer) -> Result<Option<Layer>> {
        let (device, texture) = (&context.device, scene.region.view.texture());
        let size = UVec2::new(texture.width(), texture.height());
        self.0.take_if(|view| texture.sample_count() == 1 || Region::from(&*view).size != size);
        if texture.sample_count() == 1 {
            return Ok(None);
        }
        scene.check_with_any_samples(
            device,
            Role::Scene,
            TextureDimension::D2,
            TextureUsages::RENDER_ATTACHMENT,
        )?;
        let format = scene.format.view;
        if !format
            .guaranteed_format_features(device.features())
            .flags
            .contains(TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE)
        {
            return Err(Error::Multisampled { role: Role::Scene });
        }
        let create = || context.texture(size.extend(1), format, TextureUsages::RENDER_ATTACHMENT);
        let view = self.0.get_or_insert_with(create).clone();
        Ok(Some(Layer { region: Region { view, layer: None, ..scene.region }, format: scene.format }))
    }

    pub fn of(&self, scene: &Region) -> Option<Resolve> {
        self.0.clone().map(|mean| Resolve { samples: scene.view.clone(), mean })
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(texture_bytes).sum()
    }
}

/// The scene, if it has samples that a shader can read, and that may be bright enough to need weights.
pub(super) fn readable_samples(device: &wgpu::Device, scene: &Layer) -> Option<Layer> {
    let texture = scene.region.view.texture();
    let is_readable = can_read_samples(device) && texture.usage().contains(TextureUsages::TEXTURE_BINDING);
    let holds_light = scene.format.codes().is_none() && !scene.format.shader_converts();
    (texture.sample_count() > 1 && is_readable && holds_light).then(|| scene.clone())
}

/// Lists the weighted resolve, to an image like the plain `mean`'s. The curve multiplies the light by `curve_gain`.
pub(super) fn draw_for_curve(
    list: &mut PassList<'_>,
    samples: &Layer,
    mean: &Light,
    curve_gain: f32,
) -> Result<Image> {
    let Region { view, origin, size, .. } = &mean.image.layer.region;
    let mut image = list.pool.take(list.context, Region::from(view).size, samples.format);
    (image.layer.region.origin, image.layer.region.size) = (*origin, *size);

    let count = samples.region.view.texture().sample_count();
    // The shader reads the pixel that it draws, so it needs no rectangle.
    let whole_scene = Image::from(Layer::new(&samples.region.view, samples.format));
    let args = (Args::new().image("scene", &whole_scene).image("exposure", &mean.exposure).reads(count))
        .value("curve_gain", curve_gain)
        .value("samples", count);
    let pass = args.pass(list, &[shader()], "resolve", &image)?;
    list.passes.push(pass);
    Ok(image)
}
