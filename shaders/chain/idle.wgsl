// The draw in a pass that is there only for the hardware's resolve. Its pipeline writes no channel.

@fragment
fn idle() -> @location(0) vec4f {
    return vec4f();
}
