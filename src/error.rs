//! Everything that can be refused.

use std::fmt;

use crate::gpu::Encoding;
use crate::wgpu::{TextureFormat, TextureUsages};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused. A call that fails has recorded nothing.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// The adapter cannot draw to half-float textures.
    #[error(
        "this adapter cannot draw to Rgba16Float (WebGL2 needs EXT_color_buffer_float): \
         draw without post-processing here"
    )]
    UnsupportedAdapter,

    /// From [`check_adapter`](crate::check_adapter): an OpenGL on which wgpu would draw wrong pictures.
    #[error(
        "wgpu cannot bind textures on this driver's OpenGL, which is older than 4.2: use the Vulkan backend"
    )]
    LostBindings,

    /// A depth, integer or planar format, or one that this device cannot use.
    #[error("the {role} format {format:?} is not a colour format that can be read: use a float or unorm one")]
    NotColor { role: Role, format: TextureFormat },

    /// A colour space that the crate cannot read or write.
    #[error(
        "the {role}'s colour space cannot be used: a scene is Linear or Srgb, and a surface is \
         sRGB, Display P3, their extended forms, scRGB or PQ"
    )]
    UnsupportedEncoding { role: Role, encoding: Encoding },

    /// A float surface whose colour space is left on `Auto`, on Vulkan.
    #[error(
        "on Vulkan, an Rgba16Float surface left on `Auto` may be scRGB or sRGB: \
         set `color_space` in its configuration"
    )]
    UnknownColorSpace,

    /// A format that this device cannot draw to.
    #[error("this device cannot draw to the {role} format {format:?}: use Rgba16Float or an 8-bit format")]
    NotRenderable { role: Role, format: TextureFormat },

    /// The sample count or depth format declared for the host's pass.
    #[error(
        "this device has no render pass with {samples} sample(s) of {format:?} and depth {depth:?}: \
         declare 1 or 4 samples, and a depth format or none"
    )]
    UnsupportedTarget { format: TextureFormat, samples: u32, depth: Option<TextureFormat> },

    /// A texture's format is not the declared one.
    #[error("the {role} is {found:?}, but {declared:?} was declared: declare the view's format")]
    FormatMismatch { role: Role, declared: TextureFormat, found: TextureFormat },

    /// A texture lacks a usage.
    #[error("the {role} texture lacks {missing:?}: add it to the texture's usage")]
    MissingUsage { role: Role, missing: TextureUsages },

    /// A transient attachment, which cannot keep what is drawn to it.
    #[error("the output texture is transient: remove TRANSIENT_ATTACHMENT from its usage")]
    Transient,

    /// A multisampled texture, other than a scene that is only read, or a depth buffer where the backend is not OpenGL.
    #[error(
        "the {role} texture is multisampled: pass its resolve target, or a copy of a depth buffer with one sample \
         (to draw inside an MSAA pass, use `prepare_for` and `composite`)"
    )]
    Multisampled { role: Role },

    /// A 1D or 3D texture.
    #[error("the {role} texture is not 2D: use TextureDimension::D2")]
    NotTwoDimensional { role: Role },

    /// A 2D texture for a shader that declares a 3D one.
    #[error("the {role} texture is not 3D: use TextureDimension::D3")]
    NotThreeDimensional { role: Role },

    /// A view of several layers of an array, or on OpenGL any view of an array that is read.
    #[error(
        "the {role} is not a single layer that this backend can use: pass `Region::layer`, \
         or on OpenGL a texture that is not an array"
    )]
    NotOneLayer { role: Role },

    /// [`Region::layer`](crate::Region::layer) past the end of an array, or on a 3D texture.
    #[error("the texture has no layer {index}: give one of a 2D texture's array layers")]
    NoSuchLayer { index: u32 },

    /// A texture would be read while it is drawn to.
    #[error(
        "the {role} and the output are one texture: use a second texture, \
         or `render_in_place` for the scene"
    )]
    Aliased { role: Role },

    /// A rectangle reaches past its texture.
    #[error(
        "the {role} rectangle of {size:?} at {origin:?} reaches past its {texture:?} texture: shrink or move it"
    )]
    OutOfBounds { role: Role, origin: [u32; 2], size: [u32; 2], texture: [u32; 2] },

    /// A size past the device's limit.
    #[error("{size:?} is past this device's texture limit of {limit} pixels a side: use a smaller size")]
    TooLarge { size: [u32; 2], limit: u32 },

    /// `composite` or `glow` with nothing prepared.
    #[error(
        "nothing is prepared: call `prepare_for` (or, for `glow`, `prepare`) first, and again after any `render`"
    )]
    NotPrepared,

    /// `BloomPass::prepare` with a [`Fit`](crate::Fit) that needs the viewport's size.
    #[error("`prepare` cannot fit the picture to a viewport that it does not know: call `prepare_for`")]
    UnknownViewport,

    /// An effect needs distances, and the chain has a depth buffer but no camera.
    #[error("a depth buffer gives no distances without its projection: call `set_camera`")]
    NoCamera,

    /// The query set cannot take this frame's timestamps.
    #[error("this frame needs a query set of type Timestamp with {needed} queries: pass a larger one")]
    Timestamps { needed: u32 },

    /// The handle's effect was removed, or belongs to another chain.
    #[error("that effect is not in this chain: add it again for a new handle")]
    NoSuchEffect,

    /// No parameter has this name.
    #[error("{effect} has no parameter `{name}`; it has: {}", known.join(", "))]
    UnknownParameter { effect: String, name: String, known: Vec<String> },

    /// A value of the wrong kind for its parameter.
    #[error("`{name}` takes {expected}")]
    WrongValue { name: String, expected: String },

    /// A lookup table's text or pixels are wrong. `line` counts from 1.
    #[error("in the lookup table{}: {message}", line.map_or(String::new(), |line| format!(", line {line}")))]
    Lut { line: Option<u32>, message: String },

    /// A look cannot be read or written. The message gives the place.
    #[error("in the look: {message}")]
    Look { message: String },

    /// One of an effect's own textures is missing, unknown or of the wrong kind.
    #[error("the texture `{name}` of {effect}: {problem}")]
    Texture { effect: String, name: String, problem: String },

    /// An effect's WGSL is wrong, or this backend cannot run it.
    /// `line` counts from 1 in the user's own source.
    #[error("in the effect `{effect}`: {message}")]
    Shader { effect: String, line: Option<u32>, message: String },
}

impl Error {
    pub(crate) fn shader(effect: &str, line: Option<u32>, message: impl Into<String>) -> Self {
        Self::Shader { effect: effect.into(), line, message: message.into() }
    }

    pub(crate) fn texture(effect: &str, name: &str, problem: impl ToString) -> Self {
        Self::Texture { effect: effect.into(), name: name.into(), problem: problem.to_string() }
    }
}

// `?` in `main` and `unwrap` print `Debug`, and the remedy is in the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Which of the host's textures an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The frame that is read.
    Scene,
    /// The frame that is written.
    Output,
    /// The second view, from which selective bloom takes its light.
    SelectiveSource,
    /// The lens dirt.
    LensDirt,
    /// A texture that an effect declares. [`Error::Texture`] names it.
    Layer,
    /// The scene's depth buffer.
    Depth,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Scene => "scene",
            Self::Output => "output",
            Self::Depth => "depth",
            Self::SelectiveSource => "selective source",
            Self::LensDirt => "lens dirt",
            Self::Layer => "layer",
        })
    }
}
