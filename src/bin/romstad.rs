standpat::engine_main!(VARIANT_ROMSTAD);
