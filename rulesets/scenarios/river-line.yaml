title: The river line
rules: one-hour

map: 36 by 36
places:
  a18-aj19: {ground: water}
  g18-l19: {ground: ford}
  y18-ad19: {ground: ford}
  p8-u12: {ground: woods}
  p25-u29: {ground: woods}
battle: {objectives: [i18, ab19]}

sides:
  greeks:
    hoplites: {at: j34, facing: 0}
    spartans: {at: ab35, facing: 0}
    cretans: {arm: archers, at: n36, facing: 0}
    thessalians: {arm: cavalry, at: ad36, facing: 0}
  persians:
    immortals: {at: y4, facing: 180}
    medes: {at: h2, facing: 180}
    scythians: {arm: archers, at: w2, facing: 180}
    bactrians: {arm: cavalry, at: i1, facing: 180}
