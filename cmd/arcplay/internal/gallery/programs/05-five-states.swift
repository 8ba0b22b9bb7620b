// Lifecycle: The five states
// Each kind of reference ends one stage. Step by event to see Deiniting.

class Photo {
    deinit { print("deinit") }
}

var strongly: Photo? = Photo()
unowned var unownedly = strongly
weak var weakly = strongly

strongly = nil   // Deiniting, then Deinited
unownedly = nil  // Freed
weakly = nil     // Dead
