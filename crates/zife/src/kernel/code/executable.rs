//! Machine code in memory that may be run and no longer written.
#![allow(unsafe_code)]

use std::io;

use memmap2::{Mmap, MmapMut};

use super::STREAMS;

#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*mut u64, *mut u64, *mut u64, *const u64, *mut u64);
#[cfg(not(target_arch = "x86_64"))]
type Function = unsafe extern "C" fn(*mut u64, *mut u64, *mut u64, *const u64, *mut u64);

pub(super) struct Executable(Mmap);

impl Executable {
    pub(super) fn new(code: &[u8]) -> io::Result<Self> {
        let mut memory = MmapMut::map_anon(code.len())?;
        memory.copy_from_slice(code);
        let memory = memory.make_exec()?;
        #[cfg(target_arch = "aarch64")]
        {
            let code = memory.as_ptr_range();
            // SAFETY: the range is one live mapping.
            if !unsafe { clear_cache::clear_cache(code.start, code.end) } {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(Self(memory))
    }

    /// # Safety
    ///
    /// The code must be a function for this processor, and all that it touches through the
    /// pointers must be valid and otherwise unused during the call.
    #[inline]
    pub(super) unsafe fn call(
        &self,
        [first, second, third]: [*mut u64; STREAMS],
        constants: *const u64,
        spills: *mut u64,
    ) {
        // SAFETY: the mapping is executable and outlives the call; the caller owes the rest.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.0.as_ptr());
            function(first, second, third, constants, spills);
        }
    }
}
