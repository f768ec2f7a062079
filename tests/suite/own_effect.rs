//! An effect written outside the crate, with a choice and with state.

use common::Picture;
use wgpu_bloom::effect::{Args, Frame, Image, Reads, Settings, Shader, choice, settings};
use wgpu_bloom::*;

use crate::rig::*;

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
