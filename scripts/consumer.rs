// A host for the README's code, which test-package appends: one white pixel must glow.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;

    // The descriptor differs between wgpu versions; 31 has one more field.
    let texture = |bytes: &[u8]| {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 64, height: 1, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        wgpu::util::DeviceExt::create_texture_with_data(&device, &queue, &descriptor, Default::default(), bytes)
    };
    let mut pixels = [[0; 4]; 64];
    pixels[32] = [255; 4];
    let (scene, output) = (texture(pixels.as_flattened()), texture(&[0; 256]));

    let mut encoder = device.create_command_encoder(&Default::default());
    each_frame(&mut once(&device, format)?, &mut encoder, &scene.create_view(&Default::default()), &output.create_view(&Default::default()))?;

    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 256, usage, mapped_at_creation: false });
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
    encoder.copy_texture_to_buffer(output.as_image_copy(), destination, output.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let bytes = buffer.get_mapped_range(..)?;
    assert!(bytes[4 * 34] > 40 && bytes[0] == 0, "no glow: {:?}", &bytes[..]);
    println!("two pixels from the light, the glow is byte {}", bytes[4 * 34]);
    Ok(())
}

