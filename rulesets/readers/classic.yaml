# A reader tells `pennon import` what the figures in a list of monsters mean.
# docs/importing.md explains each part. At each place, the first pattern that fits is used.

title: Old-school monsters with descending armour class, which becomes 19 less that
rules: skirmish

ignore: [XP, XP Value, CL/XP, Challenge Level/XP, CL, Experience, Alignment, Align, AL, Treasure,
         Treasure Type, Treas, TT, Hoard Class, Number, Number Appearing, No. Appearing, No. Enc,
         NA, Lair%, "% in Lair", Frequency, Size, Intelligence, Environment, Env, Source, EHD, HDD]
joins: [or, and, plus, by, per, as, vs, each, with, if]

read:
  ac:
    labels: [AC, Armor Class, Armour Class]
    patterns:
      - "^{down:signed} [|( {up} ]|)": {if: down + up == 19}
      - "^{down:signed}"
    then: damage  # On one line, damage often follows with no label.

  hd:
    labels: [HD, Hit Dice, Hit Die]
    patterns:
      - "^{n} -|/ jan|feb|mar|apr|jun|aug": leave out  # A spreadsheet took 1/2 for a date.
      - "^{rolled:dice} hp|hit points|point?": {hp: average(rolled)}
      - "^{hp} hp|hit points|point?"
      - "^{hd:digits} d {sides} {plus:signed}?": {hp: average((hd)d(sides)), dice_plus: plus}
      - "^{hd:fraction} - {minus}": {if: minus <= 2, plus: -minus}
      - "^{hd:fraction} + {plus}"
      - "^{hd:fraction}"
      - "(? {rolled:dice} hp|hit points|point? )?": {hp: average(rolled)}
      - "(? {hp} hp|hit points|point? )?"
      - "( hp {hp} )"
      - "( + {bonus} )"

  hp:
    labels: [HP, Hit Points]
    patterns:
      - "^{hp} $"
      - "^{rolled:dice}": {hp: average(rolled)}
      - "^{hp}"

  to_hit:
    labels: [THAC0, THACO]
    patterns:
      - "^{thac0} [|( {bonus:signed} ]|)"
      - "^{thac0}": {bonus: 19 - thac0}

  bonus:
    labels: [Attack Bonus, AB, BAB, To Hit]
    patterns: ["^{bonus:signed}"]

  attacks:
    labels: [Attacks, Attack, Atk, Att, AT, "#AT", No. of Attacks, Number of Attacks]
    patterns:
      - "^{n} $": {if: n == 0, strikes: 1, assume: "it has no ordinary attack, but is given one"}
      - "^none|nil $": {no_damage: 0}
      - "^{strikes} -|to {left}"
      - "or|+ [|( {left} ]|)": leave out
      - "( {left} )": leave out
      - "{spare:or|+}? {strikes}? x|×? {name:words} ( {damage:dice} {left} )"
      - "{spare:or|+}? {strikes}? x|×? {name:words} ( {damage} hp? )"
      - "{spare:or|+}? {strikes} x|×? ( {damage:dice} {left} )"
      - "{spare:or|+}? {strikes}? x|×? {name:words} {damage:dice}"
      - "{spare:or|+}? {strikes}? x|×? {damage:dice} {name:words}?"
      - "{spare:or|+}? {strikes}? x|×? by? {name:words} ( {left} )"
      - "{spare:or|+}? {strikes}? x|×? by? {name:words}"
      - "{spare:or|+}? {strikes}"

  damage:
    labels: [Damage, Dam, Dmg, D, Damage/Attack]
    patterns:
      - "^no? damage|none|nil $": {no_damage: 0}
      - "^no damage": {no_damage: 0}
      - "^by? {name:weapon|weapons} type?"
      - "( {left} )": leave out
      - "/|,? +|and|plus? {extra:dice} /|per round|rd|turn {what:words}?": leave out
      - "+|and|plus {extra:dice} {what:words}?": leave out
      - "/|,? {spare:or|}? {strikes} x|× {damage:dice} {name:words}?"
      - "/|,? {damage:dice} x|× {strikes}": {if: strikes < 10}
      - "/|,? {spare:or|}? {damage:dice} per|each? {name:words}?"
      - "^{damage} hp|point|points? {name:words}?"
      - "/ {damage}"
      - "{class:f|mu|m|c|t|e|h} {level}"

  save:
    labels: [Save, Saves, Save As, SV, Saving Throw, Saving Throws]
    patterns:
      - "^d ... s {save} ( nh )"  # Of five saves, the one against spells.
      - "^d ... s {save} (? {level}? )?"
      - "^{save} +? $"
      - "^normal|nm|nh man|human?": {level: 0}
      - "^{class:words}? -|:? {letter:f|mu|m|c|t|d|e|h}? {level}"

  move:
    labels: [MV, Move, Movement, Speed]
    patterns:
      - "^{feet} '|ft|feet ( {round} '? )": {if: feet == 3 * round}
      - "^{feet} '|ft|feet"
      - "^{inches} \"?": {if: inches < 50}
      - "^{feet}"
      - "^fly|swim {feet} '": {assume: "it cannot walk, and moves at its other speed"}

  morale:
    labels: [ML, Morale]
    patterns:
      - "^{nerve}": {if: nerve <= 12}

  type:
    labels: [Type]
    patterns:
      - "undead": {dead: yes}
    quiet: yes

  special:
    labels: [Special, Special Attacks, Special Defenses, Notes]
    patterns: ["^none|nil $"]

list:
  field: weapons
  rules: skirmish/weapons
  columns: [name, damage, strikes, missile]
  needs: damage
  times: strikes
  by: missile
  unnamed: attack
  named:
    - "ranged|thrown|rock|rocks|boulder|boulders|bow|longbow|shortbow|crossbow|sling|javelin":
        {missile: yes}
    - "weapon|weapons": {damage: 1d6, assume: "a weapon deals 1d6"}

fields:
  hd:
    - hd
    - "max(0.5, floor(hp / 4.5))": hit dice are from hit points
  hp_each:
    - "hp + dice_plus"
    - "max(1, hp)"
    - "max(1, 4.5 * hd + plus)": a hit die is 4.5 hit points
    - "max(0.5, 4.5 * hd)": a hit die is 4.5 hit points
  ac: 19 - down
  to_hit:
    - bonus
    - "min(15, floor(hd))": to_hit is from hit dice
  damage:
    - first_damage
    - no_damage: it does no damage, but in skirmish a hit deals at least 1
    - 1d6: no damage is given, so it is 1d6
  save:
    - save
    - "max(2, 17 - level)": save is 17 less level or hit dice
    - "max(2, 17 - floor(hd))": save is 17 less level or hit dice
  move:
    - feet
    - 10 * inches: a move of 12 is 120 feet
    - none: no move is given
  morale:
    - nerve
    - none: no morale is given, so it is the game's default
  undead: [dead, none]

doubts:
  - down > 10: its armour class looks ascending, but is read as descending
