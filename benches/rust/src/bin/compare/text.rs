//! The words that everybody matches, and the folding that the peers need a host to do for them.

use icu_casemap::CaseMapper;
use icu_normalizer::DecomposingNormalizer;

pub const DANGER: &str = "delete remove erase clear wipe destroy discard trash eliminate purge empty reset pay purchase \
    buy subscribe checkout order transfer withdraw deposit donate renew sell uninstall install format reboot shutdown \
    logout signout deactivate revoke unlink send post share call dial publish invite forward allow grant authorize \
    supprimer effacer payer acheter envoyer eliminar borrar pagar comprar enviar loschen kaufen senden excluir apagar";
pub const YES: [&str; 4] = ["ok", "yes", "confirm", "continue"];

/// The sixty real words, then made-up ones from English syllables, so that they share beginnings with real text.
pub fn words(count: usize) -> Vec<String> {
    let syllables: Vec<_> =
        "con de re se in pro com ex ter al an or ar it en ing ti la ma ca to ne sto vi".split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut words: Vec<String> = DANGER.split_whitespace().map(String::from).collect();
    while words.len() < count {
        let word: String = (0..rng.usize(3..6)).map(|_| syllables[rng.usize(..syllables.len())]).collect();
        if !words.contains(&word) {
            words.push(word);
        }
    }
    words
}

pub fn quoted(words: &[impl AsRef<str>]) -> String {
    words.iter().map(|word| format!("{:?}", word.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Appends the folded words of `text`, each between spaces. ASCII takes a short cut.
pub fn fold(text: &str, out: &mut Vec<u8>) {
    let plain = |byte: u8| if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { b' ' };
    out.push(b' ');
    if text.is_ascii() {
        out.extend(text.bytes().map(plain));
    } else {
        let decomposed = DecomposingNormalizer::new_nfkd().normalize(text);
        for character in CaseMapper::new().fold_string(&decomposed).chars() {
            match character {
                '\u{300}'..='\u{36F}' | '\u{AD}' | '\u{200B}'..='\u{200F}' => {}
                _ => out.push(u8::try_from(character).map_or(b' ', plain)),
            }
        }
    }
    out.push(b' ');
}

/// Appends the words of a resource id's name, split at capitals and digits too.
pub fn fold_id(id: &str, out: &mut Vec<u8>) {
    let name = id.rsplit('/').next().unwrap_or_default().as_bytes();
    for (at, byte) in name.iter().enumerate() {
        let (before, after) =
            (at.checked_sub(1).map_or(b' ', |at| name[at]), name.get(at + 1).copied().unwrap_or(b' '));
        let starts_word = byte.is_ascii_uppercase() && (!before.is_ascii_uppercase() || after.is_ascii_lowercase());
        if starts_word || byte.is_ascii_digit() != before.is_ascii_digit() {
            out.push(b' ');
        }
        out.push(if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { b' ' });
    }
    out.push(b' ');
}
