//! Whole lines to the client, from either thread.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct Output {
    writer: Arc<Mutex<dyn Write + Send>>,
    is_gone: Arc<AtomicBool>,
}

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Arc::new(Mutex::new(writer)), is_gone: Arc::default() }
    }

    pub fn say(&self, text: &str) {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if writer.write_all(format!("{text}\n").as_bytes()).and_then(|()| writer.flush()).is_err() {
            self.is_gone.store(true, Relaxed);
        }
    }

    /// An `info string`. The message may quote input, so it is kept short and to one line.
    pub fn remark(&self, message: &str) {
        let message: String = message.chars().take(400).map(|c| if c.is_control() { ' ' } else { c }).collect();
        self.say(&format!("info string {message}"));
    }

    /// Whether nobody is listening any more.
    pub fn is_gone(&self) -> bool {
        self.is_gone.load(Relaxed)
    }
}
