standpat::engine_main!(VARIANT_CHECKS_0);
