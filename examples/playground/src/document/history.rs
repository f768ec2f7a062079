//! Undo and redo.

use super::{CardId, Work};

const MOST_STEPS: usize = 100;

/// Opening a card is no step, but going back to a step opens the card that was open then.
#[derive(Clone)]
pub struct Step {
    pub work: Work,
    pub open: Option<CardId>,
}

pub struct History {
    earlier: Vec<Step>,
    present: Step,
    later: Vec<Step>,
}

impl History {
    pub fn new(present: Step) -> Self {
        Self { earlier: Vec::new(), present, later: Vec::new() }
    }

    pub fn record(&mut self, work: &Work, open: Option<CardId>) {
        if *work == self.present.work {
            self.present.open = open;
            return;
        }
        self.earlier.push(std::mem::replace(&mut self.present, Step { work: work.clone(), open }));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_STEPS));
        self.later.clear();
    }

    /// For a change that makes no new step.
    pub fn present_work_mut(&mut self) -> &mut Work {
        &mut self.present.work
    }

    /// `work` may have edits that are not recorded yet.
    pub fn can_undo(&self, work: &Work) -> bool {
        !self.earlier.is_empty() || *work != self.present.work
    }

    pub fn can_redo(&self, work: &Work) -> bool {
        !self.later.is_empty() && *work == self.present.work
    }

    pub fn undo(&mut self) -> Option<Step> {
        self.later.push(std::mem::replace(&mut self.present, self.earlier.pop()?));
        Some(self.present.clone())
    }

    pub fn redo(&mut self) -> Option<Step> {
        self.earlier.push(std::mem::replace(&mut self.present, self.later.pop()?));
        Some(self.present.clone())
    }
}
