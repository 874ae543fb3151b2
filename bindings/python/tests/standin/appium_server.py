"""An Appium server in front of the stand-in device. An element's id is its text or its resource id, in hex."""

from http.server import ThreadingHTTPServer
from xml.etree import ElementTree

from . import iphone
from .device import JsonHandler, serve


def start(device):
    server = serve(ThreadingHTTPServer(("127.0.0.1", 0), _Appium))
    server.device = device
    return server


def _page_source(screen):
    root = ElementTree.fromstring(screen)
    root.attrib |= {"width": "1080", "height": "2400"}
    for node in list(root.iter("node")):
        node.tag = node.get("class")
        node.set("displayed", "true")
    return ElementTree.tostring(root, encoding="unicode")


class _Appium(JsonHandler):
    def do_GET(self):
        if self.path.endswith("/alert/text") and self.command == "GET" and self.server.device.iphone:
            alert = self.server.device.alert
            self.send({"value": alert or {"error": "no such alert", "message": ""}}, 200 if alert else 404)
        else:
            self.send({"value": self.answer(self.path.strip("/").split("/"), self.body())})

    do_POST = do_DELETE = do_GET

    def answer(self, path, body):
        device = self.server.device
        match path[2:]:
            case []:
                return {"sessionId": "one", "capabilities": body.get("capabilities", {}).get("alwaysMatch", {})}
            case ["source"]:
                return device.iphone or _page_source(device.screen)
            case ["element"]:
                return {"element-6066-11e4-a52e-4f735466cecf": body["value"].encode().hex()}
            case ["elements"]:
                return [{"element-6066-11e4-a52e-4f735466cecf": body["value"].split('"')[1].encode().hex()}]
            case ["element", name, "rect"] if device.iphone:
                return next(
                    it["rect"] for it in iphone.elements(device.iphone) if it["name"] == bytes.fromhex(name).decode()
                )
            case ["element", name, "rect"]:
                left, top, right, bottom = device.find(bytes.fromhex(name).decode())[1]
                return {"x": left, "y": top, "width": right - left, "height": bottom - top}
            case ["execute", "sync"] if body["script"] == "mobile: getCurrentPackage":
                return "com.example.bank"
        device.deliver(("/".join(path[2:]), body))
        return None
