fn main() -> std::process::ExitCode {
    standpat::internal::uci(standpat::internal::Family::default())
}
