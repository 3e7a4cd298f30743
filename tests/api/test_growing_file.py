import asyncio

from app.api.downloads import GrowingFileResponse


def test_bytes_that_are_appended_during_a_response_are_not_sent(tmp_path):
    path, chunks = tmp_path / "live.wav", []
    path.write_bytes(b"a" * 100_000)

    async def send(message):
        if message["type"] == "http.response.start":
            path.write_bytes(b"a" * 100_000 + b"b" * 100_000)
        chunks.append(message.get("body", b""))

    scope = {"type": "http", "method": "GET", "headers": [], "asgi": {"spec_version": "2.4"}}
    asyncio.run(GrowingFileResponse(path)(scope, None, send))
    assert b"".join(chunks) == b"a" * 100_000
