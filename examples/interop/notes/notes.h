/* What the Go library in this directory adds to swiftarc.h. */
#include "swiftarc.h"

/* Stores a strong token that holds a new note's one reference. */
swiftarc_status note_new(const char *title, swiftarc_token *note);

/* Prints the note's title and strong count. */
swiftarc_status note_show(swiftarc_token note);
