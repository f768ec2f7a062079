//! Prints counted frames as Markdown tables, and checks them against their budgets.

use std::collections::HashMap;

use crate::model::Frame;
use crate::rows::{BUDGET_SIZE, Budget, Row};

/// The frames that were counted, by the names of their rows.
pub type Frames = HashMap<String, Frame>;

/// A figure beside its budget.
struct Check {
    figure: f64,
    most: f64,
    unit: String,
}

impl Check {
    /// There is none at another size than the budgets', or against a row that was not counted.
    fn new(budget: Budget, frame: &Frame, frames: &Frames) -> Option<Self> {
        let (figure, most, unit) = match budget {
            Budget::Cycles(most) => (frame.cycles_per_pixel(), most, "cycles".into()),
            Budget::Passes(most) => (frame.passes.len() as f64, most as f64, "passes".into()),
            Budget::Megabytes(most) => (frame.megabytes(), most, "MB".into()),
            Budget::ShareOf(most, other) => {
                let share = frame.milliseconds() / frames.get(other)?.milliseconds();
                (share, most, format!("of the modelled time of {other}"))
            }
            Budget::LastPassOver(most, other) => {
                let added =
                    frame.passes.last()?.count.cycles - frames.get(other)?.passes.last()?.count.cycles;
                (added, most, format!("more cycles in its last pass than {other}"))
            }
        };
        (frame.size == BUDGET_SIZE).then_some(Self { figure, most, unit })
    }
}

/// Prints the rows that were counted, and gives a line for each budget that they break.
pub fn frames(rows: &[Row], frames: &Frames) -> Vec<String> {
    let mut broken = Vec::new();
    let mut shares = Vec::new();
    println!("| Frame | Cycles per pixel | Worst case | Budget | Modelled ms | Passes | Moved, MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for Row { name, budgets, .. } in rows {
        let Some(frame) = frames.get(name) else { continue };
        let mut limits = Vec::new();
        for budget in budgets {
            let Some(Check { figure, most, unit }) = Check::new(*budget, frame, frames) else { continue };
            let rounded = (figure * 1e3).round() / 1e3;
            let line = format!("{name}: {rounded} {unit}, against a budget of {most}");
            match budget {
                Budget::Cycles(_) => limits.push(most.to_string()),
                Budget::Passes(_) | Budget::Megabytes(_) => limits.push(format!("{most} {unit}")),
                Budget::ShareOf(..) | Budget::LastPassOver(..) => shares.push(line.clone()),
            }
            if figure > most {
                broken.push(line);
            }
        }
        println!(
            "| {name} | {:.1} | {:.1} | {} | {:.3} | {} | {:.1} |",
            frame.cycles_per_pixel(),
            frame.worst_cycles_per_pixel(),
            limits.join(", "),
            frame.milliseconds(),
            frame.passes.len(),
            frame.megabytes(),
        );
    }
    println!();
    for share in shares {
        println!("{share}.\n");
    }
    broken
}

/// "Reads" is what the model is given. "Run" is what the waves executed, which should be near it.
pub fn passes(name: &str, frame: &Frame) {
    println!("### {name}\n");
    println!(
        "| Pass | Size | Cycles per texel | Worst case | Per pixel of the frame | Registers \
         | Reads per texel | Run | MB | Modelled ms | Bound by |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|");
    for pass in &frame.passes {
        println!(
            "| {} | {}×{} | {:.1} | {:.1} | {:.2} | {} | {:.1} | {:.1} | {:.2} | {:.3} | {:?} |",
            pass.label,
            pass.size.x,
            pass.size.y,
            pass.count.cycles,
            pass.worst_cycles,
            pass.cycles() / frame.pixels(),
            pass.count.registers,
            pass.reads as f64 / pass.texels(),
            pass.count.reads,
            pass.bytes as f64 / 1e6,
            pass.milliseconds(),
            pass.bound(),
        );
    }
    println!();
}
