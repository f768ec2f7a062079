//! The playground's state, and what happens on each frame.

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use common::Gpu;
use common::scenes::Scene;
use eframe::egui::{self, Ui};
use wgpu_bloom::{Scaling, wgpu};

use crate::address::{Address, Reach};
use crate::document::{Document, Setup};
use crate::files::{self, Expected, Opened};
use crate::host::Host;
use crate::inbox::Event;
use crate::picture::{Clock, Screen, Source};
use crate::{link, ui};

/// What the page's address and the user's preferences ask for.
#[derive(Default)]
pub struct Start {
    pub link: String,
    /// From the tab's own history, where a link of any length may be.
    pub kept_link: Option<String>,
    pub clock: Clock,
}

pub struct Playground {
    pub gpu: Gpu,
    pub host: Host,
    pub document: Document,
    pub address: Address,
    pub source: Source,
    pub screen: Screen,
    pub clock: Clock,
    pub ui: ui::State,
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
        ui::set_style(&context.egui_ctx);

        let (setup, reach) = match start.kept_link.and_then(|link| link::read_any_length(&link).ok()) {
            Some(setup) => (setup, Reach::ThisTab),
            None => (read_link(&start.link, &host), Reach::Anyone),
        };
        Ok(Self {
            address: Address::new(&setup, reach),
            source: Source::from_scene(&gpu, setup.scene)?,
            screen: Screen::new(&gpu, state, host.hdr_canvas(context))?,
            document: Document::new(setup),
            clock: start.clock,
            ui: ui::State::default(),
            gpu,
            host,
            events,
        })
    }

    /// The look stays as it is.
    pub fn show_scene(&mut self, scene: Scene) {
        match Source::from_scene(&self.gpu, scene) {
            Ok(source) => self.source = source,
            Err(error) => return self.host.inbox.failed(format!("Cannot draw that scene: {error:#}")),
        }
        let setup = &mut self.document.setup;
        setup.scaling = match setup.scaling {
            _ if Source::is_pixel_art(scene) => Scaling::Sharp,
            Scaling::Lanczos => Scaling::Lanczos,
            _ => Scaling::Linear,
        };
        setup.scene = scene;
        self.host.keep_image(None);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::File { name, bytes } => match self.open(&name, &bytes) {
                Ok(()) => self.host.inbox.done(format!("Opened {name}.")),
                Err(error) => self.host.inbox.failed(format!("Cannot open {name}: {error:#}")),
            },
            Event::Link(link) => {
                let setup = read_link(&link, &self.host);
                self.show_scene(setup.scene);
                self.document.setup = setup.clone();
                self.document.set_look(setup.look);
                self.address = Address::new(&self.document.setup, Reach::Anyone);
            }
            Event::Notice(notice) => self.ui.notices.add(notice),
            Event::Refused(error) => self.screen.refuse(format!("the GPU refused it: {error}")),
        }
    }

    fn open(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let expected =
            if self.document.names_table(name) { Expected::Table } else { Expected::TableOrPicture };
        match files::open(name, bytes, expected, &self.gpu.device.limits())? {
            Opened::Look(look) => self.document.set_look(look),
            Opened::Table(table) => self.document.add_table(name, table)?,
            Opened::Effect(custom) => self.document.add_wgsl(name, custom)?,
            Opened::Image(picture) => {
                self.source = Source::from_image(&self.gpu, name, picture);
                self.document.setup.scaling = Scaling::Linear;
                self.host.keep_image(Some((name, bytes)));
            }
        }
        Ok(())
    }
}

fn read_link(text: &str, host: &Host) -> Setup {
    if text.is_empty() {
        return Setup::default();
    }
    link::read(text).unwrap_or_else(|error| {
        host.inbox.failed(format!("This is the default look, since the link cannot be used: {error:#}"));
        Setup::default()
    })
}

impl eframe::App for Playground {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.host.open_dropped(file);
        }
        while let Ok(event) = self.events.try_recv() {
            self.handle(event);
        }
        if self.source.peak().is_none() {
            _ = self.gpu.device.poll(wgpu::PollType::Poll);
            ui.ctx().request_repaint_after_secs(0.1);
        }

        ui::show(ui, self);

        // A whole drag is one step to undo, and one change of address.
        if !ui.input(|input| input.pointer.any_down()) {
            self.document.end_step();
            self.address.follow(ui.ctx(), &self.document.setup, &self.host);
        }
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        self.host.list_controls(output);
    }
}
