"""This Python process's one engine: started at the first call, used in turn by all threads, and replaced if it dies."""

import atexit
import contextlib
import itertools
import os
import queue
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import NDArray

from ._errors import EngineError, raise_failure
from ._process import Process

# An engine that has not given up a cancelled request by then is replaced.
_CANCEL_SECONDS = 3


class _Client:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.process: Process | None = None
        self._ids = itertools.count(1)
        self._unanswered: int | None = None

    def call(
        self,
        request: dict[str, Any],
        data: Mapping[str, NDArray[Any]],
        wants_arrays: bool,
        progress: Callable[[str, float], None],
    ) -> dict[str, Any]:
        with self.lock:
            process = self._ready()
            request = {**request, "id": next(self._ids), "directory": os.getcwd()}
            if data or wants_arrays:
                places, end = process.exchange.write(data)
                request["program"] = {**request["program"], "data": places}
                request |= {"exchange": f"/dev/fd/{process.exchange.descriptor}"}
                request |= {"arraysAt": end} if wants_arrays else {}
            self._unanswered = request["id"]
            try:
                process.send(request)
                while "progress" in (answer := process.receive()):
                    progress(answer["phase"], answer["progress"])
            except BaseException:
                # The next call waits for the answer, so Ctrl-C returns at once.
                with contextlib.suppress(EngineError):
                    process.send({"id": request["id"], "cancel": True})
                raise
            self._unanswered = None
            answer["arrays"] = {place["name"]: process.exchange.read(place) for place in answer.get("arrays", [])}
            process.exchange.shrink()
            return answer

    def stop(self) -> None:
        process, self.process, self._unanswered = self.process, None, None
        if process is not None:
            process.stop()

    def _ready(self) -> Process:
        if self.process is not None and not (self.process.is_alive() and self._has_settled(self.process)):
            self.stop()
        if self.process is None:
            self.process = Process()
        return self.process

    def _has_settled(self, process: Process) -> bool:
        deadline = time.monotonic() + _CANCEL_SECONDS
        try:
            while self._unanswered is not None:
                message = process.receive(max(0, deadline - time.monotonic()))
                if "progress" not in message and message.get("id") == self._unanswered:
                    self._unanswered = None
        except (queue.Empty, EngineError):
            return False
        return True


_client = _Client()


def call(
    request: dict[str, Any],
    data: Mapping[str, NDArray[Any]],
    wants_arrays: bool,
    progress: Callable[[str, float], None],
) -> dict[str, Any]:
    return _client.call(request, data, wants_arrays, progress)


def shutdown() -> None:
    """Stops the engine, which frees its memory. The next call starts another."""
    with _client.lock:
        _client.stop()


def examples(name: str | None = None) -> str:
    """The list of the examples, or the text of one."""
    answer = call({"arguments": ["examples", *([] if name is None else ["--", name])]}, {}, False, lambda *_: None)
    if "error" in answer:
        raise_failure(answer["error"], None)
    return str(answer["output"])


def _after_fork() -> None:
    global _client
    if _client.process is not None:
        _client.process.abandon()
    _client = _Client()


os.register_at_fork(after_in_child=_after_fork)
# Not under the lock, which a daemon thread may hold for good.
atexit.register(lambda: _client.stop())
