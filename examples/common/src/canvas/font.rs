//! A stroke font. Each point is two digits, x from 0 to 4 and y from 0 (the top) to 6.

use glam::Vec2;

const ADVANCE: f32 = 6.0;

fn glyph(letter: char) -> &'static str {
    match letter.to_ascii_uppercase() {
        'A' => "060110304146 0444",
        'B' => "06003041423303 3344453606",
        'C' => "4130100105163645",
        'D' => "06003041453606",
        'E' => "40000646 0333",
        'F' => "400006 0333",
        'G' => "41301001051636454323",
        'H' => "0006 4046 0343",
        'I' => "1030 2026 1636",
        'J' => "4045361605",
        'K' => "0006 401303 1346",
        'L' => "000646",
        'M' => "0600234046",
        'N' => "06004640",
        'O' | '0' => "103041453616050110",
        'P' => "06003041423303",
        'Q' => "103041453616050110 2446",
        'R' => "06003041423303 2346",
        'S' => "413010010213334445361605",
        'T' => "0040 2026",
        'U' => "000516364540",
        'V' => "002640",
        'W' => "0006234640",
        'X' => "0046 4006",
        'Y' => "002340 2326",
        'Z' => "00400646",
        '1' => "112026 1636",
        '2' => "0110304142050646",
        '3' => "01103041423323 334445361605",
        '4' => "36300444",
        '5' => "400002324345361605",
        '6' => "301001051636454433 3303",
        '7' => "004016",
        '8' => "13020110304142331304051636454433",
        '9' => "163645413010010213 1343",
        '.' => "2626",
        ',' => "2516",
        '-' => "1333",
        '+' => "0343 2125",
        _ => "",
    }
}

/// The paths that spell `text`, one unit high and centred on the origin.
pub fn strokes(text: &str) -> impl Iterator<Item = Vec<Vec2>> {
    let centre = Vec2::new(text.len() as f32 * ADVANCE / 2.0 - 1.0, 3.0);
    text.chars().zip(0u16..).flat_map(move |(letter, index)| {
        let origin = Vec2::new(f32::from(index) * ADVANCE, 0.0) - centre;
        let point = move |xy: &[u8]| (origin + Vec2::new((xy[0] - b'0').into(), (xy[1] - b'0').into())) / 6.0;
        glyph(letter).split(' ').map(move |stroke| stroke.as_bytes().chunks(2).map(point).collect())
    })
}
