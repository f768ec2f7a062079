//! What reaches the playground between frames: from dialogs, the page and the GPU.

use std::sync::mpsc;

use eframe::egui;

pub enum Event {
    File {
        name: String,
        bytes: Vec<u8>,
        arrival: Arrival,
    },
    /// What follows the `#` of an address.
    Link(String),
    Notice(Notice),
    /// The GPU refused something, which a browser tells only later.
    Refused(String),
}

#[derive(Clone, Copy)]
pub enum Arrival {
    /// From the file picker that a button has opened.
    Picked,
    /// By a drop, or on the command line.
    Unasked,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Done(String),
    /// A file was opened in one of two ways, and a button offers the other.
    Guessed {
        text: String,
        offer: &'static str,
    },
    /// It was done, but something is left out.
    DoneInPart(String),
    Failed(String),
    /// Work may be lost, and no later edit changes that.
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "only a browser keeps work"))]
    AtRisk(String),
}

#[derive(Clone)]
pub struct Inbox {
    sender: mpsc::Sender<Event>,
    context: egui::Context,
}

impl Inbox {
    pub fn new(context: &egui::Context) -> (Self, mpsc::Receiver<Event>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, context: context.clone() }, receiver)
    }

    pub fn send(&self, event: Event) {
        // Nobody listens once the window has closed.
        _ = self.sender.send(event);
        self.context.request_repaint();
    }

    pub fn done(&self, text: impl Into<String>) {
        self.send(Event::Notice(Notice::Done(text.into())));
    }

    /// Each caveat is a sentence on what the result lacks.
    pub fn done_but(&self, text: &str, caveats: &[String]) {
        match caveats {
            [] => self.done(text),
            _ => self.send(Event::Notice(Notice::DoneInPart(format!("{text} {}", caveats.join(" "))))),
        }
    }

    pub fn failed(&self, text: impl Into<String>) {
        self.send(Event::Notice(Notice::Failed(text.into())));
    }

    pub fn file(&self, name: String, bytes: Result<Vec<u8>, String>, arrival: Arrival) {
        match bytes {
            Ok(bytes) => self.send(Event::File { name, bytes, arrival }),
            Err(error) => self.failed(format!("Cannot open {name}: {error}")),
        }
    }
}
