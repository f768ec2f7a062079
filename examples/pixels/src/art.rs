//! The picture: jellyfish that drift over a sea bed, painted on the CPU.

pub const WIDTH: u32 = 192;
pub const HEIGHT: u32 = 120;

/// Two frames of a swimming stroke.
const JELLYFISH: [[&str; 11]; 2] = [
    [
        "   #####   ",
        " ######### ",
        "###########",
        "## ##### ##",
        "###########",
        " # # # # # ",
        " #  # #  # ",
        "#   # #   #",
        "#  #   #  #",
        " # #   # # ",
        "    # #    ",
    ],
    [
        "    ###    ",
        "  #######  ",
        " ######### ",
        " ## ### ## ",
        " ######### ",
        "  # # # #  ",
        "  # # # #  ",
        " #  # #  # ",
        "  # # # #  ",
        "  #  #  #  ",
        "     #     ",
    ],
];

const GLOWS: [[u8; 3]; 4] = [[255, 90, 200], [80, 240, 255], [255, 210, 70], [130, 255, 130]];

/// Fills an RGBA frame.
pub fn paint(frame: &mut [u8], seconds: f32) {
    let mut plot = |x: u32, y: u32, [red, green, blue]: [u8; 3]| {
        let start = 4 * (y % HEIGHT * WIDTH + x % WIDTH) as usize;
        frame[start..start + 4].copy_from_slice(&[red, green, blue, 255]);
    };
    for x in 0..WIDTH {
        let floor = 104.0 + 5.0 * (x as f32 / 13.0).sin() + 2.0 * (x as f32 / 4.0).sin();
        for y in 0..HEIGHT {
            let depth = ((y + (x + y) % 2 * 4) / 16) as u8;
            plot(x, y, if y as f32 > floor { [70, 44, 84] } else { [14, 62 - 6 * depth, 110 - 9 * depth] });
        }
    }
    for index in 0..9u32 {
        let time = seconds + index as f32 * 1.7;
        let left = 8 + 20 * index;
        let top = (42.0 + 34.0 * (0.3 * time + (index * index) as f32).sin()) as u32;
        for (y, row) in (top..).zip(JELLYFISH[(2.0 * time) as usize % 2]) {
            for (x, _) in (left..).zip(row.bytes()).filter(|(_, cell)| *cell == b'#') {
                plot(x, y, GLOWS[index as usize % GLOWS.len()]);
            }
        }
    }
}
