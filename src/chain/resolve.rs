//! The plain and the weighted mean of a multisampled scene's samples. `draw.rs` says which is used for what.

use crate::effect::{Args, Shader, shader};
use crate::error::{Error, Result, Role};
use crate::gpu::{Context, Format, Image, Layer, Pass, PassList, Pipeline, Region, Resource, Target, Write};
use crate::wgpu::{self, Backend, TextureDimension, TextureFormatFeatureFlags, TextureUsages};

fn shader() -> Shader {
    shader!("chain/resolve")
}

/// Whether a shader on this device can read a texture's samples.
pub(super) fn can_read_samples(device: &wgpu::Device) -> bool {
    device.adapter_info().backend != Backend::Gl
}

fn is_readable(device: &wgpu::Device, scene: &Layer) -> bool {
    can_read_samples(device) && scene.region.view.texture().usage().contains(TextureUsages::TEXTURE_BINDING)
}

/// Builds the pipelines that a scene of so many samples may need.
pub(super) fn compile(context: &Context, format: Format, samples: u32) {
    if can_read_samples(&context.device) {
        shader().build_passes(context, format);
    }
    _ = idle_pipeline(context, format, samples);
}

/// Checks a scene that has several samples.
pub(super) fn check(device: &wgpu::Device, scene: &Layer) -> Result<()> {
    scene.check_with_any_samples(
        device,
        Role::Scene,
        TextureDimension::D2,
        TextureUsages::RENDER_ATTACHMENT,
    )?;
    let features = scene.format.view.guaranteed_format_features(device.features());
    let can_resolve = features.flags.contains(TextureFormatFeatureFlags::MULTISAMPLE_RESOLVE);
    if can_resolve { Ok(()) } else { Err(Error::Multisampled { role: Role::Scene }) }
}

/// The scene with one sample for each pixel. If it has more, this lists the pass that takes their plain mean.
pub(super) fn mean(list: &mut PassList<'_>, scene: &Layer) -> Result<Image> {
    match scene.region.samples() {
        1 => Ok(scene.clone().into()),
        _ if is_readable(&list.context.device, scene) => in_shader(list, scene, "resolve", Args::new()),
        _ => in_hardware(list, scene),
    }
}

/// Whether the scene has samples that a shader can read, and that may be bright enough to need weights.
pub(super) fn can_weigh(device: &wgpu::Device, scene: &Layer) -> bool {
    let holds_light = scene.format.codes().is_none() && !scene.format.shader_converts();
    scene.region.samples() > 1 && is_readable(device, scene) && holds_light
}

/// Lists a resolve for a curve that multiplies the light by the `exposure` and by `curve_gain`.
pub(super) fn weighted(
    list: &mut PassList<'_>,
    scene: &Layer,
    exposure: Option<&Image>,
    curve_gain: f32,
) -> Result<Image> {
    let args = Args::new().image("exposure", exposure).value("curve_gain", curve_gain);
    in_shader(list, scene, "weighted_resolve", args)
}

/// A shader resolves the scene's rectangle alone.
fn in_shader(list: &mut PassList<'_>, scene: &Layer, entry: &'static str, args: Args) -> Result<Image> {
    let image = list.pool.take(list.context, scene.region.size, scene.format);
    let samples = scene.region.samples();
    let args = args.image("scene", &Image::from(scene.clone())).value("samples", samples).reads(samples);
    let pass = args.pass(list, &[shader()], entry, &image)?;
    list.passes.push(pass);
    Ok(image)
}

/// The hardware resolves only a whole texture, as a pass on it ends.
fn in_hardware(list: &mut PassList<'_>, scene: &Layer) -> Result<Image> {
    let Region { view, origin, size, .. } = &scene.region;
    let mut mean = list.pool.take(list.context, Region::from(view).size, scene.format);
    (mean.layer.region.origin, mean.layer.region.size) = (*origin, *size);

    let pipeline = idle_pipeline(list.context, scene.format, scene.region.samples())?;
    let pass = Pass::new("hardware resolve", pipeline, vec![Resource::Unused], Some(scene.region.clone()));
    list.passes.push(Pass { resolve_target: Some(mean.layer.region.view.clone()), ..pass });
    Ok(mean)
}

/// A draw that writes nothing. Qualcomm's Adreno drivers skip a pass that has no draw, and its resolve with it.
fn idle_pipeline(context: &Context, format: Format, samples: u32) -> Result<Pipeline> {
    let shader = shader!("chain/idle");
    let target = Target { samples, ..format.into() };
    shader.pipeline_for(context, &shader.interface().passes[0], target, Write::Nothing)
}
