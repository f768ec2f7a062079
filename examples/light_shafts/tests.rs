//! The effect against its formula, and in a look file.

use glam::{Vec2, Vec4, vec2};

use super::*;

const SIZE: [u32; 2] = [160, 90];
const SUN: Vec2 = vec2(40.0, 45.0);

#[test]
fn the_rays_give_their_formula_and_a_post_casts_a_shadow_in_them() -> Result<()> {
    let gpu = Gpu::new()?;
    let is_post = |at: Vec2| (50.0..90.0).contains(&at.x) && at.y > 46.0;
    let centre = |x, y| vec2(x as f32, y as f32) + 0.5;
    // The post is as bright as the sky, so only its depth tells them apart.
    let scene = gpu.upload(&Picture::flat(SIZE, Vec4::ONE), FORMAT);
    let depth = Picture::from_fn(SIZE, |x, y| Vec4::splat(if is_post(centre(x, y)) { 0.5 } else { 1.0 }));

    let shafts = LightShafts { strength: 1.0, sun: [0.25, 0.5], spread: 0.6, length: 0.9 };
    let mut post = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
    post.add(shafts);
    post.set_depth(Some(Layer::new(&gpu.upload(&depth, FORMAT), FORMAT)));
    post.set_camera(Viewpoint::IN_THE_ROOM.view(), Viewpoint::IN_THE_ROOM.projection());
    let output = gpu.target(SIZE, FORMAT);
    gpu.submit(|encoder| post.render(encoder, &scene, &output))?;
    let shown = gpu.download(&output)?;

    let source = |at: Vec2| (1.0 - at.distance(SUN) / 54.0).max(0.0).powi(2) * f32::from(!is_post(at));
    let added = |x, y| {
        let along = (0..1000u16).map(|step| centre(x, y).lerp(SUN, shafts.length * f32::from(step) / 1000.0));
        let right = along.map(source).sum::<f32>() / 1000.0;
        let added = shown[[x, y]].x - 1.0;
        assert!((added - right).abs() < 0.01, "{added} at {x}, {y}, and not {right}");
        added
    };
    assert!(added(100, 20) > 1.5 * added(100, 70));
    assert!(added(10, 10) > 0.2);
    Ok(())
}

#[test]
fn it_is_saved_in_a_look() -> Result<()> {
    Look::register::<LightShafts>();
    let look: Look = include_str!("look.json").parse()?;
    assert_eq!(look.get::<LightShafts>().map(|shafts| shafts.spread), Some(0.16));
    assert_eq!(look.to_json()?.parse::<Look>()?, look);
    Ok(())
}
