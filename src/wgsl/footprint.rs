//! Finds where an effect's function reads its input, by counting its calls.

use crate::version::naga::{Block, Expression, Function, Handle, Module, Statement};

/// Where an effect reads its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Footprint {
    /// Only at its own position, so it can share a draw with the effects before it.
    Pointwise,
    /// At one other position. It fades in by moving that position, which shows no double image.
    Warp,
    /// At several positions.
    Neighbours,
}

/// How many statements a function has once every call is inlined, as a driver will do. Both sides of a branch count.
pub(super) fn inlined_size(module: &Module, function: &Function) -> u32 {
    fn in_block(block: &Block, callees: &[u32]) -> u32 {
        let inner = |block| in_block(block, callees);
        let each = block.iter().map(|statement| match statement {
            Statement::Call { function, .. } => callees[function.index()],
            Statement::Block(block) => inner(block),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                inner(first).saturating_add(inner(second))
            }
            Statement::Switch { cases, .. } => {
                cases.iter().map(|case| inner(&case.body)).fold(0, u32::saturating_add)
            }
            _ => 0,
        });
        each.fold(block.len() as u32, u32::saturating_add)
    }
    // A valid module lists every function before its callers.
    let mut sizes = Vec::new();
    for (_, callee) in module.functions.iter() {
        sizes.push(in_block(&callee.body, &sizes));
    }
    in_block(&function.body, &sizes)
}

/// The most times that `function` can run the statements that `counts` picks, with every call inlined.
/// A loop counts as twice round, so that one call in a loop counts as several.
/// `counts` is also told which function each statement is in.
pub(super) fn count(
    module: &Module,
    function: Handle<Function>,
    counts: impl Fn(Handle<Function>, &Statement) -> bool,
) -> u32 {
    fn in_block(block: &Block, callees: &[u32], counts: &dyn Fn(&Statement) -> bool) -> u32 {
        let inner = |block| in_block(block, callees, counts);
        let each = block.iter().map(|statement| {
            u32::from(counts(statement)).saturating_add(match statement {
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
    let mut totals = Vec::new();
    for (handle, function) in module.functions.iter() {
        totals.push(in_block(&function.body, &totals, &|statement| counts(handle, statement)));
    }
    totals[function.index()]
}

/// The most times that `caller` can call `callee`.
pub(super) fn calls(module: &Module, caller: Handle<Function>, callee: Option<Handle<Function>>) -> u32 {
    count(
        module,
        caller,
        |_, statement| matches!(statement, Statement::Call { function, .. } if Some(*function) == callee),
    )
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
        Statement::Call { function, arguments, .. } => {
            Some(*function) == input && !is_own_uv(inside, arguments[0])
        }
        _ => false,
    });
    match (reads_elsewhere, calls(module, effect, input)) {
        (0, _) => Footprint::Pointwise,
        (_, 1) => Footprint::Warp,
        _ => Footprint::Neighbours,
    }
}
