# docs/importing.md explains each part. A label such as `speed > walk` reaches into JSON or YAML.

title: Fifth-edition monsters, with their hit points and damage as printed
rules: skirmish

ignore: [index, slug, url, image, desc, size, subtype, alignment, languages, senses, xp, forms,
         strength, dexterity, constitution, intelligence, charisma, str, dex, con, int, cha,
         hit points roll, proficiencies, proficiency bonus, skills, updated at]
joins: [or, and, plus, with, in, value]

read:
  ac:
    labels: [AC, Armor Class, Armour Class]
    patterns: ["^{armour}", "^... value: {armour}"]

  hp:
    labels: [HP, Hit Points]
    patterns: ["^{hp} ( {hd:digits} d {sides} {plus:signed}? )", "^{hp}"]

  hd:
    labels: [HD, Hit Dice]
    patterns: ["^{hd:digits} d {sides} {plus:signed}?"]

  challenge:
    labels: [CR, Challenge, Challenge Rating]
    patterns: ["^{challenge:fraction}"]
    quiet: yes

  move:
    labels: [Speed]
    patterns: ["^{feet} ft?", "walk: {feet} ft?"]

  save:
    labels: [Wisdom, Wis]
    patterns: ["^{wisdom}"]
    quiet: yes

  type:
    labels: [Type]
    patterns: [{"undead": {dead: yes}}]
    quiet: yes

  multiattack:
    labels:
      - actions > actions
      - actions > action options > from > options > 1
      - actions > action options > from > options > 1 > items
    patterns:
      - "^... type: ability|magic": leave out
      - "^action name: {name:words} ... count: {strikes} ... $"
      - "^action name: {name:words} ... count: {left}"
      - "^... option type: multiple": {assume: "of its ways to multiattack, the first is taken"}

  actions:
    labels: [Actions]
    patterns:
      - "^multiattack ... multiattack type: actions $"
      - "^multiattack ... $": leave out
      - "^{name:words} ... {sort:melee|ranged} ... attack: {bonus:signed} ... hit: {mean} ({main:dice}) {type:words} ,? plus {more} ({extra:dice}) {other:words}":
          {damage: main + extra, missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack: {bonus:signed} ... hit: {mean} ({damage:dice}) {type:words}": {missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack: {bonus:signed} ... hit: {main} {type:words} plus {more} ({extra:dice}) {other:words}":
          {damage: extra + main, missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack: {bonus:signed} ... hit: {damage} {type:words}": {missile: sort == "ranged", spare: yes}
      - "attack bonus: {n:signed}": {n: 0}  # The description has given it.

list:
  field: weapons
  rules: skirmish/weapons
  columns: [name, damage, strikes, missile]
  needs: damage
  times: strikes
  by: missile

fields:
  hd:
    - hd
    - "max(0.5, challenge)": hit dice are its challenge rating
  hp_each: hp
  ac: armour
  to_hit:
    - first_bonus
    - none: no attack bonus is given
  damage:
    - first_damage
    - 0: no attack deals damage, but in skirmish a hit deals at least 1
  save:
    - "13 - floor((wisdom - 10) / 2)": save is a Wisdom save against 13, with no proficiency
    - none: no save is given
  move:
    - 4 * feet: a speed of 30 feet is a move of 120
    - none: no walking speed is given
  morale:
    - none: no morale is given, so it is the game's default
  undead: [dead, none]
