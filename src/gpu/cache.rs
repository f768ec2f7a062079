//! Keeps the pipelines that have been built. Each module is parsed once for all of its entry points.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{MutexGuard, PoisonError};

use super::pipeline::{build, parse};
use super::{Context, EntryPoint, Pipeline, Stack, Target, Write, catch};
use crate::error::{Error, Result};
use crate::wgpu;

/// The most modules that stay built. The one that was used longest ago makes room.
const MODULES_KEPT: usize = 512;
/// The same within one family, so that hot reloads do not pile up.
const VERSIONS_KEPT: usize = 8;

/// The WGSL of a module. Only `id` is asked for once the module is built.
pub(crate) trait Source {
    /// Equal for equal WGSL.
    fn id(&self) -> u64;
    /// Equal for the versions of one module that hot reloads make.
    fn family(&self) -> u64;
    fn label(&self) -> String;
    fn wgsl(&self) -> String;
    /// A module with nothing but the vertex shader, which all pipelines share.
    fn vertex_wgsl(&self) -> String;
    /// A user's WGSL may take a large stack to compile.
    fn has_users_wgsl(&self) -> bool;
}

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[derive(Debug, Default)]
pub(super) struct Cache {
    modules: HashMap<u64, Module>,
    vertex: Option<wgpu::ShaderModule>,
    /// How many pipelines have been asked for. It serves as a clock.
    requests: u64,
}

#[derive(Debug)]
struct Module {
    family: u64,
    /// The module, or why the backend refused it.
    raw: std::result::Result<wgpu::ShaderModule, String>,
    /// By entry point, target and way of writing. One that the backend refused is remembered too.
    pipelines: Vec<((String, Target, Write), Result<Pipeline>)>,
    last_request: u64,
}

impl Context {
    /// The pipeline for an entry point, if it has been built, or the reason why the backend refused it.
    pub fn built_pipeline(
        &self,
        source: &impl Source,
        entry_point: &EntryPoint<'_>,
    ) -> Option<Result<Pipeline>> {
        let Cache { modules, requests, .. } = &mut *self.cache();
        let module = modules.get_mut(&source.id())?;
        *requests += 1;
        module.last_request = *requests;
        let wanted = (entry_point.name, entry_point.target, entry_point.write);
        let found =
            module.pipelines.iter().find(|((name, target, write), _)| (&**name, *target, *write) == wanted);
        found.map(|(_, pipeline)| pipeline.clone())
    }

    /// The pipeline for an entry point. It is built on first use.
    pub fn pipeline(&self, source: &(impl Source + Sync), entry_point: &EntryPoint<'_>) -> Result<Pipeline> {
        if let Some(built) = self.built_pipeline(source, entry_point) {
            return built;
        }
        let Cache { modules, vertex, requests } = &mut *self.cache();
        let (device, label, family) = (&self.device, source.label(), source.family());
        // Parsing is all naga's work. Building calls the driver, and OpenGL may take calls from this thread alone.
        let [parse_stack, build_stack] = match device.adapter_info().backend {
            _ if !source.has_users_wgsl() => [Stack::Callers; 2],
            wgpu::Backend::Gl => [Stack::Large, Stack::LargeOnThisThread],
            _ => [Stack::Large; 2],
        };
        let vertex = &*vertex.get_or_insert_with(|| parse(device, "wgpu-bloom", source.vertex_wgsl()));
        *requests += 1;
        let module = modules.entry(source.id()).or_insert_with(|| {
            let raw = parse_stack.run(|| catch(device, || parse(device, &label, source.wgsl())));
            Module { family, raw: raw.and_then(|raw| raw), pipelines: Vec::new(), last_request: *requests }
        });
        let built = module.raw.clone().and_then(|raw| {
            build_stack.run(|| catch(device, || build(device, &label, [vertex, &raw], entry_point)))?
        });
        let pipeline = built.map_err(|refusal| Error::shader(&label, None, refusal));
        module
            .pipelines
            .push(((entry_point.name.into(), entry_point.target, entry_point.write), pipeline.clone()));

        evict_oldest(modules, VERSIONS_KEPT, |module| module.family == family);
        evict_oldest(modules, MODULES_KEPT, |_| true);
        pipeline
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Of the modules that `counts` picks, keeps only so many.
fn evict_oldest(modules: &mut HashMap<u64, Module>, kept: usize, counts: impl Fn(&Module) -> bool) {
    let mut requests: Vec<_> = modules.values().filter(|it| counts(it)).map(|it| it.last_request).collect();
    requests.sort_unstable();
    let evicted = &requests[..requests.len().saturating_sub(kept)];
    modules.retain(|_, module| !evicted.contains(&module.last_request));
}
