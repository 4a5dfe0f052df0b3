title: The redoubt
rules: savage-battles

sides:
  empire:
    legion: {troops: 10000, battle_die: 1d6, spirit: 1d6}
  rebels:
    militia: {troops: 7000, battle_die: 1d10, spirit: 1d8, bennies: 2, fortified: yes}
