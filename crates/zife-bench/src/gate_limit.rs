//! What one core could do if it ran nothing but Life's logic.
#![allow(unsafe_code)]

use std::arch::asm;
use std::sync::LazyLock;

use zife::Instructions;

use crate::table::{self, Table, Target};
use crate::timing::{best, timed};

const TURNS: u64 = 200_000;
/// Twelve independent chains, four times over.
const INSTRUCTIONS_PER_TURN: f64 = 48.0;

/// Cell updates a second: logic instructions a second, times their width, over Life's gates.
pub static LIMIT: LazyLock<f64> = LazyLock::new(|| {
    let instructions = Instructions::best();
    let (bits, gates) = match instructions {
        Instructions::Avx512 => (512.0, 8.0),
        Instructions::Avx2 => (256.0, 19.0),
        _ => (128.0, 19.0),
    };
    let seconds = best(|| Ok(timed(|| run_logic(instructions)).0)).expect("it cannot fail");
    TURNS as f64 * INSTRUCTIONS_PER_TURN / seconds * bits / gates
});

/// Prints a rate as a share of the limit, beside a target percentage.
pub fn row(table: &Table, work: &str, rate: f64, target: f64) {
    let limit = format!("gate limit, {}", table::rate(*LIMIT));
    table.row(work, &table::rate(rate), &limit, rate / *LIMIT, Target::Share(target));
}

#[cfg(target_arch = "x86_64")]
fn run_logic(instructions: Instructions) {
    macro_rules! repeat {
        ($instruction:literal) => {
            asm!(
                "2:", ".rept 4", ".irp n,0,1,2,3,4,5,6,7,8,9,10,11", $instruction, ".endr", ".endr",
                "dec rax", "jnz 2b", inout("rax") TURNS => _, clobber_abi("sysv64"),
            )
        };
    }
    // SAFETY: the processor has the instructions, and they touch only the registers given up.
    unsafe {
        match instructions {
            Instructions::Avx512 => repeat!(r"vpternlogq zmm\n, zmm14, zmm15, 0x96"),
            Instructions::Avx2 => repeat!(r"vpxor ymm\n, ymm\n, ymm15"),
            _ => repeat!(r"pxor xmm\n, xmm15"),
        }
    }
}

#[cfg(target_arch = "aarch64")]
fn run_logic(_: Instructions) {
    // SAFETY: every such processor has NEON, and the loop touches only the registers given up.
    unsafe {
        asm!(
            "2:", ".rept 4", ".irp n,16,17,18,19,20,21,22,23,24,25,26,27",
            r"eor v\n\().16b, v\n\().16b, v31.16b", ".endr", ".endr",
            "subs x0, x0, #1", "b.ne 2b", inout("x0") TURNS => _, clobber_abi("C"),
        );
    }
}
