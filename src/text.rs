//! Text files as people save them. The build script includes this module too.

/// Reads UTF-8, UTF-16 or else Latin-1, and leaves plain line feeds and no marks of the encoding.
pub fn decode(bytes: Vec<u8>) -> String {
    let wide = |unit: fn([u8; 2]) -> u16| {
        char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair)))
            .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    };
    let mut text: String = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).iter().map(|&byte| char::from(byte)).collect()
        }),
    };
    // Joined files have a byte order mark in the middle, and DOS ended files with Ctrl-Z.
    for (mark, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{1a}", "")] {
        if text.contains(mark) {
            text = text.replace(mark, plain);
        }
    }
    text
}
