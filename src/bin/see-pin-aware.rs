standpat::engine_main!(VARIANT_SEE_PIN_AWARE);
