/* The mutators' side: object/atomic.go, object/collector.go, and
 * watch.touch. An operation leaves the reference that it yields in the variable got. */

/* It sets ok to its result. */
inline touch(n) {
	pass = watch;
	if
	:: atomic { pass == NONE || !HAS(listed[pass], n) || HAS(touched[pass], n) -> ok = true; pass = 0 }
	:: else ->
		atomic { /* under watch.mu */
			if
			:: HAS(sealed, pass) -> ok = HAS(over, pass) || HAS(spared[pass], n)
			:: else -> pending[pass] = pending[pass] | BIT(n); touched[pass] = touched[pass] | BIT(n); ok = true
			fi;
			pass = 0
		}
	fi
}

/* Only the Deinit of a condemned object may come by another. */
#define USABLE(n, from) (HAS(live & ~doomed, n) || HAS(doomed, from) && HAS(deinited, from) && !HAS(finished, n))

inline atomicLoad(from) {
	atomic {
		!HAS(loading, from);
		got = slot[from];
		if
		:: got != NONE && bug != LoadDoesNotLockSlot -> loading = loading | BIT(from)
		:: else
		fi
	}
	if
	:: got == NONE
	:: else ->
		atomic { assert(USABLE(got, from)); count[got]++ }
		loading = loading & ~BIT(from);
		if
		:: bug == LoadDoesNotTouch
		:: else -> touch(got)
		fi;
		atomic { assert(USABLE(got, from)); held[got]++; ok = false }
	fi
}

/* Atomic.Swap. Store, CompareAndSwap and Release are this and a release. */
inline swap(in, updated) {
	atomic {
		!HAS(loading, in);
		got = slot[in];
		slot[in] = updated;
		if
		:: updated != NONE -> held[updated]--
		:: else
		fi;
		if
		:: got != NONE -> assert(USABLE(got, in)); held[got]++
		:: else
		fi
	}
	if
	:: got == NONE || bug == SwapDoesNotTouch
	:: else -> touch(got); ok = false
	fi
}

#define SKIPS_STATE (bug == LoadDoesNotReadState || bug == LoadReadsStateFirst || bug == CollectorGivesUpWaiting)

inline keeps(n) {
	if
	:: bug == LoadAsksOnlyFirst
	:: bug == LoadReadsStateFirst && !HAS(live, n) -> ok = false
	:: else -> touch(n)
	fi;
	atomic {
		if
		:: (ok || bug == LoadIgnoresRefusal) && (HAS(live, n) || SKIPS_STATE) ->
			assert(HAS(live & ~doomed, n)); held[n]++; got = n
		:: else ->
			assert(HAS(doomed, n));
			if
			:: bug == RefusedLoadUndoes || bug == CollectorGivesUpWaiting -> assert(count[n] > 0); count[n]--
			:: else
			fi
		fi;
		ok = false
	}
}

/* A weak or an unowned load. It waits for nothing, and never takes its count back. */
inline acquire(n) {
	if
	:: bug == LoadDoesNotAskFirst || bug == CollectorGivesUpWaiting -> ok = true
	:: else -> touch(n)
	fi;
	if
	:: atomic { ok && HAS(live, n) -> count[n]++ }; keeps(n)
	:: atomic { !ok || !HAS(live, n) -> assert(!HAS(live & ~doomed, n)); ok = false }
	fi
}

inline startDeinit(n) {
	assert(!HAS(deinited, n));
	deinited = deinited | BIT(n)
}

/* It releases got, and sets dying if that was the last reference. */
inline release() {
	if
	:: got == NONE
	:: else ->
		assert(count[got] > 0);
		count[got]--; held[got]--;
		if
		:: count[got] == 0 && HAS(live, got) -> live = live & ~BIT(got); startDeinit(got); dying = got
		:: else
		fi;
		got = NONE
	fi
}

inline finish(n) {
	assert(count[n] == 0 && slot[n] == NONE);
	finished = finished | BIT(n)
}

/* What an ordinary teardown does after Deinit. The collector cannot tell Deiniting from
 * Dead, so the object finishes here before its field's teardown instead of after. */
inline releaseField(n) {
	swap(n, NONE);
	atomic { finish(n); dying = NONE; release() }
}
