//! Counts the moments, tells apart the pictures that a host draws of each, and remembers their cameras.
//!
//! The first render after an `advance` is of eye 0, and one from another scene or to another part of the output is of
//! eye 1. A render that repeats an earlier one is of the same eye.

use glam::UVec2;

use super::camera::Camera;
use crate::effect::{CameraMotion, Moment, Moments};
use crate::gpu::{Region, Submission, Submissions, hash_of};

/// Any further picture of a frame counts as the last eye, so that what effects keep for each eye stays bounded.
const MOST_EYES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Eyes {
    pub moment: Moment,
    /// Where each eye has been drawn since the last `advance`, and by which frames.
    drawn: [Option<(Places, Submissions)>; MOST_EYES],
    /// How many different pictures the host has drawn since the last `advance`, and in the frame before that.
    pictures: usize,
    usual_pictures: usize,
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

impl Sighting {
    /// Its camera, had that drawn a picture of the shape that a `later` one draws.
    fn seen_as(&self, later: Option<Camera>) -> Option<Camera> {
        Some(self.camera?.with_shape_of(later?))
    }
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
        let spot = |region: &Region| Spot {
            corner: (region.origin, region.layer),
            texture_size: Region::from(&region.view).size,
        };
        Self {
            scene_texture: hash_of(scene.view.texture()),
            scene: spot(scene),
            output: output.map(spot).unwrap_or_default(),
        }
    }

    fn repeats(&self, earlier: &Self) -> bool {
        let identity = |places: &Self| (places.scene_texture, places.scene.corner, places.output.corner);
        identity(self) == identity(earlier)
    }

    fn could_be_resize_of(&self, earlier: &Self) -> bool {
        let output_is_resized = self.output.texture_size != earlier.output.texture_size;
        let scene_is_resized = self.scene.texture_size != earlier.scene.texture_size;
        self.scene.corner == earlier.scene.corner
            && (output_is_resized || (scene_is_resized && self.output.corner == earlier.output.corner))
    }
}

impl Eyes {
    /// The next render is of eye 0.
    pub fn start_frame(&mut self) {
        self.drawn = Default::default();
        if self.pictures > 0 {
            self.usual_pictures = std::mem::take(&mut self.pictures);
        }
    }

    pub fn start_moment(&mut self) {
        self.start_frame();
        self.moment = self.moment.next();
    }

    pub fn cut(&mut self) {
        *self = Self { moment: self.moment.next(), has_been_cut: true, ..Self::default() };
    }

    /// The eye that a render between these places, and from this camera, is of.
    pub fn index_of(&self, places: &Places, camera: Option<Camera>) -> usize {
        // Textures of another size may be those of a second view, such as a mirror, which is a new eye. Or the window
        // may have been resized while the host calls no `advance`, which is none. A render is taken for a resize only if
        // the frame already has as many pictures as the last one had, and one of those has the same camera.
        let frame_is_whole = (1..=self.pictures).contains(&self.usual_pictures);
        let is_resized = |index: &usize| {
            frame_is_whole
                && self.places_of(*index).is_some_and(|earlier| places.could_be_resize_of(earlier))
                && self.sightings[*index]
                    .during(self.moment)
                    .is_some_and(|earlier| earlier.seen_as(camera) == camera)
        };
        let is_repeated =
            |index: &usize| self.places_of(*index).is_some_and(|earlier| places.repeats(earlier));
        let is_free = |index: &usize| self.places_of(*index).is_none();
        let eyes = || 0..MOST_EYES;
        eyes()
            .find(is_repeated)
            .or_else(|| eyes().find(is_resized))
            .or_else(|| eyes().find(is_free))
            .unwrap_or(MOST_EYES - 1)
    }

    /// How an eye has moved, if it is now behind this camera.
    pub fn eye(&self, index: usize, camera: Option<Camera>) -> Eye {
        let sightings = &self.sightings[index];
        let is_timeless = sightings
            .during(self.moment)
            .is_some_and(|earlier| earlier.is_timeless || earlier.seen_as(camera) != camera);
        let last = sightings.before(self.moment);
        let last_camera = last.and_then(|last| last.seen_as(camera)).filter(|_| !is_timeless);
        let motion = match last_camera {
            None if last.is_none() && self.has_been_cut => CameraMotion::Cut,
            Some(_) if last_camera != camera => CameraMotion::Moved,
            _ => CameraMotion::Still,
        };
        Eye { index, motion, last_camera, sighting: Sighting { camera, is_timeless } }
    }

    /// Notes a render. It counts only for as long as its `submission` does.
    pub fn note(&mut self, eye: Eye, places: Places, submission: &Submission) {
        let is_repeat = self.places_of(eye.index).map(|earlier| places.repeats(earlier));
        match &mut self.drawn[eye.index] {
            Some((_, by)) if is_repeat == Some(true) => *by = by.clone().and(submission),
            _ => {
                // If this eye's textures have been replaced, so have those of the eyes after it.
                if is_repeat == Some(false) {
                    self.drawn[eye.index..].fill(None);
                }
                self.drawn[eye.index] = Some((places, Submissions::new(submission)));
                self.pictures += 1;
            }
        }
        self.sightings[eye.index].write(self.moment, submission, |_| true, |_| eye.sighting);
    }

    fn places_of(&self, index: usize) -> Option<&Places> {
        let (places, by) = self.drawn[index].as_ref()?;
        by.any_counts().then_some(places)
    }
}
