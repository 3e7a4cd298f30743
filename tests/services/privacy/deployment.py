"""A running server that can be backed up, and replaced by a restore, through the command line."""

import secrets

from tests.support.cli import restore_backup, run_cli_json
from tests.support.server import Account, Server


class Deployment:
    """`create_settings` returns the server settings that name a new, empty database."""

    def __init__(self, directory, create_settings):
        self.directory, self.create_settings = directory, create_settings

    def __enter__(self):
        self.server = self._create_server().start()
        self.admin = self.server.admin
        return self

    def __exit__(self, *_):
        self.server.stop()

    def _create_server(self):
        return Server(self.directory / f"data-{secrets.token_hex(4)}", **self.create_settings())

    def create_backup(self):
        target = self.directory / "backups" / f"{secrets.token_hex(4)}.zip"
        run_cli_json("backup", target, "--data-dir", self.server.data_dir, env=self.server.env)
        return target

    def restore_backup(self, path):
        restored_server = self._create_server()
        restore_backup(path, restored_server)
        self.server.stop()
        self.server = restored_server.start()
        self.admin = self.server._admin = Account(restored_server.url, self.admin.email)
