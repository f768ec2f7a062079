//! The playground's state, and what happens on each frame.

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use common::Gpu;
use common::scenes::Scene;
use eframe::egui::{self, Ui};

use crate::address::Address;
use crate::document::{Blame, Document};
use crate::files::File;
use crate::focus::Focuser;
use crate::host::Host;
use crate::inbox::{Arrival, Event};
use crate::kept::{self, Keeper};
use crate::opening::{Guess, Purpose};
use crate::picture::{Clock, Screen, Source};
use crate::setup::{self, Setup};
use crate::thresholds::Thresholds;
use crate::{link, ui};

/// What the page's address and the user's preferences ask for.
#[derive(Default)]
pub struct Start {
    pub link: String,
    /// The record of what this tab was working on. It goes before the link.
    pub kept: Option<String>,
    /// Whether the playground has just lost its GPU, or panicked.
    pub is_restart: bool,
    pub clock: Clock,
    pub pointer: ui::Pointer,
}

pub struct Playground {
    pub gpu: Gpu,
    pub host: Host,
    pub document: Document,
    pub address: Address,
    pub source: Source,
    pub screen: Screen,
    pub thresholds: Thresholds,
    pub focuser: Focuser,
    pub clock: Clock,
    pub ui: ui::State,
    /// What the button that last opened the file picker is for.
    pub picking_for: Purpose,
    pub guess: Option<Guess>,
    keeper: Keeper,
    events: mpsc::Receiver<Event>,
}

impl Playground {
    pub fn new(
        context: &eframe::CreationContext<'_>,
        host: Host,
        events: mpsc::Receiver<Event>,
        start: Start,
    ) -> Result<Self> {
        let state = context.wgpu_render_state.as_ref().context("eframe is not using wgpu")?;
        wgpu_bloom::check_adapter(&state.adapter)?;
        let gpu =
            Gpu { adapter: state.adapter.clone(), device: state.device.clone(), queue: state.queue.clone() };
        // Left alone, wgpu panics.
        let inbox = host.inbox.clone();
        gpu.device.on_uncaptured_error(Arc::new(move |error| inbox.send(Event::Refused(error.to_string()))));

        let (mut document, address) = match start.kept.and_then(|record| read_kept(&record, &host)) {
            Some(document) => (document, Address::default()),
            None => {
                let document = if start.link.is_empty() {
                    Document::unchosen()
                } else {
                    Document::new(read_link(&start.link, &host))
                };
                let address = Address::holding(&document.work);
                (document, address)
            }
        };
        let keeper = Keeper::new(&document);
        if start.is_restart {
            document.withdraw_consent();
        }
        Ok(Self {
            source: Source::from_scene(&gpu, document.work.stage.scene),
            screen: Screen::new(&gpu, state, host.hdr_canvas(context))?,
            thresholds: Thresholds::new(&gpu)?,
            focuser: Focuser::new(&gpu)?,
            clock: start.clock,
            ui: ui::State::new(&context.egui_ctx, start.pointer),
            picking_for: Purpose::default(),
            guess: None,
            document,
            address,
            keeper,
            gpu,
            host,
            events,
        })
    }

    pub fn show_scene(&mut self, scene: Scene) {
        self.document.suit_look(setup::look_for_scene(scene));
        self.document.work.show_scene(scene);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::File { name, bytes, arrival: Arrival::Picked } => {
                self.open(File::new(&name, bytes), self.picking_for)
            }
            Event::File { name, bytes, arrival: Arrival::Unasked } => {
                self.open(File::new(&name, bytes), Purpose::Any)
            }
            Event::Link(link) => {
                self.document.set_setup(read_link(&link, &self.host));
                self.address = Address::holding(&self.document.work);
            }
            Event::Notice(notice) => self.ui.notices.add(notice),
            Event::Refused(error) => match self.document.blame(&error) {
                Blame::Card => self.screen.start_again(),
                Blame::Known => {}
                Blame::Other => self.screen.refuse(format!("the GPU refused it: {error}")),
            },
        }
    }

    /// A click, a link, a reload and an undo can each change what the work is shown on.
    pub fn update_source(&mut self) {
        let work = &mut self.document.work;
        if let Some(file) = work.image.as_ref().filter(|file| self.source.image() != Some(file)) {
            match common::decode(&file.bytes, &self.gpu.device.limits()) {
                Ok((picture, range)) => {
                    self.source = Source::from_image(&self.gpu, file.clone(), picture, range)
                }
                Err(error) => {
                    self.host.inbox.failed(format!("Cannot open {}: {error:#}", file.name));
                    work.image = None;
                }
            }
        }
        if work.image.is_none() && self.source.scene() != Some(work.stage.scene) {
            self.source = Source::from_scene(&self.gpu, work.stage.scene);
        }
    }
}

fn read_kept(record: &str, host: &Host) -> Option<Document> {
    let report = |error: &_| host.inbox.failed(format!("What this tab kept cannot be read: {error:#}"));
    let (document, lost) = kept::read(record, |key| host.kept_file(key)).inspect_err(report).ok()?;
    if !lost.is_empty() {
        host.inbox.failed(format!("The browser no longer has {}. Open it again.", lost.join(" or ")));
    }
    Some(document)
}

fn read_link(text: &str, host: &Host) -> Setup {
    if text.is_empty() {
        return Setup::default();
    }
    let setup = link::read(text).unwrap_or_else(|error| {
        host.inbox.failed(format!("This is the default look, since the link cannot be used: {error:#}"));
        Setup::default()
    });
    if setup.had_own_image {
        let caveat = "It was tuned on its sender's own image, which a link does not hold.";
        host.inbox.done_but("Opened the link.", &[caveat.into()]);
    }
    setup
}

impl eframe::App for Playground {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.host.open_dropped(file);
        }
        while let Ok(event) = self.events.try_recv() {
            self.handle(event);
        }

        ui::show(ui, self);

        // Nothing follows a drag until it ends, so no hint can move a control from under the pointer.
        if ui.input(|input| input.pointer.any_down()) {
            return;
        }
        // All that is typed into one field is one step to undo.
        let may_change_field =
            ui.input(|input| input.pointer.any_released() || input.key_pressed(egui::Key::Tab));
        if may_change_field || !ui.ctx().text_edit_focused() {
            self.document.end_step();
        }
        self.keeper.follow(&self.document, &self.host);
        self.address.follow(ui.ctx(), &self.document.work, &self.host);
        self.thresholds.follow(ui.ctx(), &self.document.work, &self.source, self.clock);
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        self.host.list_controls(output);
    }
}
