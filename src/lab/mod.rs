mod commands { pub mod datagen; pub mod train; }
mod console; mod files; mod output; mod player; mod pool; mod shard; mod limit; mod referee; mod stats; mod book; mod run; mod speed;
use clap::Parser;
#[derive(Parser)]
struct Cli { #[arg(long, global=true, default_value_t=2)] jobs: usize, #[command(subcommand)] c: C }
#[derive(clap::Subcommand)]
enum C { Datagen(commands::datagen::Datagen), Train(commands::train::Train), Fit(commands::train::Fit) }
pub fn main() -> std::process::ExitCode {
    let cli = Cli::parse();
    let pool = pool::Pool { jobs: cli.jobs, interrupt: Default::default() };
    let r = match cli.c { C::Datagen(c) => c.run(&pool), C::Train(c) => c.run(&pool), C::Fit(c) => c.run(&pool) };
    match r { Ok(o) => println!("{}", o.to_text()), Err(e) => println!("{e:#}") }
    std::process::ExitCode::SUCCESS
}
