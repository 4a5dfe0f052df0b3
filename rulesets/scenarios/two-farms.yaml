title: Two farms
rules: command-cards

key: {w: {ground: woods}, h: {ground: hill}, "~": {ground: water}, T: {ground: town}}
map: |
  . . . . . . . . . . . . .
   . w . . . . . . . . . . -
  . . . . . . . h h . . w .
   . . . T . . . . . . . . -
  w . . . . . . . . . . . w
   . . . . . . . . T . . . -
  . w . . h h . . . . . . .
   . . . . . . . . . . w . -
  . . . . . . . . . . . . .

troops:
  scout left: {section: left, orders: 1}
  scout right: {section: right, orders: 1}
  probe left: {section: left, orders: 2}
  probe centre: {section: centre, orders: 2}
  probe right: {section: right, orders: 2}
  storm left: {section: left, orders: 3}
  storm centre: {section: centre, orders: 3}
  storm right: {section: right, orders: 3}
  forward: {section: anywhere, orders: 4}
battle:
  deck: [scout left, scout right, probe left, probe left, probe centre, probe centre, probe centre,
         probe right, probe right, storm left, storm left, storm centre, storm centre, storm centre,
         storm right, storm right, forward, forward]

sides:
  red:
    home_row: 1
    chasseurs: {arm: cavalry, at: b1}
    voltigeurs: {at: d2}
    battery: {arm: artillery, at: g1}
    grenadiers: {at: f2}
    fusiliers: {at: j2}
    lancers: {arm: cavalry, at: l1}
  blue:
    home_row: 9
    hussars: {arm: cavalry, at: l9}
    rifles: {at: i8}
    cannon: {arm: artillery, at: g9}
    guards: {at: g8}
    highlanders: {at: c8}
    dragoons: {arm: cavalry, at: b9}
