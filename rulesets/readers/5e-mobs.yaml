# All that `5e` reads, and the defences and saves that Mobs has a use for.
# docs/importing.md explains each part.

title: Fifth-edition monsters for the game `mobs`
extends: 5e
rules: mobs

read:
  # A save that is listed takes the place of the ability's own modifier. `16 +3 +5` ends in one.
  str: {labels: [Strength, Str, Abilities > Str, Ability Scores > Strength, Stats > 1], quiet: yes,
        patterns: [{"^{score} {own:bonus} {saving:bonus}": {ability: '"str"'}},
                   {"^{score}": {ability: '"str"', saving: &modifier floor((score - 10) / 2), spare: yes}}]}
  dex: {labels: [Dexterity, Dex, Abilities > Dex, Ability Scores > Dexterity, Stats > 2], quiet: yes,
        patterns: [{"^{score} {own:bonus} {saving:bonus}": {ability: '"dex"', agility: own}},
                   {"^{score}": {ability: '"dex"', saving: *modifier, spare: yes, agility: *modifier}}]}
  con: {labels: [Constitution, Con, Abilities > Con, Ability Scores > Constitution, Stats > 3], quiet: yes,
        patterns: [{"^{score} {own:bonus} {saving:bonus}": {ability: '"con"'}},
                   {"^{score}": {ability: '"con"', saving: *modifier, spare: yes}}]}
  int: {labels: [Intelligence, Int, Abilities > Int, Ability Scores > Intelligence, Stats > 4], quiet: yes,
        patterns: [{"^{score} {own:bonus} {saving:bonus}": {ability: '"int"'}},
                   {"^{score}": {ability: '"int"', saving: *modifier, spare: yes}}]}
  save: {
        patterns: [{"^{score} {own:bonus} {saving:bonus}": {ability: '"wis"'}},
                   {"^{score}": {ability: '"wis"', saving: *modifier, spare: yes}}]}
  cha: {labels: [Charisma, Cha, Abilities > Cha, Ability Scores > Charisma, Stats > 6], quiet: yes,
        patterns: [{"^{score} {own:bonus} {saving:bonus}": {ability: '"cha"'}},
                   {"^{score}": {ability: '"cha"', saving: *modifier, spare: yes}}]}

  str save: {labels: [Strength Save], patterns: [{"^{saving:signed}": {ability: '"str"'}}]}
  dex save: {labels: [Dexterity Save], patterns: [{"^{saving:signed}": {ability: '"dex"'}}]}
  con save: {labels: [Constitution Save], patterns: [{"^{saving:signed}": {ability: '"con"'}}]}
  int save: {labels: [Intelligence Save], patterns: [{"^{saving:signed}": {ability: '"int"'}}]}
  wis save: {labels: [Wisdom Save], patterns: [{"^{saving:signed}": {ability: '"wis"'}}]}
  cha save: {labels: [Charisma Save], patterns: [{"^{saving:signed}": {ability: '"cha"'}}]}

  listed saves:
    labels: [Saves, Saving Throws, Proficiencies]
    whole: yes
    worded: yes
    patterns:
      - "^proficiency : skill ... $"
      - "^proficiency : saving throw :"
      - "^none $"
      - "str|strength ;? modifier|value? :? {saving:signed}": {ability: '"str"'}
      - "dex|dexterity ;? modifier|value? :? {saving:signed}": {ability: '"dex"'}
      - "con|constitution ;? modifier|value? :? {saving:signed}": {ability: '"con"'}
      - "int|intelligence ;? modifier|value? :? {saving:signed}": {ability: '"int"'}
      - "wis|wisdom ;? modifier|value? :? {saving:signed}": {ability: '"wis"'}
      - "cha|charisma ;? modifier|value? :? {saving:signed}": {ability: '"cha"'}

  resistances:
    labels: [Damage Resistances, Damage Resistance, DamageResistances, Resistances,
             Resistances and Immunities > Damage Resistances Display]
    whole: yes
    worded: yes
    patterns:
      - "bludgeoning ,? piercing ,? and? slashing damage? from nonmagical attacks|weapons?":
          {resisted: &weapons '"bludgeoning, piercing, slashing"', mundane: *weapons}
      - &silver {"that aren ' t silvered|adamantine": leave out}
      - &made {"not made with silvered|adamantine weapons?": leave out}
      - "{resisted:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder}"
      - "^none $"

  immunities:
    labels: [Damage Immunities, Damage Immunity, DamageImmunities, Immunities,
             Resistances and Immunities > Damage Immunities Display]
    whole: yes
    worded: yes
    patterns:
      - "bludgeoning ,? piercing ,? and? slashing damage? from nonmagical attacks|weapons?":
          {stopped: *weapons, mundane: *weapons}
      - *silver
      - *made
      - "{stopped:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder}"
      - "blinded|charmed|deafened|exhaustion|frightened|grappled|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious":
          {assume: &conditions "no condition is one that it is immune to"}
      - "^none $"

  vulnerabilities:
    labels: [Damage Vulnerabilities, Damage Vulnerability, DamageVulnerabilities, Vulnerabilities,
             Resistances and Immunities > Damage Vulnerabilities Display]
    whole: yes
    worded: yes
    patterns:
      - "{doubled:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder}"
      - "^none $"

  condition immunities:
    labels: [Condition Immunities, ConditionImmunities]
    worded: yes
    patterns: ["^none $", {"^{left:all}": {assume: *conditions}}]

  other_actions:
    patterns:
      - &pack {"^pack tactics . {left:all}": {pack: yes}}
      - &magic {"^magic|angelic|hellish weapons .? {left:all}": {enchanted: yes}}
      - "^pack tactics $": {pack: yes}
      - "^{left:all}": {assume: "of its traits and reactions, only Pack Tactics and magic weapons count"}

  unlabelled:
    labels: ["", Traits]
    quiet: yes
    patterns: [*pack, *magic]

  actions:
    patterns:
      - "^{breath:words} ... exhales ... dc {breath_dc} {stat:dexterity|constitution} saving throw ... ( {breath_damage:dice} ) {breath_type:acid|cold|fire|lightning|necrotic|poison|radiant|thunder} damage on a failed save , or half as much damage? on a successful one .? {left:all}":
          {breath_save: '"dex" if stat == "dexterity" else "con"', assume: "a breath is a spell, and does not recharge"}

list:
  field: multiattack
  columns: [name, damage, strikes, missile]
  needs: damage
  times: strikes
  by: missile
  routine: yes
  unnamed: "{} blow"
  named:
    - "hit : ... {kind:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder}"
    - "{some:dice} + {more:dice}": {kind: '"bludgeoning"', assume: &untyped "damage of no stated type is bludgeoning"}
    - "{some:dice} )? {kind:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder}"
    - "plus|and {about}? (? {some:dice}? )? {second_kind:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder}"
    - "+ {about}? (? {some:dice} )? {second_kind:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder}"
  fields:
    bonus:
      - bonus
      - attack_bonus
      - none: no attack bonus is given
    damage:
      - third: {skip: "an attack deals three sorts of damage, and a weapon has two"}
      - main
      - damage
    type:
      - kind
      - '"bludgeoning"': *untyped
    plus: [{extra: {if: main != 0}}, none]
    plus_type:
      - second_kind: {if: main != 0}
      - none: {if: main != 0, assume: added damage of no stated type is of the weapon's type}
      - none
    magical: [enchanted, none]

gather:
  saves: {name: ability, bonus: saving}
  resists: resisted
  immune: stopped
  vulnerable: doubled
  unless_magical: mundane
  spells: {name: breath, damage: breath_damage, type: breath_type, save: breath_save, dc: breath_dc}

fields:
  hd: none
  hp_each:
    - hp != floor(hp) or hp < 1: {skip: its hit points are not a whole number above 0}
    - hp
  to_hit: none
  damage:  # Nothing is written: these only make sure that no damage is missed.
    - first_stated != total_strikes: {skip: the attacks of its Multiattack do not add up}
    - none: {if: first_damage == first_damage}
    - dice_elsewhere: {skip: "no attack can be read, and it has dice that may be its damage"}
    - none: {if: first_spare, assume: no attack deals damage}
    - none: {if: challenge == 0, assume: it has no attack}
    - none: {skip: no attack is given}
  save: none
  move: none
  undead: none
  morale: none
  dex:
    - agility
    - none: no ability scores are given, so it adds nothing to initiative or saves
  pack_tactics: [pack, none]

where: {thac0: {}}
kinds: {character: {}}
