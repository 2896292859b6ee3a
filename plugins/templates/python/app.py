"""An Aileron plugin. `componentize-py -d wit bindings .` writes `wit_world` for editors."""

import json

from wit_world import exports
from wit_world.exports.hooks import Description, Finding, Request

PARAMS_SCHEMA = {
    "type": "object",
    "properties": {"team": {"type": "string", "description": "The team that owns the resources."}},
    "required": ["team"],
    "additionalProperties": False,
}


class Hooks(exports.Hooks):
    def describe(self) -> Description:
        return Description(
            name="team-tags",
            version="0.1.0",
            summary="Tags each resource with its team",
            params_schema=json.dumps(PARAMS_SCHEMA),
            transforms=True,
            checks=False,
        )

    def transform(self, request: Request) -> str | None:
        resource = json.loads(request.manifest)
        team = json.loads(request.params)["team"]
        print(f"tagging {resource['name']}", flush=True)
        resource.setdefault("tags", {})["team"] = team
        return json.dumps(resource)

    def check(self, request: Request) -> list[Finding]:
        return []
