//! Writes what `Unpacker.java` reads, in the same encoding as requests.

use policy_runtime::{Bounds, Value};

/// Stands for an absent enum.
const NO_VARIANT: u16 = u16::MAX;

pub(crate) struct Reply(pub Vec<u16>);

impl Reply {
    pub fn new() -> Self {
        Self(Vec::with_capacity(256))
    }

    pub fn unit(&mut self, unit: u16) -> &mut Self {
        self.0.push(unit);
        self
    }

    pub fn flag(&mut self, flag: bool) -> &mut Self {
        self.unit(flag.into())
    }

    pub fn variant(&mut self, position: Option<u16>) -> &mut Self {
        self.unit(position.unwrap_or(NO_VARIANT))
    }

    pub fn int(&mut self, number: i32) -> &mut Self {
        self.0.extend_from_slice(&halves(number));
        self
    }

    pub fn long(&mut self, number: i64) -> &mut Self {
        self.int(number as i32).int((number >> 32) as i32)
    }

    /// A count or a position; -1 if absent.
    pub fn size(&mut self, size: impl Into<Option<usize>>) -> &mut Self {
        self.int(size.into().map_or(-1, |size| size as i32))
    }

    pub fn bounds(&mut self, bounds: Bounds) -> &mut Self {
        self.int(bounds.left).int(bounds.top).int(bounds.right).int(bounds.bottom)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.measured(|reply| {
            if text.is_ascii() {
                reply.0.extend(text.bytes().map(u16::from));
            } else {
                reply.0.extend(text.encode_utf16());
            }
        })
    }

    pub fn optional<T>(&mut self, item: Option<T>, write: impl FnOnce(&mut Self, T) -> &mut Self) -> &mut Self {
        self.flag(item.is_some());
        match item {
            Some(item) => write(self, item),
            None => self,
        }
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let start = self.0.len();
        self.int(0);
        let mut count = 0;
        for item in items {
            write(self, item);
            count += 1;
        }
        self.patch(start, count)
    }

    /// Puts the length in front of what `write` adds, so that Java can skip it.
    pub fn measured(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.0.len();
        write(self.int(0));
        self.patch(start, self.0.len() - start - 2)
    }

    pub fn value(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::Bool(flag) => self.unit(0).flag(*flag),
            Value::Number(number) => self.unit(1).long(*number),
            Value::Text(text) => self.unit(2).text(text),
            Value::Texts(texts) => self.unit(3).list(texts, |reply, text| reply.text(text)),
            Value::Money { amount, currency } => self.unit(4).text(amount).text(currency),
            _ => self.unit(5),
        }
    }

    pub fn values(&mut self, values: &[(String, Value)]) -> &mut Self {
        self.list(values, |reply, (name, value)| reply.text(name).value(value))
    }

    fn patch(&mut self, at: usize, size: usize) -> &mut Self {
        if let Some(slot) = self.0.get_mut(at..at + 2) {
            slot.copy_from_slice(&halves(size as i32));
        }
        self
    }
}

fn halves(number: i32) -> [u16; 2] {
    [number as u16, (number >> 16) as u16]
}
