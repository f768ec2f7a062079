//! The `.cube` format, in Adobe's dialect and DaVinci Resolve's.

use glam::Vec3;

use super::table::{Grid, LARGEST, LARGEST_CODES, MAX_1D, MAX_3D, Table, check_is_not_codes};
use crate::error::{Error, Result};

/// Video range: black and white are at these 10-bit codes.
const VIDEO: [f32; 2] = [64.0 / 1023.0, 940.0 / 1023.0];

/// Any narrower, and the scale from a domain to its table overflows.
const NARROWEST_DOMAIN: f32 = 1e-9;

/// The indices of the 1D table and of the 3D table, in every array that has something for each.
const SHAPER: usize = 0;
const CUBE: usize = 1;

/// What has been read so far.
#[derive(Default)]
struct Reader {
    sizes: [Option<u32>; 2],
    /// Resolve's input range for each table.
    ranges: [Option<[Vec3; 2]>; 2],
    /// Adobe's `DOMAIN_MIN` and `DOMAIN_MAX`, which belong to whichever table comes first.
    domain: [Option<Vec3>; 2],
    /// Whether the inputs, and the outputs, are in video range.
    reads_video: bool,
    writes_video: bool,
    /// The 1D table's entries, and then the 3D table's.
    entries: Vec<Vec3>,
}

type Parsed<T> = std::result::Result<T, String>;

pub(super) fn parse(text: &str) -> Result<Table> {
    let (mut reader, mut line) = (Reader::default(), 1);
    let refuse = |line, message| Error::Lut { line: Some(line), message };
    // Lines end in LF, in CRLF or, from old Macs, in CR.
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    for (number, text) in (1..).zip(lines) {
        line = number;
        reader.read(text).map_err(|message| refuse(line, message))?;
    }
    reader.finish().map_err(|message| refuse(line, message))
}

/// Refuses a table whose outputs are codes. If its inputs go far past 1 too, its large outputs are taken for light.
pub(super) fn check_scale(Table { shaper, cube, .. }: &Table) -> Parsed<()> {
    let (Some(first), Some(last)) = (shaper.as_ref().or(cube.as_ref()), cube.as_ref().or(shaper.as_ref()))
    else {
        return Ok(());
    };
    let largest_input = first.domain[1].max_element();
    let takes_light = largest_input > 2.0 && !LARGEST_CODES.contains(&largest_input);
    if takes_light { Ok(()) } else { check_is_not_codes(bytemuck::cast_slice(&last.entries)) }
}

const IS_3DL: &str = "this is a .3dl table, and not a .cube: export or convert it as a .cube";

impl Reader {
    fn read(&mut self, line: &str) -> Parsed<()> {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let all_words = words.clone();
        let Some(first) = words.next() else { return Ok(()) };
        // `nan` and `inf` start with a letter, but should be refused as numbers, not as keywords.
        let is_word = first.starts_with(|c: char| c.is_ascii_alphabetic()) || first == "3DMESH";
        if !is_word || first.parse::<f32>().is_ok() {
            // A .3dl file starts with a list of its inputs, in whole codes.
            let whole_numbers = all_words.clone().take_while(|word| word.parse::<u32>().is_ok()).count();
            if self.sizes == [None; 2] && whole_numbers > 3 {
                return Err(IS_3DL.into());
            }
            let entry = numbers(all_words)?.into();
            return match self.counts().iter().sum() {
                0 => Err("an entry comes before LUT_3D_SIZE or LUT_1D_SIZE".into()),
                count if self.entries.len() == count => Err(format!("there are more than {count} entries")),
                _ => {
                    self.entries.push(entry);
                    Ok(())
                }
            };
        }
        let range = |words| numbers::<2>(words).map(|bounds| Some(bounds.map(Vec3::splat)));
        let is_among_entries = (1..self.counts().iter().sum()).contains(&self.entries.len());
        match first.to_ascii_uppercase().as_str() {
            "TITLE" => {}
            "3DMESH" | "MESH" => return Err(IS_3DL.into()),
            "LUT_1D_SIZE" | "LUT_3D_SIZE" if !self.entries.is_empty() => {
                return Err("a size comes after entries".into());
            }
            "LUT_1D_SIZE" => self.sizes[SHAPER] = Some(size(words, MAX_1D)?),
            "LUT_3D_SIZE" => self.sizes[CUBE] = Some(size(words, MAX_3D)?),
            "DOMAIN_MIN" => self.domain[0] = Some(numbers(words)?.into()),
            "DOMAIN_MAX" => self.domain[1] = Some(numbers(words)?.into()),
            "LUT_1D_INPUT_RANGE" => self.ranges[SHAPER] = range(words)?,
            "LUT_3D_INPUT_RANGE" => self.ranges[CUBE] = range(words)?,
            "LUT_IN_VIDEO_RANGE" => self.reads_video = true,
            "LUT_OUT_VIDEO_RANGE" => self.writes_video = true,
            // To skip a misspelt domain or a damaged entry would give a wrong table.
            other
                if is_among_entries
                    || ["DOMAIN", "LUT_1D", "LUT_3D"].iter().any(|it| other.starts_with(it)) =>
            {
                return Err(format!("`{first:.40}` is not a number, or a keyword of the .cube format"));
            }
            // Tools add notes of their own, such as Resolve's `BMD_TITLE`.
            _ => {}
        }
        Ok(())
    }

    /// How many entries each table should have.
    fn counts(&self) -> [usize; 2] {
        let [shaper, cube] = self.sizes.map(|size| size.unwrap_or(0) as usize);
        [shaper, cube.pow(3)]
    }

    fn finish(mut self) -> Parsed<Table> {
        let counts = self.counts();
        match counts.iter().sum() {
            0 => return Err("there is no LUT_3D_SIZE or LUT_1D_SIZE".into()),
            count if self.entries.len() < count => {
                return Err(format!("it is cut short: it has {} of {count} entries", self.entries.len()));
            }
            _ => {}
        }
        // The file's inputs go into the first table that it has, and its outputs come from the last.
        let first = if counts[SHAPER] > 0 { SHAPER } else { CUBE };
        let last = if counts[CUBE] > 0 { CUBE } else { SHAPER };
        let mut domains = self.ranges.map(|range| range.unwrap_or([Vec3::ZERO, Vec3::ONE]));
        domains[first] = [0, 1].map(|end| self.domain[end].unwrap_or(domains[first][end]));
        let from_video = |value: Vec3| (value - VIDEO[0]) / (VIDEO[1] - VIDEO[0]);
        if self.reads_video {
            domains[first] = domains[first].map(from_video);
        }
        let cube_entries = self.entries.split_off(counts[SHAPER]);
        let mut entries = [self.entries, cube_entries];
        if self.writes_video {
            for entry in &mut entries[last] {
                *entry = from_video(*entry).clamp(-LARGEST_ENTRY, LARGEST_ENTRY);
            }
        }
        for [low, high] in domains {
            if !low.abs().max(high.abs()).cmple(LARGEST_ENTRY).all() {
                return Err(format!("a domain reaches past ±{}", LARGEST_ENTRY.x));
            }
            if (high - low).min_element() <= NARROWEST_DOMAIN {
                return Err("a domain's upper end is not above its lower end".into());
            }
        }
        let mut grid = |which: usize| {
            let entries = std::mem::take(&mut entries[which]);
            self.sizes[which].map(|size| Grid { size, domain: domains[which], entries })
        };
        Ok(Table::new(grid(SHAPER), grid(CUBE)))
    }
}

const LARGEST_ENTRY: Vec3 = Vec3::splat(LARGEST);

/// Reads the rest of a line as exactly `N` numbers.
fn numbers<'a, const N: usize>(mut words: impl Iterator<Item = &'a str>) -> Parsed<[f32; N]> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        let word = words.next().ok_or_else(|| format!("expected {N} numbers"))?;
        let parsed = word.parse().ok().filter(|number: &f32| number.abs() <= LARGEST);
        *number = parsed.ok_or_else(|| format!("`{word:.40}` is not a number within ±{LARGEST}"))?;
    }
    words.next().map_or(Ok(numbers), |_| Err(format!("expected only {N} numbers")))
}

/// Reads the rest of a line as one table size.
fn size<'a>(mut words: impl Iterator<Item = &'a str>, most: u32) -> Parsed<u32> {
    let size = words.next().and_then(|word| word.parse().ok()).filter(|size| (2..=most).contains(size));
    size.filter(|_| words.next().is_none())
        .ok_or_else(|| format!("the size must be a whole number from 2 to {most}"))
}

/// Text that [`parse`] reads back as the same table.
pub(super) fn write(Table { shaper, cube, .. }: &Table) -> String {
    let row = |Vec3 { x, y, z }: Vec3| format!("{x} {y} {z}\n");
    let mut text = String::new();
    for (grid, keyword) in [(shaper, "LUT_1D_SIZE"), (cube, "LUT_3D_SIZE")] {
        let Some(Grid { size, domain: [low, high], .. }) = grid else { continue };
        // Only the first table can have Adobe's keywords. A cube after a shaper needs Resolve's.
        let domain = match text.is_empty() {
            true => format!("DOMAIN_MIN {}DOMAIN_MAX {}", row(*low), row(*high)),
            false => format!("LUT_3D_INPUT_RANGE {} {}\n", low.x, high.x),
        };
        text += &format!("{keyword} {size}\n{domain}");
    }
    text.extend(shaper.iter().chain(cube).flat_map(|grid| &grid.entries).copied().map(row));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_text_is_refused_at_a_line_or_reads_back_the_same() {
        let clean = "TITLE \"a # b\" \n LUT_1D_SIZE 2 \n LUT_3D_SIZE 2 \n LUT_3D_INPUT_RANGE -1 2 \n DOMAIN_MAX 1 2 3 \n \
            LUT_OUT_VIDEO_RANGE \n"
            .to_owned()
            + &" 0.25 1e-1 -3 \n".repeat(10);
        let words: Vec<_> = clean.split(' ').collect();
        let strange = [
            "",
            "\n",
            "#",
            "nan",
            "inf",
            "-0",
            "1e39",
            "29999",
            "4294967296",
            "é",
            "\r",
            "LUT_IN_VIDEO_RANGE\n",
        ];
        let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..30_000 {
            let mut damaged = words.clone();
            for _ in 0..rng.u32(1..4) {
                damaged[rng.usize(..words.len())] =
                    rng.choice(if rng.clone().bool() { &strange[..] } else { &words }).unwrap();
            }
            let text = damaged[..words.len() - rng.usize(..8).saturating_sub(5)].join(" ");
            match parse(&text) {
                Ok(table) => {
                    accepted += 1;
                    assert_eq!(parse(&write(&table)), Ok(table), "{text}");
                }
                Err(error) => assert!(matches!(error, Error::Lut { line: Some(1..24), .. }), "{error}"),
            }
        }
        assert!(accepted > 1000, "{accepted}");
    }
}
