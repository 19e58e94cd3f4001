standpat::engine_main!(VARIANT_CHESSML);
