pub const WEIGHTS: [(i32, i32); super::terms::COUNT] = [(0, 0); super::terms::COUNT];
