standpat::engine_main!(VARIANT_DEPTH_NONE);
