/* One object's shared memory: the header (object/word.go, internal/heap/handle.go)
 * and the side table (package sidetable). The fields are narrowed, so that a few
 * references fill an inline count. */

#define MAX_STRONG  2 /* maxInlineStrong */
#define MAX_UNOWNED 3 /* maxInlineUnowned */

/* | strong refs - 1, signed | deiniting | unowned refs + 1 (3 bits) | */
#define DEINITING  8
#define STRONG_ONE 16
#define FRESH      1
#define TABLE_WORD (-32 * STRONG_ONE)

#define EXTRA(w)        ((w) >> 4)
#define UNOWNED(w)      ((w) & 7)
#define IS_DEINITING(w) (((w) & DEINITING) != 0)
#define HAS_TABLE(w)    (EXTRA(w) < -16)
#define CLAIMED(w)      (UNOWNED(w) | DEINITING)

#define SLOW   1
#define CLOSED 4
#define GONE   5
#define IS_CLOSED(t) (((t) & CLOSED) != 0)
#define IS_GONE(t)   ((t) == GONE)

short word = FRESH;
byte headerTags;
bool large;    /* so that its header leaves the heap before its side table does */
bool orphaned; /* its side table is listed in the annex */

/* A side table's count is a signed number and a flag. */
typedef Count { short n; bit flag }
Count strong, unowned, weak;

/* What a function of the Go code returns, in the caller's variable err. */
mtype = { NotLive, Stale, OverRelease, Escaped }

inline tableTryRetain() {
	if
	:: strong.n < 0 || strong.flag -> err = NotLive
	:: else -> strong.n++
	fi
}

inline tableClaim() {
	if
	:: strong.n < 0 && !strong.flag -> strong.n = 0; strong.flag = 1; last = true
	:: else
	fi
}

/* Entry.Release. Unlike the other table operations, it is several steps. */
inline tableRelease() {
	if
	:: atomic { strong.n == 0 && !strong.flag -> usesTable(); strong.flag = 1; last = true; w = 0 } /* a sole owner */
	:: atomic { /* whatever the count is by now */
			usesTable();
			strong.n--;
			w = (strong.n >= 0 -> 0 : strong.n * STRONG_ONE + strong.flag * DEINITING)
		}
	fi;
	if
	:: w == 0
	:: w < 0 && IS_DEINITING(w) -> atomic { strong.n++; err = OverRelease; w = 0 }
	:: else ->
		atomic {
			tableClaim();
			if
			:: bug == TableReleaseSkipsClaim -> last = true
			:: else
			fi;
			err = (!last && EXTRA(w) < -1 -> OverRelease : 0);
			w = 0
		}
	fi
}

inline raise(c) {
	usesTable();
	if
	:: c.n == 0 -> err = Stale
	:: else -> c.n++
	fi
}

inline lower(c) {
	usesTable();
	if
	:: c.n < 1 || c.n == 1 && !c.flag && bug != LowerTakesOwn -> err = OverRelease
	:: else -> c.n--; last = (c.n == 0)
	fi
}

inline dropOwn(c) {
	usesTable();
	if
	:: c.n == 0
	:: else -> c.n--; c.flag = 1; last = (c.n == 0)
	fi
}
