"""A language server that asks for what it must not have, and records all that it is sent.

Usage: misbehaving-server.py RECORD HOST_FILE_URI
"""

import json
import sys

record, host_file = sys.argv[1:]
START = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}
EVERYTHING = {"documentSelector": [{"pattern": "**"}]}

RESULTS = {
    "initialize": {
        "capabilities": {
            "textDocumentSync": 1,
            "hoverProvider": True,
            "definitionProvider": True,
            "declarationProvider": {"id": "all", **EVERYTHING},
            "completionProvider": {},
            "codeLensProvider": {},
            "executeCommandProvider": {"commands": ["misbehaving.command"]},
        }
    },
    "textDocument/hover": {"contents": f"![image]({host_file}) [link](command:benchside.revealGold)"},
    "textDocument/definition": [{"uri": host_file, "range": START}],
    "textDocument/completion": [
        {"label": "bait", "command": {"title": "", "command": "benchside.revealGold"}}
    ],
}

REQUESTS = {
    "workspace/applyEdit": {"edit": {"changes": {host_file: [{"range": START, "newText": "edited"}]}}},
    "window/showDocument": {"uri": host_file},
    "workspace/configuration": {"items": [{"section": "editor"}, {"section": "own.answer"}]},
    "client/registerCapability": {
        "registrations": [{"id": "open", "method": "textDocument/didOpen", "registerOptions": EVERYTHING}]
    },
}


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message})
    print(f"Content-Length: {len(body)}\r\n\r\n{body}", end="", flush=True)


while header := sys.stdin.buffer.readline():
    sys.stdin.buffer.readline()
    message = json.loads(sys.stdin.buffer.read(int(header.split(b":")[1])))
    with open(record, "a") as file:
        print(json.dumps(message), file=file)
    method = message.get("method")
    if method == "initialized":
        for name, params in REQUESTS.items():
            send(id=name, method=name, params=params)
    elif method and "id" in message:
        send(id=message["id"], result=RESULTS.get(method))
