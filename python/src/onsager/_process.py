"""One JVM that runs `onsager serve`, and the lines of JSON that go to it and come from it."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, NoReturn

from ._errors import EngineError
from ._exchange import Exchange

_HERE = Path(__file__).resolve().parent


def _launcher() -> Path:
    """The wheel's own, or else that of the clone which this file is in."""
    packaged = _HERE / "_engine" / "bin" / "onsager"
    return packaged if packaged.exists() else _HERE.parents[2] / "onsager"


class Process:
    def __init__(self) -> None:
        self.exchange = Exchange()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - It lives as long as the process.
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        environment = dict(os.environ)
        # A notebook's kernel often runs in a conda environment that nobody has activated.
        if Path(sys.prefix, "lib", "jvm").is_dir():
            environment["CONDA_PREFIX"] = sys.prefix
        self._process = subprocess.Popen(
            ["/bin/sh", _launcher(), "serve"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=environment,
            pass_fds=[self.exchange.descriptor],
            # Ctrl-C is for Python, which turns it into a cancellation. The JVM ends when its input does.
            start_new_session=True,
        )
        assert self._process.stdin is not None and self._process.stdout is not None
        self._input, self._output = self._process.stdin, self._process.stdout
        self._reader = threading.Thread(target=self._read, name="onsager", daemon=True)
        self._reader.start()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: dict[str, Any]) -> None:
        rest = memoryview(json.dumps(message).encode() + b"\n")
        try:
            while rest:
                rest = rest[os.write(self._input.fileno(), rest) :]
        except BrokenPipeError:
            self._report_death()

    def receive(self, timeout: float | None = None) -> dict[str, Any]:
        """Raises `queue.Empty` after the timeout."""
        line = self._lines.get(timeout=timeout)
        if not line:
            self._report_death()
        message: dict[str, Any] = json.loads(line)
        return message

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reader.join(timeout=1)
        for held in (self._input, self._output, self._errors, self.exchange):
            held.close()

    def abandon(self) -> None:
        """In a forked child: lets go of the parent's JVM, which a copy of its pipe would keep alive."""
        self._process.returncode = 0
        for held in (self._input, self._output, self.exchange):
            held.close()

    def _read(self) -> None:
        """Reads on a thread of its own, so that Ctrl-C never cuts a line in two."""
        parts: list[bytes] = []
        while chunk := self._output.read(1 << 16):
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                self._lines.put(b"".join([*parts, end]))
                parts.clear()
            parts.append(rest)
        self._lines.put(b"")

    def _report_death(self) -> NoReturn:
        status = self._process.wait()
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").strip()[-2000:]
        ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        raise EngineError(f"the Java engine {ending}, and the next call starts another" + (said and f":\n{said}"))
