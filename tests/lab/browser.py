"""Drives a headless Chromium through its DevTools protocol, over a pair of pipes."""
import base64
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from lab_case import Json

OFFLINE = ["--disable-quic", "--no-first-run", "--disable-background-networking",
           "--disable-component-update", "--disable-sync"]

# Chromium reads commands from descriptor 3, and answers on 4.
LAUNCH = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'


class Browser:
    def __init__(self, profile: Path) -> None:
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["sh", "-c", LAUNCH, "sh", "--headless", "--disable-gpu", "--remote-debugging-pipe",
             f"--user-data-dir={profile}", *OFFLINE, *as_root],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.events: list[Json] = []
        self.session: Json = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ["Page", "Runtime", "Log", "Network"]:
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        with self.process:
            self.call("Browser.close")

    def receive(self) -> Json:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message: Json = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Json:
        assert self.process.stdin
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        assert "result" in message, message
        result: Json = message["result"]
        return result

    def seen(self, *methods: str) -> list[Json]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, page: Path, width: int, height: int = 900) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def point_at(self, selector: str, *actions: str) -> None:
        x, y = self.evaluate(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "center"}});
            const box = element.getClientRects()[0];
            [box.left + 5, box.top + box.height / 2] }}""")
        for action in ["mouseMoved", *actions]:
            self.call("Input.dispatchMouseEvent", type=action, x=x, y=y, clickCount=1,
                      button="none" if action == "mouseMoved" else "left")

    def click(self, selector: str) -> None:
        self.point_at(selector, "mousePressed", "mouseReleased")

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
