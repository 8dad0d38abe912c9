"""llama.cpp's server, as a child process that ends when its parent does, or on Stop."""

import json
import os
import signal
import threading


def serve(path: str, key: str, context: int, threads: int) -> None:
    # On Linux, a thread that waits spins for so long that a busy computer writes at half speed.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    import xllamacpp

    # After the import: on Windows, loading a library can hang while a pipe is being read.
    threading.Thread(target=end_with_parent, daemon=True).start()
    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames, params.port, params.api_keys, params.ui = ["127.0.0.1"], 0, [key], False
    # One request at a time, so that each has the whole context. Parallel branches wait in line.
    params.n_ctx, params.n_parallel, params.ctx_shift = context, 1, False
    params.enable_reasoning, params.default_template_kwargs = 0, {"enable_thinking": "false"}
    params.cache_ram_mib = 512  # for prompts that it has read; the default is 8 GB
    params.sleep_idle_seconds = 300  # a lesson left open gives its memory back
    params.verbosity = 1  # errors only
    if threads:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(params)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Stop then frees every branch that is waiting
    print(server.listening_address, flush=True)
    threading.Event().wait()


def end_with_parent() -> None:
    os.read(0, 1)  # returns once the parent has gone, however it ended
    os._exit(0)


if __name__ == "__main__":
    request = json.loads(input())  # not on the command line, where other users could read the key
    serve(**request)
