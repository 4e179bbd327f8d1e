#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sunder_fuzz::save(bytes));
