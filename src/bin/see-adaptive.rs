standpat::engine_main!(VARIANT_SEE_ADAPTIVE);
