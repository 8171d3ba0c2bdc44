"""Bytes to text."""

from charset_normalizer import CharsetMatch, from_bytes

UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decode(content: bytes, legacy: list[str]) -> CharsetMatch:
    """Return the likeliest reading, as Unicode or in a `legacy` encoding. Latin-1 never fails."""
    return from_bytes(content, threshold=99, cp_isolation=[*UNICODE, *legacy, "latin_1"])[0]
