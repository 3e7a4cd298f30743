"""Update YAML text in place, retaining the comments, key order and layout outside the changed values."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from app.scenarios.parse import STRING_LOADER

type YamlDocument = dict[str, Any]  # every scalar is a string


class _Splice(NamedTuple):
    start: int
    end: int
    text: str
    indent: int = 0  # of an inserted key


class _StringDumper(yaml.SafeDumper):
    """Has no implicit resolvers, like `STRING_LOADER`, so it does not quote `true` or `10`."""

    yaml_implicit_resolvers = {}  # noqa: RUF012

    def ignore_aliases(self, data: object) -> bool:
        return True

    def choose_scalar_style(self) -> str:
        """Use double quotes for any quoted scalar: they escape line breaks, so it stays on one line."""
        return '"' if super().choose_scalar_style() else ""


def load_document(text: str) -> YamlDocument:
    document: YamlDocument = yaml.load(_normalise_text(text), Loader=STRING_LOADER)
    return document


def update_text(text: str, document: YamlDocument) -> str:
    """Return `text` with the smallest replacements that make it load as `document`.

    A new key is inserted after the key that precedes it in `document`. Syntax that cannot be edited in
    place, such as an explicit `? key`, causes `document` to be serialised anew.
    """
    original = load_document(text)
    if original == document:
        return text
    text = _normalise_text(text)
    (root_node,) = yaml.compose_all(text, Loader=STRING_LOADER)
    splices = list(_iter_splices(text, root_node, original, document))
    # At one index, the keys of a nested mapping precede those of its parent.
    splices.sort(key=lambda splice: (splice.start, splice.end, -splice.indent))
    for splice in reversed(splices):
        text = text[: splice.start] + splice.text + text[splice.end :]
    try:
        if load_document(text) == document:
            return text
    except yaml.YAMLError:
        pass
    return _dump_value(document, is_inline=False)


def _normalise_text(text: str) -> str:
    text = text.removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return text if text.endswith("\n") else f"{text}\n"


def _iter_splices(text: str, node: yaml.Node, original: Any, updated: Any) -> Iterator[_Splice]:
    """Yield the splices for a `node` for which `_can_edit_children` is true."""
    if isinstance(node, yaml.SequenceNode):
        for child, original_item, updated_item in zip(node.value, original, updated, strict=True):
            if original_item != updated_item:
                yield from _iter_splices(text, child, original_item, updated_item)
        return
    if isinstance(node, yaml.MappingNode) and node.flow_style:
        yield _Splice(_get_start(node), _find_end(text, node), _dump_value(updated))
        return
    pairs = {key.value: (key, value) for key, value in node.value}
    indent = node.value[0][0].start_mark.column
    for name in original.keys() - updated.keys():
        yield _remove_pair(text, *pairs[name])
    insertion_index = text.index("\n", _find_end(text, node.value[0][1])) + 1
    for name, value in updated.items():
        if name not in pairs:
            line = f"{' ' * indent}{_dump_pair(name, value, indent)}\n"
            yield _Splice(insertion_index, insertion_index, line, indent)
            continue
        key, child = pairs[name]
        insertion_index = text.index("\n", _find_end(text, child)) + 1
        if original[name] == value:
            continue
        if _can_edit_children(child, original[name], value):
            yield from _iter_splices(text, child, original[name], value)
        else:
            yield _Splice(_get_start(key), _find_end(text, child), _dump_pair(name, value, indent))


def _can_edit_children(node: yaml.Node, original: Any, updated: Any) -> bool:
    if isinstance(original, list) and isinstance(updated, list):
        return len(original) == len(updated) and all(isinstance(item, dict) for item in (*original, *updated))
    is_block_mapping = isinstance(node, yaml.MappingNode) and not node.flow_style
    return is_block_mapping and isinstance(updated, dict) and bool(updated)


def _remove_pair(text: str, key: yaml.Node, value: yaml.Node) -> _Splice:
    start, end = _get_start(key), text.index("\n", _find_end(text, value))
    line_start = text.rfind("\n", 0, start) + 1
    # The first key of a sequence item shares its line with the "-" indicator.
    return _Splice(start, end, "") if text[line_start:start].strip() else _Splice(line_start, end + 1, "")


def _get_start(node: yaml.Node) -> int:
    return int(node.start_mark.index)


def _find_end(text: str, node: yaml.Node) -> int:
    """Return the index after the last character of `node`. A block's end mark is past trailing comments."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last_child = node.value[-1]
        return _find_end(text, last_child[1] if isinstance(node, yaml.MappingNode) else last_child)
    return _get_start(node) + len(text[_get_start(node) : node.end_mark.index].rstrip())


def _dump_pair(name: str, value: Any, indent: int) -> str:
    """Serialise a mapping of mappings as a block, and any other `value` on one line."""
    if isinstance(value, dict) and any(isinstance(child, dict) for child in value.values()):
        lines = [f"{' ' * (indent + 2)}{_dump_pair(key, child, indent + 2)}" for key, child in value.items()]
        return "\n".join([f"{name}:", *lines])
    if isinstance(value, str):
        return _dump_value({name: value}, is_inline=False).strip()
    return f"{name}: {_dump_value(value)}"


def _dump_value(value: Any, *, is_inline: bool = True) -> str:
    text: str = yaml.dump(
        value,
        Dumper=_StringDumper,
        default_flow_style=is_inline,
        allow_unicode=True,
        sort_keys=False,
        width=1_000_000,
    )
    return text.strip() if is_inline else text
