//! The Steam Deck's shader compiler: Mesa's RADV driver, on its null device. All `unsafe` is in this file.
//!
//! No Vulkan object is ever destroyed. There are a few dozen, and the process soon ends.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, OsString};

use anyhow::{Context, Result, ensure};
use ash::khr::pipeline_executable_properties as properties;
use ash::vk;

use crate::draw::Pipeline;
use crate::spirv::{Binding, BindingKind, Translation};

const ENVIRONMENT: [(&str, &str); 5] = [
    // The loader has two names for its list of drivers, and the newer one wins.
    ("VK_ICD_FILENAMES", MANIFEST),
    ("VK_DRIVER_FILES", MANIFEST),
    ("RADV_FORCE_FAMILY", "vangogh"),
    ("NODEVICE_SELECT", "1"),
    // The cache would start threads, and the environment could then not be put back.
    ("MESA_SHADER_CACHE_DISABLE", "true"),
];
const MANIFEST: &str = "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json";

/// A fragment shader, as the driver compiled it.
pub struct Compiled {
    pub assembly: String,
    /// The driver's intermediate form, as text.
    pub nir: String,
    /// The vector registers that it needs.
    pub registers: u64,
    pub bindings: Vec<Binding>,
}

pub struct Driver {
    _library: ash::Entry,
    device: ash::Device,
    properties: properties::Device,
}

impl Driver {
    /// Call it before any thread starts. The driver is chosen through the environment, which is put
    /// back afterwards so that wgpu finds the machine's own adapter.
    pub fn new() -> Result<Self> {
        let before = ENVIRONMENT.map(|(name, _)| (name, std::env::var_os(name)));
        set_environment(&ENVIRONMENT.map(|(name, value)| (name, Some(value.into()))))?;
        let driver = Self::open();
        set_environment(&before)?;
        driver.context("cannot start the RADV driver: install Debian 12's mesa-vulkan-drivers and libvulkan1")
    }

    fn open() -> Result<Self> {
        let app = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [properties::NAME.as_ptr()];
        let mut executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let mut rendering = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let wanted = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut executables)
            .push_next(&mut rendering);
        // SAFETY: the descriptions outlive the calls, and the library is kept for as long as the device.
        unsafe {
            let library = ash::Entry::load()?;
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&app), None)?;
            let adapter = *instance.enumerate_physical_devices()?.first().context("it has no null device")?;
            let device = instance.create_device(adapter, &wanted, None)?;
            Ok(Self { properties: properties::Device::new(&instance, &device), device, _library: library })
        }
    }

    pub fn compile(&self, pipeline: &Pipeline) -> Result<Compiled> {
        let vertex = Translation::new(&pipeline.vertex, naga::ShaderStage::Vertex)?;
        let fragment = Translation::new(&pipeline.fragment, naga::ShaderStage::Fragment)?;
        let vertex_name = CString::new(pipeline.vertex.entry_point.as_str())?;
        let fragment_name = CString::new(pipeline.fragment.entry_point.as_str())?;
        let stages = [
            self.stage(&vertex)?.stage(vk::ShaderStageFlags::VERTEX).name(&vertex_name),
            self.stage(&fragment)?.stage(vk::ShaderStageFlags::FRAGMENT).name(&fragment_name),
        ];
        let built = self.pipeline(&stages, self.layout(&fragment.bindings)?, pipeline.color_targets)?;
        let executable = self.fragment_executable(built)?;
        Ok(Compiled {
            assembly: self.text(&executable, c"Assembly")?,
            nir: self.text(&executable, c"NIR Shader(s)")?,
            registers: self.registers(&executable)?,
            bindings: fragment.bindings,
        })
    }

    fn stage(&self, translation: &Translation) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let code = vk::ShaderModuleCreateInfo::default().code(&translation.words);
        // SAFETY: naga wrote this SPIR-V from a module that it had validated.
        let module = unsafe { self.device.create_shader_module(&code, None)? };
        Ok(vk::PipelineShaderStageCreateInfo::default().module(module))
    }

    fn layout(&self, bindings: &[Binding]) -> Result<vk::PipelineLayout> {
        let describe = |binding: &Binding| {
            let kind = match binding.kind {
                BindingKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
                BindingKind::Sampler => vk::DescriptorType::SAMPLER,
                BindingKind::Texture => vk::DescriptorType::SAMPLED_IMAGE,
            };
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::FRAGMENT)
        };
        let bindings: Vec<_> = bindings.iter().map(describe).collect();
        let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the descriptions outlive the calls, and no two bindings share a number.
        unsafe {
            let sets = [self.device.create_descriptor_set_layout(&set, None)?];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            Ok(self.device.create_pipeline_layout(&layout, None)?)
        }
    }

    /// Every target is `Rgba16Float`. The hardware takes 8-bit colours as half floats too, and blends
    /// outside the shader, so neither changes the code.
    fn pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        layout: vk::PipelineLayout,
        color_targets: usize,
    ) -> Result<vk::Pipeline> {
        let target =
            vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        let targets = vec![target; color_targets];
        let formats = vec![vk::Format::R16G16B16A16_SFLOAT; color_targets];
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
            | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        let wanted = vk::GraphicsPipelineCreateInfo::default()
            .flags(flags)
            .stages(stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        // SAFETY: the descriptions outlive the call, and the layout was made from the shader's own bindings.
        let built =
            unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[wanted], None) };
        Ok(built.map_err(|(_, error)| error)?[0])
    }

    fn fragment_executable(&self, pipeline: vk::Pipeline) -> Result<vk::PipelineExecutableInfoKHR<'static>> {
        let which = vk::PipelineInfoKHR::default().pipeline(pipeline);
        // SAFETY: the pipeline is this device's.
        let all = unsafe { self.properties.get_pipeline_executable_properties(&which)? };
        let index = all.iter().position(|it| it.stages.contains(vk::ShaderStageFlags::FRAGMENT));
        let index = index.context("the pipeline has no fragment stage")?;
        Ok(vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index as u32))
    }

    fn registers(&self, executable: &vk::PipelineExecutableInfoKHR<'_>) -> Result<u64> {
        // SAFETY: the pipeline was built to capture statistics, and RADV gives every one as a `u64`.
        unsafe {
            let statistics = self.properties.get_pipeline_executable_statistics(executable)?;
            let registers = statistics.iter().find(|it| it.name_as_c_str() == Ok(c"VGPRs"));
            Ok(registers.context("the driver gave no count of registers")?.value.u64)
        }
    }

    fn text(&self, executable: &vk::PipelineExecutableInfoKHR<'_>, name: &CStr) -> Result<String> {
        // The first call gives the sizes, and the second fills the one buffer that is asked for.
        // SAFETY: the pipeline was built to capture these.
        let mut texts =
            unsafe { self.properties.get_pipeline_executable_internal_representations(executable)? };
        let text = texts.iter_mut().find(|it| it.name_as_c_str() == Ok(name));
        let text = text.with_context(|| format!("the driver gave no {name:?}"))?;
        let mut buffer = vec![0_u8; text.data_size + 1];
        text.p_data = buffer.as_mut_ptr().cast();

        let fill = self.properties.fp().get_pipeline_executable_internal_representations_khr;
        let mut count = texts.len() as u32;
        // SAFETY: `texts` has `count` entries, and each has a null pointer or a buffer of its `data_size`.
        unsafe { fill(self.device.handle(), executable, &mut count, texts.as_mut_ptr()).result()? };
        Ok(CStr::from_bytes_until_nul(&buffer)?.to_str()?.into())
    }
}

/// A variable with no value is removed.
fn set_environment(variables: &[(&str, Option<OsString>)]) -> Result<()> {
    let threads = std::fs::read_dir("/proc/self/task").context("RADV runs only on Linux")?.count();
    ensure!(threads == 1, "the RADV driver must be made before any thread starts");
    for (name, value) in variables {
        // SAFETY: this is the only thread, so nothing else can be reading the environment.
        unsafe {
            match value {
                Some(value) => std::env::set_var(name, value),
                None => std::env::remove_var(name),
            }
        }
    }
    Ok(())
}
