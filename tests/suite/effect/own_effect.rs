//! Effects written outside the crate: with state, with bloom's steps, and in look files.

use std::sync::atomic::{AtomicUsize, Ordering};

use common::Picture;
use wgpu_bloom::effect::{Args, Frame, Image, Level, Reads, Settings, Shader, choice, settings};
use wgpu_bloom::*;

use crate::support::*;

choice! {
    pub enum Delay {
        #[default]
        None = "none",
        OneFrame = "one-frame",
    }
}

settings! {
    pub struct Echo = "echo" {
        /// Which frame to show.
        pub delay: Delay = Delay::None;
    }
}

const WGSL: &str = "struct Params { delay: u32, image: View } var<uniform> pass_params: Params; var image: texture_2d<f32>;
    @fragment fn copy(in: Fragment) -> @location(0) vec4f { return sample(image, pass_params.image, in.uv); }
    fn effect(uv: vec2f, params: Params) -> vec4f { return select(input(uv), sample(image, params.image, uv), params.delay == 1u); }";

impl Effect for Echo {
    type State = Option<Image>;
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        vec![Shader::new("echo", WGSL).unwrap()]
    }

    fn plan(&self, state: &mut Option<Image>, frame: &mut Frame) -> Result<Option<Args>, Error> {
        let picture = frame.picture();
        let kept = frame.kept(state, picture.size())?;
        let last = frame.pass("copy", picture.size(), Args::new().image("image", &kept))?;
        frame.pass_to("copy", &kept, Args::new().image("image", &picture))?;
        Ok(Some(self.args().image("image", &last)))
    }
}

#[test]
fn it_keeps_a_picture_from_frame_to_frame() {
    let gpu = gpu();
    let (mut post, echo) = with(&gpu, Echo::default());
    post.set(echo, "delay", "one-frame").unwrap();
    let shown = [1.0, 2.0, 3.0].map(|value| {
        through(&gpu, &mut post, &Picture::flat([2, 2], grey(value)), [HALF; 2], [2, 2])[[0, 0]].x
    });
    assert_eq!(shown, [0.0, 1.0, 2.0]);
}

settings! {
    pub struct Forgetful = "forgetful" {
        /// As for `Echo`.
        pub delay: Delay = Delay::None;
    }
}

impl Effect for Forgetful {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        Echo::default().shaders()
    }

    fn plan(&self, _: &mut (), frame: &mut Frame) -> Result<Option<Args>, Error> {
        Ok(Some(self.args().image("image", &frame.picture())))
    }
}

#[test]
fn one_that_reads_the_picture_must_say_so() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Forgetful::default());
    let [scene, output] = [0; 2].map(|_| gpu.target([2, 2], HALF));
    let result = gpu.submit(|encoder| post.render(encoder, &scene, &output));
    assert!(result.unwrap_err().to_string().contains("READS"));
}

choice! {
    pub enum Step {
        #[default]
        BrightPart = "bright-part",
        Glow = "glow",
    }
}

settings! {
    /// Shows one of bloom's steps by itself.
    pub struct Peek = "peek" {
        /// Which step.
        pub step: Step = Step::BrightPart;
        /// Multiplies it. A look file has a key of this name too.
        pub weight: f32 = 1.0;
    }
}

const PEEKED: Bloom =
    Bloom { kernel: Kernel::Gaussian, radius: 12.0, threshold: 1.0, strength: 1.0, ..Bloom::ARCADE };

impl Effect for Peek {
    type State = ();
    const READS: Reads = Reads::Unexposed;

    fn shaders(&self) -> Vec<Shader> {
        // Its pass is never drawn, and has the name of one of the pyramid's.
        let wgsl = "struct Params { uv_scale: vec2f, weight: f32 } var light: texture_2d<f32>;
            @fragment fn downsample() -> @location(0) vec4f { return vec4f(); }
            fn effect(uv: vec2f, p: Params) -> vec4f { return vec4f(p.weight * tap(light, uv * p.uv_scale), 1.0); }";
        [vec![Shader::new("peek", wgsl).unwrap()], Bloom::default().shaders()].concat()
    }

    fn plan(&self, _: &mut (), frame: &mut Frame) -> Result<Option<Args>, Error> {
        let (picture, exposure) = (frame.picture(), frame.exposure());
        let Level { image, uv_scale, .. } = match self.step {
            Step::BrightPart => PEEKED.draw_bright_part(frame, &picture, exposure.as_ref())?,
            Step::Glow => PEEKED.draw_glow(frame, &picture, exposure.as_ref())?,
        };
        Ok(Some(Args::new().image("light", &image).value("uv_scale", uv_scale).value("weight", self.weight)))
    }
}

#[test]
fn it_can_use_the_prefilter_and_the_pyramid() {
    let gpu = gpu();
    let (mut post, peek) = with(&gpu, Peek::default());
    post.insert(0, Exposure { stops: 1.0, ..Exposure::default() });
    post.compile().unwrap();
    let pipelines = alive(&gpu)[0];

    let scene = dot(ODD, [100, 60], 50.0);
    let bright_part = through(&gpu, &mut post, &scene, [HALF; 2], ODD);
    near!(common::measure::total(&bright_part), 99, 0.2, "the light above the threshold");
    near!(
        common::measure::centroid(&bright_part).distance(common::measure::centroid(&scene)),
        0,
        0.05,
        "its place"
    );

    post.set(peek, "step", "glow").unwrap();
    let glow = through(&gpu, &mut post, &scene, [HALF; 2], ODD);
    near!(
        common::measure::error(&glow, &reference::glow(&PEEKED, &dot(ODD, [100, 60], 100.0))),
        0,
        0.02,
        "blurred"
    );
    assert_eq!(alive(&gpu)[0], pipelines);
}

#[test]
fn a_look_file_can_hold_it_once_it_is_registered() {
    let mut look = Look::natural().with(Peek { step: Step::Glow, weight: 3.0 });
    look.effects[2].weight = 0.5;
    let typed = r#"{ "effects": [{ "effect": "peek", "step": "glow" }] }"#;
    assert!(look.to_json().unwrap_err().to_string().contains("Look::register"));
    assert!(typed.parse::<Look>().unwrap_err().to_string().contains("no effect `peek`"));

    Look::register::<Peek>();
    assert_eq!(look.to_json().unwrap().parse(), Ok(look));
    assert_eq!(typed.parse(), Ok(Look::default().with(Peek { step: Step::Glow, weight: 1.0 })));
}

settings! {
    pub struct Counted = "counted" {
        /// It does nothing.
        pub amount: f32 = 0.0;
    }
}

static TIMES_ASKED: AtomicUsize = AtomicUsize::new(0);

impl Effect for Counted {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        TIMES_ASKED.fetch_add(1, Ordering::Relaxed);
        let wgsl = "struct P { amount: f32 } fn effect(uv: vec2f, p: P) -> vec4f { return input(uv); }";
        vec![Shader::new("counted", wgsl).unwrap()]
    }
}

#[test]
fn it_is_asked_for_its_shaders_once() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Counted::default());
    for frame in 0..4 {
        let look = if frame < 2 { Look::default() } else { Look::natural() };
        post.set_look(&look.with(Counted { amount: frame as f32 }));
        post.reset();
        through(&gpu, &mut post, &noise([4, 4], 1.0, 1), [HALF; 2], [4, 4]);
        post.clone().compile().unwrap();
    }
    assert_eq!(TIMES_ASKED.load(Ordering::Relaxed), 1);
}

settings! {
    /// Shows the host's mask, or with none the picture from before the glows.
    pub struct Unglow = "unglow" {
        /// It does nothing.
        pub amount: f32 = 0.0;
    }
}

impl Effect for Unglow {
    type State = ();
    const READS: Reads = Reads::Lights;

    fn shaders(&self) -> Vec<Shader> {
        let wgsl = "struct P { image: View } var image: texture_2d<f32>;
            fn effect(uv: vec2f, p: P) -> vec4f { return sample(image, p.image, uv); }";
        vec![Shader::new("unglow", wgsl).unwrap()]
    }

    fn textures(&self) -> Vec<&str> {
        vec!["mask"]
    }

    fn plan(&self, _: &mut (), frame: &mut Frame) -> Result<Option<Args>, Error> {
        Ok(Some(Args::new().image("image", &frame.texture("mask").unwrap_or_else(|| frame.picture()))))
    }
}

#[test]
fn it_can_read_the_scene_in_a_later_draw_in_place() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[BUILT_IN[0]; 2]);
    post.add(Unglow::default());
    let picture = noise([8, 8], 2.0, 1);
    let scene = gpu.upload(&picture, HALF);
    gpu.submit(|encoder| post.render_in_place(encoder, &scene)).unwrap();
    assert!(gpu.download(&scene).unwrap() == picture);
}

#[test]
fn a_hosts_texture_is_checked_whatever_the_shader_calls_it() {
    let gpu = gpu();
    let (mut post, effect) = with(&gpu, Unglow::default());
    let [scene, output] = [0; 2].map(|_| gpu.target([2, 2], HALF));
    let with_usage = |usage, dimension| {
        gpu.create(&wgpu::TextureDescriptor { usage, dimension, ..common::Gpu::descriptor([2, 2], HALF) })
    };
    for (mask, words) in [
        (output.clone(), "one texture"),
        (with_usage(wgpu::TextureUsages::RENDER_ATTACHMENT, wgpu::TextureDimension::D2), "TEXTURE_BINDING"),
        (with_usage(wgpu::TextureUsages::TEXTURE_BINDING, wgpu::TextureDimension::D3), "3D"),
    ] {
        post.set_texture(effect, "mask", Some(Layer::new(&mask, HALF))).unwrap();
        let error = gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_look_with_it_stays_ready_after_others_are_compiled() {
    let gpu = gpu();
    let looks: Vec<_> = (1..8).map(|count| Look { effects: vec![Unglow::default().into(); count] }).collect();
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    let mut compile_each = || {
        let ready = |look| {
            post.set_look(look);
            post.compile().unwrap();
            post.clear();
            post.compile().unwrap();
            alive(&gpu)[0]
        };
        looks.iter().map(ready).collect::<Vec<_>>()
    };
    let first = compile_each();
    assert!(first.is_sorted_by(|fewer, more| fewer < more), "{first:?}");
    assert_eq!(compile_each(), [first[6]; 7]);
}
