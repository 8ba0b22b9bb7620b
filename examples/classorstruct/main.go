// Classorstruct shows how to choose between the two, by the bug that each wrong choice makes.
//
// Ask what a copy should mean. If two holders should each have their own, as with
// settings, a date or a point, use a struct. As a class, one holder's change would reach
// the other unannounced. If they should see each other's changes, as with an account or a
// connection, the thing has an identity, and you need a class. As a struct, an update
// would go to a copy and be lost.
//
// Then ask whether something must happen when the last user is done. Only a class has
// both many users and a deinit. The price is that classes can form cycles, and that
// threads which share one need a lock. So start with a struct, and change to a class when
// you need identity or a deinit.
//
// A struct is only as much a value as its fields are: its copies share each object that it
// refers to. Cost is the last question, and the lesson "costs" measures it. A struct that
// is dear to copy can stay a value by keeping its fields in a copy-on-write box.
//
//	go run ./examples/classorstruct
package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/examples/probe"
	"github.com/swiftarc/swiftarc/refs"
)

// In Go one type serves as both: Settings is the struct, and refs.Strong[Settings] the class.
type (
	Settings struct{ volume int }
	Account  struct{ balance int }
)

func ownCopy() {
	fmt.Println("Bob starts from Ada's settings, and turns his volume from 5 to 9")
	ada := Settings{5}
	bob := ada
	bob.volume = 9
	fmt.Printf("  as a struct: Ada has %d, Bob has %d\n", ada.volume, bob.volume)

	adas := refs.New(Settings{5})
	defer adas.Release()
	bobs := adas.Retain()
	defer bobs.Release()
	bobs.Get().volume = 9
	fmt.Printf("  as a class:  Ada has %d, Bob has %d (wrong)\n", adas.Get().volume, bobs.Get().volume)
}

func identity() {
	fmt.Println("They share an account of 100, and Bob spends 30")
	ada := Account{100}
	bob := ada
	bob.balance -= 30
	fmt.Printf("  as a struct: Ada sees %d, Bob sees %d (wrong)\n", ada.balance, bob.balance)

	adas := refs.New(Account{100})
	defer adas.Release()
	bobs := adas.Retain()
	defer bobs.Release()
	bobs.Get().balance -= 30
	fmt.Printf("  as a class:  Ada sees %d, Bob sees %d\n", adas.Get().balance, bobs.Get().balance)
}

type File struct{}

func (*File) Deinit() { fmt.Println("  the file closes") }

func lastUser() {
	fmt.Println("They share a file, which must close once")
	ada := refs.New(File{})
	bob := ada.Retain()
	fmt.Println("  Ada is done")
	ada.Release()
	fmt.Println("  Bob is done")
	bob.Release()
}

// A Profile is a struct with a field of each kind.
type Profile struct {
	settings Settings
	account  refs.Strong[Account]
}

func mixed() {
	fmt.Println("Bob copies a struct that holds both, and changes both")
	ada := Profile{Settings{5}, refs.New(Account{100})}
	defer refs.Destroy(&ada)
	bob := refs.Copy(&ada)
	defer refs.Destroy(&bob)
	bob.settings.volume = 9
	bob.account.Get().balance -= 30
	fmt.Printf("  Ada has volume %d and balance %d\n", ada.settings.volume, ada.account.Get().balance)
}

func main() {
	ownCopy()
	identity()
	lastUser()
	mixed()

	probe.OnlyInGo()
	fmt.Println("A cow.Box is copied like a class, and changes like a struct")
	ada := cow.NewBox(Settings{5})
	defer ada.Release()
	bob := ada.Copy()
	defer bob.Release()
	fmt.Println("  after the copy, one box:", ada.ID() == bob.ID())
	bob.Mutable().volume = 9
	fmt.Printf("  after the change, Ada has %d, Bob has %d\n", ada.Get().volume, bob.Get().volume)
}
