/* A Freed object's header leaves the heap while goroutines release the last weak
 * references to it (object/table.go). Each of them must find the side table, through
 * the header or in orphans, and the listing there must not outlive the table. */

#define parameter(name) c_code { now.name = getenv(#name) ? atoi(getenv(#name)) : 0; }

local byte goroutines;
local byte bug; /* 0, or one of these to plant */

#define LeavesBeforeAdopting 1
#define AdoptsWithoutRecheck 2
#define MarksAfterListing    3

byte weak;
bool headerLeft, marked, listed, tableIsFree;

/* heap.Class.retire, with adoptOrphan. */
proctype retire() {
	headerLeft = (bug == LeavesBeforeAdopting);
	if
	:: tableIsFree
	:: else ->
		marked = (bug != MarksAfterListing);
		listed = true;
		if
		:: tableIsFree && bug != AdoptsWithoutRecheck -> listed = false
		:: else
		fi;
		marked = true
	fi;
	headerLeft = true
}

/* dropWeak, with findTable and table.free. */
proctype dropWeak() {
	bool last;
	if
	:: headerLeft -> assert(listed)
	:: else
	fi;
	assert(!tableIsFree);
	atomic { weak--; last = (weak == 0) }
	if
	:: last ->
		tableIsFree = true;
		if
		:: marked -> listed = false
		:: else
		fi
	:: else
	fi
}

init {
	atomic {
		parameter(goroutines); parameter(bug);
		run retire();
		do
		:: weak < goroutines -> weak++; run dropWeak()
		:: else -> break
		od
	}
	timeout;
	assert(_nr_pr == 1 && tableIsFree && !listed)
}
