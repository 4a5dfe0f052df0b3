title: The outpost
rules: buckets

troops:
  rifle:  {range: 24, attacks: 2, skill: 3, strength: 4, ap: 1, reroll_ones: yes, sustained: 1}
  cannon: {range: 36, attacks: 1d3, skill: 4, strength: 8, ap: 2, damage: 1d3}
  knife:  {attacks: 3, skill: 3, strength: 4}
  axe:    {attacks: 3, skill: 3, strength: 5, ap: 1}

sides:
  blue:
    troopers:
      count: 5
      toughness: 4
      save: 3
      wounds: 2
      weapons: [{like: rifle, bearers: 4}, {like: cannon, bearers: 1}, knife]
  green:
    brutes: {count: 6, toughness: 5, save: 4, wounds: 2, position: 30, weapons: [axe]}
