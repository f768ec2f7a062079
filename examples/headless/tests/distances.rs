//! An OpenEXR file's distances.

use std::io::Cursor;

use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};

use super::run;

/// Stripes that are one pixel wide. The top half is 5 away, which is where the default lens focuses.
fn stripes(channel: &str, bottom: f32) -> Vec<u8> {
    let channels =
        SpecificChannels::build().with_channel("R").with_channel("G").with_channel("B").with_channel(channel);
    let pixel = |Vec2(x, y): Vec2<usize>| {
        let light = (x % 2) as f32;
        (light, light, light, if y < 270 { 5.0 } else { bottom })
    };
    let mut bytes = Cursor::new(Vec::new());
    Image::from_channels((32, 540), channels.with_pixel_fn(pixel)).write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn the_z_channel_is_the_distance_that_a_lens_focuses_by() {
    for (channel, bottom, right) in [
        ("Z", 50.0, 0.5),
        ("Z", 5.0, 1.0),
        ("Z", -5.0, 1.0),
        ("ViewLayer.Depth.Z", 1e10, 0.5),
        ("Z", f32::INFINITY, 0.5),
        ("Z", 0.0, 0.5),
        ("HAZ", 50.0, 1.0),
    ] {
        let shown =
            run("in.exr", Some(&stripes(channel, bottom)), "out.exr", "--chain depth-of-field").unwrap();
        let [top, low] = [100, 400].map(|y| shown.to_rgb32f().get_pixel(15, y)[0]);
        assert!(top == 1.0 && (low - right).abs() < 0.01, "{top} and {low} for {bottom} in {channel}");
    }
}
