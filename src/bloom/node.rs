//! One bloom in a frame: its layers and textures, and the draws that lead up to its composite.
//! The pass has one of these, and a chain has one for each bloom in it.

use glam::{UVec2, Vec2, Vec3};

use super::ladder::Ladder;
use super::plan::Request;
use super::pyramid::Pyramid;
use super::ring::RING_TAPS;
use super::uniforms::{BloomUniform, BrightUniform};
use super::{Bloom, Composite, Kernel, Pipelines};
use crate::error::{Error, Result, Role};
use crate::gpu::{Bindings, Cost, Draw, Frame, HALF_FLOAT, Layer, Load, Region, Sink, Stage, Variant};
use crate::wgpu::{Device, TextureView};

/// Any wider, and a tap's position loses its fraction.
const WIDEST_ONE_PASS: f32 = 65536.0;

/// The glow alone, for a host's own final shader.
///
/// ```wgsl
/// let color = scene + gain * textureSample(view, linear_clamp, uv * uv_scale).rgb;
/// ```
///
/// That is [`Composite::Add`]. The rest of the composite (conserving, lens dirt, alpha, and radii
/// under a texel) is then the host's to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glow {
    /// `G` of [`Bloom`]'s formula, in `Rgba16Float`. Sample it bilinearly, clamped to the edge.
    /// The view changes with the size and the parameters, so compare it before reusing a bind group.
    pub view: TextureView,
    /// From the frame's UV to the view's. It is 1 unless the view overhangs a frame of odd size.
    pub uv_scale: [f32; 2],
    /// `strength · tint`
    pub gain: [f32; 3],
}

/// Where the one-pass ring's taps are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnePass {
    /// In the composite, which is then the only draw.
    Inline,
    /// In a draw of their own, to a full-size texture.
    Stored,
}

#[derive(Debug, Default)]
pub(crate) struct BloomNode {
    pub selective: Option<Layer>,
    pub dirt: Option<Layer>,
    /// From the last `draw`.
    pub glow: Option<Glow>,
    pyramid: Option<Pyramid>,
    one_pass: Option<TextureView>,
}

impl Clone for BloomNode {
    fn clone(&self) -> Self {
        Self { selective: self.selective.clone(), dirt: self.dirt.clone(), ..Self::default() }
    }
}

impl BloomNode {
    /// Checks the layers. `output` is the frame's last target, which none of them may be.
    pub fn check(&self, device: &Device, output: &Sink) -> Result<()> {
        for (layer, role) in [(&self.selective, Role::SelectiveSource), (&self.dirt, Role::LensDirt)] {
            let Some(layer) = layer else { continue };
            layer.check(device, role)?;
            if output.overwrites(layer) {
                return Err(Error::Aliased { role });
            }
        }
        Ok(())
    }

    /// Lists the draws that make the glow of `stage`'s source, and sets `stage` up to composite it.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        pipelines: &Pipelines,
        params: &Bloom,
        one_pass: OnePass,
        stage: &mut Stage,
    ) -> Result<()> {
        let params = params.mended();
        let light = self.selective.clone().unwrap_or_else(|| stage.source.clone());
        let gain = if light.region.is_empty() { Vec3::ZERO } else { params.gain() };
        let is_on = gain != Vec3::ZERO;
        let selective = self.selective.as_ref().filter(|_| is_on);
        let dirt =
            self.dirt.as_ref().filter(|dirt| is_on && params.dirt_amount != 0.0 && !dirt.region.is_empty());

        let radius = radius(&params, stage.scene_size, light.region.size);
        let mut uniform = BloomUniform {
            bright: BrightUniform::new(&params),
            light: light.uniform(),
            dirt: dirt.map(Layer::uniform).unwrap_or_default(),
            gain,
            dirt_amount: dirt.map_or(0.0, |_| params.dirt_amount),
            unspread: Vec3::ZERO,
            conserve: f32::from(params.composite == Composite::Conserve),
            glow_scale: Vec2::ONE,
            radius: radius.min(Vec2::splat(WIDEST_ONE_PASS)),
            selective: selective.is_some().into(),
            _padding: [0; 3],
        };
        stage.bindings.selective = selective.map(|layer| layer.region.view.clone());
        stage.bindings.dirt = dirt.map(|layer| layer.region.view.clone());
        stage.extra_reads = 1;

        stage.bindings.filtered = if light.region.is_empty() {
            None
        } else if params.kernel != Kernel::RingOnePass {
            self.one_pass = None;
            let ladder = Ladder { source: light.region.size, quality: params.quality };
            let request = Request { ladder, kernel: params.kernel, radius, falloff: params.falloff.into() };
            self.pyramid.take_if(|pyramid| pyramid.ladder() != ladder);
            // Held even while off, so that a glow which fades in does not allocate.
            let pyramid = self.pyramid.get_or_insert_with(|| Pyramid::new(frame.context, request));
            pyramid.replan(request);
            let base = UVec2::splat(ladder.base());
            uniform.glow_scale = ladder.extent(base) / ladder.size(base).as_vec2();
            uniform.unspread = pyramid.plan.unspread;
            is_on.then(|| pyramid.draw(frame, pipelines, &light, &params))
        } else if is_on && !light.format.is_filterable(&frame.context.device) {
            return Err(Error::NotFilterable { format: light.format.view });
        } else {
            self.pyramid = None;
            let texel = Region::from(&light.region.view).size.as_vec2().recip();
            let from_light = BloomUniform { glow_scale: texel, ..uniform };
            match one_pass {
                OnePass::Inline => {
                    (self.one_pass, uniform, stage.extra_reads) = (None, from_light, RING_TAPS);
                    is_on.then_some(light.region.view)
                }
                OnePass::Stored => is_on.then(|| self.store_one_pass(frame, pipelines, light, from_light)),
            }
        };

        let conserves_a_part = params.composite == Composite::Conserve && !params.everything_glows();
        let has_layers = stage.bindings.selective.is_some() || stage.bindings.dirt.is_some();
        if is_on && (has_layers || conserves_a_part || uniform.unspread != Vec3::ZERO) {
            stage.variant = Variant::Full;
        }
        let view = stage.bindings.filtered.clone().unwrap_or_else(|| frame.context.blank.clone());
        self.glow = Some(Glow { view, uv_scale: uniform.glow_scale.into(), gain: gain.into() });
        stage.uniforms[0] = frame.uniform(&[uniform]);
        Ok(())
    }

    fn store_one_pass(
        &mut self,
        frame: &mut Frame<'_>,
        pipelines: &Pipelines,
        light: Layer,
        uniform: BloomUniform,
    ) -> TextureView {
        let size = light.region.size;
        self.one_pass.take_if(|view| Region::from(&*view).size != size);
        let view =
            self.one_pass.get_or_insert_with(|| frame.context.texture("wgpu-bloom glow", size, HALF_FLOAT));
        let uniform = frame.uniform(&[uniform]);
        frame.draws.push(Draw {
            label: "bloom one-pass ring",
            pipeline: pipelines.one_pass.clone(),
            uniforms: [0, uniform, 0],
            bindings: Bindings { filtered: Some(light.region.view), ..Default::default() },
            target: Some(Region::from(&*view)),
            load: Load::Replace,
            reads_per_pixel: RING_TAPS,
        });
        view.clone()
    }

    pub fn count_textures(&self, cost: &mut Cost) {
        cost.hold(self.pyramid.iter().flat_map(|pyramid| pyramid.textures.values()).chain(&self.one_pass));
    }
}

/// The radius along each axis, in pixels of the texture that gives the light.
fn radius(params: &Bloom, scene: UVec2, light: UVec2) -> Vec2 {
    let scale =
        params.reference_height.map_or(1.0, |height| (scene.y as f32 / height).min(scene.y as f32 * 1e3));
    params.radius * scale * Vec2::new(params.stretch, 1.0) * light.as_vec2() / scene.as_vec2()
}
