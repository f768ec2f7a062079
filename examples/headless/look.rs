//! The look that the command line asks for.

use std::path::Path;

use anyhow::{Context, Result, bail};
use wgpu_bloom::{AnyEffect, Bloom, Curve, Kernel, Look, ToneMap};

use crate::cli::Args;
use crate::files;

/// With `must_compress`, the light goes past what the output holds, so it gets a curve unasked.
pub fn from_flags(args: &Args, must_compress: bool) -> Result<Look> {
    if let Some(look) = &args.chain.look {
        return named(look);
    }
    let names = if args.chain.chain.is_empty() { &["bloom".to_owned()] } else { &args.chain.chain[..] };
    let mut effects = names.iter().map(|name| effect(name.trim())).collect::<Result<Vec<_>>>()?;
    set_bloom(args, &mut effects)?;

    let is_placed = effects.iter().any(|effect| effect.kind() == "tone-map");
    let curve =
        args.chain.tonemap.unwrap_or(if is_placed || must_compress { Curve::AgX } else { Curve::None });
    let tone_map = ToneMap { curve, exposure: args.chain.exposure.unwrap_or(1.0) };
    effects.iter_mut().filter_map(AnyEffect::get_mut).for_each(|placed| *placed = tone_map);
    if !is_placed && tone_map != ToneMap::NONE {
        let needs_light = |it: &AnyEffect| {
            ["depth-of-field", "exposure", "bloom", "starburst", "lens-flare", "local-exposure", "grade"]
                .contains(&it.kind())
        };
        effects.insert(effects.iter().rposition(needs_light).map_or(0, |index| index + 1), tone_map.into());
    }
    Ok(Look { effects })
}

fn effect(name: &str) -> Result<AnyEffect> {
    let all = AnyEffect::built_in();
    let found = all.iter().find(|effect| effect.kind().replace('-', "") == name.replace('-', ""));
    let kinds: Vec<_> = all.iter().map(AnyEffect::kind).collect();
    found.cloned().with_context(|| format!("--chain has no effect `{name}`; there are: {}", kinds.join(", ")))
}

fn set_bloom(args: &Args, effects: &mut [AnyEffect]) -> Result<()> {
    let given = args.bloom.given();
    let mut blooms = effects.iter_mut().filter(|effect| effect.kind() == "bloom").peekable();
    if let (None, Some((name, _))) = (blooms.peek(), given.first()) {
        bail!("--{} is for bloom, which is not in --chain", name.replace('_', "-"));
    }
    let mut kernel = Kernel::default();
    for bloom in blooms {
        given.iter().try_for_each(|(name, value)| bloom.set(name, value.clone()))?;
        kernel = bloom.get().map_or(kernel, |bloom: &Bloom| bloom.kernel);
    }
    if args.bloom.falloff.is_some() && kernel != Kernel::Glare {
        eprintln!("warning: --falloff does nothing without --kernel glare");
    }
    if args.bloom.quality.is_some() && kernel == Kernel::RingOnePass {
        eprintln!("warning: --quality does nothing with --kernel ring-one-pass");
    }
    Ok(())
}

fn named(path: &Path) -> Result<Look> {
    let from_file = || {
        let mut look: Look = files::read_text(path)?.parse()?;
        let beside = |file: &str| path.with_file_name("").join(file);
        look.load_luts(|file| files::load_lut(&beside(file)))?;
        look.load_wgsl(|file| {
            files::read_text(&beside(file)).with_context(|| format!("cannot read {file}"))
        })?;
        anyhow::Ok(look)
    };
    match path.to_str().and_then(Look::ready_made) {
        Some(look) => Ok(look),
        None => from_file().with_context(|| {
            let hint = if path.exists() {
                ""
            } else {
                " (the ready-made ones are arcade, vector, vivid, natural, cinema and retro)"
            };
            format!("cannot read the look {}{hint}", path.display())
        }),
    }
}
