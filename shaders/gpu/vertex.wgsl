// The usual vertex stage.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    return corner(index);
}

