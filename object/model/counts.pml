/* The count protocol: goroutines share one object, and each does whatever it likes
 * with the references that it holds, then releases them all.
 *
 * Whatever they do, misuse included:
 *   - Deinit starts at most once, the storage is freed at most once and only after
 *     Deinit, and the side table and the cell are each freed at most once and only
 *     after the storage;
 *   - an inline count passes its limit by no more than one for each goroutine.
 *
 * As long as there has been no misuse:
 *   - nothing faults;
 *   - Deinit starts only when no strong reference is held, the storage goes only when
 *     no unowned one is, and the side table only when no weak one is;
 *   - a load succeeds only before Deinit, and fails only when no strong reference is held;
 *   - nothing writes to a freed header or uses a freed side table;
 *   - in the end everything is freed, and every stray add has been undone. */

/* The size of the search comes from the environment, so one verifier serves for all.
 * "local" tells spin that reading one of these constants cannot race. */
#define parameter(name) c_code { now.name = getenv(#name) ? atoi(getenv(#name)) : 0; }

local byte goroutines;
byte moves; /* how many references they may make between them; Deinit may make one more */
byte misuses; /* how many operations may use a reference that is not held */
byte staleRetains; /* how many more may, if they are strong retains */
local byte bug; /* 0, or one of these to plant */

#define ReleaseSkipsClaim       1
#define TableReleaseSkipsClaim  2
#define UndoComesLast           3
#define LoadChecksThenAdds      4
#define MigrateStores           5
#define MigrateForgetsDeiniting 6
#define RetagIgnoresClosed      7
#define RetainNeverMigrates     8
#define DropsOwnBeforeClosing   9
#define LowerTakesOwn           10
#define MigrateMissesDeinited   11
#define UnownedFreesTheFreed    12
#define ClaimLeavesNoCount      13
#define OrphanIsListedLate      14
#define SoleOwnerStoresClaim    15

#include "word.pml"

/* What the checks know. A reference is held from the end of the operation that makes
 * it to the start of the one that releases it. */
byte strongsHeld, unownedsHeld, weaksHeld;
byte deinits, storagesFreed, tablesFreed, cellsFreed;
bool deinitOver, misused;

#define expect(ok) assert(misused || (ok))

inline writesHeader() { expect(storagesFreed == 0) }
inline usesTable()    { expect(tablesFreed == 0) }

inline add(delta) {
	writesHeader();
	word = word + (delta);
	assert(EXTRA(word) < MAX_STRONG + goroutines)
}

inline storageFreed() {
	storagesFreed++;
	assert(storagesFreed == 1 && deinitOver);
	expect(unownedsHeld == 0)
}

inline tableFreed() {
	tablesFreed++;
	assert(tablesFreed == 1 && storagesFreed == 1);
	expect(weaksHeld == 0)
}

inline cellFreed() {
	cellsFreed++;
	assert(cellsFreed == 1 && storagesFreed == 1)
}

#include "operations.pml"

/* start begins an operation that borrows a reference, and give one that consumes it.
 * Either may instead use a stale copy of a handle. */
inline misuse(exists) { misuses > 0 && (exists) -> misuses--; misused = true }

inline start(held, exists) {
	atomic {
		if
		:: (held) && inDeinit && deinitMoves > 0 -> deinitMoves--
		:: (held) && !inDeinit && moves > 0 -> moves--
		:: misuse(exists)
		fi
	}
}

inline give(mine, all, exists) {
	atomic {
		if
		:: mine > 0 -> mine--; all--
		:: misuse(exists)
		fi
	}
}

inline gain(mine, all) {
	if
	:: !err -> mine++; all++
	:: else
	fi
}

inline forget() { tags = 0; after = 0; err = 0; last = false }

#define HAS_STRONG (strongs > 0 || inDeinit)

byte deinitMoves = 1;

proctype goroutine(byte strongs, unowneds, weaks) {
	bool inDeinit;
	byte tags;
	short w, after;
	mtype err;
	bool last, closed, won, wasDeiniting, hasTable, lateUndo;

	do
	:: if
		:: start(HAS_STRONG, true)
		:: atomic { staleRetains > 0 -> staleRetains--; misused = true }
		fi;
		if
		:: strongRetain()
		:: atomicLoad()
		fi;
		atomic { expect(!err); gain(strongs, strongsHeld); forget() }

	:: start(unowneds > 0 || weaks > 0, true); /* Unowned.Load and Weak.Load */
		find();
		tryRetain();
		atomic {
			expect(err && (strongsHeld == 0 || deinits > 0) || !err && deinits == 0);
			gain(strongs, strongsHeld);
			forget()
		}

	:: start(HAS_STRONG || unowneds > 0, true); /* Strong.Unowned and Unowned.Retain */
		find();
		retainUnowned();
		atomic { expect(!err); gain(unowneds, unownedsHeld); forget() }

	:: start(HAS_STRONG || weaks > 0, true); /* Strong.Weak and Weak.Retain */
		find();
		retainWeak();
		atomic {
			expect(!err && !inDeinit || err == NotLive && deinits + (strongsHeld == 0) > 0);
			gain(weaks, weaksHeld);
			forget()
		}

	:: give(strongs, strongsHeld, true);
		if
		:: strongRelease()
		:: fieldRelease()
		fi;
		atomic {
			expect(!err);
			if
			:: last ->
				deinits++;
				assert(deinits == 1);
				expect(strongsHeld == 0);
				inDeinit = true
			:: else
			fi;
			forget()
		}

	:: if
		:: atomic { inDeinit && strongs == 0 -> inDeinit = false; deinitOver = true; deinitMoves = 0 }; finishDeinit()
		:: give(unowneds, unownedsHeld, true); dropUnowned()
		fi;
		if
		:: last -> last = false; freeStorage()
		:: else
		fi;
		atomic { expect(!err); forget() }

	:: give(weaks, weaksHeld, HAS_TABLE(word));
		dropWeak();
		atomic { expect(!err); forget() }

	:: !inDeinit && strongs + unowneds + weaks == 0 -> break
	od
}

/* The first goroutine starts with a strong reference, and each other with one of any kind. */
init {
	atomic {
		parameter(goroutines); parameter(moves); parameter(misuses);
		parameter(staleRetains); parameter(bug);
		byte s, u, k;
		select(s : 1 .. goroutines);
		byte rest = goroutines - s;
		select(u : 0 .. rest);
		k = rest - u;
		rest = 0;
		strongsHeld = s; unownedsHeld = u; weaksHeld = k;
		if
		:: k == 0 && s <= MAX_STRONG && u < MAX_UNOWNED -> word = (s - 1) * STRONG_ONE + u + 1
		:: else -> word = TABLE_WORD; headerTags = SLOW; strong.n = s - 1; unowned.n = u + 1; weak.n = k + 1
		fi;
		do
		:: s > 0 -> s--; run goroutine(1, 0, 0)
		:: s == 0 && u > 0 -> u--; run goroutine(0, 1, 0)
		:: s == 0 && u == 0 && k > 0 -> k--; run goroutine(0, 0, 1)
		:: else -> break
		od
	}
	timeout;
	assert(_nr_pr == 1);
	expect(deinits == 1 && storagesFreed == 1);
	expect(cellsFreed == 1 && !orphaned);
	expect(word == TABLE_WORD && tablesFreed == 1 || word == DEINITING || word == (FRESH | DEINITING))
}
