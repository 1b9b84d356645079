//! Checksums that files carry in themselves.

use super::checksum;

const NOTICE: &str = "StateBridge wrote this file, and will not replace it once it is edited. Checksum";
/// The chunk that ends every PNG.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// The stamp is a comment on the first line.
pub fn yaml(text: &str) -> String {
    format!("# {NOTICE} {}\n{text}", checksum(text.as_bytes()))
}

pub fn is_unedited_yaml(content: &[u8]) -> bool {
    let text = with_unix_endings(content);
    text.split_once('\n').is_some_and(|(_, rest)| yaml(rest) == text)
}

/// For Markdown and XML. The stamp is a comment on the last line, since front matter and `<?xml` have to come first.
pub fn markup(text: &str) -> String {
    format!("{text}\n<!-- {NOTICE} {} -->\n", checksum(text.as_bytes()))
}

pub fn is_unedited_markup(content: &[u8]) -> bool {
    let text = with_unix_endings(content);
    text.rsplit_once("\n<!-- ").is_some_and(|(rest, _)| markup(rest) == text)
}

/// For a JSON Schema whose first line is `{`. The stamp is its `$comment`, on the second line.
pub fn json(text: &str) -> String {
    text.replacen("{\n", &format!("{{\n  \"$comment\": \"{NOTICE} {}\",\n", checksum(text.as_bytes())), 1)
}

pub fn is_unedited_json(content: &[u8]) -> bool {
    let text = with_unix_endings(content);
    text.splitn(3, '\n').nth(2).is_some_and(|rest| json(&format!("{{\n{rest}")) == text)
}

/// A checkout on Windows changes the line endings, which is no edit.
pub fn with_unix_endings(content: &[u8]) -> String {
    String::from_utf8_lossy(content).replace("\r\n", "\n")
}

/// The stamp is a text chunk before the end.
pub fn png(picture: &[u8]) -> Vec<u8> {
    picture.strip_suffix(PNG_END).map_or_else(|| picture.to_vec(), |chunks| [chunks, &png_ending(chunks)].concat())
}

pub fn is_unedited_png(content: &[u8]) -> bool {
    let chunks = content.len().checked_sub(png_ending(&[]).len()).map(|length| content.split_at(length));
    chunks.is_some_and(|(chunks, ending)| ending == png_ending(chunks))
}

/// Of the same length for every picture.
fn png_ending(chunks: &[u8]) -> Vec<u8> {
    let chunk = format!("tEXtSoftware\0StateBridge {:08x}", crc32fast::hash(chunks)).into_bytes();
    let (length, crc) = (chunk.len() as u32 - 4, crc32fast::hash(&chunk));
    [&length.to_be_bytes()[..], &chunk, &crc.to_be_bytes(), PNG_END].concat()
}
