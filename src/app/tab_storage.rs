//! Texts of any length in the tab's own storage. Chromium writes a long one three times as fast in short pieces, and
//! the page stands still meanwhile. The first piece has the text's key, and the others have a number after it.

use super::platform::{Area, Platform};

const PIECE_BYTES: usize = 50_000;

fn piece_key(key: &str, number: usize) -> String {
    if number == 0 { key.into() } else { format!("{key}.{number}") }
}

/// Empty if there is none.
pub fn read(platform: &dyn Platform, key: &str) -> String {
    (0..).map_while(|number| platform.read_item(Area::Tab, &piece_key(key, number))).collect()
}

/// An empty text removes the stored one. So does a text that does not fit, since the older one would mislead a reload.
pub fn write(platform: &dyn Platform, key: &str, text: &str) {
    let (mut rest, mut count) = (text, 0);
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        if platform.write_item(Area::Tab, &piece_key(key, count), Some(piece)).is_err() {
            return write(platform, key, "");
        }
        (rest, count) = (after, count + 1);
    }
    let later_keys = (count..).map(|number| piece_key(key, number));
    for key in later_keys.take_while(|key| platform.read_item(Area::Tab, key).is_some()) {
        platform.write_item(Area::Tab, &key, None).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::scan::Now;
    use crate::app::Screen;
    use crate::app::memory::{Device, Session, Tab};

    #[test]
    fn a_text_comes_back_whole_whatever_was_there_before() {
        let tab = Tab::open(&Device::new(Now::default()), Session::default(), Screen::default());
        let platform = &*tab.state.platform;
        // Three bytes to a character, so that pieces would end inside one.
        let (long, two_full) = ("円".repeat(PIECE_BYTES), "a".repeat(2 * PIECE_BYTES));
        for (text, pieces) in [("short", 1), (&long, 4), (&two_full, 2), (&long, 4), ("short", 1), ("", 0)] {
            write(platform, "key", text);
            assert!(read(platform, "key") == text);
            assert_eq!(tab.session().items.len(), pieces);
        }
    }

    #[test]
    fn a_text_that_fits_only_in_part_leaves_nothing() {
        let device = Device::new(Now::default());
        let tab = Tab::open(&device, Session::default(), Screen::default());
        write(&*tab.state.platform, "key", &"a".repeat(3 * PIECE_BYTES));
        device.session_room.set(PIECE_BYTES - 1);
        // The first piece ends a byte early and fits, and the second does not.
        let text = ["b".repeat(PIECE_BYTES - 1), "b".repeat(PIECE_BYTES)].join("ü");
        write(&*tab.state.platform, "key", &text);
        assert_eq!(tab.session().items.len(), 0);
    }
}
