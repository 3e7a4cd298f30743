"""Disposable PostgreSQL and Redis servers on loopback, which a test may kill."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import redis

from tests.support import prerequisites
from tests.support.server import wait_until


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Service:
    user = None

    def __enter__(self):
        self.directory = Path(tempfile.mkdtemp(prefix="crosscheck-"))
        self.port = find_free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.directory)

    def prepare(self):
        pass

    def start(self):
        redirections = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(
            self.build_command(), cwd=self.directory, user=self.user, **redirections
        )
        wait_until(self.is_ready, type(self).__name__)

    def kill(self):
        if self.process.poll() is not None:
            return
        parent = psutil.Process(self.process.pid)
        parent.suspend()
        children = parent.children(recursive=True)
        for process in (*children, parent):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()


class PostgreSQL(Service):
    def prepare(self):
        initdb = Path(
            prerequisites.require_program(
                *sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb"))), "initdb"
            )
        )
        self.bin_directory = initdb.resolve().parent
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.user = "postgres"
            shutil.chown(self.directory, self.user)
        command = [initdb, "-D", "data", "-U", "crosscheck", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(command, cwd=self.directory, user=self.user, check=True, capture_output=True)

    def build_command(self):
        return [
            self.bin_directory / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]

    def connect(self, name="postgres"):
        return psycopg.connect(f"postgresql://crosscheck@127.0.0.1:{self.port}/{name}", autocommit=True)

    def is_ready(self):
        with suppress(psycopg.OperationalError), self.connect():
            return True

    def create_database(self):
        """Create an empty database and return its URL."""
        name = f"school_{secrets.token_hex(4)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://crosscheck@127.0.0.1:{self.port}/{name}"


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def build_command(self):
        return [
            prerequisites.require_program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]

    def is_ready(self):
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return client.ping()
