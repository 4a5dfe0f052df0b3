title: Connect Four
rules: connect-four.rules
sides:
  red: {}
  yellow: {}
