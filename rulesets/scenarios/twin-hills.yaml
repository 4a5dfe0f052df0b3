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
    hastati: {at: l35, facing: 0}
    principes: {at: w33, facing: 0}
    velites: {arm: skirmishers, at: r31, facing: 0}
    equites: {arm: cavalry, at: ae36, facing: 0}
  carthage:
    libyans: {at: x2, facing: 180}
    gauls: {at: o4, facing: 180}
    slingers: {arm: skirmishers, at: r5, facing: 180}
    numidians: {arm: cavalry, at: e1, facing: 180}
