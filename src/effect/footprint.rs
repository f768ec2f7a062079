//! Where an effect's function reads, and what else about it decides whether it can share a draw.

use crate::version::naga::{Block, Expression, Function, Handle, Module, Statement};

/// Where an effect reads its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Footprint {
    /// Only at its own position.
    #[default]
    Pointwise,
    /// At one other position: it is a warp.
    Warp,
    /// At several, so its input must be a texture.
    Neighbours,
}

/// The most times that `function` can run a statement of some kind. A loop counts as twice round.
/// `weigh` gets each statement and the function that it is in.
pub(super) fn count(
    module: &Module,
    function: Handle<Function>,
    weigh: impl Fn(Handle<Function>, &Statement) -> u32,
) -> u32 {
    fn in_block(block: &Block, callees: &[u32], weigh: &dyn Fn(&Statement) -> u32) -> u32 {
        let inner = |block| in_block(block, callees, weigh);
        let each = block.iter().map(|statement| {
            weigh(statement).saturating_add(match statement {
                Statement::Call { function, .. } => callees[function.index()],
                Statement::Block(block) => inner(block),
                Statement::If { accept, reject, .. } => inner(accept).max(inner(reject)),
                Statement::Switch { cases, .. } => {
                    cases.iter().map(|case| inner(&case.body)).max().unwrap_or(0)
                }
                Statement::Loop { body, continuing, .. } => {
                    inner(body).saturating_add(inner(continuing)).saturating_mul(2)
                }
                _ => 0,
            })
        });
        each.fold(0, u32::saturating_add)
    }
    // A valid module lists every function before its callers.
    let mut counts = Vec::new();
    for (handle, function) in module.functions.iter() {
        counts.push(in_block(&function.body, &counts, &|statement| weigh(handle, statement)));
    }
    counts[function.index()]
}

/// The most times that `caller` can call `callee`.
pub(super) fn calls(module: &Module, caller: Handle<Function>, callee: Option<Handle<Function>>) -> u32 {
    count(module, caller, |_, statement| {
        matches!(statement, Statement::Call { function, .. } if Some(*function) == callee).into()
    })
}

pub(super) fn footprint(
    module: &Module,
    effect: Handle<Function>,
    input: Option<Handle<Function>>,
) -> Footprint {
    let is_own_uv = |inside, argument| {
        inside == effect && module.functions[effect].expressions[argument] == Expression::FunctionArgument(0)
    };
    let reads_elsewhere = count(module, effect, |inside, statement| match statement {
        Statement::Call { function, arguments, .. } if Some(*function) == input => {
            (!is_own_uv(inside, arguments[0])).into()
        }
        _ => 0,
    });
    match (reads_elsewhere, calls(module, effect, input)) {
        (0, _) => Footprint::Pointwise,
        (_, 1) => Footprint::Warp,
        _ => Footprint::Neighbours,
    }
}
