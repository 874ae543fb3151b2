//! The commands and `mobile:` scripts of Appium's XCUITest driver, as WebDriverAgent carries them out.

use base64::Engine;
use policy_runtime::{Bounds, Direction, Event, Flag, Node, Place, Screen};
use serde_json::Value;

use super::gestures::stroke;
use super::{keys, webdriver};
use crate::gate::{Act, Point};

/// The options that hold an element's id. The host puts its `{x, y, width, height}` in the id's place.
pub const ELEMENT_KEYS: [&str; 4] = ["elementId", "element", "fromElementId", "toElementId"];

/// Scripts that change nothing on the device, unless they are asked to upload what they have recorded.
const QUESTIONS: &str = "activeAppInfo batteryInfo contentSize deviceInfo deviceScreenInfo expectNotification \
    getAppStrings getAppearance getClipboard getContexts getDeviceTime getIncreaseContrast getPasteboard getPermission \
    getSimulatedLocation getXCTestScreenRecordingInfo isAppInstalled isBiometricEnrolled isKeyboardShown isLocked \
    isVoiceOverEnabled listApps listCertificates listConditionInducers listXCTestBundles performAccessibilityAudit \
    queryAppState source startLogsBroadcast startNetworkMonitor startPerfRecord startScreenRecording \
    startSystemMonitor startXCTestScreenRecording stopLogsBroadcast stopNetworkMonitor stopPerfRecord \
    stopScreenRecording stopSystemMonitor stopXCTestScreenRecording viewportRect viewportScreenshot \
    voiceOverCurrentSpeech";

/// Whether a script, such as `mobile: source`, only looks. `options` is its JSON object.
pub fn only_looks(name: &str, options: &str) -> bool {
    let Ok(options) = serde_json::from_str::<Value>(options) else { return false };
    match script(name) {
        Some("alert") => options["action"] == "getButtons",
        Some(name) => QUESTIONS.split(' ').any(|known| known == name) && options["remotePath"].is_null(),
        None => false,
    }
}

/// What a script or a WebDriver command, such as `elementClick`, does on this screen.
pub fn read(name: &str, options: &str, screen: Option<&Screen>) -> Vec<Act> {
    if only_looks(name, options) {
        return Vec::new();
    }
    let acts = serde_json::from_str(options).ok().and_then(|options| {
        let call = Call { options, screen };
        script(name).map_or_else(|| call.command(name), |name| call.gesture(name).or_else(|| call.script(name)))
    });
    let unknown = || vec![Act::unknown("an Appium command that the guard does not know")];
    acts.filter(|acts| !acts.is_empty()).unwrap_or_else(unknown)
}

/// The acts while the driver reports an alert. The system's alerts take every touch, and are not in an app's tree.
pub fn beneath_alert(mut acts: Vec<Act>, screen: Option<&Screen>) -> Vec<Act> {
    let is_seen = shown(screen).any(|node| node.has(Flag::Popup) && is_a(node, &["Alert", "Sheet"]));
    if !is_seen && acts.iter().any(|act| act.event.is_some_and(Event::has_target)) {
        acts.push(Act::unknown("an action under an alert that the page source lacks; set `respectSystemAlerts`"));
    }
    acts
}

fn script(name: &str) -> Option<&str> {
    name.trim().strip_prefix("mobile:").map(str::trim)
}

fn shown(screen: Option<&Screen>) -> impl Iterator<Item = Node<'_>> {
    screen.into_iter().flat_map(Screen::nodes).filter(|node| node.on_screen())
}

fn is_a(node: Node<'_>, types: &[&str]) -> bool {
    node.class().strip_prefix("XCUIElementType").is_some_and(|own| types.contains(&own))
}

fn tap(node: Node<'_>) -> Act {
    Act { place: Place::Node(node.index()), ..Act::new(Event::Tap) }
}

struct Call<'a> {
    options: Value,
    screen: Option<&'a Screen>,
}

impl Call<'_> {
    fn command(&self, name: &str) -> Option<Vec<Act>> {
        match name {
            "elementClick" => self.element().map(|element| self.click(element)),
            "elementSendKeys" => self.fill(self.text("text")?),
            "elementClear" => self.fill(""),
            "sendAlertText" => Some(webdriver::typing(self.text("text")?, None)),
            "acceptAlert" | "dismissAlert" => Some(self.alert_buttons(None)),
            "back" => self.screen.map(|_| self.back()),
            _ => None,
        }
    }

    fn gesture(&self, name: &str) -> Option<Vec<Act>> {
        let middle = || self.area().map(Bounds::center);
        match name {
            "tap" | "doubleTap" => Some(vec![Act::at(Event::Tap, self.offset_or_middle()?)]),
            "twoFingerTap" | "tapWithNumberOfTaps" => Some(self.click(self.area()?)),
            "touchAndHold" | "forcePress" => Some(vec![Act::at(Event::LongPress, self.offset_or_middle()?)]),
            "pinch" | "rotateElement" => Some(vec![Act::at(Event::Tap, middle()?), Act::at(Event::Swipe, middle()?)]),
            "selectPickerWheelValue" => Some(self.click(self.element()?)),
            "dragFromToForDuration" => Some(press_and_move(
                self.offset("fromX", "fromY")?,
                self.offset("toX", "toY")?,
                self.number("duration")?,
            )),
            "dragFromToWithVelocity" => {
                let (start, end) = match self.rectangle("fromElementId") {
                    Some(from) => (from.center(), self.rectangle("toElementId")?.center()),
                    None => (self.point((0, 0), "fromX", "fromY")?, self.point((0, 0), "toX", "toY")?),
                };
                Some(press_and_move(start, end, self.number("pressDuration")?))
            }
            "swipe" => Some(vec![across(self.area()?, self.direction()?, 1)]),
            "scroll" if self.text("name").is_none() && self.direction().is_some() => {
                Some(scroll(self.area()?, self.direction()?))
            }
            "scroll" | "scrollToElement" => {
                let lists = shown(self.screen).filter(|node| node.has(Flag::Scrollable)).map(Node::bounds);
                let list = lists.max_by_key(|bounds| bounds.area()).or(self.display())?;
                Some([scroll(list, Direction::Up), scroll(list, Direction::Down)].concat())
            }
            _ => None,
        }
    }

    fn script(&self, name: &str) -> Option<Vec<Act>> {
        let is_empty =
            |key: &str| self.options[key].is_null() || ["[]", "{}"].contains(&&*self.options[key].to_string());
        // Policies know these by the commands that do the same on Android.
        let command = |program: &str, key| {
            Some(Act::with_text(Event::Shell, format!("{program} '{}'", self.text(key)?.replace('\'', r"'\''"))))
        };
        let act = match name {
            "alert" => return Some(self.alert_buttons(self.text("buttonLabel"))),
            "hideKeyboard" => return self.hide_keyboard(),
            "keys" => return self.keys(),
            "setPermission" => return self.grants(),
            "pressButton" => keys::read(self.text("name").filter(|name| is_plain_button(name))?, false),
            "lock" => Act::with_text(Event::Key, "SLEEP"),
            "backgroundApp" => Act::new(Event::Home),
            "activateApp" => Act::with_text(Event::Launch, self.text("bundleId")?),
            "launchApp" if is_empty("arguments") && is_empty("environment") => {
                Act::with_text(Event::Launch, self.text("bundleId")?)
            }
            "deepLink" => Act::with_text(Event::Open, self.text("url")?),
            "setPasteboard" => Act::with_text(Event::Type, self.text("content").filter(|_| is_empty("encoding"))?),
            "setClipboard" => {
                let bytes = base64::engine::general_purpose::STANDARD.decode(self.text("content")?).ok()?;
                Act::with_text(Event::Type, String::from_utf8(bytes).ok()?)
            }
            "terminateApp" | "killApp" => command("am force-stop", "bundleId")?,
            "installApp" => command("pm install", "app")?,
            "removeApp" => command("pm uninstall", "bundleId")?,
            "clearApp" => command("pm clear", "bundleId")?,
            "pushFile" => command("push", "remotePath")?,
            "pullFile" | "pullFolder" => command("pull", "remotePath")?,
            "deleteFile" => command("rm", "remotePath")?,
            "deleteFolder" => command("rm -r", "remotePath")?,
            _ => return None,
        };
        Some(vec![act])
    }

    /// XCTest taps wherever it can hit the element, and scrolls to one that is out of sight.
    fn click(&self, element: Bounds) -> Vec<Act> {
        let is_same = |node: &Node<'_>| {
            let (a, b) = (node.bounds(), element);
            let edges = [(a.left, b.left), (a.top, b.top), (a.right, b.right), (a.bottom, b.bottom)];
            node.has(Flag::Clickable) && edges.iter().all(|(own, given)| own.abs_diff(*given) <= 1)
        };
        let same = self.screen.into_iter().flat_map(Screen::nodes).filter(is_same);
        same.map(tap).chain([Act::at(Event::Tap, element.center())]).collect()
    }

    /// WebDriverAgent taps an element that lacks the focus before it types, even a button.
    fn fill(&self, text: &str) -> Option<Vec<Act>> {
        let element = self.element()?;
        Some([self.click(element), webdriver::typing(text, Some(element.center()))].concat())
    }

    /// Which button accepts and which dismisses depends on their order and on settings, so it may be any.
    fn alert_buttons(&self, label: Option<&str>) -> Vec<Act> {
        let buttons = || shown(self.screen).filter(|node| node.has(Flag::Popup) && is_a(*node, &["Button"]));
        buttons()
            .filter(|button| label.is_none_or(|label| [button.text(), button.id()].contains(&label)))
            .map(tap)
            .collect()
    }

    /// The driver taps the navigation bar's "Back", or else its first button, whatever that says.
    fn back(&self) -> Vec<Act> {
        let nodes = || self.screen.into_iter().flat_map(Screen::nodes);
        let bar = nodes().find(|node| is_a(*node, &["NavigationBar"]));
        let inside = bar
            .into_iter()
            .flat_map(|bar| nodes().skip(bar.index() + 1).take_while(move |node| node.depth() > bar.depth()));
        let buttons = Vec::from_iter(inside.filter(|node| is_a(*node, &["Button"])));
        let button = buttons.iter().find(|button| button.text() == "Back").or(buttons.first());
        button.copied().map(tap).into_iter().chain([Act::new(Event::Back)]).collect()
    }

    /// The driver taps the keys that it is given, and always "done". Those are return keys, unless it is told otherwise.
    fn hide_keyboard(&self) -> Option<Vec<Act>> {
        let given = self.options["keys"].as_array().into_iter().flatten().map(Value::as_str);
        let names: Vec<&str> = given.chain([Some("done")]).collect::<Option<_>>()?;
        let is_named = |key: &Node<'_>| {
            key.has(Flag::Keyboard)
                && [key.text(), key.id().trim_end_matches("_ime_action")].iter().any(|name| names.contains(name))
        };
        let is_list = self.options["keys"].is_null() || self.options["keys"].is_array();
        let taps = shown(self.screen).filter(is_named).map(tap);
        (is_list && self.screen.is_some()).then(|| taps.chain([Act::with_text(Event::Key, "HIDE_KEYBOARD")]).collect())
    }

    /// Only single characters: a longer key is a named one, and an object has modifiers.
    fn keys(&self) -> Option<Vec<Act>> {
        let keys = self.options["keys"].as_array()?.iter();
        let text: String =
            keys.map(|key| key.as_str().filter(|key| key.chars().count() == 1)).collect::<Option<_>>()?;
        Some(webdriver::typing(&text, self.element().map(Bounds::center)))
    }

    fn grants(&self) -> Option<Vec<Act>> {
        let granted = self.options["access"].as_object()?.iter().filter(|(_, state)| *state != "no");
        Some(granted.map(|(service, _)| Act::with_text(Event::Grant, service)).collect())
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.options[key].as_str().filter(|text| !text.is_empty() || key == "text")
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.options[key].as_f64()
    }

    fn direction(&self) -> Option<Direction> {
        Direction::from_name(&self.text("direction")?.to_lowercase())
    }

    fn rectangle(&self, key: &str) -> Option<Bounds> {
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| self.options[key][name].as_f64());
        Some(Bounds::new(x? as i32, y? as i32, (x? + width?) as i32, (y? + height?) as i32))
    }

    fn element(&self) -> Option<Bounds> {
        self.rectangle(self.element_key())
    }

    fn names_element(&self) -> bool {
        !self.options[self.element_key()].is_null()
    }

    /// The driver passes over `element` as soon as there is an `elementId`, even a null one.
    fn element_key(&self) -> &'static str {
        if self.options.get("elementId").is_some() { "elementId" } else { "element" }
    }

    fn display(&self) -> Option<Bounds> {
        self.screen?.display().map(|(width, height)| Bounds::new(0, 0, width, height))
    }

    /// The element, or else the whole app.
    fn area(&self) -> Option<Bounds> {
        if self.names_element() { self.element() } else { self.display() }
    }

    fn point(&self, origin: Point, x: &str, y: &str) -> Option<Point> {
        Some(((f64::from(origin.0) + self.number(x)?) as i32, (f64::from(origin.1) + self.number(y)?) as i32))
    }

    /// Coordinates count from the top left corner of the element, if one is given.
    fn offset(&self, x: &str, y: &str) -> Option<Point> {
        let corner = if self.names_element() { self.element()? } else { Bounds::default() };
        self.point((corner.left, corner.top), x, y)
    }

    fn offset_or_middle(&self) -> Option<Point> {
        let has_offset = !(self.options["x"].is_null() && self.options["y"].is_null());
        if has_offset { self.offset("x", "y") } else { self.area().map(Bounds::center) }
    }
}

/// The other buttons run shortcuts, open the camera or belong to a TV's remote.
fn is_plain_button(name: &str) -> bool {
    ["home", "volumeup", "volumedown"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn press_and_move(start: Point, end: Point, seconds: f64) -> Vec<Act> {
    stroke(start, end, seconds * 1000.0)
}

/// From the middle of the area to its edge: in the direction for a `sign` of 1, and against it for -1.
fn across(area: Bounds, direction: Direction, sign: i32) -> Act {
    let (x, y) = area.center();
    let end = match (direction, sign > 0) {
        (Direction::Up, true) | (Direction::Down, false) => (x, area.top),
        (Direction::Down, true) | (Direction::Up, false) => (x, area.bottom),
        (Direction::Left, true) | (Direction::Right, false) => (area.left, y),
        _ => (area.right, y),
    };
    Act { to: Some(end), ..Act::at(Event::Swipe, (x, y)) }
}

/// The finger moves against the direction of a scroll.
fn scroll(area: Bounds, direction: Direction) -> Vec<Act> {
    vec![across(area, direction, -1), Act { direction: Some(direction), ..Act::at(Event::Scroll, area.center()) }]
}
