standpat::engine_main!(VARIANT_DELTA_OFF);
