//! Where a compiler runs. naga recurses for each operator in a row, so in a debug build a user's long sum takes
//! several megabytes of stack, where the host's thread may have only one.

use crate::wgpu::WasmNotSend;

/// Twice what the deepest WGSL that we accept needs. Only the pages that are touched take memory.
#[cfg(not(target_family = "wasm"))]
const LARGE_BYTES: usize = 32 << 20;

/// A browser has only the caller's stack. So has OpenGL where stacks cannot be switched, as in Windows on Arm.
#[derive(Clone, Copy)]
pub(crate) enum Stack {
    Callers,
    /// That of a new thread, which the caller waits for.
    Large,
    /// For OpenGL, since a context that the host owns is current on the host's thread alone.
    LargeOnThisThread,
}

impl Stack {
    pub fn run<T: WasmNotSend>(self, compile: impl FnOnce() -> T + WasmNotSend) -> Result<T, String> {
        let no_stack = |error: std::io::Error| format!("cannot make a stack to compile on: {error}");
        match self {
            #[cfg(not(target_family = "wasm"))]
            Self::Large => std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().stack_size(LARGE_BYTES).spawn_scoped(scope, compile);
                Ok(thread?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            }),
            #[cfg(any(
                target_arch = "x86_64",
                target_arch = "x86",
                all(unix, any(target_arch = "aarch64", target_arch = "arm"))
            ))]
            Self::LargeOnThisThread => corosensei::stack::DefaultStack::new(LARGE_BYTES)
                .map(|stack| corosensei::on_stack(stack, compile)),
            _ => Ok(compile()),
        }
        .map_err(no_stack)
    }
}
