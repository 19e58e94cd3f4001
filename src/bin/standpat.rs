standpat::engine_main!(VARIANT_DEFAULT);
