//! Tells a crash from an exit. On Windows, a crashed program's status is the code of its exception.

use crate::engine::run::job::End;

const EXCEPTIONS: [(u32, &str); 14] = [
    (0x8000_0003, "a breakpoint"),
    (0xC000_0005, "an access violation"),
    (0xC000_0017, "a lack of memory"),
    (0xC000_001D, "an illegal instruction"),
    (0xC000_008E, "a floating-point division by zero"),
    (0xC000_0094, "an integer division by zero"),
    (0xC000_0095, "an integer overflow"),
    (0xC000_0096, "a privileged instruction"),
    (0xC000_00FD, "a stack overflow"),
    (0xC000_0135, "a missing DLL"),
    (0xC000_0139, "a DLL of the wrong version"),
    (0xC000_0374, "heap corruption"),
    (0xC000_0409, "an abort or a failed stack check"),
    (0xE06D_7363, "an uncaught C++ exception"),
];

pub fn end_of(status: i32) -> End {
    let code = status as u32;
    match EXCEPTIONS.iter().find(|(known, _)| *known == code) {
        Some((_, name)) => End::Signal(format!("{name} ({code:#X})")),
        // The system's own errors all start like this. `exit(-1)` does not.
        None if code >> 16 == 0xC000 => End::Signal(format!("exception {code:#X}")),
        None => End::Exit(status),
    }
}
