"""An iPhone's screen, as WebDriverAgent and `mobilecli` describe it."""

from pathlib import Path
from xml.etree import ElementTree

UDID = "00000000-0000000000000001"
BASKET = (Path(__file__).parent.parent / "screens" / "iphone.xml").read_text()
HARMLESS, DANGEROUS, PLAIN_VIEW = (195, 702), (195, 782), (195, 622)


def with_alert(*buttons):
    frames = [f'x="60" y="{400 + 44 * place}" width="270" height="44"' for place in range(len(buttons))]
    inside = [f'<XCUIElementTypeButton label="{label}" {frame}/>' for label, frame in zip(buttons, frames, strict=True)]
    alert = f'<XCUIElementTypeAlert x="60" y="340" width="270" height="160">{"".join(inside)}</XCUIElementTypeAlert>'
    return BASKET.replace("</XCUIElementTypeWindow>", alert + "</XCUIElementTypeWindow>")


def elements(source):
    for element in ElementTree.fromstring(source).iterfind(".//*[@x]"):
        rect = {key: int(element.get(key)) for key in ("x", "y", "width", "height")}
        kind = element.tag.removeprefix("XCUIElementType")
        yield {"type": kind, "label": element.get("label"), "name": element.get("name"), "rect": rect}


def listed(source):
    """Like mobile-mcp's own client of WebDriverAgent, it leaves out cells and plain views."""
    kept = [each for each in elements(source) if each["type"] in ("TextField", "Button", "StaticText")]
    return [each | {"ref": f"@e{number}"} for number, each in enumerate(kept)]
