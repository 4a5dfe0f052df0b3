title: Two banners
rules: game_cards.rules
sides:
  red:
    archers: {range: 3}
  blue:
    deck: [charge, charge, feint]
    knights: {step: 4, tactic: charge}
