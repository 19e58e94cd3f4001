standpat::engine_main!(VARIANT_SEE_ATTACK_TABLE);
