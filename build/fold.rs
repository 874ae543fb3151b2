//! Writes a bundle's `FOLD` section from Unicode's data, so that no device needs that data.
//!
//! The layout is `FoldHeader`'s, in the runtime.

use std::collections::BTreeMap;

use icu_casemap::CaseMapper;
use icu_normalizer::properties::{CanonicalDecomposition, Decomposed};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, Script, WhiteSpace};
use icu_properties::{CodePointMapData, CodePointSetData};

/// In the order of the runtime's `Class`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letter,
    Glyph,
    Symbol,
    Space,
    Dash,
    Apostrophe,
    Invisible,
    Accent,
    NonJoiner,
}

const EXPANDS: u32 = 1 << 28;
const COMPOSES: u32 = 1 << 29;
const PAGES: u32 = 2049;

fn category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

/// The marks that writers leave out at will: accents, Hebrew and Arabic vowels, and the Indic nukta.
fn is_optional_mark(character: char) -> bool {
    let in_blocks =
        matches!(character as u32, 0x300..=0x6FF | 0x8D3..=0x8FF | 0x93C | 0x9BC | 0x1AB0..=0x1AFF | 0x1DC0..=0x1DFF);
    in_blocks && category(character) == GeneralCategory::NonspacingMark
}

fn class(character: char) -> Class {
    let is_in = |group: GeneralCategoryGroup| group.contains(category(character));
    let script = CodePointMapData::<Script>::new().get(character);
    let unspaced =
        [Script::Han, Script::Hiragana, Script::Katakana, Script::Thai, Script::Lao, Script::Khmer, Script::Myanmar];
    match character {
        '\u{200C}' => Class::NonJoiner,
        // The Arabic tatweel only stretches a word.
        '\u{640}' => Class::Invisible,
        '‘' | '’' | 'ʼ' | '´' | '＇' | '׳' | '״' | '＿' => Class::Apostrophe,
        '−' => Class::Dash,
        'ー' | 'ｰ' | '\u{3099}' | '\u{309A}' | 'ﾞ' | 'ﾟ' => Class::Glyph,
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character) => Class::Invisible,
        _ if CodePointSetData::new::<WhiteSpace>().contains(character) || character.is_control() => Class::Space,
        _ if is_in(GeneralCategoryGroup::Format) || is_in(GeneralCategoryGroup::EnclosingMark) => Class::Invisible,
        _ if is_in(GeneralCategoryGroup::DashPunctuation) => Class::Dash,
        _ if is_optional_mark(character) => Class::Accent,
        _ if is_in(GeneralCategoryGroup::DecimalNumber) => Class::Letter,
        _ if !is_in(GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Mark)) => Class::Symbol,
        _ if unspaced.contains(&script) => Class::Glyph,
        _ => Class::Letter,
    }
}

/// Vietnamese marks get codes whose sums on one letter all differ.
fn accent_code(mark: char) -> u8 {
    match mark {
        '\u{300}' => 1,
        '\u{301}' => 2,
        '\u{303}' => 3,
        '\u{309}' => 4,
        '\u{323}' => 5,
        '\u{302}' => 6,
        '\u{306}' => 12,
        '\u{31B}' => 18,
        _ => 100 + (mark as u32 % 100) as u8,
    }
}

/// Letters that Unicode does not decompose, or keeps apart, but that people write for each other.
fn variant(letter: char) -> (char, u8) {
    const STROKE: u8 = 60;
    match letter {
        'đ' => ('d', STROKE),
        'ł' => ('l', STROKE),
        'ø' => ('o', STROKE),
        'ı' => ('i', 0),
        'ی' | 'ى' | 'ې' => ('ي', 0),
        'ک' => ('ك', 0),
        'ە' | 'ہ' => ('ه', 0),
        _ if category(letter) == GeneralCategory::DecimalNumber => {
            // Unicode lays every script's digits out from zero to nine.
            let is_digit = |before: &char| category(*before) == GeneralCategory::DecimalNumber;
            let place = ('\0'..letter).rev().take_while(is_digit).count() % 10;
            (char::from(b'0' + place as u8), 0)
        }
        _ => (letter, 0),
    }
}

/// Cyrillic й and ї are letters of their own, whatever they decompose into.
fn keeps_mark(base: char, mark: char) -> bool {
    matches!((base, mark), ('и', '\u{306}') | ('і', '\u{308}'))
}

/// A letter's folded form, and the sum of the accents that it loses.
fn fold_letter(letter: char) -> (String, u8) {
    let nfkd = DecomposingNormalizer::new_nfkd();
    let lower = CaseMapper::new().fold_string(&nfkd.normalize(letter.encode_utf8(&mut [0; 4]))).into_owned();
    let (mut folded, mut accents) = (String::new(), 0u8);
    for part in nfkd.normalize(&lower).chars() {
        if is_optional_mark(part) && !folded.chars().next_back().is_some_and(|base| keeps_mark(base, part)) {
            // The dot of İ is no accent.
            accents = accents.wrapping_add(if letter == 'İ' { 0 } else { accent_code(part) });
        } else if !matches!(class(part), Class::Space | Class::Invisible | Class::Symbol) {
            let (part, stroke) = variant(part);
            folded.push(part);
            accents = accents.wrapping_add(stroke);
        }
    }
    (ComposingNormalizer::new_nfc().normalize(&folded).into_owned(), accents)
}

fn fold(character: char, class: Class) -> (String, u8) {
    let folded = match (class, character) {
        (Class::Letter | Class::Glyph, _) => fold_letter(character),
        (Class::Accent, _) => (character.into(), accent_code(character)),
        (Class::Symbol, '؟') => ("?".into(), 0),
        (Class::Symbol, '،') => (",".into(), 0),
        (Class::Symbol, '\u{FE50}'..='\u{FFEE}') => {
            (ComposingNormalizer::new_nfkc().normalize(&character.to_string()).into_owned(), 0)
        }
        _ => (character.into(), 0),
    };
    if folded.0.is_empty() { (character.into(), 0) } else { folded }
}

/// What two folded characters become together, as `(second, first)` and the result.
fn pairs() -> BTreeMap<(char, char), char> {
    let is_folded = |character: char| fold_letter(character).0.chars().eq([character]);
    let composed = ('\u{80}'..'\u{AC00}').filter_map(|whole| match CanonicalDecomposition::new().decompose(whole) {
        Decomposed::Expansion(first, second) if class(whole) != Class::Symbol && is_folded(whole) => {
            Some(((second, first), whole))
        }
        _ => None,
    });
    composed.collect()
}

pub fn table() -> Vec<u8> {
    let pairs = pairs();
    let composes = |first: char| {
        matches!(first, '\u{1161}'..='\u{1175}' | '\u{11A8}'..='\u{11C2}')
            || pairs.range((first, '\0')..=(first, char::MAX)).next().is_some()
    };
    let (mut runs, mut expansions) = (Vec::<(u32, (u32, u16, u8))>::new(), Vec::new());
    let mut offsets = BTreeMap::new();
    // Unassigned characters go with the run before them. Above the first two planes only the class matters.
    let assigned = ('\0'..='\u{1FFFF}').filter(|character| category(*character) != GeneralCategory::Unassigned);
    for character in assigned.chain(['\u{20000}', '\u{E0001}', '\u{F0000}']) {
        let class = class(character);
        // Ideographs and Hangul syllables fold to themselves, and are most of Unicode.
        let is_plain =
            matches!(character, '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' | '\u{10000}'..='\u{1D3FF}');
        let (folded, accents) = if is_plain { (character.into(), 0) } else { fold(character, class) };
        let mut head = (class as u32) << 24 | if folded.chars().next().is_some_and(composes) { COMPOSES } else { 0 };
        let value = match folded.chars().collect::<Vec<_>>()[..] {
            [same] if same == character => 0,
            [other] if other <= '\u{FFFF}' && other as u16 != character as u16 => {
                (other as u16).wrapping_sub(character as u16)
            }
            _ => {
                head |= EXPANDS;
                *offsets.entry(folded.clone()).or_insert_with(|| {
                    expansions.push(folded.len() as u8);
                    expansions.extend(folded.bytes());
                    (expansions.len() - folded.len() - 1) as u16
                })
            }
        };
        if runs.last().is_none_or(|(_, last)| *last != (head, value, accents)) {
            runs.push((character as u32, (head, value, accents)));
        }
    }

    let pages = (0..PAGES).map(|page| runs.partition_point(|(start, _)| *start <= page * 32) - 1);
    let mut bytes: Vec<u8> =
        [runs.len(), pairs.len()].into_iter().chain(pages).flat_map(|n| (n as u16).to_le_bytes()).collect();
    for (start, (head, value, accents)) in runs {
        bytes.extend((start | head).to_le_bytes().into_iter().chain(value.to_le_bytes()).chain([accents]));
    }
    for ((second, first), whole) in pairs {
        bytes.extend([second, first, whole].into_iter().flat_map(|character| (character as u16).to_le_bytes()));
    }
    bytes.extend(expansions);
    bytes
}
