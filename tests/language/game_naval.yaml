title: Off the point
rules: game_naval.rules
battle: {wind: gale}
sides:
  red:
    powder: 60
    hawk: {guns: 6}
    torch: {kind: fireship}
  blue:
    flagship: gull
    gull: {guns: 5, crew: 3d6}
    tern: {guns: 3}
