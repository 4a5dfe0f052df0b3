# A talon cannot fight a scale, so it has to split: try `attack column wardens`, then
# `split column`. The pass is narrow, and only three of its scales can get at the wardens at once.
title: The pass
rules: rule-of-five

sides:
  empire:
    column: {size: talon, dex: 3, war: 3, troop_skill: 2, discipline: 1, damage: 7, soak: 3}
  hillfolk:
    wardens: {size: scale, dex: 4, war: 4, discipline: 2, damage: 8, soak: 5, valor: 4,
              open_sides: 3}
