# How much does it matter how a force is divided? See docs/dividing-a-force.md.
title: Equal forces
rules: skirmish

troops:
  infantry: {hp_each: 4.5, ac: 13, damage: 1d6, morale: 8}

sides:
  north:
    ours: {like: infantry, count: 45}
  south:
    left:  {like: infantry, count: 21}
    right: {like: infantry, count: 24}
