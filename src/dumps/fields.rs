//! A node as a dump gives it, and the fields that the formats spell in their different ways.

use std::borrow::Cow;

use policy_runtime::{Bounds, Flag, NodeSpec};

use super::ReadError;
use super::document::{Json, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Text(TextField),
    Switch(Switch),
    Number(NumberField),
    Bounds,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextField {
    Text,
    Description,
    Hint,
    Id,
    Class,
    Package,
    Tooltip,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Switch {
    Flag(Flag),
    Visible,
    ShowingHint,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NumberField {
    DrawingOrder,
    Rows,
    InputType,
    Display,
}

impl Field {
    pub const TEXT: Self = Self::Text(TextField::Text);
    pub const DESCRIPTION: Self = Self::Text(TextField::Description);
    pub const HINT: Self = Self::Text(TextField::Hint);
    pub const ID: Self = Self::Text(TextField::Id);
    pub const CLASS: Self = Self::Text(TextField::Class);
    pub const PACKAGE: Self = Self::Text(TextField::Package);
    pub const TOOLTIP: Self = Self::Text(TextField::Tooltip);
    pub const VISIBLE: Self = Self::Switch(Switch::Visible);
    pub const SHOWING_HINT: Self = Self::Switch(Switch::ShowingHint);
    pub const DRAWING_ORDER: Self = Self::Number(NumberField::DrawingOrder);
    pub const ROWS: Self = Self::Number(NumberField::Rows);
    pub const DISPLAY: Self = Self::Number(NumberField::Display);
    pub const INPUT_TYPE: Self = Self::Number(NumberField::InputType);

    pub const fn flag(flag: Flag) -> Self {
        Self::Switch(Switch::Flag(flag))
    }

    /// The field of a getter of Android's `AccessibilityNodeInfo`, whose names several tools keep.
    pub fn from_getter(key: &str) -> Option<Self> {
        Some(match key {
            "text" => Self::TEXT,
            "contentDescription" => Self::DESCRIPTION,
            "hint" | "hintText" => Self::HINT,
            "resourceId" => Self::ID,
            "className" => Self::CLASS,
            "packageName" => Self::PACKAGE,
            "bounds" | "boundsInScreen" => Self::Bounds,
            "isClickable" => Self::flag(Flag::Clickable),
            "isLongClickable" => Self::flag(Flag::LongClickable),
            "isScrollable" => Self::flag(Flag::Scrollable),
            "isEditable" => Self::flag(Flag::Editable),
            "isPassword" => Self::flag(Flag::Password),
            "isCheckable" => Self::flag(Flag::Checkable),
            "isChecked" => Self::flag(Flag::Checked),
            "isSelected" => Self::flag(Flag::Selected),
            "isEnabled" => Self::flag(Flag::Enabled),
            "isFocused" => Self::flag(Flag::Focused),
            "isVisibleToUser" => Self::VISIBLE,
            "isShowingHintText" => Self::SHOWING_HINT,
            "drawingOrder" => Self::DRAWING_ORDER,
            "inputType" => Self::INPUT_TYPE,
            "displayId" => Self::DISPLAY,
            _ => return Self::from_any_spelling(key),
        })
    }

    /// Tools and their forks write `longClickable`, `long-clickable` or `is_long_clickable`. A flag that is missed
    /// would read as off, so every reader takes every spelling.
    pub fn from_any_spelling(key: &str) -> Option<Self> {
        const NAMES: [(&str, Field); 17] = [
            ("clickable", Field::flag(Flag::Clickable)),
            ("longclickable", Field::flag(Flag::LongClickable)),
            ("scrollable", Field::flag(Flag::Scrollable)),
            ("editable", Field::flag(Flag::Editable)),
            ("password", Field::flag(Flag::Password)),
            ("checkable", Field::flag(Flag::Checkable)),
            ("checked", Field::flag(Flag::Checked)),
            ("selected", Field::flag(Flag::Selected)),
            ("enabled", Field::flag(Flag::Enabled)),
            ("focused", Field::flag(Flag::Focused)),
            ("visibletouser", Field::VISIBLE),
            ("contentdesc", Field::DESCRIPTION),
            ("contentdescription", Field::DESCRIPTION),
            ("hinttext", Field::HINT),
            ("tooltip", Field::TOOLTIP),
            ("tooltiptext", Field::TOOLTIP),
            ("viewidresourcename", Field::ID),
        ];
        let letters = key.strip_prefix("is").unwrap_or(key).bytes().filter(|byte| !b"-_".contains(byte));
        let letters = letters.map(|letter| letter.to_ascii_lowercase());
        NAMES.iter().find(|(name, _)| name.bytes().eq(letters.clone())).map(|(_, field)| *field)
    }
}

#[derive(Clone, Default)]
pub(super) struct RawNode<'a> {
    /// A window's is 0.
    pub depth: usize,
    pub bounds: Bounds,
    /// Tells empty bounds that the dump gave from none at all.
    pub states_bounds: bool,
    pub text: Cow<'a, str>,
    pub description: Cow<'a, str>,
    pub hint: Cow<'a, str>,
    pub id: Cow<'a, str>,
    pub class: Cow<'a, str>,
    pub package: Cow<'a, str>,
    pub tooltip: Cow<'a, str>,
    pub hidden: bool,
    pub showing_hint: bool,
    pub password_input: bool,
    pub drawing_order: u32,
    pub rows: u32,
    pub display: u32,
    pub flags: u16,
    /// The flags that the dump gave, on or off. These are never inferred.
    pub stated: u16,
}

impl<'a> RawNode<'a> {
    pub fn has(&self, flag: Flag) -> bool {
        self.flags >> flag as u16 & 1 == 1
    }

    pub fn states(&self, flag: Flag) -> bool {
        self.stated >> flag as u16 & 1 == 1
    }

    pub fn set(&mut self, flag: Flag, on: bool) {
        self.flags = self.flags & !(1 << flag as u16) | u16::from(on) << flag as u16;
        self.stated |= 1 << flag as u16;
    }

    /// Sets a flag that the dump leaves open.
    pub fn infer(&mut self, flag: Flag) {
        if !self.states(flag) {
            self.set(flag, true);
        }
    }

    pub fn is_shown(&self) -> bool {
        !self.hidden && self.bounds.area() > 0
    }

    /// The id without its package.
    pub fn id_name(&self) -> &str {
        self.id.rsplit_once('/').map_or(&self.id, |(_, name)| name)
    }

    /// The class without its package.
    pub fn class_name(&self) -> &str {
        self.class.rsplit_once('.').map_or(&self.class, |(_, name)| name)
    }

    fn has_field_class(&self) -> bool {
        ["EditText", "AutoCompleteTextView", "SearchAutoComplete"].iter().any(|name| self.class.ends_with(name))
    }

    /// For formats without these flags: the platform's buttons and fields are clickable, and all is enabled.
    pub fn infer_missing_flags(&mut self) {
        self.infer(Flag::Enabled);
        if self.has_field_class() || ["Button", "CheckBox", "Switch"].iter().any(|name| self.class.ends_with(name)) {
            self.infer(Flag::Clickable);
        }
    }

    pub fn set_bounds(&mut self, bounds: Bounds) {
        (self.bounds, self.states_bounds) = (bounds, true);
    }

    pub fn set_text(&mut self, field: TextField, text: Cow<'a, str>) {
        *match field {
            TextField::Text => &mut self.text,
            TextField::Description => &mut self.description,
            TextField::Hint => &mut self.hint,
            TextField::Id => &mut self.id,
            TextField::Class => &mut self.class,
            TextField::Package => &mut self.package,
            TextField::Tooltip => &mut self.tooltip,
        } = text;
    }

    pub fn set_switch(&mut self, switch: Switch, on: bool) {
        match switch {
            Switch::Flag(flag) => self.set(flag, on),
            Switch::Visible => self.hidden = !on,
            Switch::ShowingHint => self.showing_hint = on,
        }
    }

    /// Android gives -1 for a number that it does not know.
    pub fn set_number(&mut self, field: NumberField, number: i64) {
        let number = u32::try_from(number).unwrap_or(0);
        match field {
            NumberField::DrawingOrder => self.drawing_order = number,
            NumberField::Rows => self.rows = number,
            NumberField::Display => self.display = number,
            NumberField::InputType => {
                // `InputType`'s class and variation. "Show password" clears the flag, but leaves 0x91.
                self.flags |= u16::from(number & 0xF == 2) << Flag::Numeric as u16;
                self.password_input |= matches!(number & 0xFFF, 0x81 | 0x91 | 0xE1 | 0x12);
            }
        }
    }

    /// Takes the members of `object` that `field` knows.
    pub fn fill(&mut self, object: Json<'a>, field: impl Fn(&str) -> Option<Field>) -> Result<(), ReadError> {
        for member in object.members()? {
            match field(member.key()) {
                Some(Field::Text(field)) => self.set_text(field, member.text()?.into()),
                // An empty value says nothing, and must not hide the node.
                Some(Field::VISIBLE) if member.text() == Ok("") => {}
                Some(Field::Switch(switch)) => self.set_switch(switch, member.boolean()?),
                Some(Field::Number(field)) => self.set_number(field, member.integer()?),
                Some(Field::Bounds) => self.set_bounds(json_bounds(member)?),
                None => {}
            }
        }
        Ok(())
    }

    pub fn spec(&self) -> NodeSpec<'_> {
        let mut spec = NodeSpec::new(self.bounds);
        (spec.text, spec.description, spec.hint) = (&self.text, &self.description, &self.hint);
        (spec.id, spec.class, spec.package) = (&self.id, &self.class, &self.package);
        (spec.hidden, spec.drawing_order, spec.rows) = (self.hidden, self.drawing_order, self.rows);
        (spec.display, spec.infer_popup) = (self.display, !self.states(Flag::Popup));
        // A toolbar's icon may have no other name.
        if spec.text.is_empty() && spec.description.is_empty() {
            spec.description = &self.tooltip;
        }
        for flag in Flag::ALL {
            spec.set(*flag, self.has(*flag));
        }
        if self.password_input {
            spec.set(Flag::Password, true);
        }
        if !self.states(Flag::Editable) {
            spec.set(Flag::Editable, spec.has(Flag::Password) || self.has_field_class());
        }
        // An empty field reports its hint as its text.
        if self.showing_hint || spec.has(Flag::Editable) && spec.text == spec.hint {
            let shown = std::mem::take(&mut spec.text);
            spec.hint = if spec.hint.is_empty() { shown } else { spec.hint };
        }
        spec
    }
}

pub(super) fn parse_boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" | "" => Some(false),
        _ => None,
    }
}

/// Reads `[l,t][r,b]` and `l, t, r, b`.
pub(super) fn parse_bounds(text: &str) -> Option<Bounds> {
    let mut edges = [0; 4];
    let mut count = 0;
    let (mut number, mut sign) = (None::<i32>, 1);
    for byte in text.bytes().chain([b' ']) {
        match byte {
            b'0'..=b'9' => number = Some(number.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into())),
            b'-' if number.is_none() => sign = -1,
            b'[' | b']' | b',' | b' ' => {
                if let Some(number) = number.take() {
                    *edges.get_mut(count)? = number * std::mem::replace(&mut sign, 1);
                    count += 1;
                }
            }
            _ => return None,
        }
    }
    let [left, top, right, bottom] = edges;
    (count == 4).then_some(Bounds::new(left, top, right, bottom))
}

/// Reads a string, `[l, t, r, b]`, `[[l, t], [r, b]]` or an object with the edges' names.
pub(super) fn json_bounds(json: Json<'_>) -> Result<Bounds, ReadError> {
    let wrong = || json.error("these are not bounds", "write `[left, top, right, bottom]` in pixels");
    match json.kind() {
        Kind::Text(text) => parse_bounds(text).ok_or_else(wrong),
        Kind::List => {
            let mut edges = json.children().flat_map(|item| item.children().chain((!item.is_list()).then_some(item)));
            let mut edge = || edges.next().ok_or_else(wrong)?.pixels();
            let bounds = Bounds::new(edge()?, edge()?, edge()?, edge()?);
            if edges.next().is_some() { Err(wrong()) } else { Ok(bounds) }
        }
        // Some tools leave out what is zero, which the far edges of a visible node never are.
        Kind::Object => {
            let far_edge = |name| json.get(name).ok_or_else(wrong)?.pixels();
            Ok(Bounds::new(json.pixels_of("left")?, json.pixels_of("top")?, far_edge("right")?, far_edge("bottom")?))
        }
        _ => Err(wrong()),
    }
}
