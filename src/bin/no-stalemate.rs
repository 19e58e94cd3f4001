standpat::engine_main!(VARIANT_NO_STALEMATE);
