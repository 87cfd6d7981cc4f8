"""Forks COUNT agents. A line `PID CALLS` on standard input has one ask so often, and report."""

import json
import logging
import multiprocessing
import os
import sys
import time

import openai

from dsh_lifeline import Reconnect, http_client


class StoreWarnings(logging.Handler):
    count = 0

    def emit(self, record):
        self.count += "goes on alone" in record.getMessage()


def report(**facts):
    os.write(1, json.dumps({"pid": os.getpid(), **facts}).encode() + b"\n")


def agent(orders, url, settings):
    warnings = StoreWarnings()
    logging.getLogger("dsh_lifeline").addHandler(warnings)
    http = http_client(Reconnect(**settings), trust_env=False)
    create = openai.OpenAI(base_url=url, api_key="unused", http_client=http).chat.completions.create
    report()
    while True:
        for _ in range(orders.get()):
            create(model="m", messages=[{"role": "user", "content": "Hello"}])
        report(time=time.time(), warnings=warnings.count)


def main(count, url, settings):
    forks, orders = multiprocessing.get_context("fork"), {}
    openai.OpenAI(api_key="unused").chat.completions  # noqa: B018 - loaded once, for all
    for _ in range(int(count)):
        queue = forks.SimpleQueue()
        process = forks.Process(target=agent, args=(queue, url, json.loads(settings)), daemon=True)
        process.start()
        orders[process.pid] = queue
    for line in sys.stdin:
        pid, calls = map(int, line.split())
        orders[pid].put(calls)


main(*sys.argv[1:])
