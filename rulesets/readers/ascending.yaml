# All that `classic` reads, but for armour class. docs/importing.md explains each part.

title: Old-school monsters with ascending armour class
extends: classic

read:
  ac:
    patterns:
      - "^{down:signed} [|( {up} ]|)": {if: down < up and down + up == 19}
      - "^{down:signed} [ {up} ]": {if: down < up}
      - "^{up} [|/ {down:signed} ]?": {if: down + up == 19 or down + up == 20}
      - "^{up}"
      - ", touch|flat {left}": leave out
      - "^can always be hit": {always: 0, assume: "it can always be hit, so its armour class is 0"}

  challenge:
    labels: [CR, Challenge, Challenge Rating]
    patterns: ["^{challenge:fraction}"]

fields:
  ac:
    - up < 7: {skip: "its armour class looks descending; try --as classic"}
    - up
    - always

doubts:
  - up < 10: its armour class is worse than no armour
  - challenge >= 0: it has a challenge rating, so it may be for the fifth edition
