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
    post.compile();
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
        post.clone().compile();
    }
    assert_eq!(TIMES_ASKED.load(Ordering::Relaxed), 1);
}
