fn main() -> std::process::ExitCode {
    standpat::lab_main(standpat::Family::shipped())
}
