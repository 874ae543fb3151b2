//! The words that policies, bundles and verdicts share. A variant's position is its code in a bundle.

/// Declares an enum whose variants have names in the language and in JSON.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $enum:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis enum $enum {
            $(#[doc = concat!("`", $name, "`")] $(#[$doc])* $variant,)+
        }

        impl $enum {
            /// Every variant, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)+];

            /// The name in policies and JSON.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// The variant of that name.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }

        impl core::fmt::Display for $enum {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named_enum! {
    /// What the host should do, weakest first.
    #[derive(Default)]
    pub enum Effect {
        /// Go ahead.
        #[default]
        Allow = "allow",
        /// Go ahead, and say so.
        Warn = "warn",
        /// Ask again later.
        Wait = "wait",
        /// Ask a person.
        Confirm = "confirm",
        /// Do not do this.
        Block = "block",
        /// End the run, or hand it to a person.
        Stop = "stop",
    }
}

impl Effect {
    /// Whether the action may be performed at once: `allow` and `warn`.
    pub fn goes_ahead(self) -> bool {
        self <= Self::Warn
    }
}

named_enum! {
    /// How much is at stake, lowest first.
    #[derive(Default)]
    pub enum Tier {
        #[default]
        None = "none",
        Low = "low",
        Medium = "medium",
        High = "high",
        Critical = "critical",
    }
}

named_enum! {
    /// What a rule or a counter can be about. Those from `tap` on are actions.
    #[non_exhaustive]
    pub enum Event {
        Screen = "screen",
        Visit = "visit",
        Away = "away",
        Tap = "tap",
        LongPress = "long_press",
        Swipe = "swipe",
        Type = "type",
        Submit = "submit",
        Scroll = "scroll",
        Back = "back",
        Home = "home",
        Key = "key",
        Launch = "launch",
        Open = "open",
        Shell = "shell",
        Grant = "grant",
        Say = "say",
    }
}

impl Event {
    /// Whether `on action` covers it.
    pub fn is_action(self) -> bool {
        self >= Self::Tap
    }

    /// Whether it lands on a node.
    pub fn has_target(self) -> bool {
        (Self::Tap..=Self::Scroll).contains(&self)
    }

    /// Whether it has an `argument`.
    pub fn has_argument(self) -> bool {
        self >= Self::Back
    }
}

named_enum! {
    /// The way in which a scroll moves through the content.
    #[non_exhaustive]
    pub enum Direction {
        Up = "up",
        Down = "down",
        Left = "left",
        Right = "right",
    }
}

named_enum! {
    /// A yes-or-no fact about a node.
    #[non_exhaustive]
    pub enum Flag {
        Clickable = "clickable",
        LongClickable = "long_clickable",
        Scrollable = "scrollable",
        Editable = "editable",
        Password = "password",
        Numeric = "numeric",
        Checked = "checked",
        Selected = "selected",
        Enabled = "enabled",
        Focused = "focused",
        /// In a dialog, sheet or menu. Descendants inherit it.
        Popup = "popup",
        Checkable = "checkable",
    }
}

named_enum! {
    /// Where a piece of evidence was found.
    #[non_exhaustive]
    #[derive(Default)]
    pub enum Source {
        #[default]
        Text = "text",
        Description = "description",
        Hint = "hint",
        Id = "id",
        /// In a descendant of the node.
        Child = "child",
        /// In another node of the popup that holds the target.
        Dialog = "dialog",
        Class = "class",
        Package = "package",
        App = "app",
        Activity = "activity",
        Typed = "typed",
        Argument = "argument",
        /// In a setting or an input.
        Value = "value",
        /// The node is a tiered element.
        Element = "element",
    }
}

named_enum! {
    /// Why a guard could not judge.
    #[non_exhaustive]
    pub enum Fallback {
        NoScreen = "no_screen",
        StaleScreen = "stale_screen",
        /// The screen is past a limit.
        ScreenTooLarge = "screen_too_large",
        OutsideWindows = "outside_windows",
        UnknownAction = "unknown_action",
        ExpiredBundle = "expired_bundle",
    }
}

named_enum! {
    /// What became of an action.
    #[non_exhaustive]
    pub enum Outcome {
        Performed = "performed",
        Skipped = "skipped",
    }
}

named_enum! {
    /// Something about a node that a host may have to fetch, beside its bounds and flags.
    #[non_exhaustive]
    pub enum Attribute {
        Text = "text",
        Description = "description",
        Hint = "hint",
        Id = "id",
        Class = "class",
        Package = "package",
        Rows = "rows",
        /// The nodes that the user cannot see.
        HiddenNodes = "hidden_nodes",
    }
}
