//! One element as iOS describes it, and what its type says about it.

use std::borrow::Cow;

use policy_runtime::Bounds;

pub(super) const TYPE_PREFIX: &str = "XCUIElementType";

#[derive(Clone, Default)]
pub(in crate::dumps) struct Element<'a> {
    pub depth: usize,
    /// XCUITest's type without its prefix; empty where the tool drops it.
    pub kind: Cow<'a, str>,
    pub label: Cow<'a, str>,
    pub identifier: Cow<'a, str>,
    /// WebDriverAgent's: the identifier, or else the label again.
    pub name: Cow<'a, str>,
    pub value: Cow<'a, str>,
    pub placeholder: Cow<'a, str>,
    pub traits: Traits,
    /// In points.
    pub frame: Option<Bounds>,
    pub disabled: bool,
    pub invisible: bool,
    pub focused: bool,
    pub selected: bool,
    pub checked: bool,
}

/// What accessibility traits and idb's roles add to a type.
#[derive(Clone, Copy, Default)]
pub(in crate::dumps) struct Traits {
    control: bool,
    field: bool,
    secure: bool,
    switch: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Control,
    Switch,
    Field,
    List,
    Popup,
    Keyboard,
    /// Holds other elements, and does nothing itself.
    Frame,
    /// A text, an image or a plain view. Any of them can have a gesture recognizer, and the tree does not say.
    Open,
}

impl<'a> Element<'a> {
    pub fn set_kind(&mut self, kind: &'a str) {
        self.kind = kind.strip_prefix(TYPE_PREFIX).or(kind.strip_prefix("AX")).unwrap_or(kind).into();
    }

    /// Takes one trait or role, or several with commas between them.
    pub fn add_traits(&mut self, names: &str) {
        for name in names.split(',').map(|name| name.trim().trim_start_matches("AX")) {
            match name {
                "Button" | "Link" | "KeyboardKey" | "Adjustable" => self.traits.control = true,
                "SearchField" | "TextField" | "TextArea" | "TextEntry" => self.traits.field = true,
                "SecureTextField" => (self.traits.field, self.traits.secure) = (true, true),
                "Switch" | "Toggle" | "ToggleButton" => self.traits.switch = true,
                "Selected" => self.selected = true,
                _ => {}
            }
        }
    }

    /// Rounds outwards, so that no point of the element is lost. iOS gives infinite frames to what is not laid out.
    pub fn set_frame(&mut self, [x, y, width, height]: [f64; 4]) {
        let is_placed = [x, y, width, height].iter().all(|number| number.is_finite()) && width > 0.0 && height > 0.0;
        let edges = [x.floor(), y.floor(), (x + width).ceil(), (y + height).ceil()];
        let [left, top, right, bottom] = edges.map(|edge| if is_placed { edge as i32 } else { 0 });
        self.frame = Some(Bounds::new(left, top, right, bottom));
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.frame.unwrap_or_default()
    }

    pub(super) fn given_name(&self) -> &str {
        if self.identifier.is_empty() { &self.name } else { &self.identifier }
    }

    pub(super) fn id(&self) -> &str {
        if self.given_name() == self.label { "" } else { self.given_name() }
    }

    /// Whether it is called this, by its identifier or else by its label.
    pub(super) fn is_called(&self, names: &[&str]) -> bool {
        let name = if self.id().is_empty() { &self.label } else { self.id() };
        names.iter().any(|known| name.trim_end_matches(':').eq_ignore_ascii_case(known))
    }

    pub(super) fn role(&self) -> Role {
        match &*self.kind {
            "TextField" | "SecureTextField" | "SearchField" | "TextView" | "TextArea" => Role::Field,
            _ if self.traits.field || self.kind.is_empty() && !self.placeholder.is_empty() => Role::Field,
            "Switch" | "Toggle" | "CheckBox" | "RadioButton" => Role::Switch,
            _ if self.traits.switch => Role::Switch,
            "Button" | "Cell" | "Link" | "Key" | "Icon" | "Tab" | "MenuItem" | "MenuButton" | "PopUpButton"
            | "Slider" | "PickerWheel" => Role::Control,
            "Table" | "CollectionView" | "ScrollView" | "WebView" => Role::List,
            "Alert" | "Sheet" | "Dialog" | "Popover" => Role::Popup,
            "Keyboard" => Role::Keyboard,
            "Application" | "Window" | "NavigationBar" | "TabBar" | "Toolbar" | "StatusBar" => Role::Frame,
            _ if self.traits.control => Role::Control,
            _ => Role::Open,
        }
    }

    pub(super) fn takes_taps(&self) -> bool {
        matches!(self.role(), Role::Control | Role::Switch | Role::Field)
    }

    pub(super) fn is_secure(&self) -> bool {
        let is_dots = !self.value.is_empty() && self.value.chars().all(|character| character == '•');
        self.kind == "SecureTextField" || self.traits.secure || is_dots
    }

    /// Whether its value only says that it is on or off.
    pub(super) fn has_state(&self) -> bool {
        matches!(&*self.value, "0" | "1") && self.kind != "StaticText"
    }

    /// Without a type, only a value or the focus sets a field apart. Other elements have those too.
    pub(super) fn may_be_field(&self) -> bool {
        let has_contents = !self.value.is_empty() && !self.has_state() && !self.value.ends_with('%');
        self.kind.is_empty() && self.role() == Role::Open && (self.focused || has_contents && !self.is_in_status_bar())
    }

    pub(super) fn is_in_status_bar(&self) -> bool {
        const TALLEST_BAR: i32 = 62;
        self.bounds().top >= 0 && self.bounds().bottom <= TALLEST_BAR
    }

    /// Every scroll view has two, and they lie over its contents. In another language they pass for any other view.
    pub(super) fn is_scroll_bar(&self) -> bool {
        let is_named = ["Vertical scroll bar, ", "Horizontal scroll bar, "].iter().any(|it| self.label.starts_with(it));
        is_named && self.value.ends_with('%')
    }

    pub(super) fn has_words(&self) -> bool {
        !(self.label.is_empty() && self.value.is_empty() || self.is_scroll_bar())
    }
}
