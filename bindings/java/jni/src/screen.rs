//! Decodes what `Screen.Builder` packs: the app's name, then a series of tagged entries.

use policy_runtime::{Bounds, Flag, NodeSpec, Screen, ScreenBuilder};

use crate::request::{Malformed, Request};

// Entries of the screen.
const OPEN: u16 = 0;
const CLOSE: u16 = 1;
const ACTIVITY: u16 = 2;
const DISPLAY: u16 = 3;
const UNORDERED: u16 = 4;
const PARTIAL: u16 = 5;
// Entries of a node, which follow its `OPEN`.
const TEXT: u16 = 8;
const DESCRIPTION: u16 = 9;
const HINT: u16 = 10;
const ID: u16 = 11;
const CLASS: u16 = 12;
const PACKAGE: u16 = 13;
const DRAWING_ORDER: u16 = 14;
const ROWS: u16 = 15;
const ON_DISPLAY: u16 = 16;

// The bits of a node's flags that are no `Flag`.
const INFER_POPUP: u16 = 1 << 14;
const HIDDEN: u16 = 1 << 15;

/// Builds the screen that a packed array describes, in time linear in its length. A lone surrogate becomes U+FFFD.
pub fn decode_screen(packed: &[u16]) -> Result<Screen, Malformed> {
    let mut request = Request(packed);
    let mut scratch = String::new();
    let mut builder = Screen::builder(&request.text()?);
    while !request.is_empty() && builder.exceeded().is_none() {
        match request.unit()? {
            OPEN => open_node(&mut request, &mut builder, &mut scratch)?,
            CLOSE => builder.close(),
            ACTIVITY => builder.activity(&request.text()?),
            DISPLAY => builder.display(request.int()?, request.int()?),
            UNORDERED => builder.windows_unordered(),
            PARTIAL => builder.partial(),
            _ => return Err(Malformed),
        }
    }
    Ok(builder.finish())
}

fn open_node(request: &mut Request<'_>, builder: &mut ScreenBuilder, scratch: &mut String) -> Result<(), Malformed> {
    let flags = request.unit()?;
    let mut spec = NodeSpec::new(Bounds::new(request.int()?, request.int()?, request.int()?, request.int()?));
    for &flag in Flag::ALL {
        spec.set(flag, flags >> flag as u16 & 1 == 1);
    }
    spec.hidden = flags & HIDDEN != 0;
    spec.infer_popup = flags & INFER_POPUP != 0;

    let mut texts: [&[u16]; 6] = Default::default();
    while request.0.first().is_some_and(|tag| *tag >= TEXT) {
        match request.unit()? {
            tag @ (TEXT | DESCRIPTION | HINT | ID | CLASS | PACKAGE) => {
                *texts.get_mut(usize::from(tag - TEXT)).ok_or(Malformed)? = request.utf16()?;
            }
            DRAWING_ORDER => spec.drawing_order = request.int()?.max(0) as u32,
            ROWS => spec.rows = request.int()?.max(0) as u32,
            ON_DISPLAY => spec.display = request.size()? as u32,
            _ => return Err(Malformed),
        }
    }
    [spec.text, spec.description, spec.hint, spec.id, spec.class, spec.package] = to_utf8(texts, scratch)?;
    builder.open(&spec);
    Ok(())
}

/// Converts a node's texts into one buffer that every node reuses.
fn to_utf8<'a>(texts: [&[u16]; 6], scratch: &'a mut String) -> Result<[&'a str; 6], Malformed> {
    let room = texts.iter().map(|text| text.len()).sum::<usize>().checked_mul(3).ok_or(Malformed)?;
    if scratch.len() < room {
        *scratch = "\0".repeat(room.max(2 * scratch.len()).max(1024));
    }
    let mut free = scratch.as_mut_str();
    let mut converted = [""; 6];
    for (slot, text) in converted.iter_mut().zip(texts).filter(|(_, text)| !text.is_empty()) {
        let length = encoding_rs::mem::convert_utf16_to_str(text, free);
        let (written, rest) = free.split_at_mut_checked(length).ok_or(Malformed)?;
        (*slot, free) = (written, rest);
    }
    Ok(converted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reply::Reply;

    fn button(text: &[u16]) -> Vec<u16> {
        let mut packed = Reply::new();
        packed.text("com.shop").unit(OPEN).unit(1).bounds(Bounds::new(-5, 0, 70_000, 10));
        packed.unit(TEXT).measured(|packed| packed.0.extend(text)).unit(ID).text("pay").unit(CLOSE);
        packed.0
    }

    #[test]
    fn a_pair_is_kept_and_a_lone_surrogate_replaced() -> Result<(), Malformed> {
        let screen = decode_screen(&button(&[0xD83D, 0xDE00, 0, 0xD83D]))?;
        let node = screen.node(0).ok_or(Malformed)?;
        assert_eq!((node.text(), node.id()), ("😀\0\u{FFFD}", "pay"));
        assert_eq!(node.bounds(), Bounds::new(-5, 0, 70_000, 10));
        assert!(node.has(Flag::Clickable));
        Ok(())
    }

    #[test]
    fn a_text_cut_short_is_refused() {
        let mut packed = button(&[]);
        packed.truncate(packed.len() - 2);
        assert_eq!(decode_screen(&packed).err(), Some(Malformed));
    }
}
