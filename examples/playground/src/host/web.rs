//! In a browser, through the object that `web/page.js` hands over.

use eframe::egui;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlCanvasElement;

use super::{HdrCanvas, Outcomes};
use crate::app::{Playground, Start};
use crate::files::{EXTENSIONS, File};
use crate::inbox::{Arrival, Event, Inbox, Notice};
use crate::picture::Clock;
use crate::ui::Pointer;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method, getter, js_name = keptRecord)]
    fn kept_record(this: &Page) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = isRestart)]
    fn is_restart(this: &Page) -> bool;
    #[wasm_bindgen(method, getter, js_name = isForFingers)]
    fn is_for_fingers(this: &Page) -> bool;
    #[wasm_bindgen(method, getter)]
    fn link(this: &Page) -> String;
    #[wasm_bindgen(method, getter, js_name = prefersStill)]
    fn prefers_still(this: &Page) -> bool;
    #[wasm_bindgen(method, getter, js_name = wantsControls)]
    fn wants_controls(this: &Page) -> bool;

    #[wasm_bindgen(method)]
    fn connect(this: &Page, app: App, backend: &str);
    #[wasm_bindgen(method, js_name = deviceLost)]
    fn device_lost(this: &Page);
    #[wasm_bindgen(method, js_name = pickFiles)]
    fn pick_files(this: &Page, accept: &str);
    #[wasm_bindgen(method, js_name = saveFile)]
    fn save_file(this: &Page, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, catch)]
    async fn copy(this: &Page, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = addressOf)]
    fn address_of(this: &Page, link: &str) -> String;
    #[wasm_bindgen(method, js_name = setAddress)]
    fn set_address(this: &Page, link: &str);
    #[wasm_bindgen(method, js_name = keepFile)]
    fn keep_file(this: &Page, key: &str, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = keepRecord)]
    fn keep_record(this: &Page, record: &str, keys: Vec<String>);
    #[wasm_bindgen(method, js_name = keptFile)]
    fn kept_file(this: &Page, key: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = listControls)]
    fn list_controls(this: &Page, json: &str);
}

/// The page's way in.
#[wasm_bindgen]
pub struct App {
    inbox: Inbox,
    runner: eframe::WebRunner,
}

#[wasm_bindgen]
impl App {
    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(&self, name: String, bytes: Vec<u8>) {
        self.inbox.file(name, Ok(bytes), Arrival::Picked);
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, link: String) {
        self.inbox.send(Event::Link(link));
    }

    pub fn report(&self, failure: String) {
        self.inbox.failed(failure);
    }

    #[wasm_bindgen(js_name = reportRisk)]
    pub fn report_risk(&self, risk: String) {
        self.inbox.send(Event::Notice(Notice::AtRisk(risk)));
    }

    pub fn stop(&self) {
        self.runner.destroy();
    }
}

#[wasm_bindgen]
pub async fn start(canvas: HtmlCanvasElement, page: Page) -> Result<(), JsValue> {
    let runner = eframe::WebRunner::new();
    // The chain has dithered the picture already.
    let options =
        eframe::WebOptions { wgpu_options: super::wgpu_options(), dithering: false, ..Default::default() };
    let handle = runner.clone();
    let create = move |context: &eframe::CreationContext<'_>| {
        let (inbox, events) = Inbox::new(&context.egui_ctx);
        if let Some(state) = &context.wgpu_render_state {
            let backend = format!("{:?}", state.adapter.get_info().backend);
            page.connect(App { inbox: inbox.clone(), runner: handle }, &backend);
            on_device_lost(&state.device, page.clone());
        }
        if page.wants_controls() {
            context.egui_ctx.enable_accesskit();
        }
        let clock = if page.prefers_still() { Clock::Stopped } else { Clock::Running };
        let pointer = if page.is_for_fingers() { Pointer::Finger } else { Pointer::Mouse };
        let start = Start {
            link: page.link(),
            kept: page.kept_record(),
            is_restart: page.is_restart(),
            clock,
            pointer,
        };
        Ok(Box::new(Playground::new(context, Host { inbox, page }, events, start)?) as _)
    };
    runner.start(canvas, options, Box::new(create)).await
}

/// wgpu wants a callback that can be sent to another thread, which the page cannot be.
fn on_device_lost(device: &wgpu_bloom::wgpu::Device, page: Page) {
    thread_local!(static PAGE: std::cell::OnceCell<Page> = const { std::cell::OnceCell::new() });
    PAGE.with(|cell| _ = cell.set(page));
    device.set_device_lost_callback(|_, _| PAGE.with(|cell| _ = cell.get().map(Page::device_lost)));
}

pub struct Host {
    pub inbox: Inbox,
    page: Page,
}

impl Host {
    pub const HAS_ADDRESS: bool = true;

    pub fn open_dropped(&self, file: egui::DroppedFileHandle) {
        let inbox = self.inbox.clone();
        spawn_local(async move {
            inbox.file(file.path().display().to_string(), file.bytes_async().await, Arrival::Unasked)
        });
    }

    pub fn pick_files(&self) {
        self.page.pick_files(&EXTENSIONS.map(|extension| format!(".{extension}")).join(","));
    }

    pub fn save_file(&self, name: &str, bytes: &[u8], caveats: &[String]) {
        self.page.save_file(name, bytes);
        self.inbox.done_but(&format!("Downloading {name}."), caveats);
    }

    /// egui's own copy never tells whether it worked.
    pub fn copy(&self, text: String, outcomes: Outcomes) {
        let (inbox, page) = (self.inbox.clone(), self.page.clone());
        spawn_local(async move {
            match page.copy(&text).await {
                Ok(()) => inbox.done_but(outcomes.copied, &outcomes.caveats),
                Err(_) => inbox.failed(outcomes.refused),
            }
        });
    }

    pub fn address_of(&self, link: &str) -> String {
        self.page.address_of(link)
    }

    pub fn set_address(&self, link: &str) {
        self.page.set_address(link);
    }

    /// For a reload or a restart. The page passes over a file that it has already.
    pub fn keep(&self, record: &str, files: &[&File]) {
        files.iter().for_each(|file| self.page.keep_file(&file.key, &file.name, &file.bytes));
        self.page.keep_record(record, files.iter().map(|file| file.key.clone()).collect());
    }

    pub fn kept_file(&self, key: &str) -> Option<Vec<u8>> {
        self.page.kept_file(key)
    }

    /// A canvas has no elements, so the browser tests find each control in this list.
    pub fn list_controls(&self, output: &egui::FullOutput) {
        let Some(tree) = &output.platform_output.accesskit_update else { return };
        let describe = |(_, node): &(_, egui::accesskit::Node)| {
            let bounds = node.bounds()?;
            Some(serde_json::json!({
                "role": format!("{:?}", node.role()),
                "name": node.label().or(node.value())?,
                "value": node.numeric_value(),
                "text": node.value(),
                "isOn": node.toggled() == Some(egui::accesskit::Toggled::True),
                "box": { "x": bounds.x0, "y": bounds.y0, "width": bounds.width(), "height": bounds.height() },
            }))
        };
        self.page
            .list_controls(&serde_json::Value::from_iter(tree.nodes.iter().filter_map(describe)).to_string());
    }

    pub fn hdr_canvas(&self, context: &eframe::CreationContext<'_>) -> Option<HdrCanvas> {
        HdrCanvas::new(context)
    }
}
