standpat::engine_main!(CHOSEN);
