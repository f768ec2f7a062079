//! Every effect alone, through each way in, on a small frame and on a large one.

use anyhow::Result;
use common::Gpu;
use common::bench::{Track, Way, race_over};
use common::scenes::{DEPTH_FORMAT, FORMAT, Scene};
use wgpu_bloom::*;

use crate::brightening_lut;
use crate::depth::{running, villa_depth};

pub fn print(gpu: &Gpu) -> Result<()> {
    print_at(gpu, [640, 360], 9)?;
    // On a software rasteriser, one frame of the slowest effect takes seconds.
    print_at(gpu, [3840, 2160], 1)
}

/// Each effect at its defaults, or with one change where those would leave it nothing to do.
fn working_effects() -> Result<Vec<AnyEffect>> {
    let mut effects = AnyEffect::built_in();
    for effect in &mut effects {
        match effect.kind() {
            "exposure" => *effect = Exposure::AUTO.into(),
            "grade" => *effect = Grade::WARM.into(),
            "lut" => *effect = brightening_lut()?.into(),
            "fade" => effect.set("amount", 0.3)?,
            _ => {}
        }
    }
    Ok(effects)
}

fn print_at(gpu: &Gpu, size: [u32; 2], frames_per_run: usize) -> Result<()> {
    let (track, depth) = (Track::new(gpu, size)?, villa_depth(gpu, size));
    let small_scene = Scene::Harbour.still(gpu, size.map(|side| side * 2 / 3));
    let ways = [
        (Way::Render(&track.scene), Scaling::Linear),
        (Way::HostPass(&track.scene), Scaling::Linear),
        (Way::InPlace(&track.scene), Scaling::Linear),
        (Way::Render(&small_scene), Scaling::Linear),
        (Way::Render(&small_scene), Scaling::Lanczos),
    ];
    println!("\n| At {}p, ms | `render` | `prepare` | In place | From 2/3 size | By `Lanczos` |", size[1]);
    println!("|---|--:|--:|--:|--:|--:|");
    let alone = |effect: AnyEffect| (effect.kind(), Look::default().with(effect));
    for (name, look) in
        [("none", Look::default())].into_iter().chain(working_effects()?.into_iter().map(alone))
    {
        let mut contestants = Vec::new();
        for (way, scaling) in ways {
            let mut post = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
            post.set_look(&look);
            post.set_scaling(scaling);
            post.set_depth(Some(Layer::new(&depth, DEPTH_FORMAT)));
            contestants.push(track.each_frame(post, way, FORMAT, running()));
        }
        print!("| {name} |");
        for runs in race_over(frames_per_run, &mut contestants)? {
            print!(" {:.1} |", runs.of(|run| run.gpu).median);
        }
        println!();
    }
    Ok(())
}
