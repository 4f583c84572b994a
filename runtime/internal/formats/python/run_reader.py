"""Runs one module's read() on one file. process.go describes the replies, and reader.go the request."""

from __future__ import annotations

import base64
import importlib
import json
import os
import struct
import sys
import threading

replies = os.fdopen(3, "wb")


def reply(kind: bytes, payload: bytes = b"") -> None:
    replies.write(struct.pack("<cQ", kind, len(payload)))
    replies.write(payload)
    replies.flush()


def end_with_kernel() -> None:
    while os.read(0, 1):
        pass
    os._exit(0)


def run() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=end_with_kernel, daemon=True).start()
    try:
        importlib.import_module(request["library"])
        module = importlib.import_module(request["module"])
    except ImportError as error:
        reply(b"L", f"{sys.executable} cannot import it: {error}".encode(errors="replace"))
        return
    reply(b"A")
    try:
        module.read(
            os.fsdecode(base64.b64decode(request["path"])), request["options"], lambda piece: reply(b"R", piece)
        )
    except MemoryError:
        reply(b"M")
    except Exception as error:
        reply(b"F", (str(error).strip().partition("\n")[0] or type(error).__name__).encode(errors="replace"))
    else:
        reply(b"D")


if __name__ == "__main__":
    run()
