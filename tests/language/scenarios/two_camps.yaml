rules: ../examples_start_from_a_scenario.rules
sides:
  red:
    gold: 5
    Old Guard: {figures: 9}
  blue:
    gold: 0
    levy: {}
