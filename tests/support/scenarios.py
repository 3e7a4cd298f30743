"""Edited copies of the built-in Busan scenario."""

import secrets

from app.scenarios import load_builtin_texts


def copy_busan_scenario():
    name = f"own-{secrets.token_hex(3)}"
    return name, load_builtin_texts()["busan"].replace("name: busan", f"name: {name}")


def change_altitude(text):
    return text.replace("{altitude: 6000}", "{altitude: 5000}")
