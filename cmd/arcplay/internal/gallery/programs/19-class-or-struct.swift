// Class or struct: Who sees a change
// Two players share one team, and each has settings of their own.

struct Settings {  // try: class
    var volume = 5
}

class Team {       // try: struct
    var score = 0
}

struct Player {
    var settings: Settings
    var team: Team
}

var ada = Player(settings: Settings(), team: Team())
var bob = ada
bob.settings.volume = 9
bob.team.score += 1
print("Ada's volume:", ada.settings.volume)
print("Ada's score:", ada.team.score)
