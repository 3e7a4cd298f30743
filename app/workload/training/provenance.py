"""Fingerprints of the people and recordings in a manifest, by which a model is traced to its contributors."""

import hashlib
from pathlib import Path


def hash_subject(label: str) -> str:
    """`label` is a manifest's subject, or a user's id, name or email address."""
    return hashlib.sha256(" ".join(label.casefold().split()).encode()).hexdigest()


def _hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def compute_fingerprints(manifest_path: Path) -> tuple[str, ...]:
    """The SHA-256 of each subject and of each recording that the manifest names."""
    from app.workload.training.manifest import read_manifest  # imports every file reader

    rows = read_manifest(manifest_path, unlabelled=True)
    paths = {manifest_path.parent / row.file for row in rows}
    file_hashes = {_hash_file(path) for path in paths if path.is_file()}
    return tuple(sorted(file_hashes | {hash_subject(row.subject) for row in rows}))
