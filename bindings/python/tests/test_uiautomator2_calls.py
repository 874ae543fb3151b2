"""Every public call of uiautomator2 and adbutils, made on the stand-in, and how the guard takes it.

A call that a new version adds fails the test until it is listed here. In the tables a tuple holds a call's arguments,
`READ` marks a property, and a function makes the call itself.
"""

import inspect

import adbutils
import pytest
import uiautomator2
from uiautomator2 import xpath

from policyc.agents.uiautomator2 import guard
from standin import HARMLESS, SERIAL

READ = object()
APP, ITEMS, DETAILS = "com.example.bank", "com.example.bank:id/items", '//*[@text="View details"]'
PATH = (540, 1600, 540, 600)


def each(names, arguments=()):
    return dict.fromkeys(names.split(), arguments)


def beside(name):
    return lambda element: getattr(element, name)(text="Green tea")


DEVICE = {
    "looks": {
        **each("clipboard device_info info last_toast last_traversed_text orientation serial wlan_ip", READ),
        **each("app_current app_list app_list_running clear_toast clear_traversed_text current_ime dump_hierarchy"),
        **each("is_input_ime_installed running screenshot start_uiautomator window_size"),
        **each("app_info app_wait", (APP,)),
        "exists": lambda d: bool(d.exists(text="Pay now")),
        "make_toast": ("Hello",),
        "stop_uiautomator": (False,),
        "toast": lambda d: d.toast.get_message(),
        "wait_activity": (".Basket",),
    },
    "judged": {
        **each("app_stop_all app_uninstall_all clear_text close freeze_rotation hide_keyboard open_notification"),
        **each("open_quick_settings restart screen_off screen_on send_action show_touch_trace unlock"),
        **each("app_auto_grant_permissions app_clear app_start app_stop app_uninstall session", (APP,)),
        **each("click double_click long_click", HARMLESS),
        **each("drag swipe", PATH),
        **each("keyevent long_press press", ("back",)),
        **each("send_keys set_clipboard", ("hello",)),
        **each("set_fastinput_ime set_input_ime", (False,)),
        "app_install": ("app.apk",),
        "jsonrpc": lambda d: d.jsonrpc.launchApp(APP),
        "jsonrpc_call": ("click", HARMLESS),
        "open_url": ("https://shop.example",),
        "push": (b"data", "/sdcard/file"),
        "set_orientation": ("left",),
        "shell": ("rm /sdcard/file",),
        "swipe_ext": ("up",),
        "swipe_points": ([PATH[:2], PATH[2:]],),
        "touch": lambda d: d.touch.down(*HARMLESS),
    },
    # These send nothing, or only through calls that are listed.
    "indirect": """adb_device click_post_delay debug image implicitly_wait pid pos_rel2abs pull reset_uiautomator
        screenrecord settings show_float_window sleep wait_fastinput_ime wait_timeout watch_context watcher xpath""",
}
ELEMENT = {
    "looks": {
        **each("count info", READ),
        **each("bounds center get_text info_list must_wait screenshot wait wait_gone"),
        **{name: beside(name) for name in ("down", "left", "right", "up")},
        "child_by_instance": (0,),
        "exists": lambda element: bool(element.exists),
    },
    "judged": {
        **each("clear_text click click_exists fling long_click pinch_in pinch_out scroll"),
        **each("child_by_description child_by_text send_keys set_text", ("Milk",)),
        "click_gone": (0,),
        "drag_to": HARMLESS,
        "gesture": ((100, 600), (900, 600), (100, 1600), (900, 1600)),
        "swipe": ("up",),
    },
    "indirect": "child child_selector from_parent parent sibling wait_timeout",
}
XPATH = {
    "looks": {"get_page_source": (), "match": (DETAILS,)},
    "judged": each("click scroll_to", (DETAILS,)),
    "indirect": """global_set implicitly_wait run_watchers sleep_watch wait_timeout watch_background watch_clear
        watch_stop when""",
}
XPATH_SELECTOR = {
    "looks": {**each("all get get_last_match get_text match screenshot wait"), "exists": READ, "wait_gone": (0.01,)},
    "judged": {**each("click click_exists click_nowait long_click"), "set_text": ("hello",)},
    "indirect": "child copy create fallback from_parent xpath",
}
XPATH_ELEMENT = {
    "looks": each("percent_bounds percent_size screenshot"),
    "judged": {**each("click long_click scroll"), "scroll_to": ("//absent",), "swipe": ("up",)},
    "indirect": "attrib bounds center get_xpath info offset parent rect text",
}
ADB = {
    "looks": {
        **each("brightness_mode brightness_value info", READ),
        **each("app_current battery dump_hierarchy forward_list framebuffer get_devpath get_features get_serialno"),
        **each("get_state is_recording is_screen_on list_packages reverse_list rotation screenshot"),
        **each("stop_recording window_size wlan_ip"),
        **each("app_info package_info", (APP,)),
        "getprop": ("ro.product.model",),
        "prop": lambda device: device.prop.model,
        "start_recording": ("video.mp4",),
    },
    "judged": {
        **each("reboot volume_down volume_mute volume_up"),
        **each("app_clear app_start app_stop uninstall", (APP,)),
        **each("drag swipe", PATH),
        **each("install_remote remove rmtree", ("/sdcard/file",)),
        **each("open_shell shell shell2", ("rm /sdcard/file",)),
        **each("switch_airplane switch_screen switch_wifi", (True,)),
        "click": HARMLESS,
        "install": ("app.apk",),
        "keyevent": (4,),
        "logcat": ("log.txt",),
        "open_browser": ("shop.example",),
        "push": ("app.apk", "/sdcard/file"),
        "send_keys": ("hello",),
    },
    "fallback": {
        **each("forward_remove_all reverse_remove_all root"),
        **each("forward reverse", ("tcp:1", "tcp:2")),
        **each("forward_remove reverse_remove", ("tcp:1",)),
        **each("forward_port tcpip", (5555,)),
        "adb_output": ("reboot",),
        "create_connection": (adbutils.Network.TCP, 1),
        "open_transport": ("reconnect",),
    },
    "indirect": "download_apk serial sync",
}
FILES = {
    "looks": {
        **each("exists list stat", ("/sdcard",)),
        "iter_directory": lambda sync: list(sync.iter_directory("/sdcard")),
    },
    "judged": {
        **each("read_bytes read_text", ("/sdcard/file",)),
        "iter_content": lambda sync: list(sync.iter_content("/sdcard/file")),
        "pull_file": ("/sdcard/file", "file"),
        "push": (b"data", "/sdcard/file"),
    },
    "indirect": "pull pull_dir",
}

CLASSES = {
    uiautomator2.Session: (DEVICE, lambda d: d),
    uiautomator2.UiObject: (ELEMENT, lambda d: d(resourceId=ITEMS)),
    xpath.XPathEntry: (XPATH, lambda d: d.xpath),
    xpath.DeviceXPathSelector: (XPATH_SELECTOR, lambda d: d.xpath(DETAILS)),
    xpath.DeviceXMLElement: (XPATH_ELEMENT, lambda d: d.xpath(f"@{ITEMS}").get()),
    adbutils.AdbDevice: (ADB, lambda d: d.adb_device),
    adbutils.sync.Sync: (FILES, lambda d: d.adb_device.sync),
}
CALLS = [
    pytest.param(subject, name, how, kind, id=f"{owner.__name__}.{name}")
    for owner, (table, subject) in CLASSES.items()
    for kind in ("looks", "judged", "fallback")
    for name, how in table.get(kind, {}).items()
]


@pytest.mark.parametrize("owner", CLASSES, ids=lambda owner: owner.__name__)
def test_every_public_call_is_listed(owner):
    kinds = CLASSES[owner][0].values()
    listed = [name for names in kinds for name in (names.split() if isinstance(names, str) else names)]
    assert sorted(listed) == [name for name in dir(owner) if not name.startswith("_")]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(("subject", "name", "how", "kind"), CALLS)
def test_a_call_is_taken_as_listed(device, policy, subject, name, how, kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("time.sleep", lambda _: None)
    # With scrcpy at hand, adbutils would record through that.
    monkeypatch.setattr("shutil.which", lambda _: None)
    (tmp_path / "app.apk").write_bytes(b"PK")
    session = uiautomator2.Session(adbutils.AdbClient("127.0.0.1", device.port).device(SERIAL), APP, 9008)
    fallbacks = []
    guard(session, policy, watch_only=True, on_verdict=lambda _, verdict: fallbacks.append(verdict.fallback))
    if inspect.isfunction(how):
        how(subject(session))
    elif how is READ:
        getattr(subject(session), name)
    else:
        getattr(subject(session), name)(*how)
    assert set(fallbacks) == {"looks": set(), "judged": {None}, "fallback": {"unknown_action"}}[kind]
