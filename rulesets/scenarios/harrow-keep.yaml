title: The siege of Harrow Keep
rules: [skirmish, skirmish/full, skirmish/siege]

places:
  camp: {next_to: [field]}
  field: {next_to: [ditch, gateway]}
  ditch: {next_to: [wall, gateway]}
  gateway: {next_to: [yard, gatehouse]}
  wall: {next_to: [yard, gatehouse], inside: yes, height: 1, cover: 3}
  gatehouse: {next_to: [yard], inside: yes, height: 2, cover: 4}
  yard: {inside: yes}

troops:
  crossbow: {damage: 1d6, missile: yes, shots: 6}
  short bow: {damage: 1d6, missile: yes, shots: 6}
  goblin: {hp_each: 3, ac: 13, hd: 1, morale: 7, save: 17}

sides:
  keep:
    holds_until: 15
    gate: {kind: gate, at: gateway, hp: 120, ac: 12}
    spearmen: {at: wall, count: 16, hp_each: 5, ac: 13, damage: 1d6, morale: 9, orders: [hold], banner: yes}
    crossbows: {at: gatehouse, count: 12, hp_each: 4, ac: 13, morale: 8, orders: [hold], weapons: [crossbow], oil: 2}
    reserve: {at: yard, count: 10, hp_each: 5, ac: 14, damage: 1d8, morale: 9, orders: [hold]}
    Brannoc: {kind: character, within: spearmen, hp: 24, hd: 5, ac: 16, to_hit: 4, damage: 1d8+2, charisma_bonus: 1}
    Sister Ide: {kind: character, within: reserve, hp: 20, hd: 4, ac: 16, spells: 2, knows: [bless, hold]}
  horde:
    goblins: {like: goblin, at: field, count: 50, ladders: yes, banner: yes}
    archers: {like: goblin, at: field, count: 24, weapons: [short bow]}
    ogres: {at: field, count: 8, hp_each: 19, hd: 4, ac: 14, to_hit: 4, damage: 1d10, morale: 10, targets: [gate]}
    wolf riders: {like: goblin, at: camp, count: 30, hp_each: 7, to_hit: 2, mounted: yes, arrives: 4}
    Grishna: {kind: character, within: goblins, hp: 15, hd: 3, ac: 15, to_hit: 3, damage: 1d6+1, charisma_bonus: 2}
