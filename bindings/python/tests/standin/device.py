"""A device behind an adb server, with uiautomator2's agent on it. It shows one screen and notes what it is sent."""

import base64
import hashlib
import json
import re
import socketserver
import struct
import sys
import threading
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from xml.etree import ElementTree

from . import CHECKOUT, SERIAL, iphone

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
KEYBOARD = "com.github.uiautomator/.AdbKeyboard"

# Serves as the `adb` and `mobilecli` programs, and hands its arguments to the device.
PROGRAM = """#!{python} -IS
import json, os, socket, sys
request = ("program:" + json.dumps([os.path.basename(sys.argv[0]), *sys.argv[1:]])).encode()
with socket.create_connection(("127.0.0.1", {port})) as device:
    device.sendall(b"%04x" % len(request) + request)
    sys.stdout.buffer.write(device.makefile("rb").read()[4:])
"""


def serve(server):
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server


class Device:
    def __init__(self):
        self.reset()
        self.server = serve(socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Adb))
        self.server.device = self
        self.port = self.server.server_address[1]

    def reset(self):
        self.screen = CHECKOUT
        self.next_screen = None
        self.delivered = []
        self.clipboard = ""
        self.has_keyboard = False
        self.emulators = {}
        self.dumped = []
        # The page source of an iPhone, if one is attached, and the text of an alert on it.
        self.iphone = None
        self.alert = None

    def install_programs(self, folder):
        for name in ("adb", "mobilecli"):
            (folder / name).write_text(PROGRAM.format(python=sys.executable, port=self.port))
            (folder / name).chmod(0o755)

    def deliver(self, what):
        """Anything that is not a known question ends up here."""
        self.delivered.append(what)
        self.screen, self.next_screen = self.next_screen or self.screen, None

    def nodes(self):
        for node in ElementTree.fromstring(self.screen).iter("node"):
            yield node.attrib, [int(edge) for edge in re.findall(r"-?\d+", node.get("bounds"))]

    def find(self, name):
        return next(found for found in self.nodes() if name in (found[0]["text"], found[0]["resource-id"]))

    def shell(self, command):
        if command.startswith("toybox md5sum"):
            return hashlib.md5((files("uiautomator2") / "assets" / "u2.jar").read_bytes()).hexdigest()
        answers = {
            "uiautomator dump /dev/tty": self.screen + "UI hierchary dumped to: /dev/tty\n",
            "wm size": "Physical size: 1080x2400\n",
            "dumpsys display": "mViewports=[DisplayViewport{valid=true, orientation=0}]\n",
            "ime list -s -a": KEYBOARD + "\n" if self.has_keyboard else "",
            "settings get secure default_input_method": KEYBOARD + "\n",
            "pm list packages": "package:com.example.bank\n",
            "pm list features": "",
            "pm list packages -3": "package:com.example.bank\n",
            "pm path com.example.bank": "package:/data/app/bank.apk\n",
            "dumpsys package com.example.bank": "versionName=1 targetSdk=34\nandroid.permission.NFC: granted=false\n",
            "dumpsys window windows": "mCurrentFocus=Window{1 u0 com.example.bank/.Basket}\n",
            "dumpsys window": "mCurrentFocus=Window{1 u0 com.example.bank/.Basket}\n",
            "getprop ro.build.version.sdk": "34\n",
            "ifconfig wlan0": "inet addr:192.0.2.1 Mask:255.255.255.0\n",
            "settings get system screen_brightness": "1\n",
            "settings get system screen_brightness_mode": "1\n",
            "wm density": "Physical density: 420\n",
            "ps -A": "USER PID PPID VSZ RSS WCHAN ADDR S NAME\nu0_a1 77 1 0 0 0 0 S com.example.bank\n",
        }
        if command not in answers:
            self.deliver(command)
        return answers.get(command, "Success; success\nBroadcast completed: result=-1\n")

    def rpc(self, method, params):
        if method == "objInfoOfAllInstances":
            return [self.rpc("objInfo", params)]
        if method == "objInfo":
            attributes, bounds = self.find(params[0].get("text") or params[0]["resourceId"])
            edges = dict(zip(("left", "top", "right", "bottom"), bounds, strict=True))
            return {"bounds": edges, "visibleBounds": edges, "scrollable": attributes["scrollable"] == "true"}
        answers = {
            "dumpWindowHierarchy": self.screen,
            "getClipboard": self.clipboard,
            "waitForExists": True,
            "deviceInfo": {"displayRotation": 0, "screenOn": False},
            "takeScreenshot": base64.b64encode(PNG).decode(),
        }
        if method == "setClipboard":
            self.clipboard = params[1]
        if method not in answers:
            self.deliver((method, *params))
        return answers.get(method, True)

    def program(self, words):
        match words:
            case ["adb", "devices"]:
                return "List of devices attached\n" + "".join(f"{each}\tdevice\n" for each in [SERIAL, *self.emulators])
            case ["adb", "-s", serial, *_] if serial != SERIAL and serial not in self.emulators:
                return f"adb: device '{serial}' not found\n"
            case ["adb", "-s", serial, "shell", "getprop", "ro.boot.qemu.avd_name"]:
                return "\n" if self.emulators[serial].startswith("Old") else f"{self.emulators[serial]}\n"
            case ["adb", "-s", serial, "emu", "avd", "name"]:
                return f"{self.emulators[serial]}\r\nOK\r\n"
            case ["adb", "-s", serial, "exec-out", "uiautomator", *command]:
                self.dumped.append(serial)
                return self.shell(" ".join(["uiautomator", *command]))
            case ["adb", "-s", _, "shell" | "exec-out", *command] | ["adb", "shell" | "exec-out", *command]:
                return self.shell(" ".join(command))
            case ["mobilecli", "--version"]:
                return "mobilecli version 1.0.0"
            case ["mobilecli", "devices", *_]:
                names = [SERIAL, *self.emulators.values()]
                data = {"devices": [{"id": name, "platform": "android", "state": "online"} for name in names]}
                data["devices"] += [{"id": iphone.UDID, "platform": "ios", "state": "online"}] if self.iphone else []
            case ["mobilecli", "device", "info", "--device", iphone.UDID]:
                data = {"device": {"screenSize": {"width": 390, "height": 844, "scale": 3}}}
            case ["mobilecli", "apps", "foreground", "--device", iphone.UDID]:
                data = {"appName": "Shop (com.example.other)", "packageName": "com.example.shop"}
            case ["mobilecli", "dump", "ui", "--device", iphone.UDID]:
                data = {"elements": iphone.listed(self.iphone)}
            case ["mobilecli", "device", "info", *_]:
                data = {"device": {"screenSize": {"width": 1080, "height": 2400, "scale": 1}}}
            case ["mobilecli", "dump", "ui", *_]:
                data = {"elements": [_element(number, *node) for number, node in enumerate(self.nodes())]}
            case _:
                self.deliver(" ".join(words[1:]).removesuffix(f" --device {SERIAL}"))
                data = {}
        return json.dumps({"status": "ok", "data": data})


def _element(number, attributes, bounds):
    left, top, right, bottom = bounds
    rect = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return {"ref": f"@e{number}", "type": attributes["class"], "text": attributes["text"], "rect": rect}


class _Adb(socketserver.StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        device = self.server.device
        while length := self.rfile.read(4):
            service, _, argument = self.rfile.read(int(length, 16)).decode().partition(":")
            self.wfile.write(b"OKAY")
            if argument.startswith("tport:"):
                self.wfile.write(bytes(8))
                continue
            if argument.startswith("transport:"):
                continue
            if argument == "version":
                self.wfile.write(b"00040029")
            elif (service, argument) == ("host", "devices"):
                listing = f"{SERIAL}\tdevice\n".encode()
                self.wfile.write(b"%04x" % len(listing) + listing)
            elif service == "host-serial" and argument.endswith(":get-state"):
                self.wfile.write(b"0006device")
            elif service == "host-serial":
                self.wfile.write(b"0000")
            elif service == "reverse":
                self.wfile.write(b"0000" if argument == "list-forward" else b"OKAY")
            elif service == "shell" and argument.startswith("screencap"):
                self.wfile.write(PNG)
            elif service == "framebuffer":
                self.wfile.write(struct.pack("<13I", 1, 32, 4, 1, 1, 0, 8, 16, 8, 8, 8, 24, 8) + bytes(4))
            elif service == "shell":
                command, marked, _ = argument.partition("; echo X4EXIT:")
                self.wfile.write(device.shell(command).encode() + (b"X4EXIT:0\n" if marked else b""))
            elif service == "program":
                self.wfile.write(device.program(json.loads(argument)).encode())
            elif (service, argument) == ("tcp", "9008"):
                _Agent(self.request, self.client_address, self.server)
            elif service == "sync":
                self.sync()
            else:
                device.deliver(f"{service}:{argument}")
            return

    def sync(self):
        stream = self.request.makefile("rb")
        while header := stream.read(8):
            request, length = struct.unpack("<4sI", header)
            if request == b"DONE":
                self.wfile.write(b"OKAY" + bytes(4))
                return
            body = stream.read(length)
            if request == b"STAT":
                self.wfile.write(b"STAT" + bytes(12))
                return
            if request not in (b"DATA", b"LIST"):
                self.server.device.deliver((request.decode(), body.decode()))
            if request in (b"LIST", b"RECV"):
                content = self.server.device.screen.encode()
                data = b"DATA" + struct.pack("<I", len(content)) + content if request == b"RECV" else b""
                self.wfile.write(data + b"DONE" + bytes(4))
                return


class JsonHandler(BaseHTTPRequestHandler):
    def body(self):
        return json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "{}")

    def send(self, data, status=200):
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class _Agent(JsonHandler):
    def do_GET(self):
        self.send(b"pong")

    def do_POST(self):
        call = self.body()
        self.send({"result": self.server.device.rpc(call["method"], call["params"])})
