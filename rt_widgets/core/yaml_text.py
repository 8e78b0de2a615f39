"""YAML in which every scalar stays as it was typed: `no` is not False, nor `1.10` 1.1."""

from typing import Any

import yaml

from rt_widgets.core.errors import StudyError


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen: list[object] = []
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"the key {key.value!r} appears twice", problem_mark=key.start_mark
                )
            seen.append(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # PyYAML reads a bare U+0085 back as a line break unless it is escaped.
        style = '"' if "\x85" in data else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def load(data: bytes) -> Any:
    try:
        return yaml.load(data, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise StudyError(
            f"line {line} is not valid YAML: {error.problem}. Indent with spaces, and put "
            "quotes around text that holds `:` or `#`."
        ) from None
    except yaml.YAMLError:
        raise StudyError("This is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise StudyError(
            "This YAML is nested too deeply. Check that it is the right file."
        ) from None


def dump(data: object) -> bytes:
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100, encoding="utf-8"
    )
