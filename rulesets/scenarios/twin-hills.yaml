title: Twin hills
rules: one-hour

map: 36 by 36
places:
  f15-l22: {ground: hill}
  y15-ae22: {ground: hill}
  q16-t21: {ground: woods}
battle: {objectives: [i18, ab19]}

sides:
  rome:
    hastati: {at: i33, facing: 0}
    principes: {at: y33, facing: 0}
    velites: {arm: skirmishers, at: r33, facing: 0}
    equites: {arm: cavalry, at: af35, facing: 0}
  carthage:
    libyans: {at: ab4, facing: 180}
    gauls: {at: l4, facing: 180}
    slingers: {arm: skirmishers, at: s4, facing: 180}
    numidians: {arm: cavalry, at: e2, facing: 180}
