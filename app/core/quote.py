"""Format spoken words as a quotation."""

MAX_QUOTE_CHARACTERS = 160


def format_quote(text: str) -> str:
    return f"“{text if len(text) <= MAX_QUOTE_CHARACTERS else text[:MAX_QUOTE_CHARACTERS] + '…'}”"
