/* One search and its teardown: the functions of package cycles, and group.advance in
 * object/condemned.go. Its own variables change between its steps. */

inline readEdges() {
	each(n) {
		atomic {
			edge[n] = (HAS(listed[me], n) && HAS(listed[me], slot[n]) -> slot[n] : NONE);
			if
			:: edge[n] != NONE -> inEdges[edge[n]]++
			:: else
			fi
		}
	}
}

/* Others read spared only once the watch is sealed, so this is one step. */
inline spare(root) {
	next = root;
	do
	:: next != NONE && !HAS(spared[me], next) -> spared[me] = spared[me] | BIT(next); next = edge[next]
	:: else -> break
	od;
	next = 0
}

#define STRONG_COUNT(n) (HAS(live, n) -> count[n] : 0)

inline spareUnexplained() {
	each(n) {
		atomic {
			if
			:: inEdges[n] == 0 || (bug == CountsBeforeEdges -> early[n] : STRONG_COUNT(n)) != inEdges[n] -> spare(n)
			:: else
			fi
		}
	}
}

/* The check that matters most: what is not spared is unreachable. */
inline seal() {
	sealed = sealed | BIT(me);
	group = listed[me] & ~spared[me];
	assert((group & doomed) == 0);
	doomed = doomed | group;
	each(n) {
		assert(!HAS(group, n) || held[n] == 0);
		assert(HAS(group, n) || slot[n] == NONE || !HAS(group, slot[n]))
	}
}

inline spareTouchedAndSeal() {
	do
	:: atomic { (pending[me] & ~spared[me]) == 0 || bug == SealsOverPending -> pending[me] = 0; seal() }; break
	:: atomic {
			(pending[me] & ~spared[me]) != 0;
			each(n) {
				if
				:: HAS(pending[me], n) && bug == TouchSparesOneNode -> spared[me] = spared[me] | BIT(n)
				:: HAS(pending[me], n) && bug != TouchSparesOneNode -> spare(n)
				:: else
				fi
			}
			pending[me] = 0
		}
	od
}

inline startMembersDeinit(n) { assert((group & live) == 0); startDeinit(n) }

inline claim(n) {
	live = live & ~BIT(n);
	if
	:: bug == CondemnKeepsSurplus || bug == CollectorGivesUpWaiting
	:: else -> count[n] = inEdges[n]
	fi;
	if
	:: !anyDeinit -> count[n] = count[n] - inEdges[n]; cut = cut | BIT(n)
	:: skip
	fi;
	if
	:: bug == DeinitsOneByOne -> startMembersDeinit(n)
	:: else
	fi
}

/* Condemn reads the count, and swaps it for the number of edges. Any node may be one whose
 * edges are cut, if none has a Deinit. A mutator can fail the swap only once, however
 * many loads it makes, so none can starve the collector. */
inline condemn() {
	each(n) {
		if
		:: HAS(group, n) ->
			do
			:: atomic { next = STRONG_COUNT(n); assert(next >= inEdges[n]) }
				atomic {
					if
					:: next == count[n] -> next = 0; claim(n); break
					:: else -> retries++; assert(retries <= mutators)
					fi
				}
			od
		:: else
		fi
	}
}

inline dropCutEdges() {
	each(n) {
		if
		:: HAS(group, n) && edge[n] != NONE && HAS(cut, edge[n]) && bug != KeepsCutEdges -> slot[n] = NONE
		:: else
		fi
	}
}

/* A release by the collector may be the last of a spared object. */
inline tearDownChain() {
	do
	:: dying != NONE -> releaseField(dying)
	:: else -> break
	od
}

inline discard() {
	each(n) {
		atomic {
			if
			:: HAS(group & ~deinited, n) && !anyDeinit && count[n] == 0 && slot[n] == NONE ->
				startMembersDeinit(n); finish(n); group = group & ~BIT(n)
			:: else
			fi
		}
	}
}

/* Each Deinit loads its field, which may be a member whose Deinit has run. */
inline tearDown() {
	each(n) {
		if
		:: HAS(group, n) ->
			if
			:: bug == DeinitsOneByOne
			:: else -> atomic { startMembersDeinit(n) }
			fi;
			if
			:: anyDeinit -> atomicLoad(n); atomic { release() }; assert(dying == NONE)
			:: else
			fi
		:: else
		fi
	}
	each(n) {
		if
		:: HAS(group, n) -> swap(n, NONE); atomic { release() }; tearDownChain()
		:: else
		fi
	}
	atomic {
		each(n) {
			if
			:: HAS(group, n) -> finish(n)
			:: else
			fi
		}
	}
}

proctype collector(byte me) {
	byte edge[MAX_OBJECTS], inEdges[MAX_OBJECTS], early[MAX_OBJECTS];
	byte group, cut, retries, n, next, pass, got = NONE, dying = NONE;
	bool anyDeinit, ok;

	atomic {
		!searching;
		searching = true;
		listed[me] = BIT(objects) - 1;
		if
		:: unlisted > 0 -> unlisted--; pick(n, ANY); listed[me] = listed[me] & ~BIT(n)
		:: skip
		fi;
		watch = (bug == WatchStartsLate -> NONE : me);
		each(n) { early[n] = (bug == CountsBeforeEdges -> STRONG_COUNT(n) : 0) }
		n = 0
	}
	readEdges();
	watch = me;
	spareUnexplained();
	spareTouchedAndSeal();
	if
	:: group != 0 -> anyDeinit = true
	:: skip
	fi;
	if
	:: bug == WatchEndsEarly -> watch = NONE
	:: else
	fi;
	condemn();
	atomic {
		dropCutEdges();
		each(n) { edge[n] = 0; inEdges[n] = 0 }
		cut = 0; retries = 0
	}
	watch = NONE;
	over = over | BIT(me);
	discard();
	searching = false;
	tearDown()
}
