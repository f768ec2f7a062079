//! One line of assembly, split into its words.

use anyhow::{Context, Result, bail};

use super::operand::{Operand, number};

/// The same instruction has several encodings, which differ only in the modifiers that they allow.
const ENCODINGS: [&str; 5] = ["_e32", "_e64", "_sdwa", "_dpp", "_dpp16"];

/// `opcode operand, operand modifier modifier:value`
pub struct Line<'a> {
    pub opcode: &'a str,
    pub operands: Vec<&'a str>,
    modifiers: Vec<(&'a str, &'a str)>,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        // A list in brackets is one word, even if it has spaces.
        let mut is_in_list = false;
        let is_gap = |c: char| {
            is_in_list = c == '[' || (is_in_list && c != ']');
            c == ' ' && !is_in_list
        };
        let mut words = text.split(is_gap).filter(|word| !word.is_empty());

        let opcode = words.next().unwrap_or_default();
        let opcode = ENCODINGS.iter().find_map(|suffix| opcode.strip_suffix(suffix)).unwrap_or(opcode);
        let mut operands = Vec::new();
        for word in words.by_ref() {
            operands.push(word.trim_end_matches(','));
            if !word.ends_with(',') {
                break;
            }
        }
        let modifiers = words.map(|word| word.split_once(':').unwrap_or((word, ""))).collect();
        Self { opcode, operands, modifiers }
    }

    pub fn text(&self, index: usize) -> Result<&'a str> {
        self.operands.get(index).copied().context("an operand is missing")
    }

    pub fn operand(&self, index: usize) -> Result<Operand> {
        Operand::parse(self.text(index)?)
    }

    /// The registers of `exp mrt0 v0, v0, v1, v1 compr`. A channel that is not written is `off`.
    pub fn exported(&self) -> Result<[Operand; 2]> {
        let register = |index: usize| {
            let (word, _) = self.modifiers.get(index).context("a channel is missing")?;
            match word.trim_end_matches(',') {
                "off" => Ok(Operand::Constant(0)),
                register => Operand::parse(register),
            }
        };
        Ok([register(0)?, register(2)?])
    }

    pub fn modifier(&self, name: &str) -> Option<&'a str> {
        self.modifiers.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
    }

    pub fn number(&self, name: &str) -> Result<Option<u64>> {
        self.modifier(name).map(number).transpose()
    }

    /// The numbers of a modifier such as `op_sel:[1,0,0]`. One that is absent has none.
    pub fn list(&self, name: &str) -> Result<Vec<usize>> {
        let items = self.modifier(name).unwrap_or_default().trim_matches(['[', ']']).split_terminator(',');
        Ok(items.map(str::parse).collect::<Result<_, _>>()?)
    }

    /// A modifier that was passed over could change a result, and so a path.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.modifiers.iter().find(|(name, _)| !known.contains(name)) {
            Some((name, _)) => bail!("unknown modifier `{name}`"),
            None => Ok(()),
        }
    }
}
