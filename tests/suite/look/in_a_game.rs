//! A look in a running game: pins, handles, fades, the options menu and screenshots.

use common::{Gpu, Picture};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::{Bgra8UnormSrgb, Depth32Float, Rgba8Unorm};
use wgpu_bloom::*;

use crate::support::*;

const SIZE: [u32; 2] = [48, 27];

fn empty(gpu: &Gpu) -> PostChain {
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    post.set_dither(false);
    post
}

/// Its edges are gentle, since a warp reads in steps of 1/128 of a pixel.
fn shown(gpu: &Gpu, post: &mut PostChain) -> Picture {
    let scene = Picture::from_fn(SIZE, |x, y| {
        let lamp = 8.0 * (-glam::Vec2::new(x as f32 - 15.0, y as f32 - 10.0).length() / 3.0).exp();
        Vec4::new(0.1 + lamp, 0.02 + y as f32 / 60.0 + lamp, 0.05 + x as f32 / 100.0 + lamp, 1.0)
    });
    through(gpu, post, &scene, [HALF, Rgba8Unorm], SIZE)
}

fn kinds(post: &PostChain) -> String {
    post.ids().map(EffectId::kind).collect::<Vec<_>>().join(" ")
}

/// A table that tints the picture, and keeps its tones in order.
fn tinting_lut(rng: &mut fastrand::Rng) -> Lut {
    let [gain, lift] = [0.4, 0.2].map(|most| most * Vec3::new(rng.f32(), rng.f32(), rng.f32()));
    Lut::from_hald(&entries(3, |color| lift + (0.8 - gain) * color)).unwrap()
}

#[test]
fn a_pinned_effect_is_never_taken_for_the_looks() {
    let mut post = empty(&gpu());
    let (gamma, hurt) = (
        Grade { power: [1.2; 3], ..Grade::default() },
        Vignette { color: [1.0, 0.0, 0.0], ..Vignette::default() },
    );
    let (own_grade, own_vignette, first) =
        (post.add(gamma), post.add(hurt), post.insert(0, Distortion::default()));
    [own_grade.into(), own_vignette.into(), EffectId::from(first)].into_iter().for_each(|id| post.pin(id));

    let look = Look::default().with(Vignette::default()).with(Grade::NOIR);
    for _ in 0..2 {
        post.set_look(&look);
        assert_eq!(
            (kinds(&post), post.look()),
            ("distortion vignette grade grade vignette".into(), look.clone())
        );
        assert_eq!((post.get(own_grade), post.get(own_vignette)), (Some(&gamma), Some(&hurt)));
        assert_eq!(post.get(post.find().unwrap()), Some(&Grade::NOIR));
        post.set_look(&Look::default());
        assert_eq!((kinds(&post), post.find()), ("distortion grade vignette".into(), None::<Handle<Grade>>));
    }

    post.clear();
    let ids: [EffectId; 3] =
        [post.insert(0, gamma).into(), post.insert(1, hurt).into(), post.add(Fade::default()).into()];
    ids.into_iter().for_each(|id| post.pin(id));
    post.set_look(&Look::arcade());
    assert_eq!(kinds(&post), "grade vignette bloom fade");
}

#[test]
fn a_label_follows_its_effect_and_the_rest_go_by_type_and_place() {
    let mut post = empty(&gpu());
    let bloom = |radius| Bloom { radius, ..Bloom::default() };
    post.set_look(&Look::default().with_labeled("neon", bloom(1.0)).with(bloom(2.0)).with(bloom(3.0)));
    let handles: Vec<Handle<Bloom>> = post.ids().filter_map(EffectId::handle).collect();
    assert_eq!((post.find_labeled("neon"), post.find_labeled::<Grade>("neon")), (Some(handles[0]), None));

    let mut next = Look::default().with(bloom(20.0)).with_labeled("neon", bloom(0.0));
    next.get_labeled_mut::<Bloom>("neon").unwrap().radius = 10.0;
    assert_eq!((next.get(), next.get_labeled("neon")), (Some(&bloom(20.0)), Some(&bloom(10.0))));
    let radii =
        |post: &PostChain| handles.iter().map(|handle| Some(post.get(*handle)?.radius)).collect::<Vec<_>>();
    let mut fading = post.clone();
    post.set_look(&next.to_json().unwrap().parse().unwrap());
    fading.fade_to(&next, 1.0);
    fading.advance(0.5);
    assert!(radii(&fading).iter().all(Option::is_some));
    fading.advance(0.5);
    assert_eq!([radii(&post), radii(&fading)], [[Some(10.0), Some(20.0), None]; 2]);
}

#[test]
fn a_blend_leaves_each_texture_with_its_effect() {
    let gpu = gpu();
    let look =
        |limit| Look::default().with(Bloom { limit, ..Bloom::default() }).with(plain(Kernel::Ring, 3.0));
    let source = gpu.upload(&Picture::flat([4, 4], grey(0.4)), HALF);
    // In the second look the first bloom cross-fades, and in the third both blooms move past the curve.
    let first = look(None).with(ToneMap::AGX);
    let moved = Look { effects: [2, 0, 1].map(|place| first.effects[place].clone()).into() };
    for other in [look(Some(2.0)).with(ToneMap::AGX), moved] {
        let mut post = empty(&gpu);
        post.set_look(&first);
        let second = post.ids().nth(1).and_then(EffectId::handle).unwrap();
        post.set_selective_source(second, Some(Layer::new(&source, HALF)));
        let right = shown(&gpu, &mut post);
        for look in [first.blend(&other, 0.0), other.blend(&first, 1.0), first.clone()] {
            post.set_look(&look);
            assert!(shown(&gpu, &mut post) == right, "{look:?}");
        }
    }
}

#[test]
fn an_exposure_that_moves_past_a_curve_keeps_what_it_has_adapted_to() {
    let gpu = gpu();
    let mut post = empty(&gpu);
    post.set_look(&Look::default().with(Exposure::AUTO).with(ToneMap::AGX));
    let handle = post.find::<Exposure>();
    for _ in 0..5 {
        post.advance(0.1);
        through(&gpu, &mut post, &Picture::flat(SIZE, grey(0.01)), [HALF, Rgba8Unorm], SIZE);
    }
    let before = shown(&gpu, &mut post);
    post.fade_to(&Look::default().with(ToneMap::AGX).with(Exposure::AUTO), 1.0);
    assert!(shown(&gpu, &mut post) == before);
    post.advance(1.0);
    assert_eq!(post.find(), handle);
}

/// Fades through 20 zones, interrupting each fade, and gives the most codes by which a picture left its fade's ends.
fn walk_through_zones(mut look_of: impl FnMut(usize) -> Look) -> f32 {
    let gpu = gpu();
    let (mut post, mut fresh) = (empty(&gpu), empty(&gpu));
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut look, mut most_outside) = (look_of(0), 0f32);
    post.set_look(&look);
    for zone in 1..=20 {
        look = look_of(zone);
        fresh.set_look(&look);
        let (start, end) = (shown(&gpu, &mut post), shown(&gpu, &mut fresh));
        post.fade_to(&look, 1.0);
        near!(code_difference(&shown(&gpu, &mut post), &start), 0, 1.0, "on entering zone {zone}");
        // The first fades are short, so that more tables pile up than one draw has room for.
        post.advance(if zone < 10 { 0.1 + 0.2 * rng.f32() } else { rng.f32() });
        let picture = shown(&gpu, &mut post);
        let clamped =
            |x, y| picture[[x, y]].clamp(start[[x, y]].min(end[[x, y]]), start[[x, y]].max(end[[x, y]]));
        most_outside = most_outside.max(code_difference(&picture, &Picture::from_fn(SIZE, clamped)));
    }
    post.advance(1.0);
    assert!(shown(&gpu, &mut post) == shown(&gpu, &mut fresh));
    assert_eq!((post.look(), post.cost()), (look, fresh.cost()));
    most_outside
}

#[test]
fn a_fade_through_twenty_tables_and_curves_never_jumps_or_leaves_its_ends() {
    let curve =
        |zone: usize| Look::default().with([ToneMap::AGX, ToneMap::ACES, ToneMap::REINHARD][zone % 3]);
    let mut rng = fastrand::Rng::with_seed(1);
    near!(walk_through_zones(curve), 0, 1.0, "curves");
    near!(walk_through_zones(|_| curve(0).with(tinting_lut(&mut rng))), 0, 2.0, "tables");
    // Each cross-fades by itself. Where the curve brightens a colour and the table darkens it, neither keeps
    // exact pace with the other.
    near!(walk_through_zones(|zone| curve(zone).with(tinting_lut(&mut rng))), 0, 6.0, "both");
}

/// Some effects in any order, of which some have labels, and some are off.
fn random_look(rng: &mut fastrand::Rng) -> Look {
    let mut look = Look::default().with(rng.choice([ToneMap::AGX, ToneMap::ACES]).unwrap());
    for _ in 0..rng.usize(..4) {
        let mut effect: AnyEffect = match rng.u32(..5) {
            0 => Vignette { strength: rng.f32(), ..Vignette::default() }.into(),
            1 => Distortion { strength: 0.3 * rng.f32() }.into(),
            2 => Grade { contrast: 0.8 + 0.4 * rng.f32(), ..Grade::default() }.into(),
            3 => Bloom { limit: rng.bool().then_some(2.0), ..Bloom::default() }.into(),
            _ => tinting_lut(rng).into(),
        };
        (effect.label, effect.enabled) = ((rng.u32(..4) == 0).then(|| "own".into()), rng.u32(..6) > 0);
        look.effects.insert(rng.usize(..=look.effects.len()), effect);
    }
    look
}

#[test]
fn random_looks_pins_and_interrupted_fades_end_as_a_fresh_chain() {
    let gpu = gpu();
    let blank = empty(&gpu);
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (own_grade, own_vignette) =
            (Grade { slope: [0.5 + rng.f32(); 3], ..Grade::default() }, Vignette::default());
        let with_pins = |look: &Look| {
            let mut post = blank.clone();
            post.set_look(look);
            let pins = (post.insert(0, own_grade), post.add(own_vignette));
            post.pin(pins.0);
            post.pin(pins.1);
            (post, pins)
        };
        let mut look = random_look(&mut rng);
        let (mut post, pins) = with_pins(&look);
        let curve = post.find::<ToneMap>();
        for step in 0..4 {
            let before = shown(&gpu, &mut post);
            look = random_look(&mut rng);
            post.fade_to(&look, 2.0);
            near!(code_difference(&shown(&gpu, &mut post), &before), 0, 1.0, "seed {seed}, step {step}");
            post.advance(2.2 * rng.f32());
            assert_eq!((post.get(pins.0), post.get(pins.1)), (Some(&own_grade), Some(&own_vignette)));
            assert_eq!((post.position(pins.0), post.ids().last()), (Some(0), Some(pins.1.into())));
            assert_eq!(post.find(), curve, "seed {seed}, step {step}");
        }
        // A game that names its zone's look on every frame must still get there.
        for _ in 0..20 {
            post.fade_to(&look, 2.0);
            post.advance(0.1);
        }
        let mut fresh = with_pins(&look).0;
        assert!(shown(&gpu, &mut post) == shown(&gpu, &mut fresh), "seed {seed}");
        assert_eq!((post.look(), post.cost().passes), (look, fresh.cost().passes), "seed {seed}");
    }
}

#[test]
fn a_fade_keeps_to_its_time() {
    let mut post = empty(&gpu());
    let look = |strength| Look::default().with(Vignette { strength, ..Vignette::default() });
    let strength = |post: &PostChain| post.look().get::<Vignette>().unwrap().strength;
    post.set_look(&look(0.0));
    post.fade_to(&look(1.0), 2.0);
    post.advance(0.5);
    post.reset();
    post.advance(f32::NAN);
    post.advance(0.5);
    assert_eq!(strength(&post), 0.5);
    let with_nan = look(1.0).with(Fade { amount: f32::NAN, ..Fade::default() });
    for _ in 0..4 {
        post.fade_to(&with_nan, 1.0);
        post.advance(0.25);
    }
    assert_eq!(strength(&post), 1.0);
    post.fade_to(&look(0.0), 1.0);
    post.set_look(&look(0.25));
    post.advance(5.0);
    assert_eq!(strength(&post), 0.25);
    for seconds in [0.0, -1.0, f32::NAN] {
        let mut post = post.clone();
        post.fade_to(&look(1.0), seconds);
        assert_eq!(strength(&post), 1.0);
    }
}

#[test]
fn the_options_menu_makes_every_effect_fast_and_leaves_the_look_alone() {
    let gpu = gpu();
    let (mut post, mut by_hand) = (empty(&gpu), empty(&gpu));
    let mut fast = Look::cinema();
    fast.effects.iter_mut().for_each(|effect| _ = effect.set("quality", "fast"));
    by_hand.set_look(&fast);
    post.set_look(&Look::cinema());
    let [high, _] = [&mut post, &mut by_hand].map(|post| shown(&gpu, post));

    post.set_quality(Quality::Fast);
    post.set_look(&Look::cinema());
    assert!(shown(&gpu, &mut post) == shown(&gpu, &mut by_hand));
    assert_eq!((post.look(), post.cost().passes), (Look::cinema(), by_hand.cost().passes));
    post.set_quality(Quality::High);
    assert!(shown(&gpu, &mut post) == high && shown(&gpu, &mut by_hand) != high);
}

#[test]
fn a_screenshot_in_another_format_is_what_is_on_screen() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, Bgra8UnormSrgb).unwrap();
    post.set_look(&Look::default().with(Exposure::AUTO).with(ToneMap::AGX).with(Grain::default()));
    let (dim, bright) = (photograph(SIZE), photograph(SIZE).map(|pixel| (16.0 * pixel).with_w(1.0)));
    let mut on_screen = dim.clone();
    for scene in [&dim, &dim, &bright] {
        post.advance(0.5);
        on_screen = through(&gpu, &mut post, scene, [HALF, Bgra8UnormSrgb], SIZE);
    }
    assert!(post.set_output(Depth32Float).is_err());
    post.set_output(Rgba8Unorm).unwrap();
    let screenshot = through(&gpu, &mut post, &bright, [HALF, Rgba8Unorm], SIZE);
    near!(code_difference(&screenshot, &on_screen), 0, 1.0, "the screenshot");
    let unadapted = through(&gpu, &mut post.clone(), &bright, [HALF, Rgba8Unorm], SIZE);
    assert!(code_difference(&unadapted, &on_screen) > 20.0);

    let pipelines = alive(&gpu)[0];
    post.set_output(Bgra8UnormSrgb).unwrap();
    assert!(through(&gpu, &mut post, &bright, [HALF, Bgra8UnormSrgb], SIZE) == on_screen);
    assert_eq!(alive(&gpu)[0], pipelines);
}

#[test]
fn a_large_table_is_neither_compared_nor_uploaded_again() {
    let gpu = gpu();
    let table = entries(129, |color| 0.5 * color);
    let [day, night] = [1.0, 0.5].map(|amount| {
        let mut lut = Lut::from_hald(&table).unwrap();
        lut.amount = amount;
        Look::default().with(lut)
    });
    let mut post = empty(&gpu);
    post.set_look(&day);
    let [scene, output] = [HALF, Rgba8Unorm].map(|format| gpu.target(SIZE, format));
    gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
    gpu.wait().unwrap();

    post.fade_to(&night, 1.0);
    // Never submitted, these keep their textures alive, so that a new upload would show.
    let (mut frames, textures) = (Vec::new(), alive(&gpu)[1]);
    for _ in 0..12 {
        post.advance(0.1);
        post.reset();
        frames.push(gpu.device.create_command_encoder(&Default::default()));
        post.render(frames.last_mut().unwrap(), &scene, &output).unwrap();
    }
    assert_eq!((alive(&gpu)[1], post.look()), (textures, night.clone()));
    let time_to_blend = |_| {
        let start = std::time::Instant::now();
        assert_eq!(day.blend(&night, 0.5).effects.len(), 1);
        start.elapsed()
    };
    assert!((0..9).map(time_to_blend).min().unwrap().as_micros() < 500);
}

#[test]
fn a_reset_rewinds_the_clock() {
    let gpu = gpu();
    let clock = Custom::new("clock", "fn effect(uv: vec2f) -> vec4f { return vec4f(time()); }").unwrap();
    let (mut post, _) = with(&gpu, clock);
    post.advance(3e6);
    post.reset();
    post.advance(0.25);
    assert_eq!(through(&gpu, &mut post, &Picture::flat([1, 1], Vec4::W), [HALF; 2], [1, 1])[[0, 0]].x, 0.25);
}
