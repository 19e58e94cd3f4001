#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| standpat::internal::fuzzing::games(bytes));
