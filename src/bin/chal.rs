standpat::engine_main!(VARIANT_CHAL);
