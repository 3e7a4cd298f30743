"""Exceptions that are specific to file readers."""

import zipfile
import zlib

from app.core.errors import InvalidInputError

# Raised by zipfile for a corrupt or encrypted archive, or an unsupported compression method.
UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class MappingRequiredError(InvalidInputError):
    """The file is a table that cannot be read without a column mapping from the user."""

    code = "needs_mapping"
