//! The text of a compile error, put together where `format!` cannot run.

const CAPACITY: usize = 512;

pub struct Sentence {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Sentence {
    pub const fn new(start: &str) -> Self {
        Self { bytes: [0; CAPACITY], len: 0 }.text(start)
    }

    /// Leaves out a text for which there is no room.
    pub const fn text(mut self, text: &str) -> Self {
        let (_, room) = self.bytes.split_at_mut(self.len);
        if let Some((place, _)) = room.split_at_mut_checked(text.len()) {
            place.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }

    pub const fn quoted(self, text: &str) -> Self {
        self.text("\"").text(text).text("\"")
    }

    pub const fn number(self, number: i32) -> Self {
        self.text(if number < 0 { "-" } else { "" }).digits(number.unsigned_abs())
    }

    const fn digits(self, number: u32) -> Self {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let start = if number >= 10 { self.digits(number / 10) } else { self };
        start.text(DIGITS[number as usize % 10])
    }

    pub const fn fail(self) -> ! {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => unreachable!(),
        }
    }
}
