//! Whether a frame will reach the GPU. It will not if the call fails, or if the host drops its encoder.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::wgpu::CommandEncoder;

/// Tells what has become of one frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Submission {
    is_abandoned: Arc<AtomicBool>,
}

impl Submission {
    /// Whether the frame has run, or still may.
    pub fn counts(&self) -> bool {
        !self.is_abandoned.load(Ordering::Relaxed)
    }
}

/// Travels with a frame, from its list of passes into the host's encoder. To drop it on the way abandons the frame.
#[derive(Debug, Default)]
pub(crate) struct Pending {
    pub submission: Submission,
    has_run: bool,
}

impl Pending {
    /// wgpu calls an encoder's callbacks once its work is done, and drops them uncalled if it is never submitted.
    pub fn hand_to(self, encoder: &mut CommandEncoder) {
        encoder.on_submitted_work_done(move || self.finish());
    }

    pub fn finish(mut self) {
        self.has_run = true;
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.submission.is_abandoned.store(!self.has_run, Ordering::Relaxed);
    }
}
