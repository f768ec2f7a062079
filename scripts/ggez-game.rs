// A ggez game for scripts/test-ggez, which appends the manual's recipe to it. It draws a white square, and
// checks that the frame has a glow beside that.

use ggez::graphics::{DrawParam, Quad};

struct Game {
    bloom: BloomPass,
    scene: ScreenImage,
    frames: u32,
}

impl ggez::event::EventHandler for Game {
    fn update(&mut self, ctx: &mut Context) -> ggez::GameResult {
        if self.frames >= 3 {
            let pixels = ctx.gfx.frame().to_pixels(ctx)?;
            let green = |x: usize| pixels[4 * (120 * ctx.gfx.frame().width() as usize + x) + 1];
            let [square, beside, far] = [120, 141, 300].map(green);
            assert!(square == 255 && beside > 40 && far == 0, "{square}, {beside} and {far}");
            println!("ggez glows");
            ctx.request_quit();
        }
        Ok(())
    }

    fn draw(&mut self, ctx: &mut Context) -> ggez::GameResult {
        self.frames += 1;
        let square = DrawParam::new().dest([100.0, 100.0]).scale([40.0, 40.0]);
        draw(ctx, &mut self.bloom, &mut self.scene, |canvas| canvas.draw(&Quad, square)).unwrap();
        Canvas::from_frame(ctx, None).finish(ctx)
    }
}

fn main() -> anyhow::Result<()> {
    let (ctx, event_loop) = ggez::ContextBuilder::new("glow", "wgpu-bloom").build()?;
    let (bloom, scene) = once(&ctx)?;
    Ok(ggez::event::run(ctx, event_loop, Game { bloom, scene, frames: 0 })?)
}
