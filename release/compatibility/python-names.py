"""Prints, as JSON, the public names of the `hawser` on the path, each with its parameters."""

import inspect
import json

import hawser


def parameters_of(value: object) -> list[dict[str, object]]:
    if not inspect.isfunction(value):
        return []
    return [
        {
            "name": each.name,
            "position": None if each.kind is each.KEYWORD_ONLY else position,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for position, each in enumerate(inspect.signature(value).parameters.values())
    ]


names = {}
for name in hawser.__all__:
    value = getattr(hawser, name)
    names[name] = parameters_of(value)
    for member in dir(value) if inspect.isclass(value) else []:
        if not member.startswith("_"):
            names[f"{name}.{member}"] = parameters_of(getattr(value, member))
print(json.dumps(names))
