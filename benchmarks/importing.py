"""How the time to import grows with the length of the list."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import Figure, cpu_seconds, in_turn

from pennon.interpreter.api.files.importing import import_troops


def _lists(count: int) -> dict[str, str]:
    numbers = range(count)
    bite = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) damage."
    beast = {"armor_class": 12, "hit_points": 9, "hit_dice": "2d8", "challenge_rating": 1}
    beast_with_bite = beast | {"actions": [{"name": "Bite", "desc": bite}]}
    block = "Armor Class: 14\nHit Dice: 2\nNo. of Attacks: 2 claws\nDamage: 1d4 claw\n\n"
    return {
        "lines.txt": "".join(f"beast {n}: HD 2+1 AC 6 1d4/1d8 F2 MV 12 ML 8\n" for n in numbers),
        "blocks.txt": "".join(f"Beast {n}\n{block}" for n in numbers),
        "sheet.csv": "Name,AC,HD,Atk,Dam\n" + "".join(f"beast {n},6,2,2,1d6\n" for n in numbers),
        "data.json": json.dumps([{"name": f"beast {n}"} | beast_with_bite for n in numbers]),
    }


def importing() -> Iterator[Figure]:
    for count in (300, 3000):
        for name, text in _lists(count).items():
            Path(f"{count}-{name}").write_text(text, encoding="utf-8")
    for name in _lists(0):
        work = [partial(import_troops, f"{count}-{name}") for count in (300, 3000)]
        few, many = in_turn([partial(cpu_seconds, it) for it in work], 3)
        what = f"Importing 3,000 monsters against 300 ({name})"
        yield Figure(what, many / few, "×", f"{many:.2f} s and {few:.2f} s", most=12)


MEASURES = [importing]
