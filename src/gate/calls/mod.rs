//! What a call to a device does, in the forms that agents' libraries send it.

pub mod gestures;
pub mod ios_list;
pub mod keys;
pub mod shell;
pub mod webdriver;
pub mod xcuitest;
