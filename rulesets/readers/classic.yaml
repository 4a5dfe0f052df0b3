# A reader tells `pennon import` what the figures in a list of monsters mean.
# docs/importing.md explains each part. At each place, the first pattern that fits is used.

title: Old-school monsters with descending armour class, which becomes 19 less that
rules: skirmish

ignore: [XP, XP Value, CL/XP, Challenge Level/XP, CL, Experience, Alignment, Align, AL, Treasure,
         Treasure Type, Treas, TT, Hoard Class, Number, Number Appearing, No. Appearing, No. Enc,
         NA, Lair%, "% in Lair", Frequency, Size, Intelligence, Environment, Env, Source, EHD, HDD,
         Stats, Statistics, Game Statistics, Stat Block, Roll Moral, Level/XP, Layout, Nbr,
         Loot, Roll JDS]
joins: [or, and, plus, by, per, as, vs, each, with, if, "on"]

read:
  count:
    labels: [Count, Qty, Quantity]
    patterns: [{"^{many} $": {if: many >= 1 and many == floor(many)}}]

  ac:
    labels: [AC, Armor Class, Armour Class]
    whole: yes
    patterns:
      - "^{down:signed} [|(|/ {up} ]|)?": {if: down + up == 19}
      - "^{down:signed}"
      - "(|[ {left} )|]": leave out
      - "/|or {n:signed}": leave out
      - ", {n} with|without|in|when|if|vs {left}": leave out
      - "with|without|in|when|if|leather|chain|chainmail|plate|mail|shield|natural|armor|armour": leave out
    then: damage  # On one line, damage often follows with no label.

  hd:
    labels: [HD, Hit Dice, Hit Die]
    whole: yes
    patterns:
      - "^{rolled:dice} hp|hit points|point?": {hd_hp: average(rolled)}
      - "^{hd_hp} hp|hit points|point?"
      - "^{hd:digits} d {sides} {plus:bonus}?": {dice_hp: average((hd)d(sides))}
      - "^{hd:fraction} - {minus}": {if: minus <= 2 and not (hd == 1 and minus == 2), plus: -minus}
      - "^{hd:fraction} + {rolled:dice} hp?": {plus: average(rolled)}
      - "^{hd:fraction} + {plus} hp?"
      - "^{hd:fraction} hd?"
      - "(|,? {rolled:dice} hp|hit points|point? )?": {hd_hp: average(rolled)}
      - "(|,? {hd_hp} hp|hit points|point? each? )?"
      - "( hp {hd_hp} each? )"
      - "( {hd_bonus:bonus} )"
      - "( {hd_hp} )"
      - "( attacks|attack|fights as a? {as_hd} hd? monster? )"
      - "( attacks|attack|fights as {left} )": {skip: gives a bonus to hit that cannot be read}
      - "( {w:words} {left} )": leave out

  level:
    labels: [LV, Lvl, Level]
    patterns: ["^{rank} $"]

  hp:
    labels: [HP, Hit Points]
    whole: yes
    patterns:
      - "^{hp} $"
      - "^{rolled:dice} ( {hp} )"
      - "^{rolled:dice}": {hp: average(rolled)}
      - "^{hp:mean}": {assume: "hit points are the mean of those that are listed"}
      - "^{hp} hp|each|ea?"
      - "( {left} )": leave out

  to_hit:
    labels: [THAC0, THACO]
    whole: yes
    patterns:
      - "^{thac0} [|( {bonus:signed} ]|)": {if: bonus < 10 or bonus + thac0 <= 20}
      - "^{thac0}": {bonus: 19 - thac0}
      - "^n / a|nil|none $": {}
      - "( {left} )": leave out

  bonus:
    labels: [Attack Bonus, Atk Bonus, AB, BAB, BHB, To Hit]
    whole: yes
    patterns: ["^{attack_bonus:signed}", {"( {left} )": leave out}]

  attacks:
    labels: [Attacks, Attack, Atk, Atks, Att, AT, "#AT", "#ATT", "# Att", "# Attacks", No. of Attacks,
             No. Attacks, Number of Attacks]
    whole: yes
    patterns:
      - "^{n} $": {if: n == 0, unarmed: yes, no_damage: 0}
      - "^none|nil $": {no_damage: 0}
      - "^{n} : {left:all}": {skip: has a numbered label}
      - "^{n:bonus} $": {attack_bonus: n}
      - "^{n:bonus} to hit": {skip: "may be its whole bonus to hit, or add to that of its hit dice"}
      - "^{strikes} -|to {most} {name:words}": {assume: "it makes the fewest attacks that it may"}
      - "^{strikes} to {most}": {assume: "it makes the fewest attacks that it may"}
      - "^{n} - {m} $": {skip: may be its attacks or their damage}
      - "or|+ [|( {left} ]|)": leave out
      - "( {spare:or|} {strikes}? {name:words} {left} )"
      - "( x|× {n} )": {skip: is not clearly a count of one attack}
      - "( {left} )": leave out
      - "see below|text|above": leave out
      - "on a? natural? {n} or|-? {m}?": leave out
      - "{spare:+|} {strikes}? x|×? {name:hug|squeeze|hold|swallow|special} (? {damage:dice}? )?"
      - "+ {strikes} x|×? {name:words} ( {damage:dice} {left} )"
      - "+ {strikes} x|×? {name:words}": {if: strikes == 1 or strikes == 2}
      - "+ {n}": {if: n == 0 or n > 2, skip: is not clearly a bonus to one attack}
      - "{spare:or|+}? {strikes:count}? x|×? {name:words}? ( {a:dice} /|, {b:dice} {left} )":
          {skip: gives one attack several damages}
      - "{spare:or|+}? {name:words} (? x|× {strikes} )? (? {damage:dice} each? )?"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} ( {own_bonus:bonus} ,? {damage:dice}? {left} )"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} {own_bonus:bonus} melee|ranged? ( {damage:dice} {left} )"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} {own_bonus:bonus} melee|ranged? ( {damage:count} {left} )"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} ( {reach:close|near|far} /? near|far? ) {own_bonus:bonus} ( {damage:dice} {left} )":
          {missile: reach == "far"}
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} ( close|near|far {left} ) {own_bonus:bonus}"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} {own_bonus:bonus} {damage:dice}?"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} ( {damage:dice} {left} )"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} ( {damage:digits} hp? )"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} ( {damage:digits} hp? + {left} )"
      - "{spare:or|+}? {strikes:count} x|×? ( {damage:dice} {left} )"
      - "{spare:or|+}? {strikes:count}? x|×? {name:words} :? {damage:dice}"
      - "{spare:or|+}? {strikes:count}? x|×? {damage:dice} {name:words}?"
      - "{spare:or|+}? {strikes:count}? x|×? by? {name:words} ( {left} )": {in_words: yes}
      - "{spare:or|+}? {strikes:count}? x|×? by? {name:words}"
      - "{spare:or|}? {strikes:count}"

  damage:
    labels: [Damage, Dam, Dmg, D, Damage/Attack, Damage per Attack, Dmg/Att]
    whole: yes
    patterns:
      # Dexterity, in Shadowdark's row of abilities.
      - "^{dex:signed} , c {con:signed} , i {int:signed} , w {wis:signed} , ch {cha:signed} $"
      - "^{n:signed} , c {m:signed} {left}": {}
      - "^no? damage|none|nil $": {no_damage: 0}
      - "^no damage": {no_damage: 0}
      - "^{n} : {left:all}": {skip: has a numbered label}
      - "^by? {name:weapon|weapons} type? $"
      - "^by? {name:weapon|weapons} type? {n:bonus}": {damage: 1d6 + n, assume: "a weapon deals 1d6"}
      - "^{a} / {b} $": {if: a != b, skip: may be two damages or a date}
      - "/|,? {damage:dice} ( x|× {strikes} ) +?"
      - "^{main:dice} + {extra:digits} $": {damage: main + extra}
      - "( x|× {n} )": {skip: is not clearly a count of one attack}
      - "( {left} )": leave out
      - "/|,? +|and|plus? {extra:dice} /|per round|rd|turn {what:words}?": leave out
      - "/|,? {spare:or|}? {main:dice} {name:words}? +|plus {extra:dice} acid|cold|fire|heat|lightning|electricity":
          {damage: main + extra}
      - "/|,? {spare:or|}? {main:dice} +|plus {extra} acid|cold|fire|heat|lightning|electricity":
          {damage: main + extra}
      - "^{mean} ( {damage:dice} )"
      - "^{main:dice} + {extra:dice} $": {damage: main + extra}
      - "+|and|plus {extra:dice} vs? .? {what:words}?": leave out
      - "+|and|plus {n} {what:words}": leave out
      - ", {damage:dice} or by? weapon {n:bonus}?": {spare: yes}
      - "or by? weapon type? {n:bonus}?": leave out
      - "/|,? {spare:or|}? {strikes} x|× {damage:dice} {name:words}?"
      - "/|,? {damage:dice} x|× {strikes}": {if: strikes < 10}
      - "/|,? {damage:dice} {every:all|each} $"
      - "/|,? {damage:dice} {every:all|each} + {left}"
      - "/|,? {spare:or|}? {damage:dice} ( {left} ) {name:words}"
      - "/|,? {spare:or|}? {damage:dice} per|each? {name:words}?"
      - "^{damage:count} hp|point|points? {name:words}?"
      - "/ {damage:count}"
      - "{class:f|mu|m|c|t|e|h} {class_level}"
      - "+|and|plus|or|if|vs by|per? {what:words}": leave out
      - "{n} level|levels /? {what:words}?": leave out
      - "/|,? {name:words}": {in_words: yes}

  save:
    labels: [Save, Saves, SV, Saving Throw, Saving Throws, JDS > 5]
    patterns:
      - "^d ... s {save} ( nh )"  # Of five saves, the one against spells.
      - "^d ... s {save} (? {level}? )?"
      - "^{a} ,|/? {b} ,|/? {c} ,|/? {d} ,|/? {save}"
      - "^{save} +?": {if: save >= 2}
      - "^as? normal|nm|nh man|human?": {level: 0}
      - "^as? {as_class:words} -|:? {level}"
      - "^as? f|mu|m|c|t|d|e|h -|:? {level}"

  save_as:
    labels: [Save As, Saves As]
    patterns:
      - "^normal|nm|nh man|human?": {level: 0}
      - "^{as_class:words}? -|:? f|mu|m|c|t|d|e|h? {level}"

  move:
    labels: [MV, Move, Movement]
    patterns:
      - "^{feet} '|ft|feet ( {round} '? )": {if: feet == 3 * round}
      - "^{feet} '|ft|feet"
      - "^{inches} \""
      - "^{inches}": {if: inches < 50 and inches != 40}
      - "^{feet}"
      - "^fly|swim {feet} '": {assume: "it cannot walk, and moves at its other speed"}
      - "^double near": {feet: 240, assume: "near is a move of 120"}
      - "^near": {feet: 120, assume: "near is a move of 120"}
      - ", s {str:signed} $"  # Strength, which follows it in Shadowdark.

  speed:  # Books that use this word give feet, so a bare 30 is not 30 inches.
    labels: [Speed]
    patterns:
      - "^{feet} '|ft|feet ( {round} '? )": {if: feet == 3 * round}
      - "^{feet} '|ft|feet"
      - "^{inches} \""
      - "^{feet}": {if: feet >= 50 or (feet != 15 and feet == 5 * floor(feet / 5))}
      - "^{n}": {skip: "may be feet, inches or squares; write its unit, as 30' or 12\""}
      - "^fly|swim {feet} '": {assume: "it cannot walk, and moves at its other speed"}
      - "^double near": {feet: 240, assume: "near is a move of 120"}
      - "^near": {feet: 120, assume: "near is a move of 120"}

  morale:
    labels: [ML, Morale, Moral, Morale Score]
    whole: yes
    patterns:
      - "^{w:words} ( {low} - {high} )":
          {nerve: round(0.8 + (low + high) * 0.28), assume: "morale out of 20 is scaled to 12"}
      - "^{nerve}": {if: nerve <= 12}
      - "^n / a|nil|none $": {}
      - "^none|nil|na $": {}
      - "(|[ {left} )|]": leave out
      - "to|or|-|/ {n}": leave out
      - "on|with|if|when|in|without|unless {left}": leave out
      - ", {n} after|with|if|when|in|without {left}": leave out

  type:
    labels: [Type]
    patterns:
      - "undead": {dead: yes}
    quiet: yes

  subtitle:  # A line under a name, which is not one.
    labels: [Subtitle]
    patterns:
      - "^tiny|small|medium|large|huge|gargantuan undead": {dead: yes}
      - "^tiny|small|medium|large|huge|gargantuan ... , ... lawful|neutral|chaotic|unaligned|any"
      - "^tiny|small|medium|large|huge|gargantuan ... - lawful|neutral|chaotic|unaligned|any"
      - "^tiny|small|medium|large|huge|gargantuan humanoid|animal|monstrosity|construct|fey|fairy"
    quiet: yes

  unlabelled:
    labels: [""]
    patterns:
      - "^f|mu|m|c|t|e|h {class_level} $"
      - "^fighter|cleric|thief|dwarf|elf|halfling {class_level} $"
      - "^magic -? user {class_level} $"
      - "^nm $": {class_level: 0}

  traits:
    labels: [Traits > name]
    patterns: [{"^undead $": {dead: yes}}]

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
  unnamed: "{} blow"
  fields:
    bonus:  # What a weapon adds to the monster's to_hit.
      - magic: {if: bonus == to_hit}  # Beside a THAC0, `sword +1` is a magic sword.
      - own_bonus - to_hit: {if: rank >= 0}
      - own_bonus != bonus: {skip: &magic "a weapon's plus may be magic, or its whole bonus to hit"}
      - own_bonus < attack_bonus: {skip: *magic}
      - own_bonus < hd_bonus: {skip: *magic}
      - magic < to_hit: {skip: *magic}
      - own_bonus - to_hit
      - none
  named:
    - "ranged|thrown|rock|rocks|boulder|boulders|bow|longbow|shortbow|crossbow|sling|javelin":
        {missile: yes}
    - "drain|poison|paralysis|petrification|petrify|transform|disease|rust|rusting|charm|sleep|stun":
        {harmless: yes}
    - "gaze|breath|spell|spells|magic|special|web|song|roar|fear": {in_words: yes}
    - "sword|longsword|shortsword|axe|dagger|mace|spear|hammer|flail|staff|bow {magic:bonus}"
    - "weapon|weapons": {damage: 1d6, assume: "a weapon deals 1d6"}

fields:
  count: [many, none]
  hd:
    - hd > 100: {skip: it has more than 100 hit dice}
    - hd
    - "max(0.5, rank)": hit dice are its level
    - "max(0.5, class_level)": hit dice are its level
    - "max(0.5, floor(hp / 4.5))": hit dice are from hit points
    - "max(0.5, floor(hd_hp / 4.5))": hit dice are from hit points
  hp_each:
    - hp <= 0: {skip: it has no hit points}
    - "max(1, hp)"
    - "max(1, hd_hp)"
    - "max(1, dice_hp + plus)"
    - dice_hp
    - "max(1, 4.5 * hd + plus)": a hit die is 4.5 hit points
    - "max(0.5, 4.5 * hd)": a hit die is 4.5 hit points
  ac:
    - down > 10: {skip: "its armour class looks ascending; try --as ascending"}
    - 19 - down
  to_hit:
    - bonus
    - attack_bonus
    - hd_bonus
    - "min(15, floor(as_hd))": to_hit is from the hit dice that it attacks as
    - first_own_bonus: {if: rank >= 0}
    - first_magic < floor(hd): {skip: "its weapon's plus may be magic, or its whole bonus to hit"}
    - first_own_bonus
    - "min(15, floor(hd))": to_hit is from hit dice
  damage:
    - first_damage: {if: unarmed, assume: "it has no ordinary attack, but is given one"}
    - first_damage
    - dice_unread: {skip: its damage is in dice that cannot be read}
    - no_damage: it does no damage, but in skirmish a hit deals at least 1
    - 0: {if: first_harmless, assume: "it does no damage, but in skirmish a hit deals at least 1"}
    - first_in_words: {skip: its damage is given only in words}
    - dice_elsewhere: {skip: "no damage is found, and it has dice that may be its damage"}
    - 1d6: no damage is given, so it is 1d6
  save:
    - save
    - "max(2, 17 - level)": save is 17 less level or hit dice
    - "max(2, 17 - class_level)": save is 17 less level or hit dice
    - "max(2, 17 - floor(hd))": save is 17 less level or hit dice
  move:
    - feet
    - 10 * inches: a move of 12 is 120 feet
    - none: no move is given
  morale:
    - nerve
    - none: no morale is given, so it is the game's default
  undead: [dead, none]

where:
  thac0: {ac: [down, 19 - ac], thac0: [thac0, 19 - to_hit], to_hit: 0}

kinds:
  character: {hp_each: hp, count: none, morale: none}
