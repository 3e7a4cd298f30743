"""Drives Chromium, Firefox and WebKit through WebDriver, so that one test runs in every engine.

Playwright drives only its own patched builds of Firefox and WebKit. These are the distribution's builds.
"""

import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import (
    JavascriptException,
    StaleElementReferenceException,
    TimeoutException,
)
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import prerequisites
from tests.support.browser import BROWSER_TIMEOUT_MS, TABLET
from tests.support.server import PASSWORD, wait_until

ENGINES = ("chromium", "firefox", "webkit")

FIND_ELEMENT = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find((element) => element.checkVisibility()
  && !element.disabled && `${element.textContent} ${element.ariaLabel}`.includes(text));"""

LOCATE_POINT = """const [element, xFraction] = arguments;
const { left, top, width, height } = element.getBoundingClientRect();
const point = [left + width * xFraction, top + height / 2].map(Math.round);
if (element.contains(document.elementFromPoint(...point))) return point;
element.scrollIntoView({ block: "center", behavior: "instant" });"""


@contextmanager
def reserve_closed_port():
    """Yield a loopback port that is bound but not listening, so that connections to it are refused."""
    with socket.socket() as reserved_socket:
        reserved_socket.bind(("127.0.0.1", 0))
        yield reserved_socket.getsockname()[1]


@contextmanager
def start_display():
    """Start Xvfb and yield its DISPLAY value. WebKitGTK has no headless mode."""
    command = [
        prerequisites.require_program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x1024x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield f":{process.stdout.readline().strip()}"
        finally:
            process.terminate()


@contextmanager
def start_sound_server():
    """Start PulseAudio with a null sink and yield its address. Firefox's AudioContext needs an output."""
    with tempfile.TemporaryDirectory() as runtime_directory:
        socket_path = Path(runtime_directory, "socket")
        command = [
            *(prerequisites.require_program("pulseaudio"), "-n", "--exit-idle-time=-1", "--use-pid-file=no"),
            "--load=module-null-sink",
            f"--load=module-native-protocol-unix socket={socket_path} auth-anonymous=1",
        ]
        environment = {"HOME": runtime_directory, "XDG_RUNTIME_DIR": runtime_directory}
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(socket_path.exists, "PulseAudio's socket", 60)
                yield f"unix:{socket_path}"
            finally:
                process.terminate()


def start_chromium(proxy_port, _stack):
    options = webdriver.ChromeOptions()
    options.binary_location = prerequisites.require_program("chromium", "chromium-browser", "google-chrome")
    for argument in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--mute-audio",
        "--touch-events=enabled",
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        "--disable-background-networking",
        "--disable-component-update",
        f"--proxy-server=127.0.0.1:{proxy_port}",
    ):
        options.add_argument(argument)
    return webdriver.Chrome(options, webdriver.ChromeService(prerequisites.require_program("chromedriver")))


def start_firefox(proxy_port, stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = prerequisites.require_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    preferences = {
        "dom.w3c_touch_events.enabled": 1,
        "media.navigator.streams.fake": True,
        "media.navigator.permission.disabled": True,
        "media.gmp-manager.updateEnabled": False,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "network.dns.disablePrefetch": True,
        "network.trr.mode": 5,
        "dom.push.connection.enabled": False,
        "network.proxy.type": 1,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": proxy_port for scheme in ("http", "ssl")},
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    environment = os.environ | {"PULSE_SERVER": stack.enter_context(start_sound_server())}
    return webdriver.Firefox(
        options, webdriver.FirefoxService(prerequisites.require_program("geckodriver"), env=environment)
    )


def start_webkit(_proxy_port, stack):
    """Automation always uses an ephemeral session, which is WebKit's private mode."""
    program = prerequisites.require_program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    for argument in ("--automation", "--enable-media-stream=true", "--enable-mock-capture-devices=true"):
        options.add_argument(argument)
    environment = os.environ | {
        "DISPLAY": stack.enter_context(start_display()),
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        "NO_AT_BRIDGE": "1",
    }
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program, env=environment))


@contextmanager
def launch_browser(engine):
    """Yield a WebDriver for `engine`.

    Background services are off in Chromium and Firefox, and the rest go to a proxy port that refuses them.
    WebKitGTK has none.
    """
    start_driver = {"chromium": start_chromium, "firefox": start_firefox, "webkit": start_webkit}[engine]
    with ExitStack() as stack:
        driver = stack.enter_context(start_driver(stack.enter_context(reserve_closed_port()), stack))
        driver.set_window_size(TABLET["width"], TABLET["height"] + 140)
        yield driver


class EnginePage:
    """One browser tab, operated by touch. WebKitGTK's driver delivers touch actions as mouse events."""

    def __init__(self, driver, engine):
        self.driver, self.engine = driver, engine
        self.base_url = None

    def wait_until(self, condition, description):
        transient_errors = (JavascriptException, StaleElementReferenceException)
        wait = WebDriverWait(self.driver, BROWSER_TIMEOUT_MS / 1000, 0.1, transient_errors)
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            page_text = self.run_script("return document.body.innerText.slice(0, 1500)")
            raise AssertionError(f"Timed out waiting for {description}. Page text: {page_text}") from None

    def run_script(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find_element(self, selector, text=""):
        """Wait for a visible, enabled element that matches `selector` and has `text` in its text or label."""
        return self.wait_until(lambda: self.run_script(FIND_ELEMENT, selector, text), f"{selector} {text!r}")

    def wait_for_absence(self, selector, text=""):
        self.wait_until(lambda: not self.run_script(FIND_ELEMENT, selector, text), f"no {selector} {text!r}")

    def open_path(self, path):
        self.driver.get(self.base_url + path)

    def reload_page(self):
        """Firefox's WebDriver refresh is a forced reload, which bypasses service workers."""
        self.run_script("window.isReplaced = false; setTimeout(() => location.reload())")
        self.wait_until(lambda: self.run_script("return window.isReplaced") is None, "the reload")

    def sign_in(self, base_url, account, path):
        self.base_url = base_url
        self.open_path(f"/sign-in?next={path}")
        self.find_element("#email").send_keys(account.email)
        self.find_element("#password").send_keys(PASSWORD)
        self.tap_element("button", "Sign in")
        self.find_element("#page > .page")

    def locate_point(self, selector, text="", x_fraction=0.5):
        """Return the viewport point at `x_fraction` of the element's width, once nothing covers it."""
        return self.wait_until(
            lambda: self.run_script(LOCATE_POINT, self.find_element(selector, text), x_fraction),
            f"{selector} {text!r} to be uncovered",
        )

    def perform_touches(self, *strokes):
        """Each stroke is a list of points: the finger goes down at the first, and up at the last."""
        actions = ActionBuilder(self.driver, mouse=PointerInput("touch", "finger"), duration=0)
        for first_point, *later_points in strokes:
            actions.pointer_action.move_to_location(*first_point).pointer_down()
            for point in later_points:
                actions.pointer_action.move_to_location(*point).pause(
                    0.2
                )  # a fling would swallow the next tap
            actions.pointer_action.pointer_up()
        actions.perform()

    def tap_element(self, selector, text="", *, x_fraction=0.5, tap_count=1):
        self.perform_touches(*[[self.locate_point(selector, text, x_fraction)]] * tap_count)
