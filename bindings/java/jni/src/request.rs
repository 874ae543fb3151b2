//! Reads what `Packer.java` writes. Numbers come low unit first; a text or a list follows its 32-bit length.

use policy_runtime::{Action, Direction, Event, Place, Value};

/// A packed array that the Java library would not have written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

impl std::fmt::Display for Malformed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("malformed packed array: are the JAR and the native library of the same version?")
    }
}

impl std::error::Error for Malformed {}

pub(crate) struct Request<'a>(pub &'a [u16]);

impl<'a> Request<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn units<const N: usize>(&mut self) -> Result<[u16; N], Malformed> {
        let (units, rest) = self.0.split_first_chunk().ok_or(Malformed)?;
        self.0 = rest;
        Ok(*units)
    }

    /// Bytes take a unit each.
    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        Ok(self.units()?.map(|byte| byte as u8))
    }

    pub fn unit(&mut self) -> Result<u16, Malformed> {
        self.units().map(|[unit]| unit)
    }

    pub fn int(&mut self) -> Result<i32, Malformed> {
        self.units().map(|[low, high]| i32::from(low) | i32::from(high) << 16)
    }

    pub fn long(&mut self) -> Result<i64, Malformed> {
        Ok(i64::from(self.int()? as u32) | i64::from(self.int()?) << 32)
    }

    pub fn size(&mut self) -> Result<usize, Malformed> {
        usize::try_from(self.int()?).map_err(|_| Malformed)
    }

    pub fn utf16(&mut self) -> Result<&'a [u16], Malformed> {
        let length = self.size()?;
        let (text, rest) = self.0.split_at_checked(length).ok_or(Malformed)?;
        self.0 = rest;
        Ok(text)
    }

    pub fn text(&mut self) -> Result<String, Malformed> {
        self.utf16().map(String::from_utf16_lossy)
    }

    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
        (0..self.size()?).map(|_| item(self)).collect()
    }

    /// An enum's variant by its position. Any other number is none.
    pub fn variant<T: Copy>(&mut self, all: &[T]) -> Result<Option<T>, Malformed> {
        Ok(all.get(usize::from(self.unit()?)).copied())
    }

    pub fn value(&mut self) -> Result<Value, Malformed> {
        Ok(match self.unit()? {
            0 => Value::Bool(self.unit()? != 0),
            1 => Value::Number(self.long()?),
            2 => Value::Text(self.text()?),
            3 => Value::Texts(self.list(Self::text)?),
            5 => Value::Unknown,
            _ => return Err(Malformed),
        })
    }

    pub fn action(&mut self) -> Result<Action, Malformed> {
        let action = match (self.variant(Event::ALL)?, self.variant(Direction::ALL)?) {
            (Some(Event::Scroll), Some(direction)) => Action::scroll(direction),
            (event, _) => event.map_or_else(Action::unknown, Action::new),
        };
        let place = match (self.unit()?, self.int()?, self.int()?) {
            (0, ..) => Place::Unspecified,
            (1, x, y) => Place::Point(x, y),
            (2, node, _) => Place::Node(usize::try_from(node).map_err(|_| Malformed)?),
            _ => return Err(Malformed),
        };
        let mut action = action.at(place).with_text(self.text()?).with_ticket(self.text()?);
        if let Ok(display) = u32::try_from(self.int()?) {
            action = action.on_display(display);
        }
        while !self.is_empty() {
            action = action.with_score(self.text()?, f64::from_bits(self.long()? as u64));
        }
        Ok(action)
    }
}
