# A scenario says who is on the table. Play it with: pennon play THIS-FILE
title: My battle

# The game, then any house rules: [skirmish, minimum-damage, my-house-rule.rules]
rules: skirmish

# Ready-made troops, to use with `like`. `pennon list` names them.
include: old-school

# Troops of your own. `pennon rulebook skirmish` lists the fields.
troops:
  town watch: {hp_each: 4.5, ac: 13, damage: 1d6, morale: 8}

# Each side lists its pieces. A name with # or : in it needs "quotes".
sides:
  town:
    sergeant: {kind: character, hp: 14, ac: 15, charisma_bonus: 1, within: watch}
    watch:    {like: town watch, count: 20}
  raiders:
    bandits:  {like: bandits, count: 18}
    wolves:   {like: wolves, count: 5}
