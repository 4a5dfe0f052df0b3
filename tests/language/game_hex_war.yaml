title: The salient
rules: game_hex_war.rules
sides:
  red:
    guards: {attack: 6, defence: 3, q: 1}
    rifles: {attack: 3, defence: 3, r: 1}
  blue:
    garrison: {attack: 4, defence: 2, ground: town}
