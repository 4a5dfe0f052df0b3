title: Three fords
rules: command-cards

key: {w: {ground: woods}, h: {ground: hill}, "~": {ground: water}, f: {ground: ford}}
map: |
  . . . . . . . . . . . . .
   . . . . w . . . . h . . -
  . h . . . . . . . . . . .
   . . . . . . . w . . . . -
  ~ f f ~ ~ f f f ~ ~ f f ~
   . . . . w . . . . . . . -
  . . . . . . . . . . . h .
   . . h . . . . w . . . . -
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
  north:
    home_row: 1
    volunteers: {at: c2}
    howitzers: {arm: artillery, at: b3}
    regulars: {at: f2}
    marines: {at: g2}
    troopers: {arm: cavalry, at: h1}
    sharpshooters: {at: k2}
  south:
    home_row: 9
    militia: {at: j8}
    napoleons: {arm: artillery, at: l7}
    veterans: {at: g8}
    zouaves: {at: f8}
    raiders: {arm: cavalry, at: f9}
    pickets: {at: b8}
