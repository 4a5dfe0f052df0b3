title: The crypt
rules: mobs

troops:
  sword:    {bonus: 7, damage: 2d6+4, type: slashing}
  spear:    {bonus: 3, damage: 1d6+1, type: piercing}
  fireball: {damage: 8d6, type: fire, save: dex, dc: 15}
  claws:    {bonus: 4, damage: 2d4+2, type: slashing, inflicts: paralysed, dc: 10, rounds: 10}
  blade:    {bonus: 4, damage: 1d6+2, type: piercing}

sides:
  heroes:
    champion:
      hp_each: 70
      ac: 18
      dex: 1
      saves: [{name: str, bonus: 7}, {name: con, bonus: 5}, {name: wis, bonus: 1}]
      multiattack: [sword, sword]
    mage:   {hp_each: 27, ac: 12, dex: 2, spells: [fireball]}
    guards: {count: 10, hp_each: 11, ac: 16, dex: 1, multiattack: [spear]}
  undead:
    ghouls:    {count: 4, hp_each: 22, ac: 12, dex: 2, immune: [poison], multiattack: [claws]}
    skeletons: {count: 12, hp_each: 13, ac: 13, dex: 2, immune: [poison], vulnerable: [bludgeoning], multiattack: [blade]}
