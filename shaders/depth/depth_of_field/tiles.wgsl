// What a blur is, for ../tiles.wgsl: the widest radius of the fine level before the focus and behind it, and then the
// widest of any level on those sides.

// Taps and their filtering carry light this far past a disc's radius. It has one lane for each of the four radii above.
const SOFT_EDGE = vec4f(2.5, 2.5, 7.0, 7.0);

fn blur_of(radii: vec4f) -> vec4f {
    let narrow = select(vec4f(0.0), radii, abs(radii) < vec4f(WIDE.y));
    return vec4f(largest_of(NEAR * narrow), largest_of(FAR * narrow), largest_of(NEAR * radii), largest_of(FAR * radii));
}

fn widen(blur: vec4f, other: vec4f, gap: f32) -> vec4f {
    if gap == 0.0 {
        return max(blur, other);
    }
    return max(blur, select(vec4f(0.0), other, other > gap - SOFT_EDGE));
}
