fn main() -> std::process::ExitCode {
    standpat::internal::lab()
}
