//! Lists one frame's draws: for each run, its effects' passes and then one full-size draw.

use super::Options;
use super::fuse::Run;
use super::link::Link;
use super::stage::{AlphaStep, Planned, Sink, Stage};
use crate::effect::{Change, Footprint, Frame, FrameBuilder, Reads};
use crate::error::Result;
use crate::gpu::{HALF_FLOAT, Image, Transparency};

/// What an effect's passes may read.
struct Inputs {
    /// The run's source, and the exposure that it has yet to get.
    picture: (Image, Option<Image>),
    /// The same, from before the glows that were last added to it.
    lights: (Image, Option<Image>),
    scene_exposure: Option<Image>,
}

/// Lists the draws that take `scene` through the runs to `output`.
pub(super) fn plan(
    builder: &mut FrameBuilder<'_>,
    links: &mut [Link],
    runs: &[Run<'_>],
    scene: Image,
    output: &Sink,
    options: Options,
) -> Result<()> {
    let covers = links.iter().any(|link| link.effect.share() > 0.0 && link.effect.inner.covers_glow());
    let last_alpha = match (output.target.transparency, covers) {
        (Transparency::Opaque, false) => AlphaStep::Opaque,
        (Transparency::Masked, false) => AlphaStep::Masked,
        (Transparency::Masked | Transparency::Straight, _) => AlphaStep::Straight,
        _ => AlphaStep::Covering,
    };
    let mut inputs = Inputs { picture: (scene.clone(), None), lights: (scene, None), scene_exposure: None };
    let mut source_glow = None;
    for (index, run) in runs.iter().enumerate() {
        let effects = plan_effects(builder, links, run, &mut inputs, output)?;
        let source = inputs.picture.0.clone();
        let mut stage = Stage { run, effects, source, source_glow, options, alpha: last_alpha };
        if index + 1 == runs.len() {
            return stage.draw_last(builder, output);
        }

        // The picture is scaled as late as it can be.
        let is_scaled = run.members.iter().any(|member| member.properties.counts_output_pixels);
        let size = if is_scaled { builder.info.output_size } else { stage.source.size().into() };
        let has_glow = stage.source_glow.is_some() || run.members.iter().any(|it| it.change == Change::Glow);
        let mut draw = |alpha| {
            let image = builder.pool.take(builder.context, size, HALF_FLOAT)?;
            stage.alpha = alpha;
            stage.draw(builder, &Sink::image(&image, HALF_FLOAT.into()), None).map(|()| image)
        };
        let is_opaque = last_alpha == AlphaStep::Opaque;
        inputs.picture = (draw(if is_opaque { AlphaStep::Opaque } else { AlphaStep::Premultiplied })?, None);
        source_glow = (has_glow && !is_opaque).then(|| draw(AlphaStep::GlowAlone)).transpose()?;
        if run.members.iter().any(|member| member.change == Change::Any) {
            inputs.lights = inputs.picture.clone();
        }
    }
    Ok(())
}

fn plan_effects(
    builder: &mut FrameBuilder<'_>,
    links: &mut [Link],
    run: &Run<'_>,
    inputs: &mut Inputs,
    output: &Sink,
) -> Result<Vec<Planned>> {
    let mut planned: Vec<Planned> = Vec::new();
    for member in &run.members {
        let index = member.index;
        links[index].check_textures(&builder.context.device, output.region.as_ref())?;
        let Link { effect, textures, .. } = &mut links[index];
        let textures = textures.iter().map(|(name, layer, _)| (name.as_str(), layer)).collect();
        let (shaders, weight) = (&effect.inner.shaders(), effect.share());
        let (picture, exposure) =
            if member.reads == Reads::Lights { &mut inputs.lights } else { &mut inputs.picture };
        let (scene_exposure, has_read_picture) = (inputs.scene_exposure.clone(), Default::default());
        let mut frame =
            Frame { builder, shaders, textures, picture, exposure, scene_exposure, weight, has_read_picture };
        let Some(args) = effect.inner.plan(&mut frame)? else { continue };

        let mut own = Planned { index, args, weight, cross_fade: 1.0 };
        if member.change == Change::Exposure {
            inputs.lights = inputs.picture.clone();
            inputs.scene_exposure = inputs.picture.1.clone();
            // Later passes apply an exposure too, so it fades itself.
            own.weight = 1.0;
        }
        if let Some(last) = planned.last().filter(|last| can_cross_fade(links, run, last.index, index)) {
            own.cross_fade = weight / (last.weight + weight);
            own.weight = (last.weight + weight).min(1.0);
        }
        planned.push(own);
    }
    Ok(planned)
}

/// Whether two effects of a run are alternatives, which can both be given one input. A warp cannot.
fn can_cross_fade(links: &[Link], run: &Run<'_>, earlier: usize, later: usize) -> bool {
    let mut members = run.members.iter().filter(|member| (earlier..=later).contains(&member.index));
    members.all(|member| member.properties.footprint == Footprint::Pointwise)
        && links[earlier].effect.kind() == links[later].effect.kind()
        && links[earlier + 1..=later].iter().all(|link| link.effect.cross_fades)
}
