//! Takes the gallery's pictures, and lays them out.

use std::borrow::BorrowMut;
use std::path::Path;

use anyhow::{Context, Result};
use common::canvas::{Canvas, Pen, Plotter, SIZE};
use common::edges::SAMPLES_A_SIDE;
use common::scenes::{self, Painter, Scene};
use common::{Gpu, Picture};
use glam::{Vec3, Vec4, vec2};
use wgpu_bloom::wgpu::{TextureFormat, TextureView};
use wgpu_bloom::{Bloom, Look, PostChain, Region};

pub const HD: [u32; 2] = [1280, 720];
pub const HALF_HD: [u32; 2] = [640, 360];
const OUTPUT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const FOLDER: &str = "out";

pub struct Studio {
    pub gpu: Gpu,
    post: PostChain,
    plotter: Plotter,
    /// Kept, since its shader is slow to compile.
    villa: Painter,
}

impl Studio {
    pub fn new() -> Result<Self> {
        let gpu = Gpu::new()?;
        println!("adapter: {}", gpu.name());
        std::fs::create_dir_all(FOLDER).with_context(|| format!("cannot create {FOLDER}/"))?;
        let post = PostChain::new(&gpu.device, scenes::FORMAT, OUTPUT)?;
        let villa = Painter::new(&gpu.device, Scene::Villa);
        Ok(Self { plotter: Plotter::new(&gpu.device, OUTPUT), gpu, post, villa })
    }

    pub fn scene(&self, scene: Scene, size: [u32; 2]) -> TextureView {
        scene.still(&self.gpu, size)
    }

    /// The villa, this many seconds into the walk.
    pub fn villa(&self, time: f32, size: [u32; 2]) -> TextureView {
        let view = self.gpu.target(size, scenes::FORMAT);
        self.gpu.submit(|encoder| self.villa.draw(encoder, &view, time));
        view
    }

    /// The same with jagged edges, as a game draws it.
    pub fn villa_with_one_sample(&self, time: f32, size: [u32; 2]) -> TextureView {
        let view = self.gpu.target(size, scenes::FORMAT);
        self.gpu.submit(|encoder| self.villa.draw_sharper(encoder, &view, time, SAMPLES_A_SIDE));
        view
    }

    /// An empty chain.
    pub fn chain(&self) -> PostChain {
        self.post.clone()
    }

    pub fn with(&self, bloom: Bloom) -> PostChain {
        let mut post = self.chain();
        post.add(bloom);
        post
    }

    pub fn with_look(&self, look: &Look) -> PostChain {
        let mut post = self.chain();
        post.set_look(look);
        post
    }

    /// The caption is drawn after the chain, in the same pass, as a game's HUD would be.
    pub fn shoot(
        &self,
        mut post: impl BorrowMut<PostChain>,
        scene: impl Into<Region>,
        size: [u32; 2],
        caption: &str,
    ) -> Result<Picture> {
        let mut canvas = Canvas::default();
        if !caption.is_empty() {
            let height = 9.0 * SIZE.y / size[1] as f32 + 5.0;
            let (centre, half) =
                (vec2(SIZE.x / 2.0, SIZE.y - 1.6 * height), vec2(caption.len() as f32 * height / 2.0, 0.0));
            canvas.line(Pen { width: 2.1 * height, color: Vec4::W * 0.92 }, centre - half, centre + half);
            canvas.text(Pen::solid(height / 8.0, Vec3::splat(0.8)), centre, height, caption);
        }
        let (post, output) = (post.borrow_mut(), self.gpu.target(size, OUTPUT));
        self.gpu.submit(|encoder| {
            post.prepare_for(encoder, scene, size)?;
            let mut pass = common::begin_pass(encoder, &output, None, None);
            post.composite(&mut pass)?;
            self.plotter.draw(&mut pass, &canvas, size);
            anyhow::Ok(())
        })?;
        self.gpu.download(&output)
    }

    pub fn save(&self, name: &str, picture: &Picture) -> Result<()> {
        crate::files::save(
            &Path::new(FOLDER).join(name).with_extension("png"),
            crate::files::Kind::Png,
            picture,
        )
    }

    /// A contact sheet of one scene, at its own size, through each of some looks.
    pub fn compare<'a>(
        &self,
        name: &str,
        columns: u32,
        scene: &TextureView,
        cells: impl IntoIterator<Item = (Look, &'a str)>,
    ) -> Result<()> {
        let size = [scene.texture().width(), scene.texture().height()];
        let shoot = |(look, caption)| self.shoot(self.with_look(&look), scene, size, caption);
        self.sheet(name, columns, cells.into_iter().map(shoot))
    }

    /// A contact sheet of pictures of one size.
    pub fn sheet(
        &self,
        name: &str,
        columns: u32,
        cells: impl IntoIterator<Item = Result<Picture>>,
    ) -> Result<()> {
        const GAP: u32 = 4;
        let cells = cells.into_iter().collect::<Result<Vec<_>>>()?;
        let [width, height] = cells[0].size().map(|side| side + GAP);
        let rows = (cells.len() as u32).div_ceil(columns);
        let mut sheet =
            Picture::flat([columns * width - GAP, rows * height - GAP], Vec3::splat(0.15).extend(1.0));
        for (index, cell) in (0..).zip(&cells) {
            sheet.paste([index % columns * width, index / columns * height], cell);
        }
        self.save(name, &sheet)
    }
}
