package main

import (
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

// An App shows photos, one screen at a time.
type App struct {
	recent cow.Array[refs.Strong[Thumbnail]] // for a menu of the last five photos
}

type Thumbnail struct{ Name string }

type Photo struct{ Pixels [4096]byte }

type Screen struct {
	photo   refs.Strong[Photo]
	toolbar refs.Strong[Toolbar]
}

// A Toolbar's buttons act on its screen.
type Toolbar struct{ screen refs.Strong[Screen] }

// View opens a photo on a new screen, and closes the screen again.
func (a *App) View(name string) {
	screen := refs.New(Screen{photo: refs.New(Photo{})})
	defer screen.Release()
	screen.Get().toolbar.Set(refs.New(Toolbar{screen.Retain()}))
	a.recent.Append(refs.New(Thumbnail{name}))
}
