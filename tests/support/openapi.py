"""Build a well-formed request for any route from the OpenAPI document."""

import io
import re
import wave
from dataclasses import dataclass


def _build_silent_wav():
    """Return a WAV body. Of the routes that accept a file, only the audio routes parse it first."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav_file:
        wav_file.setparams((1, 2, 16_000, 0, "NONE", ""))
        wav_file.writeframes(bytes(3200))
    return file.getvalue()


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    operation: dict
    schemas: dict

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def id_names(self):
        return set(re.findall(r"{(\w+_id)}", self.path))

    def send_request(self, client, ids):
        """Return the response's status and body. `ids` has values by name for the path, query and body."""
        parameters = [
            parameter for parameter in self.operation.get("parameters", ()) if parameter.get("required")
        ]
        values = {
            parameter["name"]: self._build_example(parameter["schema"], parameter["name"], ids)
            for parameter in parameters
        }
        query = {
            parameter["name"]: values[parameter["name"]]
            for parameter in parameters
            if parameter["in"] == "query"
        }
        media_types = self.operation.get("requestBody", {}).get("content", {})
        body = {"content": _build_silent_wav()} if media_types else {}
        if "application/json" in media_types:
            body = {"json": self._build_example(media_types["application/json"].get("schema", {}), "", ids)}
        with client.stream(self.method, self.path.format(**values), params=query, **body) as response:
            is_event_stream = "event-stream" in response.headers.get("content-type", "")
            return response.status_code, b"" if is_event_stream else response.read()

    def _build_example(self, schema, name, ids):
        if name in ids:
            return ids[name]
        if "$ref" in schema:
            return self._build_example(self.schemas.get(schema["$ref"].rpartition("/")[2], {}), name, ids)
        for keyword in ("anyOf", "oneOf"):
            if keyword in schema:
                return self._build_example(schema[keyword][0], name, ids)
        if "enum" in schema or "const" in schema:
            return schema.get("enum", [schema.get("const")])[0]
        match schema.get("type"):
            case "object":
                fields = schema.get("properties", {})
                included_keys = [key for key in fields if key in ids or key in schema.get("required", ())]
                return {key: self._build_example(fields[key], key, ids) for key in included_keys}
            case "array":
                return [self._build_example(schema.get("items", {}), "", ids)] * max(
                    1, schema.get("minItems", 1)
                )
            case "number" | "integer":
                return max(schema.get("minimum", 0), 60 if "end" in name else 1)
            case "boolean":
                return True
        return "0123456789abcdef"


def list_routes(openapi_document):
    return [
        Route(
            method.upper(), path.removeprefix("/api/v1"), operation, openapi_document["components"]["schemas"]
        )
        for path, methods in openapi_document["paths"].items()
        for method, operation in methods.items()
    ]
