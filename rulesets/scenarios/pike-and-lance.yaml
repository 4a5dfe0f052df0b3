title: Pike and lance
rules: book-of-war
battle: {roll_weather: yes}

sides:
  town:
    pikemen: {count: 10, armour: 4, attacks: 2, keywords: [pikes], position: 6}
    archers: {count: 8, armour: 4, rate: 2, range: 15}
  baron:
    knights: {count: 4, armour: 6, health: 2, attacks: 2, keywords: [mounted, led], position: 30}
    goblins: {count: 7, armour: 4, move: 9, alignment: chaotic, keywords: [light_shy], position: 27}
