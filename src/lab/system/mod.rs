//! What the lab needs of the machine: its terminal, files and threads.

pub mod affinity;
pub mod command_line;
pub mod console;
pub mod deadline;
pub mod files;
pub mod pool;
pub mod process_group;
pub mod processor_time;
pub mod products;
pub mod stalls;
