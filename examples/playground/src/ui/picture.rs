//! The picture in its place, with the wipe over it.

use eframe::egui::{
    self, Align2, Area, Color32, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2,
};
use wgpu_bloom::{Fit, Look};

use super::style;
use crate::app::Playground;
use crate::focus;
use crate::picture::{Clock, Shot};

const HOW_TO_FOCUS: &str = "Click to focus";

pub struct Wipe {
    pub is_shown: bool,
    /// From 0 on the left to 1 on the right.
    place: f32,
}

impl Default for Wipe {
    fn default() -> Self {
        Self { is_shown: true, place: 0.25 }
    }
}

pub fn show(ui: &mut Ui, app: &mut Playground) {
    app.update_source();
    // On whole pixels, so that egui copies the picture and does not resample it.
    let (space, density) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
    let (corner, limit) = ((space.min * density).ceil(), app.gpu.device.limits().max_texture_dimension_2d);
    let pixels = (space.max * density).floor() - corner;
    let placement =
        Fit::Contain.place(app.source.own_size(), [pixels.x, pixels.y].map(|side| (side as u32).min(limit)));
    if placement.size.contains(&0) {
        return;
    }
    let [origin, size] = [placement.origin, placement.size].map(|[x, y]| vec2(x as f32, y as f32));
    let rect = Rect::from_min_size(corner + origin, size) / density;

    app.source.scale(&app.gpu, app.document.work.stage.render_scale, placement.size);
    let mut seconds = 0.0;
    if app.clock == Clock::Running {
        // A tab that was hidden comes back where it left off.
        seconds = ui.input(|input| input.stable_dt).min(0.1);
        app.source.advance(&app.gpu, seconds);
        ui.ctx().request_repaint();
    }
    // A layer of its own, since over an HDR canvas only those get the pointer.
    let layer = Area::new(egui::Id::unique("wipe")).fixed_pos(rect.min).constrain(false).fade_in(false);
    layer.show(ui.ctx(), |ui| overlay(ui, rect, app));
    app.focuser.follow(ui.ctx(), &mut app.document);

    let (stage, wipe) = (app.document.work.stage, &app.ui.wipe);
    let shot = Shot {
        scene: app.source.view.clone(),
        depth: app.source.depth.clone(),
        is_hdr_scene: app.source.peak > 1.0,
        look: app.document.work.shown(),
        view: app.ui.view,
        scaling: stage.scaling,
        has_dirt: stage.has_dirt,
        display: app.screen.display,
        clock: app.clock,
        size: placement.size,
        wipe: if wipe.is_shown { (wipe.place * size.x).round() as u32 } else { 0 },
    };
    app.screen.show(ui, rect, &shot, seconds);
}

fn overlay(ui: &mut Ui, rect: Rect, app: &mut Playground) {
    let response = ui.allocate_rect(rect, Sense::click_and_drag()).accessible_name("The picture");
    // With a lens to focus, a click does that, and only a drag moves the wipe.
    let depth = app.source.depth.as_ref().filter(|_| focus::has_lens(&app.document.work));
    if let Some((depth, pointer)) = depth.zip(response.interact_pointer_pos()).filter(|_| response.clicked())
    {
        let uv = (pointer - rect.min) / rect.size();
        let is_on_bare_side = app.ui.wipe.is_shown && uv.x < app.ui.wipe.place;
        let look = if is_on_bare_side { Look::default() } else { app.document.work.shown() };
        if let Err(error) = app.focuser.aim(&look, depth, uv.into()) {
            app.host.inbox.failed(format!("Cannot focus: {error}"));
        }
    }
    let moves_wipe = depth.is_none() || (response.dragged() && !response.clicked());
    let can_focus = depth.is_some();
    let (painter, wipe) = (ui.painter().with_clip_rect(rect), &mut app.ui.wipe);
    if let Some(fault) = &app.screen.fault {
        let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(8.0)));
        inside.set_clip_rect(rect);
        let fault = style::shortened(fault, 400).split_whitespace().collect::<Vec<_>>().join(" ");
        style::banner(&mut inside, style::ERROR, |ui| ui.label(format!("The look cannot be drawn: {fault}")));
    } else if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect_filled(rect, 0, Color32::from_black_alpha(140));
        tag(&painter, rect.center(), Align2::CENTER_CENTER, "Drop an image, a look, a .cube or a .wgsl");
    } else if wipe.is_shown {
        if let Some(pointer) = response
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
            .interact_pointer_pos()
            .filter(|_| moves_wipe)
        {
            wipe.place = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
        }
        handle(&painter, rect, rect.lerp_inside([wipe.place, 0.5]));
    }
    if can_focus {
        let place = tag(&painter, rect.right_bottom() - vec2(12.0, 10.0), Align2::RIGHT_BOTTOM, HOW_TO_FOCUS);
        let label = ui.interact(place, ui.scope_id().with("how to focus"), Sense::hover());
        label.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Label, true, HOW_TO_FOCUS));
    }
}

/// Every part is both light and dark, so that it shows on any picture.
fn handle(painter: &Painter, rect: Rect, centre: Pos2) {
    let x = painter.round_to_pixel_center(centre.x);
    painter.vline(x, rect.y_range(), (3.0, Color32::from_black_alpha(200)));
    painter.vline(x, rect.y_range(), (1.0, Color32::WHITE));
    painter.circle(Pos2 { x, ..centre }, 12.0, Color32::from_gray(20), Stroke::new(1.5, Color32::WHITE));
    for side in [-1.0, 1.0] {
        let corners =
            [[3.0, -4.0], [8.0, 0.0], [3.0, 4.0]].map(|[dx, dy]| Pos2 { x, ..centre } + side * vec2(dx, dy));
        painter.add(egui::Shape::convex_polygon(corners.into(), Color32::WHITE, Stroke::NONE));
    }
    tag(painter, Pos2::new(x - 12.0, rect.top() + 10.0), Align2::RIGHT_TOP, "Before");
    tag(painter, Pos2::new(x + 12.0, rect.top() + 10.0), Align2::LEFT_TOP, "After");
}

fn tag(painter: &Painter, at: Pos2, align: Align2, text: &str) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), egui::FontId::proportional(13.0), Color32::WHITE);
    let rect = align.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(Vec2::new(5.0, 2.0)), 3, Color32::from_black_alpha(190));
    painter.galley(rect.min, galley, Color32::WHITE);
    rect
}
