// The twin of main.go: examples/twin.sh classorstruct

struct Settings { var volume = 5 }
final class SettingsObject { var volume = 5 }

struct Account { var balance = 100 }
final class AccountObject { var balance = 100 }

func ownCopy() {
    print("Bob starts from Ada's settings, and turns his volume from 5 to 9")
    let ada = Settings()
    var bob = ada
    bob.volume = 9
    print("  as a struct: Ada has \(ada.volume), Bob has \(bob.volume)")

    let adas = SettingsObject()
    let bobs = adas
    bobs.volume = 9
    print("  as a class:  Ada has \(adas.volume), Bob has \(bobs.volume) (wrong)")
}

func identity() {
    print("They share an account of 100, and Bob spends 30")
    let ada = Account()
    var bob = ada
    bob.balance -= 30
    print("  as a struct: Ada sees \(ada.balance), Bob sees \(bob.balance) (wrong)")

    let adas = AccountObject()
    let bobs = adas
    bobs.balance -= 30
    print("  as a class:  Ada sees \(adas.balance), Bob sees \(bobs.balance)")
}

final class File {
    deinit { print("  the file closes") }
}

func lastUser() {
    print("They share a file, which must close once")
    var ada: File? = File()
    var bob = ada
    print("  Ada is done")
    ada = nil
    withExtendedLifetime(bob) { print("  Bob is done") }
    bob = nil
}

struct Profile {
    var settings = Settings()
    let account = AccountObject()
}

func mixed() {
    print("Bob copies a struct that holds both, and changes both")
    let ada = Profile()
    var bob = ada
    bob.settings.volume = 9
    bob.account.balance -= 30
    print("  Ada has volume \(ada.settings.volume) and balance \(ada.account.balance)")
}

ownCopy()
identity()
lastUser()
mixed()
