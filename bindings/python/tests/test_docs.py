"""Runs each page's ```python blocks in order, with the stand-ins behind the names that they take as given."""

import re
from pathlib import Path

import pytest

from standin import CHECKOUT, SERIAL, appium_server

ROOT = Path(__file__).parents[3]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if BLOCK.search(page.read_text("utf-8"))
]


def test_there_are_examples():
    assert {"python.md", "agents.md", "judge.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, device, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANDROID_SERIAL", SERIAL)
    monkeypatch.setattr("builtins.input", lambda _: "y")
    # adbutils reads its port from the environment once, on import, which may have been before the stand-in started.
    adbutils = pytest.importorskip("adbutils")
    monkeypatch.setattr(adbutils, "adb", adbutils.AdbClient("127.0.0.1", device.port))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    server = appium_server.start(device)
    names = {
        "xml": CHECKOUT,
        "judge_url": model.url,
        "model_url": model.url,
        "appium_url": f"http://127.0.0.1:{server.server_address[1]}",
    }
    try:
        for number, block in enumerate(BLOCK.findall(page.read_text("utf-8")), 1):
            # DroidRun has an environment of its own, where `test_droidrun.py` runs its example.
            if "mobilerun" not in block:
                exec(compile(block, f"{page.name}, block {number}", "exec"), names)
    finally:
        server.shutdown()
        server.server_close()
