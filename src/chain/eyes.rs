//! Tells apart the pictures that a host draws of one moment, and remembers each one's last camera.
//!
//! A moment lasts from one `advance` to the next. Its first render is of eye 0, and one from another scene or to another
//! part of the output is of eye 1. A render that repeats an earlier one, as for a screenshot, is of the same eye.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::camera::Camera;
use crate::effect::CameraMotion;
use crate::gpu::Region;

/// Any further picture of a moment counts as the last eye, so that what effects keep for each eye stays bounded.
const MOST_EYES: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Eyes {
    /// What each eye that has been drawn in this moment was drawn from and to.
    drawn: Vec<u64>,
    eyes: [Eye; MOST_EYES],
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Eye {
    pub index: usize,
    pub motion: CameraMotion,
    /// The camera of the frame before this one.
    pub last_camera: Option<Camera>,
    camera: Option<Camera>,
    is_cut_next: bool,
    was_repeated: bool,
}

impl Eyes {
    pub fn start_moment(&mut self) {
        self.drawn.clear();
    }

    pub fn cut(&mut self) {
        self.start_moment();
        self.eyes.fill(Eye { is_cut_next: true, ..Eye::default() });
    }

    /// The eye that this render is of. `output` is `None` for the host's own pass.
    pub fn draw(&mut self, scene: &Region, output: Option<&Region>, camera: Option<Camera>) -> Eye {
        // A window's texture changes on every frame, so only the place in it counts.
        let mut hasher = DefaultHasher::new();
        (scene.view.texture(), scene.origin, scene.layer).hash(&mut hasher);
        output.map_or_else(Default::default, |output| (output.origin, output.layer)).hash(&mut hasher);
        let places = hasher.finish();

        let repeated = self.drawn.iter().position(|earlier| *earlier == places);
        let index = repeated.unwrap_or(self.drawn.len().min(MOST_EYES - 1));
        if index == self.drawn.len() {
            self.drawn.push(places);
        }
        let eye = &mut self.eyes[index];
        // A frame is drawn once more for a screenshot, and keeps its motion. Any more often, and the clock is standing
        // still, as in a photo mode, where the camera may still move.
        if repeated.is_some() && eye.camera == camera && !eye.was_repeated {
            eye.was_repeated = true;
            return *eye;
        }
        let last_camera = eye.camera.filter(|last| camera.is_some_and(|now| now.has_shape_of(last)));
        let motion = match last_camera {
            _ if eye.is_cut_next => CameraMotion::Cut,
            Some(_) if last_camera != camera => CameraMotion::Moved,
            _ => CameraMotion::Still,
        };
        *eye = Eye { index, motion, last_camera, camera, ..Eye::default() };
        *eye
    }
}
