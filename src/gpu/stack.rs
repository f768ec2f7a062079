//! Where a compiler runs. naga recurses for each operator in a row, so in a debug build a user's long sum takes
//! several megabytes of stack, where the host's thread may have only one.

use crate::wgpu::WasmNotSend;

#[derive(Clone, Copy)]
pub(crate) enum Stack {
    Callers,
    /// That of a new thread, which the caller waits for. A browser has no such thread, and uses the caller's.
    Large,
}

impl Stack {
    pub fn run<T: WasmNotSend>(self, compile: impl FnOnce() -> T + WasmNotSend) -> Result<T, String> {
        match self {
            #[cfg(not(target_family = "wasm"))]
            Self::Large => on_new_thread(compile),
            _ => Ok(compile()),
        }
    }
}

#[cfg(not(target_family = "wasm"))]
fn on_new_thread<T: Send>(compile: impl FnOnce() -> T + Send) -> Result<T, String> {
    /// Twice what the deepest WGSL that we accept needs. Only the pages that are touched take memory.
    const STACK_BYTES: usize = 32 << 20;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, compile);
        let thread = thread.map_err(|error| format!("cannot start a thread to compile on: {error}"))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
