//! Counts the moments, tells apart the pictures that a host draws of each, and remembers their cameras.
//!
//! The first render after an `advance` is of eye 0, and one from another scene or to another part of the output is of
//! eye 1. A render that repeats an earlier one is of the same eye.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::UVec2;

use super::camera::Camera;
use crate::effect::{CameraMotion, Moment, Moments};
use crate::gpu::{Region, Submission};

/// Any further picture of a frame counts as the last eye, so that what effects keep for each eye stays bounded.
const MOST_EYES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Eyes {
    pub moment: Moment,
    /// The eye that was drawn last, for a screenshot.
    pub latest: usize,
    /// Where each eye has been drawn since the last `advance`.
    drawn: [Option<(Places, Submission)>; MOST_EYES],
    sightings: [Moments<Sighting>; MOST_EYES],
    has_been_cut: bool,
}

/// One eye, in one render.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    pub index: usize,
    pub motion: CameraMotion,
    /// The camera that its motion starts from.
    pub last_camera: Option<Camera>,
    sighting: Sighting,
}

#[derive(Clone, Copy, Debug)]
struct Sighting {
    camera: Option<Camera>,
    /// The camera has moved while the clock stood still, as in a photo mode. No shutter sees such a move.
    is_timeless: bool,
}

/// What a render is from and to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Places {
    /// A hash, since to hold the texture would keep it alive. A window's texture changes on every frame, so only the
    /// scene's tells anything.
    scene_texture: u64,
    scene: Spot,
    output: Spot,
}

#[derive(Clone, Copy, Debug, Default)]
struct Spot {
    corner: (UVec2, Option<u32>),
    texture_size: UVec2,
}

impl Places {
    /// `output` is `None` for the host's own pass.
    pub fn new(scene: &Region, output: Option<&Region>) -> Self {
        let mut hasher = DefaultHasher::new();
        scene.view.texture().hash(&mut hasher);
        let spot = |region: &Region| Spot {
            corner: (region.origin, region.layer),
            texture_size: Region::from(&region.view).size,
        };
        Self {
            scene_texture: hasher.finish(),
            scene: spot(scene),
            output: output.map(spot).unwrap_or_default(),
        }
    }

    fn repeats(&self, earlier: &Self) -> bool {
        let identity = |places: &Self| (places.scene_texture, places.scene.corner, places.output.corner);
        identity(self) == identity(earlier)
    }

    /// A window can be resized while the clock stands still. Its new textures are then no new eye.
    fn is_resize_of(&self, earlier: &Self) -> bool {
        let [scene_is_resized, output_is_resized] =
            [(self.scene, earlier.scene), (self.output, earlier.output)]
                .map(|(now, earlier)| now.texture_size != earlier.texture_size);
        scene_is_resized
            && self.scene.corner == earlier.scene.corner
            && (self.output.corner == earlier.output.corner || output_is_resized)
    }
}

impl Eyes {
    /// The next render is of eye 0.
    pub fn start_frame(&mut self) {
        self.drawn = Default::default();
    }

    pub fn start_moment(&mut self) {
        self.start_frame();
        self.moment = self.moment.next();
    }

    pub fn cut(&mut self) {
        *self = Self { moment: self.moment.next(), has_been_cut: true, ..Self::default() };
    }

    /// The eye that a render between these places is of.
    pub fn index_of(&self, places: &Places) -> usize {
        let find = |is_it: fn(&Places, &Places) -> bool| {
            (0..MOST_EYES).find(|index| self.places_of(*index).is_some_and(|earlier| is_it(places, earlier)))
        };
        let first_free = || (0..MOST_EYES).find(|index| self.places_of(*index).is_none());
        find(Places::repeats)
            .or_else(|| find(Places::is_resize_of))
            .or_else(first_free)
            .unwrap_or(MOST_EYES - 1)
    }

    /// How an eye has moved, if it is now behind this camera.
    pub fn eye(&self, index: usize, camera: Option<Camera>) -> Eye {
        let sightings = &self.sightings[index];
        let as_if_shaped_alike = |earlier: &Sighting| Some(earlier.camera?.with_shape_of(camera?));
        let is_timeless = sightings
            .during(self.moment)
            .is_some_and(|earlier| earlier.is_timeless || as_if_shaped_alike(earlier) != camera);
        let last = sightings.before(self.moment);
        let last_camera = last.and_then(as_if_shaped_alike).filter(|_| !is_timeless);
        let motion = match last_camera {
            None if last.is_none() && self.has_been_cut => CameraMotion::Cut,
            Some(_) if last_camera != camera => CameraMotion::Moved,
            _ => CameraMotion::Still,
        };
        Eye { index, motion, last_camera, sighting: Sighting { camera, is_timeless } }
    }

    /// Notes a render. It counts only for as long as its `submission` does.
    pub fn note(&mut self, eye: Eye, places: Places, submission: &Submission) {
        let earlier = self.places_of(eye.index).copied();
        if earlier.is_some_and(|earlier| places.is_resize_of(&earlier)) {
            // The other eyes' textures have been replaced too.
            self.drawn[eye.index..].fill(None);
        }
        if earlier.is_none_or(|earlier| !places.repeats(&earlier)) {
            self.drawn[eye.index] = Some((places, submission.clone()));
        }
        self.sightings[eye.index].write(self.moment, submission, |_| eye.sighting);
        self.latest = eye.index;
    }

    fn places_of(&self, index: usize) -> Option<&Places> {
        self.drawn[index].as_ref().filter(|(_, submission)| submission.counts()).map(|(places, _)| places)
    }
}
