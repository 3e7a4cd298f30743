"""Bounds the cost of a JSON document before it is parsed."""

import numpy as np

from app.core.errors import InvalidInputError, LimitExceededError

MAX_DEPTH = 100

_NON_STRUCTURAL_BYTES = bytes(set(range(256)) - set(b'"[]{},'))


def check_json_limits(document: bytes, max_item_count: int) -> None:
    """Raises if `document` nests deeper than `MAX_DEPTH` or has over `max_item_count` values.

    Parsers and serializers recurse once per level, and a validator allocates one error per invalid value.
    Syntax errors are left to the parser.
    """
    unescaped = document.replace(b"\\\\", b"").replace(b'\\"', b"")
    tokens = np.frombuffer(unescaped.translate(None, _NON_STRUCTURAL_BYTES), np.uint8)
    is_quote = tokens == ord('"')
    tokens = tokens[~(is_quote | np.logical_xor.accumulate(is_quote))]
    is_opening = (tokens == ord("[")) | (tokens == ord("{"))
    is_comma = tokens == ord(",")
    # An int8 is enough: the depth passes MAX_DEPTH before it can overflow.
    depths = np.cumsum(np.where(is_opening, np.int8(1), np.int8(-1))[~is_comma], dtype=np.int8)
    if depths.max(initial=0) > MAX_DEPTH:
        raise InvalidInputError(f"The JSON is nested more than {MAX_DEPTH} levels deep.")
    if np.count_nonzero(is_opening | is_comma) > max_item_count:
        raise LimitExceededError(f"The JSON has more than {max_item_count:,} values. Send less at a time.")
