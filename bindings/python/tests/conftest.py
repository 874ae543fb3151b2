import os

import pytest

import policyc
from standin import appium_server, model_server
from standin.device import Device

POLICY = """policy test fallback block
use std.secrets
keywords paying { "pay" }
rule no_paying on tap { when target.label has paying, block "That spends money" }
rule no_secrets on type { when typed_secret, block "That is a secret" }
rule no_removing on shell { when argument has ["uninstall", "clear", "install", "push", "force-stop"], block }
rule no_bank on launch, open { when argument has "forbidden", block }
rule no_grants on grant { when argument has "camera", block }
"""


def compiled(text):
    return policyc.compile("test.policy", sources={"test.policy": text}, locales=[])


@pytest.fixture(scope="session")
def policy():
    """Forbids only a tap on "Pay", so a test passes only if the wrapper sees that its route is one."""
    return compiled(POLICY)


@pytest.fixture(scope="session")
def rules():
    """Compiles a policy from its declarations."""
    return lambda text: compiled(f"policy test fallback block\n{text}")


@pytest.fixture(scope="session")
def running_device(tmp_path_factory):
    """Whatever looks for adb, by port or by program, finds the stand-in and never a real device."""
    device = Device()
    device.programs = tmp_path_factory.mktemp("sdk") / "platform-tools"
    device.programs.mkdir()
    device.install_programs(device.programs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{device.programs}{os.pathsep}{os.environ['PATH']}")
        patch.setenv("ANDROID_HOME", str(device.programs.parent))
        patch.setenv("ANDROID_ADB_SERVER_HOST", "127.0.0.1")
        patch.setenv("ANDROID_ADB_SERVER_PORT", str(device.port))
        patch.setenv("ADBUTILS_ADB_PATH", str(device.programs / "adb"))
        patch.setenv("MOBILECLI_PATH", str(device.programs / "mobilecli"))
        patch.setenv("MOBILEMCP_DISABLE_TELEMETRY", "1")
        patch.setenv("SE_AVOID_STATS", "true")
        yield device
    device.server.shutdown()


@pytest.fixture
def device(running_device):
    running_device.reset()
    return running_device


@pytest.fixture
def model():
    server = model_server.start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def appium_driver(device):
    from appium import webdriver
    from appium.options.android import UiAutomator2Options

    server = appium_server.start(device)
    driver = webdriver.Remote(f"http://127.0.0.1:{server.server_address[1]}", options=UiAutomator2Options())
    yield driver
    driver.quit()
    server.shutdown()
    server.server_close()
