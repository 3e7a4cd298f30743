"""Baseline for pushes: a FastAPI route that only commits the body to SQLite, with the same durability."""

import os

from fastapi import FastAPI
from pydantic import BaseModel
from sqlalchemy import Column, Integer, MetaData, Table, Text, create_engine, event, insert

engine = create_engine(f"sqlite:///{os.environ['BARE_DATABASE']}", connect_args={"timeout": 30}, pool_size=16)
event.listen(
    engine, "connect", lambda db, _: db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
)
bodies = Table("bodies", MetaData(), Column("id", Integer, primary_key=True), Column("body", Text))
bodies.create(engine, checkfirst=True)
api = FastAPI()


class Batch(BaseModel):
    boot: str
    seq: int
    streams: list[dict]


@api.post("/api/v1/rig/samples")
def store_batch(batch: Batch) -> dict[str, bool]:
    with engine.begin() as db:
        db.execute(insert(bodies), {"body": batch.model_dump_json()})
    return {"duplicate": False}
