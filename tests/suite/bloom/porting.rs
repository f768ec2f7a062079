//! The manual's recipe for a hand-written mip chain, beside the benchmark's two such blooms.

use common::Picture;
use common::measure::{error, minus};
use common::scenes::Scene;
use glam::Vec3;
use wgpu_bloom::*;

use self::peer::{Filter, LEVELS, Peer, Settings};
use crate::support::*;

#[path = "../../../benches/by_hand/peer.rs"]
#[expect(dead_code, reason = "only the benchmark counts the passes")]
mod peer;

const SIZE: [u32; 2] = [1920, 1080];

/// Thirty panels of 2 to 10, each from 20 to 200 pixels on a side.
fn emitters(seed: u64) -> Picture {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut picture = Picture::flat(SIZE, grey(0.05));
    for _ in 0..30 {
        let hue = Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let light = hue / hue.max_element() * (2.0 + 8.0 * rng.f32());
        let panel = Picture::flat([0; 2].map(|_| rng.u32(20..200)), light.extend(1.0));
        picture.paste(SIZE.map(|side| rng.u32(0..side - 200)), &panel);
    }
    picture
}

/// The `radius` and the `falloff` in the manual's table.
fn from_the_manual() -> [f32; 2] {
    let start = format!("| {LEVELS} |");
    let row = include_str!("../../../docs/porting.md").lines().find_map(|line| line.strip_prefix(&start));
    let mut cells = row.unwrap().split('|');
    [0; 2].map(|_| cells.next().unwrap().trim().parse().unwrap())
}

#[test]
fn a_ported_mip_chain_keeps_its_glow() {
    let mut rig = Rig::new();
    let (gpu, [radius, falloff], intensity) = (rig.gpu.clone(), from_the_manual(), 0.1);
    let forge = gpu.download(&Scene::Forge.still(&gpu, SIZE)).unwrap();
    for (picture, threshold) in [(forge, 1.0), (emitters(1), 1.0), (emitters(2), 0.5)] {
        let view = gpu.upload(&picture, HALF);
        let strength = LEVELS as f32 * intensity;
        let bloom = Bloom { threshold, strength, falloff: [falloff; 3], ..plain(Kernel::Glare, radius) };
        let ours = rig.glow(bloom, &picture);
        for filter in [Filter::Jimenez, Filter::Dual] {
            let output = gpu.target(SIZE, HALF);
            let peer = Peer::new(&gpu, Settings { filter, threshold, strength: intensity }, &view, &output);
            gpu.submit(|encoder| peer.record(encoder, None));
            let theirs = minus(&gpu.download(&output).unwrap(), &picture);

            near!(error(&ours, &theirs), 0, 0.15, "beside {filter:?}");
        }
    }
}
