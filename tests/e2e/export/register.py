"""Runs each Pulumi project among the arguments under the mock runtime, and prints what they register as JSON."""

import json
import runpy
import sys
from pathlib import Path

import pulumi

SECRET_MARK = "4dabf18193072939515e22adb298388d"
registered = {}


def plain(value):
    if isinstance(value, dict):
        return {"secret": plain(value["value"])} if SECRET_MARK in value else {k: plain(v) for k, v in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Mocks(pulumi.runtime.Mocks):
    def __init__(self, found):
        self.found = found

    def new_resource(self, args):
        title = f"{args.typ.split(':')[-1]} {args.name}"
        self.found[title] = {"import": args.resource_id, "inputs": plain(args.inputs)}
        return args.name, {**args.inputs, "selfLink": f"link to {title}"}

    def call(self, args):
        return {}


for folder in map(Path, sys.argv[1:]):
    pulumi.runtime.set_mocks(Mocks(registered.setdefault(folder.name, {})), project="p", preview=False)
    pulumi.runtime.set_all_config({f"p:{file.name}": file.read_text()[:-1] for file in folder.glob("secrets/*")})
    pulumi.runtime.test(lambda folder=folder: runpy.run_path(str(folder / "__main__.py")) and None)()
print(json.dumps(registered))
