"""`statebridge mcp` behind the official MCP client, as an agent that knows only what tool results told it."""

import json
import re
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

CONTROL = re.compile(r'(@\d+) \w+ (.+?)(?: ".*")?(?: = \S+)?(?: \((\w+)\))?$')
COVERED = re.compile(r"\d+ covered: (.*)")
STATE = re.compile(r"state (\w+) = (.*)")


@contextmanager
def serve(sandbox, cli, *arguments, mode="auto", env=None):
    server = StdioServerParameters(
        command=str(cli),
        args=["mcp", *map(str, arguments)],
        env=sandbox.env | (env or {}),
        cwd=sandbox.folder,
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode)) as client,
    ):
        yield Agent(portal, client)


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client
        self.state = {}
        # By reference: the selector, and why it cannot be pressed.
        self.controls = {}

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def begin(self, tool, **arguments):
        """Returns a future, which can be cancelled."""
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments))

    def call(self, tool, **arguments):
        result = self.begin(tool, **arguments).result()
        for line in result.content[0].text.splitlines():
            self._learn(line)
        return result

    def ok(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def error(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def do(self, *steps, **arguments):
        return self.ok("do", steps=list(steps), **arguments)

    def fails(self, *steps, **arguments):
        return self.error("do", steps=list(steps), **arguments)

    def value(self, step):
        return json.loads(re.search(r"^ +value: (.*)$", self.do(step), re.MULTILINE)[1])

    def pressable(self):
        """References by selector."""
        return {selector: reference for reference, (selector, why) in self.controls.items() if not why}

    def _learn(self, line):
        sign, rest = (line[0], line[2:]) if line[:2] in ("+ ", "~ ", "- ") else ("+", line)
        if line.startswith("scenes: "):
            self.state, self.controls = {}, {}
        elif covered := COVERED.match(rest):
            references = re.findall(r"@\d+", covered[1]) if sign != "-" else []
            self.controls |= {it: (self.controls.get(it, [None])[0], "covered") for it in references}
        elif state := STATE.match(rest):
            self.state[state[1]] = json.loads(state[2])
        elif control := CONTROL.match(rest):
            self.controls[control[1]] = (control[2], control[3])
            if sign == "-":
                del self.controls[control[1]]
