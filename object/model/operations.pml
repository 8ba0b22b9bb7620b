/* The functions of package object, under their Go names. Each statement or atomic
 * block makes one access to shared memory, with two exceptions that lose no behaviour:
 *
 *   - A compare-and-swap loop whose choice depends only on the word that it swaps is
 *     one step, because its failed rounds change nothing.
 *   - Seeing a side table and the first access to it are one step, because a word
 *     never leaves that form.
 *
 * The shortcuts for a side table, in fast.go and weak.go, make the same accesses as the
 * general paths that are here, and fall back on those having changed nothing.
 *
 * tags is instance.tags: the header's tags as find saw them. */

#define INLINE (!HAS_TABLE(word))
#define INLINE_LIVE (INLINE && EXTRA(word) >= 0 && !IS_DEINITING(word))
#define FULL (EXTRA(word) + 1 >= MAX_STRONG)

inline find() { tags = headerTags }

/* ---- migrate.go ---- */

/* With tryMigrate. The new table is private until the swap, so it is filled in that step. */
inline migrate() {
	do
	:: w = word;
		if
		:: HAS_TABLE(w) -> w = 0; break
		:: else
		fi;
		closed = IS_CLOSED(headerTags);
		atomic {
			if
			:: word == w || bug == MigrateStores && INLINE ->
				writesHeader();
				strong.n = EXTRA(w);
				strong.flag = closed || IS_DEINITING(w) && bug != MigrateForgetsDeiniting;
				unowned.n = UNOWNED(w);
				unowned.flag = closed;
				weak.n = 1;
				word = TABLE_WORD;
				won = true;
				wasDeiniting = IS_DEINITING(w) && !closed
			:: else
			fi;
			w = 0; closed = false
		}
		if
		:: won ->
			if
			:: wasDeiniting && IS_CLOSED(headerTags) && bug != MigrateMissesDeinited ->
				if
				:: atomic { unowned.n > 0 -> unowned.n++ };
					atomic { dropOwn(unowned); expect(!last); last = false }
				:: else
				fi
			:: else
			fi;
			atomic { /* retag */
				if
				:: !IS_CLOSED(headerTags) || bug == RetagIgnoresClosed -> headerTags = headerTags | SLOW
				:: else
				fi;
				won = false; wasDeiniting = false
			}
			break
		:: else
		fi
	od
}

inline retainWeak() {
	if
	:: IS_CLOSED(tags) -> err = NotLive
	:: atomic { tags == 0 && INLINE_LIVE -> /* weakTo's shortcut: the table starts with the reference */
			writesHeader();
			strong.n = EXTRA(word); unowned.n = UNOWNED(word); weak.n = 2;
			word = TABLE_WORD
		};
		atomic { headerTags = (IS_CLOSED(headerTags) -> headerTags : headerTags | SLOW) }
	:: !IS_CLOSED(tags) ->
		if
		:: HAS_TABLE(word)
		:: atomic { INLINE && IS_DEINITING(word) -> err = NotLive }
		:: else -> migrate()
		fi;
		if
		:: !err -> err = (strong.flag -> NotLive : 0)
		:: else
		fi;
		if
		:: !err -> atomic { raise(weak) }
		:: else
		fi
	fi
}

/* ---- counts.go ---- */

inline retain() {
	if
	:: IS_CLOSED(tags) -> err = Stale
	:: else ->
		do
		:: atomic { HAS_TABLE(word) -> usesTable(); strong.n++ }; break
		:: INLINE && FULL -> migrate()
		:: atomic { INLINE && !FULL -> add(STRONG_ONE) }; break
		od
	fi
}

inline tryRetain() {
	if
	:: IS_CLOSED(tags) -> err = NotLive
	:: else ->
		do
		:: atomic { HAS_TABLE(word) -> usesTable(); tableTryRetain() }; break
		:: atomic { INLINE && !INLINE_LIVE -> err = NotLive }; break
		:: INLINE_LIVE && FULL -> migrate()
		:: atomic { INLINE_LIVE && !FULL -> add(STRONG_ONE) }; break
		:: bug == LoadChecksThenAdds && INLINE_LIVE -> atomic { add(STRONG_ONE) }; break
		od
	fi
}

inline release() {
	if
	:: IS_CLOSED(tags) -> err = Stale
	:: else ->
		if
		:: HAS_TABLE(word) -> tableRelease()
		:: atomic { INLINE && EXTRA(word) >= 1 -> add(-STRONG_ONE) }
		:: atomic { INLINE && EXTRA(word) < 1 && !INLINE_LIVE -> err = OverRelease }
		:: atomic { INLINE_LIVE && EXTRA(word) == 0 -> writesHeader(); word = CLAIMED(word); last = true }
		fi
	fi
}

inline claimAbandoned() {
	if
	:: HAS_TABLE(word) -> tableClaim()
	:: INLINE && EXTRA(word) < 0 && !IS_DEINITING(word) ->
		writesHeader();
		word = (bug == ClaimLeavesNoCount -> word | DEINITING : CLAIMED(word));
		last = true
	:: else
	fi
}

inline retainUnowned() {
	if
	:: IS_GONE(tags) -> err = Stale
	:: else ->
		do
		:: atomic { HAS_TABLE(word) -> raise(unowned) }; break
		:: atomic { INLINE && UNOWNED(word) == 0 -> err = Stale }; break
		:: INLINE && UNOWNED(word) == MAX_UNOWNED -> migrate()
		:: atomic { INLINE && UNOWNED(word) > 0 && UNOWNED(word) < MAX_UNOWNED -> add(1) }; break
		od
	fi
}

inline releaseUnowned() {
	if
	:: IS_GONE(tags) -> err = Stale
	:: else ->
		do
		:: atomic { HAS_TABLE(word) -> lower(unowned) }; break
		:: atomic { INLINE && UNOWNED(word) == 0 -> err = OverRelease }; break
		:: atomic { INLINE && UNOWNED(word) > 1 -> add(-1) }; break
		:: atomic { INLINE && UNOWNED(word) == 1 -> w = word };
			if
			:: atomic { !IS_CLOSED(headerTags) -> err = OverRelease; w = 0 }; break
			:: else
			fi;
			if
			:: atomic { word == w -> add(-1); last = true; w = 0 }; break
			:: atomic { word != w -> w = 0 }
			fi
		od
	fi
}

inline dropOwnUnowned() {
	atomic {
		if
		:: HAS_TABLE(word) -> dropOwn(unowned)
		:: INLINE && UNOWNED(word) > 0 -> add(-1); last = (UNOWNED(word) == 0)
		:: else
		fi
	}
}

/* ---- strong.go ---- */

/* Strong.Retain, with settleRetain. */
inline strongRetain() {
	if
	:: headerTags == 0 ->
		atomic {
			add(STRONG_ONE);
			after = (EXTRA(word) >= 0 && (EXTRA(word) < MAX_STRONG || bug == RetainNeverMigrates) -> 0 : word)
		}
		if
		:: after == 0
		:: else ->
			find();
			if
			:: IS_CLOSED(tags) || after < 0 && !HAS_TABLE(after) -> err = Stale
			:: !IS_CLOSED(tags) && HAS_TABLE(after) ->
				atomic { add(-STRONG_ONE) };
				atomic { usesTable(); strong.n++ }
			:: else -> migrate()
			fi
		fi
	:: else -> find(); retain()
	fi
}

/* Strong.Release, with settleRelease. In the Go code a word is never 0. Its plain load of
 * the word is left out: the model tries both the claim and the add, whatever it would read. */
inline strongRelease() {
	if
	:: headerTags == 0 -> /* a sole owner, in releaseSlow */
		if
		:: atomic { word == FRESH -> writesHeader(); word = CLAIMED(word); last = true }
		:: bug == SoleOwnerStoresClaim && word == FRESH -> atomic { word = CLAIMED(FRESH); last = true }
		:: word != FRESH -> find(); release()
		fi
	:: headerTags == 0 ->
		atomic { add(-STRONG_ONE); after = (word < 0 -> word : 0) }
		if
		:: after == 0
		:: else ->
			find();
			if
			:: IS_CLOSED(tags) -> err = Stale
			:: !IS_CLOSED(tags) && HAS_TABLE(after) ->
				if
				:: bug == UndoComesLast -> lateUndo = true
				:: else -> atomic { add(STRONG_ONE) }
				fi;
				tableRelease();
				if
				:: lateUndo -> atomic { add(STRONG_ONE); lateUndo = false }
				:: else
				fi
			:: !IS_CLOSED(tags) && !HAS_TABLE(after) && IS_DEINITING(after) -> retain(); err = OverRelease
			:: else ->
				atomic {
					claimAbandoned();
					last = last || bug == ReleaseSkipsClaim;
					err = (!last && EXTRA(after) < -1 -> OverRelease : 0)
				}
			fi
		fi
	:: else -> find(); release()
	fi
}

/* ---- atomic.go: the counting in Atomic.Load ---- */

inline atomicLoad() {
	find();
	if
	:: IS_CLOSED(tags) -> err = Stale
	:: else ->
		if
		:: word < 0 -> retain()
		:: atomic { word >= 0 && !FULL -> add(STRONG_ONE) }
		:: atomic { word >= 0 && FULL -> add(STRONG_ONE) }; migrate()
		fi
	fi
}

/* ---- teardown.go: teardown.release. Its second half is also Strong.Close. ---- */

inline fieldRelease() {
	find();
	if
	:: atomic { tags == 0 && word == FRESH -> writesHeader(); word = CLAIMED(word); last = true }
	:: release()
	fi
}

/* ---- states.go, weak.go, unowned.go ---- */

inline freeSideTable() {
	atomic { tableFreed(); last = false };
	if
	:: large -> orphaned = false
	:: else -> atomic { cellFreed() }
	fi
}

/* The size of the object's type makes no difference until now, so it is chosen here. */
inline freeStorage() {
	hasTable = HAS_TABLE(word);
	atomic { headerTags = GONE; storageFreed() };
	if
	:: hasTable ->
		if
		:: atomic { large = true; orphaned = (bug != OrphanIsListedLate) };
			atomic { cellFreed() };
			orphaned = true
		:: skip
		fi;
		atomic { hasTable = false; dropOwn(weak) };
		if
		:: last -> freeSideTable()
		:: else
		fi
	:: else -> atomic { cellFreed() }
	fi
}

/* With isAlone and dieUnseen. It leaves last set if the caller must free the object. */
inline finishDeinit() {
	w = word;
	if
	:: w == (FRESH | DEINITING) && headerTags == 0 -> atomic { w = 0; headerTags = GONE; storageFreed(); cellFreed() }
	:: else ->
		atomic { err = ((HAS_TABLE(word) -> strong.n : EXTRA(word)) > 0 -> Escaped : 0); w = 0 };
		if
		:: bug == DropsOwnBeforeClosing -> dropOwnUnowned(); headerTags = CLOSED
		:: else -> headerTags = CLOSED; dropOwnUnowned()
		fi
	fi
}

/* It leaves last set if the caller must free the object. */
inline dropUnowned() {
	find();
	releaseUnowned();
	if
	:: atomic { last && IS_GONE(headerTags) && bug != UnownedFreesTheFreed -> last = false; err = Stale }
	:: else
	fi
}

/* findTable and isFree. A header leaves the heap as soon as its cell is freed. */
#define TABLE_IS_FREE ((cellsFreed > 0 -> !orphaned : INLINE) || tablesFreed > 0)

inline dropWeak() {
	if
	:: TABLE_IS_FREE -> err = Stale
	:: else -> atomic { lower(weak) }
	fi;
	if
	:: last -> freeSideTable()
	:: else
	fi
}
