// WebdriverIO's protocol commands, which all of its other commands are made of. Those that use GET only look.

import type { Command } from "./appium.js";
import { fields, list, words } from "./calls.js";

type Naming = (args: unknown[]) => Command;

/** Names a command's arguments, in their order. */
function as(name: string, ...parameters: string[]): Naming {
  return (args) => ({ name, options: Object.fromEntries(parameters.map((parameter, at) => [parameter, args[at]])) });
}

/** What the server will get: without `undefined`, which would hide an option that stands in for it. */
function asSent(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}

const find: Naming = (args) => ({ name: "find", options: { using: args.at(-2), value: args.at(-1) } });
const script: Naming = ([name, args]) => ({
  name: String(name).trim().startsWith("mobile:") ? String(name).trim() : "executeScript",
  options: fields(list(asSent(args))[0]),
});
const app =
  (name: string): Naming =>
  ([appId, bundleId]) => ({ name, options: { appId: appId ?? bundleId, bundleId: appId ?? bundleId } });

/** Appium's older endpoints are read as the scripts that have taken their place. */
const READ: Record<string, Naming> = {
  acceptAlert: as("acceptAlert"),
  activateApp: app("mobile: activateApp"),
  appiumBackground: as("mobile: backgroundApp"),
  appiumLock: as("mobile: lock"),
  appiumLongPressKeyCode: as("mobile: pressKey", "keycode", "metastate"),
  appiumOpenNotifications: as("mobile: openNotifications"),
  appiumPressKeyCode: as("mobile: pressKey", "keycode", "metastate"),
  appiumSetClipboard: as("mobile: setClipboard", "content"),
  back: as("back"),
  dismissAlert: as("dismissAlert"),
  elementClear: as("elementClear", "elementId"),
  elementClick: as("elementClick", "elementId"),
  elementSendKeys: as("elementSendKeys", "elementId", "text"),
  executeScript: script,
  findElement: find,
  findElementFromElement: find,
  findElements: find,
  findElementsFromElement: find,
  hideKeyboard: ([, key, , keyName]) => ({
    name: "mobile: hideKeyboard",
    options: { keys: [key, keyName].filter(Boolean) },
  }),
  installApp: as("mobile: installApp", "app"),
  navigateTo: as("navigateTo", "url"),
  performActions: as("performActions", "actions"),
  pullFile: as("mobile: pullFile", "remotePath"),
  pullFolder: as("mobile: pullFolder", "remotePath"),
  pushFile: as("mobile: pushFile", "remotePath"),
  removeApp: app("mobile: removeApp"),
  replaceValue: as("mobile: replaceElementValue", "elementId", "text"),
  sendAlertText: as("sendAlertText", "text"),
  setOrientation: as("setOrientation"),
  setValueImmediate: as("elementSendKeys", "elementId", "text"),
  terminateApp: app("mobile: terminateApp"),
  updateSettings: as("updateSettings", "settings"),
};

/** They change nothing on the device. `releaseActions` can only lift a finger that got the fallback as it went down. */
const QUESTIONS = words(`
  appiumGetClipboard appiumGetPerformanceData appiumGetPerformanceDataTypes appiumGetStrings appiumIsLocked
  asyncScriptTimeout compareImages deleteSession findElementFromShadowRoot findElementsFromShadowRoot getEvents getLogs
  implicitWait isAppInstalled logEvent printPage queryAppState releaseActions setTimeouts switchAppiumContext`);

/** Questions too, unless they name a place to upload to. */
const RECORDINGS = words("startRecordingScreen stopRecordingScreen");

/** No policy can judge these, so they get the fallback. */
const OPAQUE = words(`
  activateIMEEngine addCookie addCredential addVirtualAuthenticator appiumCloseApp appiumFingerPrint appiumGsmCall
  appiumGsmSignal appiumGsmVoice appiumLaunchApp appiumPowerAC appiumPowerCapacity appiumSendKeyEvent appiumSendSms
  appiumShake appiumStartActivity appiumToggleAirplaneMode appiumToggleData appiumToggleEnrollTouchId
  appiumToggleLocationServices appiumToggleNetworkSpeed appiumToggleWiFi appiumTouchId appiumUnlock closeWindow
  createMockSensor createWindow deactivateIMEEngine deleteAllCookies deleteCookie deleteMockSensor endCoverage
  executeAsyncScript executeDriverScript forward fullscreenWindow generateTestReport maximizeWindow minimizeWindow
  multiTouchPerform newSession receiveAsyncResponse refresh removeAllCredentials removeCredential
  removeVirtualAuthenticator rotateDevice sendKeys setGeoLocation setNetworkConnection setPermissions setTimeZone
  setUserVerified setWindowRect submit switchToFrame switchToParentFrame switchToWindow touchClick touchDown touchFlick
  touchLongClick touchMove touchPerform touchUp updateMockSensor`);

/** The commands that may need a check. */
export const CHECKED: readonly string[] = [...Object.keys(READ), ...RECORDINGS, ...OPAQUE];

/** Nothing for a command that only looks, whichever driver it goes to. */
export function commandOf(name: string, args: unknown[]): Command | undefined {
  const uploads = () => Boolean(typeof args[0] === "string" ? args[0] : fields(args[0]).remotePath);
  if (QUESTIONS.has(name) || (RECORDINGS.has(name) && !uploads())) return undefined;
  return (READ[name] ?? as(name))(args);
}
