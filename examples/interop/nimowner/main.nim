{.push importc, cdecl, header: "notes.h".}
proc note_new(title: cstring, note: ptr uint64): int32
proc note_show(note: uint64): int32
proc swiftarc_retain(token: uint64): int32
proc swiftarc_release(token: uint64): int32
{.pop.}

proc check(status: int32) =
  doAssert status == 0, "swiftarc status " & $status

type Note = object
  ## Owns one strong reference to a Go object. A move leaves the token 0.
  token: uint64

proc `=destroy`(note: Note) =
  if note.token != 0:
    echo "  Nim: =destroy releases"
    check swiftarc_release(note.token)

proc `=copy`(target: var Note, source: Note) =
  # Retain before releasing, in case both hold the same object.
  let token = source.token
  if token != 0:
    echo "  Nim: =copy retains"
    check swiftarc_retain(token)
  `=destroy`(target)
  target.token = token

proc newNote(title: string): Note =
  check note_new(title.cstring, addr result.token)

proc show(note: Note) =
  check note_show(note.token)

proc lesson() =
  echo "one variable, lent to a proc: no hook runs"
  let note = newNote("milk")
  show note

  var shelf: seq[Note]
  echo "stored, and used again afterwards: a copy"
  shelf.add note
  show note

  echo "stored at its last use: a move"
  shelf.add note
  show shelf[1]

  echo "one of the two is overwritten"
  shelf[0] = newNote("eggs")
  show shelf[1]

  echo "end of scope"

lesson()
