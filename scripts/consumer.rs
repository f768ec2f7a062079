// A host for the README's two recipes, which test-package appends as `recipe_1` and `recipe_2`.
// Each draws a grey frame with one light at the top.

use wgpu::{TextureFormat, TextureUsages, util::DeviceExt};

const WIDTH: usize = 256;
const HEIGHT: usize = 144;
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: WIDTH as u32, height: HEIGHT as u32, depth_or_array_layers: 1 };
const SCREEN: TextureFormat = TextureFormat::Rgba8UnormSrgb;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let surface = wgpu::SurfaceConfiguration {
        usage: TextureUsages::RENDER_ATTACHMENT,
        format: SCREEN,
        color_space: Default::default(), // since wgpu 30
        width: SIZE.width,
        height: SIZE.height,
        present_mode: Default::default(),
        desired_maximum_frame_latency: 2,
        alpha_mode: Default::default(),
        view_formats: Vec::new(),
    };
    let frame = |format, grey: &[u8], light: &[u8]| {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: SIZE,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None, // since wgpu 31
        };
        let mut pixels = vec![grey; WIDTH * HEIGHT];
        pixels[WIDTH / 2] = light;
        let texture = device.create_texture_with_data(&queue, &descriptor, Default::default(), &pixels.concat());
        texture.create_view(&Default::default())
    };
    let output = frame(SCREEN, &[0; 4], &[0; 4]);

    // Returns the green of the first pixel, and of one near the light.
    let finish = |mut encoder: wgpu::CommandEncoder| {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: None, size: 4 * WIDTH as u64, usage, mapped_at_creation: false };
        let buffer = device.create_buffer(&descriptor);
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(output.texture().as_image_copy(), destination, wgpu::Extent3d { height: 1, ..SIZE });
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..);
        let bytes = bytes.unwrap(); // since wgpu 30
        [1, 4 * (WIDTH / 2 + 1) + 1].map(|at| bytes[at])
    };

    let mut encoder = device.create_command_encoder(&Default::default());
    let scene = frame(SCREEN, &[30; 4], &[255; 4]);
    recipe_1::each_frame(&mut recipe_1::once(&device, &surface)?, &mut encoder, &scene, &output)?;
    let [far, near] = finish(encoder);
    println!("2D: byte {far} far from the light, and {near} beside it");
    assert!(far == 30 && near > 50);

    // In half floats, a wall of 0.25 and a lamp of 16.
    let mut encoder = device.create_command_encoder(&Default::default());
    let scene = frame(TextureFormat::Rgba16Float, &[0x00, 0x34].repeat(4), &[0x00, 0x4c].repeat(4));
    recipe_2::each_frame(&mut recipe_2::once(&device, &surface)?, 0.016, &mut encoder, &scene, &output)?;
    let [far, near] = finish(encoder);
    println!("3D: byte {far} far from the light, and {near} beside it");
    assert!((80..200).contains(&far) && near > far + 30);
    Ok(())
}
