//! A wrong call gets a typed error, and records nothing.

use common::Gpu;
use wgpu_bloom::wgpu::{self, TextureDescriptor, TextureFormat, TextureUsages};
use wgpu_bloom::*;

use crate::support::*;

const READ: TextureUsages = TextureUsages::TEXTURE_BINDING;
const DRAW: TextureUsages = TextureUsages::RENDER_ATTACHMENT;

#[test]
fn wrong_views_are_refused() {
    let gpu = gpu();
    let usual = Gpu::descriptor([16, 16], HALF);
    let before = noise([16, 16], 2.0, 1);
    let [good, output] = [0; 2].map(|_| gpu.upload(&before, HALF));
    let with = |descriptor| Region::from(&gpu.create(&descriptor));
    let of = |format| Region::from(&gpu.target([16, 16], format));
    let mismatch = |role, found| Error::FormatMismatch { role, declared: HALF, found };
    let outside = |role, origin| Error::OutOfBounds { role, origin, size: [9, 9], texture: [16, 16] };

    for Rig { mut post, .. } in Rig::both(&gpu, HALF, HALF) {
        // A draw recorded with any of these views would fail wgpu's validation at submit.
        gpu.submit(|encoder| {
            let multisampled = with(TextureDescriptor { sample_count: 4, usage: DRAW, ..usual });
            let refusal = either!(&mut post, render(encoder, &with(usual.clone()), &multisampled));
            assert_eq!(refusal, Err(Error::Multisampled { role: Role::Output }));
            for (role, needed, other) in [(Role::Scene, READ, DRAW), (Role::Output, DRAW, READ)] {
                for (wrong, error) in [
                    (
                        with(TextureDescriptor { usage: other, ..usual }),
                        Error::MissingUsage { role, missing: needed },
                    ),
                    (
                        with(TextureDescriptor {
                            dimension: wgpu::TextureDimension::D3,
                            usage: READ,
                            ..usual
                        }),
                        Error::NotTwoDimensional { role },
                    ),
                    (of(TextureFormat::Depth32Float), mismatch(role, TextureFormat::Depth32Float)),
                    (of(TextureFormat::Rgba8Uint), mismatch(role, TextureFormat::Rgba8Uint)),
                    (of(TextureFormat::Rgba8Unorm), mismatch(role, TextureFormat::Rgba8Unorm)),
                    (Region::new(&good, [8, 0], [9, 9]), outside(role, [8, 0])),
                    (Region::new(&good, [0, u32::MAX], [9, 9]), outside(role, [0, u32::MAX])),
                ] {
                    let (scene, target) = if role == Role::Scene {
                        (wrong, (&output).into())
                    } else {
                        ((&output).into(), wrong)
                    };
                    assert_eq!(either!(&mut post, render(encoder, scene, target)), Err(error));
                }
            }
            let second_view = output.texture().create_view(&Default::default());
            assert_eq!(
                either!(&mut post, render(encoder, &second_view, &output)),
                Err(Error::Aliased { role: Role::Scene })
            );
            let read_only = with(TextureDescriptor { usage: READ, ..usual });
            assert_eq!(
                either!(&mut post, render_in_place(encoder, read_only)),
                Err(Error::MissingUsage { role: Role::Scene, missing: DRAW })
            );

            post.set_layers(Some(Layer::new(&output, HALF)), None);
            assert_eq!(
                either!(&mut post, render(encoder, &good, &output)),
                Err(Error::Aliased { role: Role::SelectiveSource })
            );
            let format = TextureFormat::Rgba8Uint;
            post.set_layers(None, Some(Layer::new(of(format), format)));
            assert_eq!(
                either!(&mut post, render(encoder, &good, &output)),
                Err(Error::NotColor { role: Role::LensDirt, format })
            );
        });
        assert!(gpu.download(&output).unwrap() == before);
    }
}

#[test]
fn wrong_formats_are_refused_at_construction() {
    let device = &gpu().device;
    let refusal = |scene, output: Target| {
        let error = BloomPass::new(device, scene, output).unwrap_err();
        assert_eq!(PostChain::new(device, scene, output).unwrap_err(), error);
        error
    };
    for format in [
        TextureFormat::Depth32Float,
        TextureFormat::Rgba16Uint,
        TextureFormat::NV12,
        TextureFormat::Bc1RgbaUnorm,
    ] {
        assert_eq!(refusal(format, HALF.into()), Error::NotColor { role: Role::Scene, format });
        assert_eq!(refusal(HALF, format.into()), Error::NotColor { role: Role::Output, format });
    }
    let format = TextureFormat::Rg11b10Ufloat;
    assert_eq!(refusal(HALF, format.into()), Error::NotRenderable { role: Role::Output, format });
    for (samples, depth) in [(0, None), (3, None), (1, Some(HALF))] {
        assert_eq!(
            refusal(HALF, Target { samples, depth, ..HALF.into() }),
            Error::UnsupportedTarget { format: HALF, samples, depth }
        );
    }
    for depth in [TextureFormat::Stencil8, TextureFormat::Depth24PlusStencil8] {
        BloomPass::new(device, HALF, Target { depth: Some(depth), ..HALF.into() }).unwrap();
    }
}

#[test]
fn composite_needs_a_prepare() {
    let gpu = gpu();
    let [scene, output] = [0; 2].map(|_| gpu.target([8, 8], HALF));
    assert_eq!(BloomPass::new(&gpu.device, HALF, HALF).unwrap().glow().unwrap_err(), Error::NotPrepared);
    for Rig { mut post, .. } in Rig::both(&gpu, HALF, HALF) {
        gpu.submit(|encoder| {
            let composite = |post: &Post, encoder: &mut _| {
                either!(post, composite(&mut common::begin_pass(encoder, &output, None, None)))
            };
            assert_eq!(composite(&post, encoder), Err(Error::NotPrepared));
            post.prepare(encoder, &scene, [8, 8]).unwrap();
            assert_eq!(composite(&post, encoder), Ok(()));
            assert_eq!(composite(&post.clone(), encoder), Err(Error::NotPrepared));
            either!(&mut post, render(encoder, &scene, &output)).unwrap();
            assert_eq!(composite(&post, encoder), Err(Error::NotPrepared));
        });
        assert!(matches!(either!(&mut post, scene_view(u32::MAX, 1)), Err(Error::TooLarge { .. })));
    }
}
