"""llama.cpp's server, as a program of its own: a native crash must not take the site down.

It reads its options as one line of JSON and answers with its address. It ends when its input
closes, which the system does for us however the parent dies.
"""

import json
import os
import sys


def main() -> None:
    options = json.loads(sys.stdin.readline())
    parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # llama.cpp prints

    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = options["path"]
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [options["key"]]
    params.n_ctx = options["context"]
    params.n_parallel = 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = options["threads"]
    params.cache_ram_mib = 1024  # the tutor's and the evaluator's prompts take turns
    params.ui = params.endpoint_slots = False
    server = xllamacpp.Server(params)
    parent.write(f"{server.listening_address}\n")
    parent.flush()
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
