# docs/importing.md explains each part. A label such as `speed > walk` reaches into JSON or YAML.

title: Fifth-edition monsters, with their hit points and damage as printed
rules: skirmish

ignore: [index, slug, url, image, desc, size, subtype, alignment, languages, senses, xp, forms,
         strength, dexterity, constitution, intelligence, charisma, str, dex, con, int, cha,
         hit points roll, proficiencies, proficiency bonus, skills, updated at, initiative, layout, source, document,
         route, page no, img main, environments, environments json, skills json, group, perception,
         ImageURL, Player, Description, Version, Id, Path]
joins: [or, and, plus, with, in, if, value, attack, attacks, using, either, only, replace, instead,
        alternatively]

read:
  count:
    labels: [Count, Qty, Quantity]
    patterns: [{"^{many} $": {if: many >= 1 and many == floor(many)}}]

  ac:
    labels: [AC, Armor Class, Armour Class]
    whole: yes
    patterns:
      - "^{armour}"
      - "^... value|ac : {armour} {left:all}"
      - "( {left} )": leave out
      - "initiative {left:all}": {}
      - ",|;? {n} with|in|while|when {left:all}": leave out
      - "in|with|while|when|natural {left:all}": leave out

  hp:
    labels: [HP, Hit Points]
    whole: yes
    patterns:
      - "^{hp} ( {hd:digits} d {sides} {plus:signed}? )"
      - "^{hp}"
      - "^notes: (? {hd:digits} d {sides} {plus:signed}? )? ; value: {hp}"
      - "^value: {hp} $"
      - "^average: {hp} ; formula: {hd:digits} d {sides} {plus:signed}?"
      - "^{rolled:dice} $": {hp: floor(average(rolled))}
      - "( {left} )": leave out

  hd:
    labels: [HD, Hit Dice]
    whole: yes
    patterns: ["^{hd:digits} d {sides} {plus:signed}?", "^{plain_hd:digits} $"]

  challenge:
    labels: [CR, Challenge, Challenge Rating]
    patterns: ["^{challenge:fraction}"]
    quiet: yes

  move:
    labels: [Speed, Speed JSON]
    patterns: ["^{feet} ft?", "walk :? {feet} ft?"]

  save:
    labels: [Wisdom, Wis, Abilities > Wis, Ability Scores > Wisdom, Stats > 5]
    patterns: ["^{wisdom}"]
    quiet: yes

  type:
    labels: [Type]
    patterns: [{"undead": {dead: yes}}]
    quiet: yes

  subtitle:  # A line under a name, which is not one.
    labels: [Subtitle]
    patterns:
      - "^tiny|small|medium|large|huge|gargantuan ... undead": {dead: yes}
      - "^tiny|small|medium|large|huge|gargantuan ... ,|("
      - "^tiny|small|medium|large|huge|gargantuan humanoid|beast|monstrosity|construct|fey|fiend"
    quiet: yes

  other_actions:
    labels: [Traits > name, Reactions > name, Bonus Actions > name, Legendary Actions > name,
             Special Abilities > name, BonusActions > name, LegendaryActions > name,
             Special Abilities JSON > name, Reactions JSON > name, Bonus Actions JSON > name,
             Legendary Actions JSON > name]

  listed saves:  # Skirmish has no use for them, but they must not pass for another monster.
    labels: [Saving Throws]
    worded: yes

  bonus:
    labels: [Attack Bonus, Atk Bonus, To Hit]
    whole: yes
    patterns: ["^{attack_bonus:signed} to? hit?"]

  multiattack:
    labels:
      - Multiattack
      - Attacks
      - actions > actions
      - actions > action options > from > options > 1
      - actions > action options > from > options > 1 > items
    whole: yes
    quiet: yes
    patterns:
      - "^... type: ability|magic {left:all}": leave out
      - "^... action name: {name:words} ... count: {strikes} ... $"
      - "^... action name: {left:all}": {skip: gives no number of attacks}
      - "^... option type: multiple {left:all}": {assume: "of its ways to multiattack, the first is taken"}
      - "^{strikes:count} $"
      - "^yes|true $": {skip: gives no number of attacks}
      - "^in|while ... ,": leave out
      - "{stated:count} melee|ranged? weapon? attack|attacks :|,|-|( -? {strikes:count} with its|his|her|their|a? {name:words}"
      - "{spare:or|alternatively} ,? it? can? make|makes? {strikes:count} ranged attack|attacks with? its? {name:words}? {left:all}": {missile: yes}
      - "{strikes:count} attack|attacks ,? using {name:words} or|and {other:words} in any combination":
          {assume: "of its ways to multiattack, the first is taken, and any other weapon strikes once"}
      - "{strikes:count} melee|ranged? weapon? attack|attacks? ,? either? with|using its|his|her|their|a? {name:words}"
      - "{strikes:count} ranged weapon|spell? attack|attacks": {missile: yes}
      - "{strikes:count} melee? weapon|spell? attack|attacks"
      - "{strikes:count} {name:words} or {other:words} attack|attacks":
          {assume: "of its ways to multiattack, the first is taken"}
      - "{strikes:count} {name:words} attack|attacks"
      - "a|an {name:words} attack"
      - "with its|his|her|their {name:words} {strikes:count}"
      - "or with|using? its|his|her|their {other:words}": {assume: "of its ways to multiattack, the first is taken"}
      - "only {left:all}": {skip: limits its attacks in a way that cannot be read}
      - "if available|possible": leave out
      - "or|alternatively|instead|replace|if {left:all}": {assume: "of its ways to multiattack, the first is taken"}
      - ". in|while|when {left:all}": {assume: "of its ways to multiattack, the first is taken"}
      - "{filler:words}": leave out

  actions:
    labels: [Actions, Actions JSON]
    patterns:
      - "^multiattack ( ... ) .|;|:? {left:all}": {then: multiattack}
      - "^multiattack .|;|:? {left:all}": {then: multiattack}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {mean} ({damage:dice}) {type:words}? ,? plus {more} ({extra:dice}) {other:words} if":
          {missile: sort == "ranged", spare: yes, assume: "damage that depends on something is left out"}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {mean} ({main:dice}) {type:words}? ,? plus|and {more} ({extra:dice}) {other:words} ,? plus|and {most} ({third:dice}) {last:words}":
          {damage: main + extra + third, missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {mean} ({main:dice}) {type:words}? ,? plus|and {more} ({extra:dice}) {other:words}":
          {damage: main + extra, missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {mean} ({main:dice}) {type:words} ,? or ... , plus {more} ({extra:dice}) {other:words}":
          {damage: main + extra, missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {mean} ({main:dice}) {type:words}? ,? plus {extra} {other:words}":
          {damage: main + extra, missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {mean}? (? {damage:dice} )? {type:words}?": {missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {main} {type:words} plus {more} ({extra:dice}) {other:words}":
          {damage: extra + main, missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: {damage} {type:words}": {missile: sort == "ranged", spare: yes}
      - "^{name:words} ... {sort:melee|ranged} ... attack roll? :? {bonus:signed} ... hit: a? {effect:words}": {missile: sort == "ranged", spare: yes}
      - "^{name:words} ... to hit with spell": {spare: yes}
      - "^... {n:bonus} to hit {left:all}": {skip: cannot be read as an attack}
      - "^... attack roll : {left:all}": {skip: cannot be read as an attack}
      - "^{name:words}": {spare: yes}
      - "must make|succeed {left:all}": &rider {assume: "what calls for a saving throw is left out"}
      - "saving throw : {left:all}": *rider
      - "attack|damage bonus: {n:signed}": {n: 0}  # The description has given these.
      - "damage dice: {n:dice}": {n: 0}

  damage:
    labels: [Damage, Dmg]
    whole: yes
    patterns:
      - "^{mean}? (? {main:dice} )? {type:words}? +|plus {more}? (? {extra:dice} )? {other:words}?": {damage: main + extra}
      - "^{mean} ( {damage:dice} ) {type:words}?"
      - "^{damage:dice} {type:words}?"
      - "^{damage:digits} {type:words}?"

list:
  field: weapons
  rules: skirmish/weapons
  columns: [name, damage, strikes, missile]
  needs: damage
  times: strikes
  by: missile
  unnamed: "{} blow"
  fields:
    bonus: [bonus - to_hit, none]  # What a weapon adds to the monster's to_hit.

fields:
  count: [many, none]
  hd:
    - hd
    - plain_hd: {if: challenge >= 0}
    - "max(0.5, challenge)": hit dice are its challenge rating
  hp_each: hp
  ac: armour
  to_hit:
    - first_bonus
    - attack_bonus
    - none: no attack bonus is given
  damage:
    - first_stated != total_strikes: {skip: the attacks of its Multiattack do not add up}
    - first_damage
    - dice_elsewhere: {skip: "no attack can be read, and it has dice that may be its damage"}
    - 0: {if: first_spare, assume: "no attack deals damage, but in skirmish a hit deals at least 1"}
    - 0: {if: challenge == 0, assume: "it has no attack, but in skirmish a hit deals at least 1"}
    - none: {skip: no attack is given}
  save:
    - "13 - floor((wisdom - 10) / 2)": save is a Wisdom save against 13, with no proficiency
    - none: no save is read, so it is the game's default
  move:
    - 4 * feet: a speed of 30 feet is a move of 120
    - none: no walking speed is given
  morale:
    - none: no morale is given, so it is the game's default
  undead: [dead, none]

where:
  thac0: {ac: 19 - ac, thac0: 19 - to_hit, to_hit: 0}

kinds:
  character: {hp_each: hp, count: none, morale: none}
