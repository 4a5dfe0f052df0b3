# Troops for the skirmish game. In a scenario:
#
#   include: old-school
#   sides:
#     town:
#       watch: {like: light infantry, count: 20}
#
# Armour class is ascending. A hit die is worth 4.5 hit points, and a weak one 3.5.

troops:
  # People
  peasants:       {hp_each: 2.5, ac: 10, damage: 1d4, save: 17, morale: 6}
  bandits:        {hp_each: 3.5, ac: 12, damage: 1d6, morale: 7}
  archers:        {hp_each: 4.5, ac: 12, to_hit: 1, damage: 1d6, morale: 7}
  light infantry: {hp_each: 4.5, ac: 13, damage: 1d6, morale: 8}
  heavy infantry: {hp_each: 4.5, ac: 16, to_hit: 1, damage: 1d8, move: 60, morale: 9}
  cavalry:        {hp_each: 9, hd: 2, ac: 15, to_hit: 2, damage: 1d8, move: 180, morale: 9}

  # Beasts
  war dogs:       {hp_each: 11, hd: 2, ac: 13, to_hit: 2, damage: 2d4, move: 150, morale: 9}
  wolves:         {hp_each: 9, hd: 2, ac: 12, to_hit: 2, damage: 1d6, move: 180, morale: 7}

  # Monsters
  goblins:        {hp_each: 3.5, ac: 12, damage: 1d6, save: 17, move: 90, morale: 7}
  orcs:           {hp_each: 4.5, ac: 13, to_hit: 1, damage: 1d8, morale: 8}
  ogres:          {hp_each: 22.5, hd: 5, ac: 14, to_hit: 4, damage: 2d6, save: 13, morale: 9}
  werewolves:     {hp_each: 18, hd: 4, ac: 15, to_hit: 4, damage: 1d10, save: 13, move: 150, morale: 9}

  # The undead
  skeletons:      {hp_each: 4.5, ac: 13, damage: 1d6, move: 90, morale: 12, undead: yes}
  zombies:        {hp_each: 9, hd: 2, ac: 11, to_hit: 1, damage: 1d8, move: 60, morale: 12, undead: yes}
