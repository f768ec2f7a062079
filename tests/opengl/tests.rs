//! OpenGL as a host may have it: a context of its own, as in GTK, or an old version.
#![cfg(all(test, target_os = "linux"))]

use std::process::Command;

use common::{Gpu, Picture};
use glam::Vec4;
use khronos_egl as egl;
use wgpu_bloom::wgpu::{self, TextureFormat::Rgba16Float};
use wgpu_bloom::{Custom, Error, PostChain, check_adapter};

/// From `EGL_MESA_platform_surfaceless`.
const SURFACELESS: egl::Enum = 0x31dd;

/// A device on a context that is current on this thread alone.
fn gpu_on_own_context() -> Gpu {
    // SAFETY: the system's libEGL is an EGL library. It is never unloaded, since wgpu keeps its functions.
    let egl = Box::leak(Box::new(unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.unwrap()));
    // SAFETY: this platform takes no native display.
    let display = unsafe { egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
    let display = display.unwrap();
    egl.initialize(display).unwrap();
    egl.bind_api(egl::OPENGL_ES_API).unwrap();
    let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT, egl::NONE];
    let config = egl.choose_first_config(display, &wanted).unwrap().unwrap();
    let context = egl.create_context(display, config, None, &[egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE]);
    egl.make_current(display, None, None, Some(context.unwrap())).unwrap();

    let load = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as _);
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor { backends: wgpu::Backends::empty(), ..descriptor });
    // SAFETY: the context stays current on this thread, which is the only one that the test uses the device on.
    let adapter = unsafe {
        instance.create_adapter_from_hal(
            wgpu::hal::gles::Adapter::new_external(load, Default::default()).unwrap(),
        )
    };
    Gpu::on(adapter, wgpu::Features::empty(), wgpu::Limits::downlevel_webgl2_defaults()).unwrap()
}

#[test]
fn a_custom_effect_draws_on_a_context_that_the_host_owns() {
    let gpu = gpu_on_own_context();
    let long_sum = vec!["color / 64.0"; 192].join(" + ");
    for result in ["3.0 * color", &long_sum] {
        let wgsl = format!("fn effect(uv: vec2f) -> vec4f {{ let color = input(uv); return {result}; }}");
        let mut post = PostChain::new(&gpu.device, Rgba16Float, Rgba16Float).unwrap();
        post.add(Custom::new("triple", &wgsl).unwrap());
        let scene = gpu.upload(&Picture::flat([2, 2], Vec4::splat(0.25)), Rgba16Float);
        let output = gpu.target([2, 2], Rgba16Float);
        gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
        assert_eq!(gpu.download(&output).unwrap()[[1, 1]], Vec4::splat(0.75));
    }
}

/// Mesa reads its version from the environment, so this test runs itself again for each one.
#[test]
fn a_version_that_has_compute_shaders_but_cannot_number_bindings_is_refused() {
    const VERSION: &str = "MESA_GL_VERSION_OVERRIDE";
    if let Ok(version) = std::env::var(VERSION) {
        let adapter = Gpu::adapter(Some(wgpu::Backends::GL)).unwrap();
        assert!(adapter.get_info().driver_info.starts_with(&version));
        assert_eq!(check_adapter(&adapter).err(), (*version < *"4.2").then_some(Error::LostBindings));
        return;
    }
    for version in ["3.3", "4.0", "4.1", "4.2"] {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.arg("cannot_number_bindings").env(VERSION, version).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.contains("1 passed"), "on {version}: {said}");
    }
}
