"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import fcntl
import json
import os
import select
import signal
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PATIENCE_SECONDS = 120
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "PageDown": 34, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
CONTROL = 2


class Browser:
    """One tab. It notes each request that a page makes, and each error that it raises or logs."""

    def __init__(self, folder: Path) -> None:
        self.requests: list[str] = []
        self.errors: list[str] = []
        self._received = b""
        self._calls = 0
        self._loads = 0
        self._session: Json = {}
        commands, self._commands = os.pipe()
        self._answers, answers = os.pipe()
        # Chromium wants them as 3 and 4, which the pipes themselves may be.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, answers)]
        self._process = os.posix_spawnp(
            "chromium",
            ["chromium", "--headless", "--remote-debugging-pipe", f"--user-data-dir={folder}",
             # The sandbox does not start as root, or in most containers.
             "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
             "--disable-background-networking", "--disable-component-update",
             "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "about:blank"],
            os.environ, setsid=True,
            file_actions=[(os.POSIX_SPAWN_DUP2, ends[0], 3), (os.POSIX_SPAWN_DUP2, ends[1], 4),
                          (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        for end in (commands, answers, *ends):
            os.close(end)
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1400, 900)

    def close(self) -> None:
        os.killpg(self._process, signal.SIGKILL)
        os.waitpid(self._process, 0)
        os.close(self._commands)
        os.close(self._answers)

    def _receive(self) -> Json:
        while b"\0" not in self._received:
            is_ready = select.select([self._answers], [], [], PATIENCE_SECONDS)[0]
            more = os.read(self._answers, 1 << 20) if is_ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self._received += more
        text, _, self._received = self._received.partition(b"\0")
        message: Json = json.loads(text)
        match message.get("method"):
            case "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
            case "Runtime.exceptionThrown" | "Log.entryAdded" | "Page.javascriptDialogOpening":
                self.errors.append(json.dumps(message["params"]))
            case "Page.loadEventFired":
                self._loads += 1
        return message

    def call(self, method: str, **parameters: Any) -> Json:
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": parameters, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        result: Json = answer["result"]
        return result

    def open(self, url: str) -> None:
        """Loads it afresh, even if only the fragment is new."""
        for address in ("about:blank", url):
            loads = self._loads
            self.call("Page.navigate", url=address)
            while self._loads == loads:
                self._receive()

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def settle(self) -> None:
        """Waits until what an input set off has been drawn."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout("
                      "() => requestAnimationFrame(() => setTimeout(done)))))")

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme: str) -> None:
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def press(self, *keys: str, modifiers: int = 0) -> None:
        for key in keys:
            text = key if len(key) == 1 else "\r" if key == "Enter" else ""
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=modifiers,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0), text=text)
        self.settle()

    def each(self, selector: str, expression: str = "one.textContent") -> list[Any]:
        values: list[Any] = self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(one => {expression})")
        return values

    def click(self, selector: str) -> None:
        """With the mouse, on the first element that fits."""
        x, y = self.evaluate(f"""{{
            const one = document.querySelector({json.dumps(selector)});
            one.scrollIntoView({{block: "center"}});
            const box = one.getClientRects()[0];
            [box.x + box.width / 2, box.y + box.height / 2] }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def choose(self, label: str, value: str) -> None:
        """In the menu with this label."""
        self.each(f'select[aria-label="{label}"]',
                  f"(one.value = {json.dumps(value)}, one.dispatchEvent(new Event('change')))")
        self.settle()
