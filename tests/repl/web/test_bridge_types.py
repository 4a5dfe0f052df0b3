from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

import pytest

from pennon.repl.web.bridge_types import Declarations, bridge_types


class Banner(NamedTuple):
    colour: Literal["red", "blue"]
    size: tuple[int, str]


class Host(TypedDict):
    banners: dict[str, list[Banner | None]]
    motto: NotRequired[str]


def test_a_class_is_declared_once_with_all_that_it_holds():
    declared = Declarations()
    assert declared.type_of(tuple[Host, ...] | Banner) == "Array<Host> | Banner"
    assert declared.lines[1:] == [
        'export interface Banner { colour: "red" | "blue"; size: [number, string]; }',
        "export interface Host "
        "{ banners: { [key: string]: Array<Banner | null> }; motto?: string; }",
    ]


@pytest.mark.parametrize("hint", [Any, object, dict[str, Any], set[str], list])
def test_a_type_that_says_nothing_of_its_json_is_refused(hint):
    with pytest.raises(TypeError, match="has no type on the page"):
        Declarations().type_of(hint)


def test_two_classes_of_one_name_are_refused():
    with pytest.raises(TypeError, match="both have a `Banner`"):
        Declarations().type_of(Banner | NamedTuple("Banner", [("poles", int)]))


def test_every_call_has_types_and_the_page_must_give_every_argument():
    given = "{ file: string; own_rules: { [key: string]: string } | null; }"
    assert f'"battle.resume": {{ given: {given}; result: ' in bridge_types()
