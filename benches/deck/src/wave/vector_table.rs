//! What each vector opcode works out, lane by lane.

use std::array::from_fn;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::f32::consts::TAU;
use std::num::FpCategory;

use half::f16;

use super::registers::Lanes;

/// A function of up to three sources, by the types that it takes and gives.
#[derive(Clone, Copy)]
pub enum Formula {
    Float(fn(f32, f32, f32) -> f32),
    Unsigned(fn(u32, u32, u32) -> u32),
    Signed(fn(i32, i32, i32) -> i32),
    ToFloat(fn(u32, u32) -> f32),
    FromFloat(fn(f32, f32, f32) -> u32),
}

impl Formula {
    pub fn of(opcode: &str) -> Option<Self> {
        let name = opcode.strip_prefix("v_")?;
        let float = float(name).map(Self::Float);
        float.or(unsigned(name).map(Self::Unsigned)).or(signed(name).map(Self::Signed)).or(conversion(name))
    }

    pub fn apply(self, a: &Lanes, b: &Lanes, c: &Lanes) -> Lanes {
        let float = f32::from_bits;
        match self {
            Self::Float(formula) => from_fn(|i| formula(float(a[i]), float(b[i]), float(c[i])).to_bits()),
            Self::Unsigned(formula) => from_fn(|i| formula(a[i], b[i], c[i])),
            Self::Signed(formula) => from_fn(|i| formula(a[i] as i32, b[i] as i32, c[i] as i32) as u32),
            Self::ToFloat(formula) => from_fn(|i| formula(a[i], b[i]).to_bits()),
            Self::FromFloat(formula) => from_fn(|i| formula(float(a[i]), float(b[i]), float(c[i]))),
        }
    }
}

fn float(name: &str) -> Option<fn(f32, f32, f32) -> f32> {
    Some(match name {
        "add_f32" => |a, b, _| a + b,
        "sub_f32" => |a, b, _| a - b,
        "subrev_f32" => |a, b, _| b - a,
        "mul_f32" => |a, b, _| a * b,
        "mul_legacy_f32" => |a, b, _| if a == 0.0 || b == 0.0 { 0.0 } else { a * b },
        "fma_f32" | "fmac_f32" | "fmaak_f32" | "fmamk_f32" | "fma_mix_f32" => f32::mul_add,
        "min_f32" => |a, b, _| a.min(b),
        "max_f32" => |a, b, _| a.max(b),
        "min3_f32" => |a, b, c| a.min(b).min(c),
        "max3_f32" => |a, b, c| a.max(b).max(c),
        "med3_f32" => |a, b, c| a.min(b).max(a.max(b).min(c)),
        "floor_f32" => |a, _, _| a.floor(),
        "ceil_f32" => |a, _, _| a.ceil(),
        "trunc_f32" => |a, _, _| a.trunc(),
        "rndne_f32" => |a, _, _| a.round_ties_even(),
        "fract_f32" => |a, _, _| a - a.floor(),
        "rcp_f32" | "rcp_iflag_f32" => |a, _, _| a.recip(),
        "rsq_f32" => |a, _, _| a.sqrt().recip(),
        "sqrt_f32" => |a, _, _| a.sqrt(),
        "exp_f32" => |a, _, _| a.exp2(),
        "log_f32" => |a, _, _| a.log2(),
        // Angles are in turns.
        "sin_f32" => |a, _, _| (a * TAU).sin(),
        "cos_f32" => |a, _, _| (a * TAU).cos(),
        "frexp_mant_f32" => |a, _, _| a / (exponent(a) as f32).exp2(),
        // The source is widened as it is read.
        "cvt_f32_f16" => |a, _, _| a,
        _ => return None,
    })
}

fn unsigned(name: &str) -> Option<fn(u32, u32, u32) -> u32> {
    Some(match name {
        "mov_b32" => |a, _, _| a,
        "add_nc_u32" | "add_nc_i32" => |a, b, _| a.wrapping_add(b),
        "sub_nc_u32" | "sub_nc_i32" => |a, b, _| a.wrapping_sub(b),
        "subrev_nc_u32" => |a, b, _| b.wrapping_sub(a),
        "add3_u32" => |a, b, c| a.wrapping_add(b).wrapping_add(c),
        "mul_lo_u32" => |a, b, _| a.wrapping_mul(b),
        "mul_hi_u32" => |a, b, _| ((u64::from(a) * u64::from(b)) >> 32) as u32,
        "mul_u32_u24" | "mad_u32_u24" => {
            |a, b, c| (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff).wrapping_add(c)
        }
        "mad_u32_u16" => |a, b, c| ((a & 0xffff) * (b & 0xffff)).wrapping_add(c),
        "min_u32" => |a, b, _| a.min(b),
        "max_u32" => |a, b, _| a.max(b),
        "min3_u32" => |a, b, c| a.min(b).min(c),
        "max3_u32" => |a, b, c| a.max(b).max(c),
        "med3_u32" => median,
        "not_b32" => |a, _, _| !a,
        "and_b32" => |a, b, _| a & b,
        "or_b32" | "or3_b32" => |a, b, c| a | b | c,
        "xor_b32" | "xor3_b32" => |a, b, c| a ^ b ^ c,
        "xnor_b32" => |a, b, _| !(a ^ b),
        "and_or_b32" => |a, b, c| a & b | c,
        "xad_u32" => |a, b, c| (a ^ b).wrapping_add(c),
        "lshlrev_b32" => |a, b, _| b.wrapping_shl(a),
        "lshrrev_b32" => |a, b, _| b.wrapping_shr(a),
        "lshl_add_u32" => |a, b, c| a.wrapping_shl(b).wrapping_add(c),
        "lshl_or_b32" => |a, b, c| a.wrapping_shl(b) | c,
        "add_lshl_u32" => |a, b, c| a.wrapping_add(b).wrapping_shl(c),
        "alignbit_b32" => |a, b, c| (join(a, b) >> (c & 31)) as u32,
        "alignbyte_b32" => |a, b, c| (join(a, b) >> (8 * (c & 3))) as u32,
        "bfe_u32" => bit_field,
        "bfe_i32" => signed_bit_field,
        "bfi_b32" => |a, b, c| a & b | !a & c,
        "bfm_b32" => |a, b, _| low_bits(a).wrapping_shl(b),
        "bfrev_b32" => |a, _, _| a.reverse_bits(),
        "bcnt_u32_b32" => |a, b, _| a.count_ones().wrapping_add(b),
        "ffbh_u32" => |a, _, _| if a == 0 { u32::MAX } else { a.leading_zeros() },
        "ffbl_b32" => |a, _, _| if a == 0 { u32::MAX } else { a.trailing_zeros() },
        "pack_b32_f16" => |a, b, _| a & 0xffff | b << 16,
        _ => return None,
    })
}

fn signed(name: &str) -> Option<fn(i32, i32, i32) -> i32> {
    Some(match name {
        "min_i32" => |a, b, _| a.min(b),
        "max_i32" => |a, b, _| a.max(b),
        "min3_i32" => |a, b, c| a.min(b).min(c),
        "max3_i32" => |a, b, c| a.max(b).max(c),
        "med3_i32" => median,
        "ashrrev_i32" => |a, b, _| b.wrapping_shr(a as u32),
        "mul_hi_i32" => |a, b, _| ((i64::from(a) * i64::from(b)) >> 32) as i32,
        "mul_i32_i24" | "mad_i32_i24" => |a, b, c| (a << 8 >> 8).wrapping_mul(b << 8 >> 8).wrapping_add(c),
        _ => return None,
    })
}

fn conversion(name: &str) -> Option<Formula> {
    use Formula::{FromFloat, ToFloat};
    Some(match name {
        "cvt_f32_u32" => ToFloat(|a, _| a as f32),
        "cvt_f32_i32" => ToFloat(|a, _| a as i32 as f32),
        "cvt_f32_ubyte0" => ToFloat(|a, _| a.to_le_bytes()[0].into()),
        "cvt_f32_ubyte1" => ToFloat(|a, _| a.to_le_bytes()[1].into()),
        "cvt_f32_ubyte2" => ToFloat(|a, _| a.to_le_bytes()[2].into()),
        "cvt_f32_ubyte3" => ToFloat(|a, _| a.to_le_bytes()[3].into()),
        "ldexp_f32" => ToFloat(|a, b| f32::from_bits(a) * (b as i32 as f32).exp2()),
        "cvt_u32_f32" => FromFloat(|a, _, _| a as u32),
        "cvt_i32_f32" => FromFloat(|a, _, _| a as i32 as u32),
        "cvt_flr_i32_f32" => FromFloat(|a, _, _| a.floor() as i32 as u32),
        "frexp_exp_i32_f32" => FromFloat(|a, _, _| exponent(a) as u32),
        "cvt_f16_f32" => FromFloat(|a, _, _| half_bits(a)),
        "fma_mixlo_f16" => FromFloat(|a, b, c| half_bits(a.mul_add(b, c))),
        "cvt_pkrtz_f16_f32" => FromFloat(|a, b, _| truncated_half_bits(a) | truncated_half_bits(b) << 16),
        _ => return None,
    })
}

/// When a comparison holds, given how its sources are ordered. With a NaN, they have no order.
pub fn condition(name: &str) -> Option<fn(Option<Ordering>) -> bool> {
    Some(match name {
        "lt" => |order| order == Some(Less),
        "eq" => |order| order == Some(Equal),
        "gt" => |order| order == Some(Greater),
        "le" => |order| matches!(order, Some(Less | Equal)),
        "ge" => |order| matches!(order, Some(Greater | Equal)),
        "lg" | "ne" => |order| matches!(order, Some(Less | Greater)),
        "nlt" => |order| order != Some(Less),
        "neq" => |order| order != Some(Equal),
        "ngt" => |order| order != Some(Greater),
        "nle" => |order| matches!(order, None | Some(Greater)),
        "nge" => |order| matches!(order, None | Some(Less)),
        "nlg" => |order| matches!(order, None | Some(Equal)),
        "o" => |order| order.is_some(),
        "u" => |order| order.is_none(),
        _ => return None,
    })
}

pub fn order(kind: &str) -> Option<fn(u32, u32) -> Option<Ordering>> {
    Some(match kind {
        "f32" => |a, b| f32::from_bits(a).partial_cmp(&f32::from_bits(b)),
        "i32" => |a, b| (a as i32).partial_cmp(&(b as i32)),
        "u32" => |a, b| a.partial_cmp(&b),
        _ => return None,
    })
}

/// The bit that stands for a float's class in `v_cmp_class`: NaN, and then from −∞ up to +∞.
pub fn class_bit(value: f32) -> u32 {
    let from_zero = match value.classify() {
        FpCategory::Nan => return 1,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if value.is_sign_negative() { 5 - from_zero } else { 6 + from_zero }
}

pub fn low_bits(count: u32) -> u32 {
    (1 << (count & 31)) - 1
}

pub fn bit_field(word: u32, first: u32, count: u32) -> u32 {
    word.wrapping_shr(first) & low_bits(count)
}

pub fn signed_bit_field(word: u32, first: u32, count: u32) -> u32 {
    let spare_bits = 32 - (count & 31);
    (bit_field(word, first, count).wrapping_shl(spare_bits) as i32).wrapping_shr(spare_bits) as u32
}

pub fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    c.clamp(a.min(b), a.max(b))
}

/// The power of two that leaves a mantissa from 0.5 up to 1.
fn exponent(value: f32) -> i32 {
    if value.is_normal() { bit_field(value.to_bits(), 23, 8) as i32 - 126 } else { 0 }
}

fn half_bits(value: f32) -> u32 {
    f16::from_f32(value).to_bits().into()
}

fn truncated_half_bits(value: f32) -> u32 {
    let rounded_away = f16::from_f32(value).to_f32().abs() > value.abs();
    half_bits(value) - u32::from(rounded_away)
}
