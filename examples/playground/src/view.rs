//! The picture, drawn inside egui's own render pass with `prepare` and `composite`.

use std::sync::Arc;

use eframe::egui::{self, mutex::Mutex};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};
use wgpu_bloom::{PostChain, wgpu};

/// egui's callbacks outlive the frame's borrows, so they share the chain.
pub type SharedChain = Arc<Mutex<PostChain>>;

struct Draw {
    chain: SharedChain,
    scene: wgpu::TextureView,
    points: egui::Vec2,
}

impl CallbackTrait for Draw {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        screen: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        _: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let pixels = (self.points * screen.pixels_per_point).round();
        let prepared = self.chain.lock().prepare(encoder, &self.scene, [pixels.x as u32, pixels.y as u32]);
        prepared.expect("the playground made this scene for this chain");
        Vec::new()
    }

    fn paint(&self, _: egui::PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        self.chain.lock().composite(pass).expect("egui prepares before it paints");
    }
}

/// Fills `rect` with `scene`: through `before` left of the wipe, and through `after` right of it.
pub fn show(
    ui: &egui::Ui,
    rect: egui::Rect,
    scene: &wgpu::TextureView,
    [before, after]: [&SharedChain; 2],
    wipe: &mut f32,
) {
    let response = ui.interact(rect, egui::Id::unique("wipe"), egui::Sense::click_and_drag());
    if let Some(pointer) = response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos()
    {
        *wipe = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
    }
    // Both fill the same viewport; egui's scissor does the cutting.
    let (left, right) = rect.split_left_right_at_fraction(*wipe);
    for (chain, clip) in [(before, left), (after, right)] {
        let draw = Draw { chain: chain.clone(), scene: scene.clone(), points: rect.size() };
        ui.painter().with_clip_rect(clip).add(Callback::new_paint_callback(rect, draw));
    }

    let painter = ui.painter().with_clip_rect(rect);
    painter.vline(left.right(), rect.y_range(), (1.5, egui::Color32::WHITE));
    for (text, side, align) in
        [("no bloom", -8.0, egui::Align2::RIGHT_TOP), ("your chain", 8.0, egui::Align2::LEFT_TOP)]
    {
        painter.text(
            left.right_top() + egui::vec2(side, 8.0),
            align,
            text,
            Default::default(),
            egui::Color32::WHITE,
        );
    }
}
