//! Text as the reader of sums sees it: folded characters, with ASCII digits and without invisible marks.

use alloc::vec::Vec;

use crate::layout::Class;
use crate::text::fold::FoldTable;

/// Marks decimals and never thousands.
pub const ARABIC_DECIMAL_MARK: char = '٫';
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Digit,
    Letter,
    /// A character that may end a word although another follows: Chinese, Japanese, Korean or Thai.
    Glyph,
    Symbol,
    Dash,
    Apostrophe,
    Space,
    /// Between two lines, or two nodes.
    Break,
    /// Before the first cell and after the last.
    #[default]
    Edge,
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub kind: Kind,
    pub character: char,
    pub capital: bool,
    /// Tells a plain space from one that binds digits together.
    pub is_ascii: bool,
    pub node: u16,
}

impl Cell {
    pub fn is_gap(self) -> bool {
        matches!(self.kind, Kind::Space | Kind::Break)
    }

    pub fn is_wordy(self) -> bool {
        matches!(self.kind, Kind::Letter | Kind::Glyph)
    }

    pub fn ends_line(self) -> bool {
        matches!(self.kind, Kind::Break | Kind::Edge)
    }
}

/// It keeps its buffers, so that the next text allocates nothing. No two gaps follow each other.
#[derive(Default)]
pub struct Cells {
    cells: Vec<Cell>,
    folded: Vec<u8>,
}

impl Cells {
    pub fn clear(&mut self) {
        self.cells.clear();
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn at(&self, at: usize) -> Cell {
        self.cells.get(at).copied().unwrap_or_default()
    }

    pub fn before(&self, at: usize) -> Cell {
        self.at(at.wrapping_sub(1))
    }

    /// How many digits start here.
    pub fn digits(&self, at: usize) -> usize {
        self.cells.iter().skip(at).take_while(|cell| cell.kind == Kind::Digit).count()
    }

    /// The place after the gap that is here, if one is.
    pub fn past_gap(&self, at: usize) -> usize {
        at + usize::from(self.at(at).is_gap())
    }

    /// Appends a node's text as a line of its own.
    pub fn push_line(&mut self, table: &FoldTable<'_>, text: &str, node: u16) {
        let mut rest = text.chars();
        while let Some(character) = rest.next() {
            if character.is_ascii() {
                self.push(ascii_kind(character), character, node);
            } else if let Some(cents) = raised_cents(character, rest.clone().next()) {
                if self.before(self.len()).kind == Kind::Digit {
                    self.push(Kind::Symbol, ARABIC_DECIMAL_MARK, node);
                }
                cents.into_iter().for_each(|digit| self.push(Kind::Digit, digit, node));
                rest.next();
            } else {
                self.push_beyond_ascii(table, character, node);
            }
        }
        self.push(Kind::Break, ' ', node);
    }

    fn push_beyond_ascii(&mut self, table: &FoldTable<'_>, character: char, node: u16) {
        let run = table.run(character);
        let kind = match run.class() {
            // Korean joins its particles to a word.
            Class::Letter if matches!(character, '\u{AC00}'..='\u{D7A3}') => Kind::Glyph,
            // Only this letter's mark tells the sign of the Emirates' dirham from that of Jordan's dinar.
            Class::Letter if character == 'إ' => return self.push(Kind::Letter, character, node),
            Class::Letter => Kind::Letter,
            Class::Glyph => Kind::Glyph,
            Class::Symbol => Kind::Symbol,
            Class::Space => Kind::Space,
            Class::Dash => Kind::Dash,
            Class::Apostrophe => Kind::Apostrophe,
            Class::Invisible | Class::Accent | Class::NonJoiner => return,
        };
        let mut folded = core::mem::take(&mut self.folded);
        folded.clear();
        table.write(character, run, &mut folded);
        for part in core::str::from_utf8(&folded).unwrap_or_default().chars() {
            // A wide capital is a capital too.
            let part = if matches!(character, 'Ａ'..='Ｚ') { part.to_ascii_uppercase() } else { part };
            self.push(if part.is_ascii_digit() { Kind::Digit } else { kind }, part, node);
        }
        self.folded = folded;
    }

    fn push(&mut self, kind: Kind, character: char, node: u16) {
        let (capital, is_ascii) = (character.is_ascii_uppercase(), character.is_ascii());
        let is_blank = matches!(kind, Kind::Space | Kind::Dash | Kind::Apostrophe);
        let character = if is_blank { ' ' } else { character.to_ascii_lowercase() };
        let cell = Cell { kind, character, capital, is_ascii, node };
        match self.cells.last_mut() {
            Some(last) if last.is_gap() && kind == Kind::Break => last.kind = Kind::Break,
            Some(last) if last.is_gap() && kind == Kind::Space => {}
            _ => self.cells.push(cell),
        }
    }
}

fn ascii_kind(character: char) -> Kind {
    match character {
        '0'..='9' => Kind::Digit,
        'a'..='z' | 'A'..='Z' => Kind::Letter,
        '-' => Kind::Dash,
        '\'' | '`' => Kind::Apostrophe,
        '\n' | '\r' => Kind::Break,
        '\0'..=' ' => Kind::Space,
        _ => Kind::Symbol,
    }
}

/// Two raised digits are cents, as in `$12⁹⁹`. One alone is a footnote.
fn raised_cents(first: char, second: Option<char>) -> Option<[char; 2]> {
    let digit = |raised: char| char::from_digit(SUPERSCRIPTS.iter().position(|it| *it == raised)? as u32, 10);
    Some([digit(first)?, digit(second?)?])
}

/// The hash of a name, which can grow at either end. Dots make no difference to it.
#[derive(Clone, Copy)]
pub struct Key {
    pub hash: u32,
    pub capitals: u8,
    /// What the next character at the end is multiplied by.
    weight: u32,
}

impl Key {
    pub const EMPTY: Self = Self { hash: 0, capitals: 0, weight: 1 };
    const BASE: u32 = 0x9E37_79B1;

    pub fn append(&mut self, cell: Cell) {
        if cell.character != '.' {
            self.hash = self.hash.wrapping_add(self.weight.wrapping_mul(cell.character as u32));
            self.count(cell);
        }
    }

    pub fn prepend(&mut self, cell: Cell) {
        if cell.character != '.' {
            self.hash = self.hash.wrapping_mul(Self::BASE).wrapping_add(cell.character as u32);
            self.count(cell);
        }
    }

    fn count(&mut self, cell: Cell) {
        self.weight = self.weight.wrapping_mul(Self::BASE);
        self.capitals = self.capitals.saturating_add(cell.capital.into());
    }
}

/// The key under which the `CURR` section lists a name.
pub fn name_key(table: &FoldTable<'_>, name: &str) -> u32 {
    let (mut cells, mut key) = (Cells::default(), Key::EMPTY);
    cells.push_line(table, name.trim(), 0);
    cells.cells.iter().filter(|cell| cell.kind != Kind::Break).for_each(|cell| key.append(*cell));
    key.hash
}
