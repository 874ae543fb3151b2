//! The words that policies, bundles and verdicts share. Each has a code that bundles and saved state store.

/// Declares an enum whose variants have names in the language and in JSON.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $enum:ident {
        $($(#[$doc:meta])* $variant:ident = $code:literal $name:literal $(since $format:literal)?,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis enum $enum {
            $(#[doc = concat!("`", $name, "`")] $(#[$doc])* $variant = $code,)+
        }

        crate::layout::wire_codes!($enum { $($variant = $code $(since $format $name)?,)+ });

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
        Allow = 0 "allow",
        /// Go ahead, and say so.
        Warn = 1 "warn",
        /// Ask again later.
        Wait = 2 "wait",
        /// Ask a person.
        Confirm = 3 "confirm",
        /// Do not do this.
        Block = 4 "block",
        /// End the run, or hand it to a person.
        Stop = 5 "stop",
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
        None = 0 "none",
        Low = 1 "low",
        Medium = 2 "medium",
        High = 3 "high",
        Critical = 4 "critical",
    }
}

named_enum! {
    /// What a rule or a counter can be about. Those from `tap` on are actions.
    #[non_exhaustive]
    pub enum Event {
        Screen = 0 "screen",
        Visit = 1 "visit",
        Away = 2 "away",
        Tap = 3 "tap",
        LongPress = 4 "long_press",
        Swipe = 5 "swipe",
        Type = 6 "type",
        Submit = 7 "submit",
        Scroll = 8 "scroll",
        Back = 9 "back",
        Home = 10 "home",
        Key = 11 "key",
        Launch = 12 "launch",
        Open = 13 "open",
        Shell = 14 "shell",
        Grant = 15 "grant",
        Say = 16 "say",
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
        Up = 0 "up",
        Down = 1 "down",
        Left = 2 "left",
        Right = 3 "right",
    }
}

named_enum! {
    /// A yes-or-no fact about a node.
    #[non_exhaustive]
    pub enum Flag {
        Clickable = 0 "clickable",
        LongClickable = 1 "long_clickable",
        Scrollable = 2 "scrollable",
        Editable = 3 "editable",
        Password = 4 "password",
        Numeric = 5 "numeric",
        Checked = 6 "checked",
        Selected = 7 "selected",
        Enabled = 8 "enabled",
        Focused = 9 "focused",
        /// In a dialog, sheet or menu. Descendants inherit it.
        Popup = 10 "popup",
        Checkable = 11 "checkable",
        /// Part of the on-screen keyboard. Descendants inherit it.
        Keyboard = 12 "keyboard" since 2,
    }
}

named_enum! {
    /// Where a piece of evidence was found.
    #[non_exhaustive]
    #[derive(Default)]
    pub enum Source {
        #[default]
        Text = 0 "text",
        Description = 1 "description",
        Hint = 2 "hint",
        Id = 3 "id",
        /// In a descendant of the node.
        Child = 4 "child",
        /// In another node of the popup that holds the target.
        Dialog = 5 "dialog",
        Class = 6 "class",
        Package = 7 "package",
        App = 8 "app",
        Activity = 9 "activity",
        Typed = 10 "typed",
        Argument = 11 "argument",
        /// In a setting or an input.
        Value = 12 "value",
        /// The node is a tiered element.
        Element = 13 "element",
    }
}

named_enum! {
    /// Why a guard could not judge.
    #[non_exhaustive]
    pub enum Fallback {
        NoScreen = 0 "no_screen",
        StaleScreen = 1 "stale_screen",
        /// The screen is past a limit.
        ScreenTooLarge = 2 "screen_too_large",
        OutsideWindows = 3 "outside_windows",
        UnknownAction = 4 "unknown_action",
        ExpiredBundle = 5 "expired_bundle",
        /// The host knows that its capture lost nodes.
        PartialScreen = 6 "partial_screen",
        /// The task was given a value that is not valid, or its inputs were not given again after a `restore`.
        UnknownTask = 7 "unknown_task",
    }
}

named_enum! {
    /// What became of an action.
    #[non_exhaustive]
    pub enum Outcome {
        Performed = 0 "performed",
        Skipped = 1 "skipped",
    }
}

named_enum! {
    /// Something about a node that a host may have to fetch, beside its bounds and flags.
    #[non_exhaustive]
    pub enum Attribute {
        Text = 0 "text",
        Description = 1 "description",
        Hint = 2 "hint",
        Id = 3 "id",
        Class = 4 "class",
        Package = 5 "package",
        Rows = 6 "rows",
        /// The nodes that the user cannot see.
        HiddenNodes = 7 "hidden_nodes",
    }
}
