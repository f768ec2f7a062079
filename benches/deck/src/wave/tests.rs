//! Short programs whose counts can be added up by eye. `tests/compiled.rs` runs real shaders.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::UVec2;

use super::registers::{EXEC, Registers};
use super::{Memory, Program, Tally, execute};
use crate::scene::Pixels;

/// Runs with every lane on, and each lane's number in `v0`.
fn run(assembly: &str) -> Result<(Tally, Registers)> {
    let program = Program::parse(assembly, "")?;
    let (resources, pixels) =
        (BTreeMap::new(), Pixels::worst_case(UVec2::ONE, wgpu::TextureFormat::Rgba16Float));
    let mut registers = Registers::default();
    registers.write_scalar(EXEC, u64::MAX);
    registers.write_lanes(0, |lane| lane as u32);
    let tally = execute(&program, &Memory::new(&program, &[], &resources, &pixels), &mut registers)?;
    Ok((tally, registers))
}

fn error(assembly: &str) -> String {
    run(assembly).err().map(|error| format!("{error:#}")).unwrap_or_default()
}

#[test]
fn a_loop_counts_each_time_round() -> Result<()> {
    let (tally, _) = run("
        s_mov_b32 s0, 0
    BB1:
        v_add_f32_e32 v1, 1.0, v1   ; 060202f2
        v_sqrt_f32_e32 v2, v1
        s_add_u32 s0, s0, 1
        s_cmpk_lt_i32 s0, 0x7
        s_cbranch_scc1 BB1
        s_endpgm")?;
    assert_eq!(tally.cycles, 7 * (1 + 4));
    Ok(())
}

#[test]
fn a_branch_is_skipped_only_if_no_lane_takes_it() -> Result<()> {
    let with_lanes_above = |lane: u32| {
        run(&format!(
            "
            v_cmp_lt_u32_e32 vcc, {lane}, v0
            s_and_saveexec_b64 s[0:1], vcc
            s_cbranch_execz BB2
            v_exp_f32_e32 v1, 2.0
        BB2:
            s_mov_b64 exec, s[0:1]
            s_endpgm"
        ))
    };
    assert_eq!(with_lanes_above(63)?.0.cycles, 1);
    let (tally, registers) = with_lanes_above(62)?;
    assert_eq!(tally.cycles, 5);
    assert_eq!(registers.vectors[1][62..], [0, 4.0_f32.to_bits()]);
    Ok(())
}

#[test]
fn modifiers_change_sources_and_results() -> Result<()> {
    let cases = [
        ("v_fma_f32 v1, -|v2|, 2.0, neg(0.5)", -6.5),
        ("v_mul_f32_e64 v1, v2, v2 div:2", 4.5),
        ("v_mul_f32_e64 v1, v2, v2 clamp", 1.0),
        ("v_fma_mix_f32 v1, v3, v2, v3 op_sel:[1,0,0] op_sel_hi:[1,0,1]", -5.0),
        ("v_cvt_f32_i32_sdwa v1, sext(v2) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_3", -64.0),
    ];
    for (line, expected) in cases {
        // v2 is -3, and v3 holds the half floats 2 and 1.
        let (_, registers) =
            run(&format!("v_mov_b32 v2, 0xc0400000\nv_mov_b32 v3, 0x40003c00\n{line}\ns_endpgm"))?;
        assert_eq!(f32::from_bits(registers.vectors[1][0]), expected, "{line}");
    }
    Ok(())
}

#[test]
fn an_indexed_move_is_offset_by_m0() -> Result<()> {
    let (_, registers) = run("
        s_mov_b32 m0, 2
        v_movreld_b32_e32 v4, v0
        v_movrels_b32_e32 v1, v4
        s_endpgm")?;
    assert_eq!([1, 4, 6].map(|register| registers.vectors[register][9]), [9, 0, 9]);
    Ok(())
}

#[test]
fn what_is_not_modelled_is_an_error_that_names_it() {
    assert!(error("v_cubeid_f32 v0, v1, v2, v3").contains("unknown opcode `v_cubeid_f32`"));
    assert!(error("v_mov_b32_dpp v0, v1 row_shr:1").contains("unknown modifier `row_shr`"));
    assert!(error("BB0:\ns_branch BB0").contains("still running"));
}
