"""Checks values against the published schemas that install-checkers.sh fetched."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft4Validator, FormatChecker  # type: ignore[import-untyped]
from openapi_schema_validator import OAS30Validator  # type: ignore[import-not-found]

from sandbox import Json

PLACEHOLDERS = {"date-time": "2026-01-01T00:00:00Z", "uri": "https://example.invalid/", "email": "a@example.invalid"}


@cache
def published(name: str) -> Json:
    value: Json = json.loads((Path(os.environ["SCHEMAS_DIR"]) / f"{name}.json").read_text())
    return value


def check_sarif(log: Json) -> None:
    Draft4Validator(published("sarif"), format_checker=FormatChecker()).validate(log)


def resolved(node: Json) -> Json:
    """The part of GitHub's description that a node stands for."""
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return resolved(published("github")["components"][kind][name])


def check_exchange(method: str, path: str, query: list[str], status: int, body: Any) -> None:
    """Raises unless GitHub describes this request, and this reply to it."""
    description = published("github")
    operation = description["paths"][path][method.lower()]
    unknown = set(query) - {resolved(parameter)["name"] for parameter in operation["parameters"]}
    if unknown:
        raise AssertionError(f"{path} takes no {unknown}")
    schema = resolved(operation["responses"][str(status)])["content"]["application/json"]["schema"]
    rooted = {"allOf": [schema], "components": description["components"]}
    OAS30Validator(rooted, format_checker=FormatChecker()).validate(body)


def make(name: str, /, **fields: Any) -> Json:
    """One of GitHub's objects, with these fields and a placeholder for each other one that it requires."""
    made: Json = completed({"$ref": f"#/components/schemas/{name}"}, fields)
    return made


def completed(schema: Json, given: Json) -> Any:
    """A given field that the description does not have raises, so that no test relies on an invented one."""
    schema = resolved(schema)
    if "properties" not in schema:
        return placeholder(schema)
    required = {key: resolved(schema["properties"][key]) for key in schema.get("required", []) if key not in given}
    made = {key: None if member.get("nullable") else completed(member, {}) for key, member in required.items()}
    for key, value in given.items():
        member = schema["properties"][key]
        made[key] = completed(member, value) if isinstance(value, dict) else value
    return made


def placeholder(schema: Json) -> Any:
    if "enum" in schema:
        return schema["enum"][0]
    text = PLACEHOLDERS.get(schema.get("format", ""), "text")
    return {"string": text, "integer": 1, "boolean": False, "array": [], "object": {}}[schema["type"]]
