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
    fn counts(&self) -> bool {
        !self.is_abandoned.load(Ordering::Relaxed)
    }
}

/// The frames that have drawn one thing. It stands for as long as any of them counts, so a repeat that is dropped does
/// not undo the frame before it.
#[derive(Clone, Debug)]
pub(crate) struct Submissions {
    first: Submission,
    latest: Submission,
}

impl Submissions {
    pub fn new(submission: &Submission) -> Self {
        Self { first: submission.clone(), latest: submission.clone() }
    }

    /// Keeps only this one, and the earliest that still counts.
    pub fn and(self, latest: &Submission) -> Self {
        Self { first: if self.first.counts() { self.first } else { self.latest }, latest: latest.clone() }
    }

    pub fn any_counts(&self) -> bool {
        self.first.counts() || self.latest.counts()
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

    fn finish(mut self) {
        self.has_run = true;
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.submission.is_abandoned.store(!self.has_run, Ordering::Relaxed);
    }
}
