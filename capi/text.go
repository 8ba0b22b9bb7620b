package capi

/*
#include <pthread.h>
#include <stdlib.h>

// A key, not a thread-local buffer: a Go library's thread-local storage must fit
// in the little static room that the loader keeps for dlopen.
static pthread_key_t message_key;
static int has_key;

static void make_key(void) { has_key = pthread_key_create(&message_key, free) == 0; }

static char *get_message(void) {
	char *message = has_key ? pthread_getspecific(message_key) : NULL;
	return message ? message : (char *)"";
}

// set_message takes over message.
static void set_message(char *message) {
	char *old = has_key ? pthread_getspecific(message_key) : NULL;
	free(has_key && pthread_setspecific(message_key, message) == 0 ? old : message);
}
*/
import "C"

import (
	"strings"
	"sync"
)

func init() { C.make_key() }

// setLastError sets the calling thread's message. That is the thread of the C
// caller, because Go keeps a call from C on its thread until it returns.
func setLastError(message string) {
	message = strings.ReplaceAll(message, "\x00", `\x00`) // C would stop reading there
	C.set_message(C.CString(strings.ToValidUTF8(message, "\uFFFD")))
}

func lastError() *C.char { return C.get_message() }

var interned = struct {
	sync.Mutex
	texts map[string]*C.char
}{texts: map[string]*C.char{}}

// intern returns text as a C string that is never freed. It is for the names of
// types and statuses, of which a program has a fixed number.
func intern(text string) *C.char {
	interned.Lock()
	defer interned.Unlock()
	if interned.texts[text] == nil {
		interned.texts[text] = C.CString(text)
	}
	return interned.texts[text]
}
