/* The cycle collector: mutators load, store, retain and release in any graph of a few
 * objects with one slot each, while collections run. Whatever they do:
 *
 *   - no object is condemned while a mutator holds it or a spared object refers to it,
 *     and no load hands out a condemned one;
 *   - a weak load fails only if its object is condemned or past Live;
 *   - the search waits for no mutator, and each fails its swaps at most once;
 *   - each Deinit runs once, and only when no member of its group is Live;
 *   - no count goes below zero, none is left when a teardown ends, and nothing waits
 *     for ever;
 *   - once the mutators have released everything, one more collection frees the rest.
 *
 * Each change of a count is one step here. The model in object/model checks that. */

/* The size of the search comes from the environment, so one verifier serves for all.
 * "local" tells spin that reading one of these constants cannot race. */
#define parameter(name) c_code { now.name = getenv(#name) ? atoi(getenv(#name)) : 0; }

local byte objects; /* at most MAX_OBJECTS */
local byte mutators;
byte moves; /* how many loads and stores they may make between them */
local byte collections; /* that run beside them: less than MAX_PASSES */
byte unlisted; /* how many of those may leave an object out, as if it were new or old */
local byte bug; /* 0, or one of these to plant */

#define SwapDoesNotTouch        1
#define LoadDoesNotTouch        2
#define LoadDoesNotLockSlot     3
#define LoadDoesNotAskFirst     4
#define LoadAsksOnlyFirst       5
#define LoadIgnoresRefusal      6
#define LoadDoesNotReadState    7
#define LoadReadsStateFirst     8
#define RefusedLoadUndoes       9
#define WatchStartsLate         10
#define WatchEndsEarly          11
#define CountsBeforeEdges       12
#define TouchSparesOneNode      13
#define SealsOverPending        14
#define CondemnKeepsSurplus     15
#define DeinitsOneByOne         16
#define KeepsCutEdges           17
/* A refused load takes its count back, and the collector waits for that only for a time. */
#define CollectorGivesUpWaiting 18

#define MAX_OBJECTS 3
#define MAX_PASSES  3
#define NONE        3 /* no object, or no pass */

#define BIT(n)      (1 << (n))
#define HAS(set, n) (((set) >> (n)) & 1)
#define each(n)     for (n : 0 .. objects - 1)

/* pick sets n to any object for which ok holds. */
#define pick(n, ok) \
	if \
	:: objects > 0 && ok(0) -> n = 0 \
	:: objects > 1 && ok(1) -> n = 1 \
	:: objects > 2 && ok(2) -> n = 2 \
	fi

#define ANY(n) true

/* The heap. Sets of objects are bits. */
byte count[MAX_OBJECTS]; /* strong references */
byte slot[MAX_OBJECTS];
byte loading;            /* the slots that a load has locked */
byte live;

/* seam.Watch, and each pass's watch. A mutator may call one after its pass is over. */
byte watch = NONE;
byte listed[MAX_PASSES], touched[MAX_PASSES], pending[MAX_PASSES], spared[MAX_PASSES];
byte sealed, over;       /* sets of passes */
bool searching;

/* What the checks know. */
byte held[MAX_OBJECTS];  /* references in variables */
byte doomed;             /* not spared by a sealed watch */
byte deinited, finished;

#include "runtime.pml"
#include "collector.pml"

#define MINE(n)     (mine[n] > 0)
#define BORROWED(n) (MINE(n) || dying == n)

#define move(n, ok) if :: moves > 0 && (ok(0) || ok(1) || ok(2)) -> moves--; pick(n, ok) fi

inline keep() {
	if
	:: got != NONE -> mine[got]++
	:: else
	fi;
	got = NONE; owner = 0; value = NONE
}

/* While dying is set, the mutator is in that object's Deinit, and may use its slot. */
proctype mutator(byte got) {
	byte mine[MAX_OBJECTS];
	byte owner, value = NONE, dying = NONE, pass;
	bool ok;

	atomic { keep() }
	do
	:: atomic { move(owner, BORROWED) }; atomicLoad(owner); atomic { keep() }

	:: atomic { move(owner, ANY) }; acquire(owner); atomic { keep() }

	:: atomic {
			move(owner, BORROWED);
			if
			:: skip /* stores nothing */
			:: pick(value, MINE); mine[value]-- /* even its last reference to the owner */
			:: pick(value, MINE); count[value]++; held[value]++ /* Strong.Retain */
			fi
		}
		swap(owner, value);
		atomic { keep() }

	:: atomic { dying == NONE && (MINE(0) || MINE(1) || MINE(2)) -> pick(got, MINE); mine[got]--; release() }

	:: dying != NONE -> releaseField(dying)

	:: dying == NONE && !MINE(0) && !MINE(1) && !MINE(2) -> break
	od
}

/* Every graph in which each object has a reference, and each mutator at most one. */
init {
	byte n, target, first[2];
	atomic {
		parameter(objects); parameter(mutators); parameter(moves); parameter(collections);
		parameter(unlisted); parameter(bug);
		assert(objects <= MAX_OBJECTS && mutators <= 2 && collections < MAX_PASSES);
		each(n) {
			live = live | BIT(n);
			if
			:: slot[n] = NONE
			:: pick(target, ANY); slot[n] = target; count[target]++
			fi
		}
		/* Objects and mutators are alike, so the first holds object 0 if any does. */
		first[0] = NONE; first[1] = NONE;
		if
		:: skip
		:: first[0] = 0
		:: mutators == 2 -> first[0] = 0; first[1] = 0
		:: mutators == 2 -> first[0] = 0; first[1] = 1
		fi;
		for (n : 0 .. mutators - 1) {
			if
			:: first[n] != NONE -> count[first[n]]++; held[first[n]]++
			:: else
			fi
		}
		each(n) {
			if
			:: count[n] == 0 -> goto done
			:: else
			fi
		}
		for (n : 0 .. mutators - 1) { run mutator(first[n]) }
		for (n : 0 .. collections - 1) { run collector(n) }
		n = 0; target = 0; first[0] = 0; first[1] = 0
	}
	atomic {
		timeout;
		assert(_nr_pr == 1);
		for (n : 0 .. MAX_PASSES - 1) { listed[n] = 0; touched[n] = 0; pending[n] = 0; spared[n] = 0 }
		sealed = 0; over = 0; moves = 0; unlisted = 0;
		run collector(0)
	}
	timeout;
	assert(_nr_pr == 1 && finished == BIT(objects) - 1);
done:
}
