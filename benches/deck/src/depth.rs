//! The depth buffers and cameras of the rows whose cost depends on them.

use anyhow::Result;
use common::scenes::{DEPTH_FORMAT, FORMAT, Painter, Scene, Viewpoint};
use common::{Gpu, Picture};
use glam::{Mat4, UVec2, Vec4};

/// These passes decide how far later ones look. So they are run in full, where other passes have a stand-in.
pub const STEERING_PASSES: [&str; 11] = [
    "halve",
    "find_radii",
    "split",
    "gather_coarse",
    "gather_fine",
    "find_ground",
    "spread_ground",
    "fill_ground",
    "find_motion",
    "widest_in_tile",
    "widest_near_tile",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// The villa from [`Viewpoint::IN_THE_ROOM`].
    Villa,
    /// Everything is this many metres away.
    Wall(f32),
}

impl Depth {
    pub fn picture(self, gpu: &Gpu, size: UVec2) -> Result<Picture> {
        if let Self::Wall(distance) = self {
            let projection = Mat4::from_cols_array_2d(&Viewpoint::IN_THE_ROOM.projection());
            let depth = projection.project_point3([0.0, 0.0, distance].into()).z;
            return Ok(Picture::flat(size.into(), Vec4::splat(depth)));
        }
        let [color, depth] = [FORMAT, DEPTH_FORMAT].map(|format| gpu.target(size.into(), format));
        let mut painter = Painter::new(&gpu.device, Scene::Villa);
        painter.viewpoint = Some(Viewpoint::IN_THE_ROOM);
        gpu.submit(|encoder| painter.draw_with_depth(encoder, [&color, &depth], 0.0));
        gpu.download(&depth)
    }
}
