//! Files, the clipboard, the address, storage and an HDR surface: all that differs between a desktop and a browser.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
pub use native::{HdrCanvas, Host, run};

#[cfg(target_arch = "wasm32")]
mod hdr_canvas;
#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(target_arch = "wasm32")]
pub use {hdr_canvas::HdrCanvas, web::Host};

use std::sync::Arc;

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup};
use wgpu_bloom::wgpu;

/// eframe asks for textures of 8192 pixels, which is more than some phones have and less than a panorama.
fn wgpu_options() -> WgpuConfiguration {
    let mut options = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_setup {
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
            ..Default::default()
        });
    }
    options
}

/// What to say once it is known whether the clipboard took some text.
pub struct Outcomes {
    pub copied: &'static str,
    pub caveats: Vec<String>,
    pub refused: &'static str,
}
