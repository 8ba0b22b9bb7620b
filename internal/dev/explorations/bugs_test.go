//go:build arcsteps

package explorations

const (
	atomicGo    = "object/atomic.go"
	collectorGo = "object/collector.go"
	condemnedGo = "object/condemned.go"
	countsGo    = "object/counts.go"
	migrateGo   = "object/migrate.go"
	statesGo    = "object/states.go"
	passGo      = "cycles/pass.go"
	watchGo     = "cycles/watch.go"

	twice     = "Deinit ran twice"
	holdsDead = "the program holds an object past Live"
)

// The places in a load that must agree with the collector, and the mistakes made there.
const (
	firstTouch  = "\tif !o.touch() {\n\t\treturn lifecycle.ErrNotLive"
	afterCount  = "\tif err == nil && !o.keeps() {"
	secondTouch = "\tif !o.touch() {\n\t\treturn false"
)

var (
	doesNotAskFirst  = before(collectorGo, firstTouch, "if BUG { return o.countAndAsk(n) }")
	doesNotReadState = before(collectorGo, secondTouch, "if BUG { return o.touch() }")
	undoes           = before(collectorGo, afterCount, "if BUG && err == nil { if !o.keeps() { return o.undo(n) }; return nil }")
	keepsSurplus     = before(condemnedGo, "\t\tif find(id).condemn(strong, max(strong-keep, 0)) {", "if BUG && keep > 0 { keep = strong }")
)

// bugs has those of object/model and cycles/model, under the same names.
var bugs = []bug{
	{"ReleaseSkipsClaim", "TestMisuse/double_release_inline", twice, []edit{
		instead(countsGo, "case o.claimAbandoned(after):", "case o.claimAbandoned(after) || BUG:")}},
	{"TableReleaseSkipsClaim", "TestMisuse/double_release_side_table", twice, []edit{
		instead("sidetable/strong.go", "case e.Claim():", "case e.Claim() || BUG:")}},
	{"SoleOwnerStoresClaim", "TestMisuse/double_release_sole_owner", twice, []edit{
		before(countsGo, "\treturn o.swap(w, w%strongOne|", "if BUG && w == freshWord && o.word() == w { heap.Publish(&o.header.Word, uint64(w|deinitingBit)); return true }"),
		instead(countsGo, "package object\n", "package object\nimport \"github.com/swiftarc/swiftarc/internal/heap\"\n")}},
	{"ClaimLeavesNoCount", "TestLastRelease/Deinit_retains", "over-release", []edit{
		before(countsGo, "\treturn o.swap(w, w%strongOne|", "if BUG { return o.swap(w, w|deinitingBit) }")}},
	{"UndoComesLast", "TestRecycling/stray_add", "changed the new one's count", []edit{
		before(countsGo, "\t\to.add(strongOne)\n", "if BUG { defer o.add(strongOne); return o.table(after).Release(1) }")}},
	{"LoadChecksThenAdds", "TestLastRelease/small_unowned", "stale handle", []edit{
		before(countsGo, "\t\tcase o.swap(w, w+Word(n)*strongOne):", "case BUG: o.add(Word(n) * strongOne); return nil")}},
	{"MigrateStores", "TestMigration/retain", "Deinit never ran", []edit{
		instead(migrateGo, "\tif !o.swap(w, tableBits|", "if BUG && !o.word().HasSideTable() { heap.Publish(&o.header.Word, uint64(tableBits|Word(h.Address()))) } else if !o.swap(w, tableBits|")}},
	{"MigrateForgetsDeiniting", "TestOverflow/unowned", "past Live|" + twice, []edit{
		instead(migrateGo, "case w.IsDeiniting():", "case w.IsDeiniting() && !BUG:")}},
	{"MigrateMissesDeinited", "TestOverflow/unowned", "over-release", []edit{
		instead(migrateGo, "if c.State == lifecycle.Deiniting &&", "if !BUG && c.State == lifecycle.Deiniting &&")}},
	{"RetagIgnoresClosed", "TestOverflow/unowned", "stale handle|want a zombie", []edit{
		instead("object/header.go", "o = o.refreshed(); !o.isClosed();", "o = o.refreshed(); !o.isClosed() || BUG && !o.isGone();")}},
	{"RetainNeverMigrates", "TestOverflow/strong", "stayed inline", []edit{
		before(countsGo, "\to.migrate()\n\treturn nil", "if BUG { return nil }")}},
	{"DropsOwnBeforeClosing", "TestLastRelease/small_copy_unowned", "over-release", []edit{
		before(statesGo, "\to.tags = step.Load(&o.header.ID)&heap.Tracked | heap.Closed", `if BUG && !w.HasSideTable() {
			last := o.dropOwnUnowned()
			o.tags = heap.Closed
			heap.Publish(&o.header.ID, uint64(o.id)|o.tags)
			if last { o.freeStorage(t, o.findTable()) }
			return escaped
		}`)}},
	{"OrphanIsListedLate", "TestLastRelease/large_copy_weak", "stale handle", []edit{
		instead(statesGo, "annex.SetSideTable(lifecycle.ID(o.id), side.handle())\n\t\tt.class.Free(o.id)",
			"if BUG { t.class.Free(o.id) }; annex.SetSideTable(lifecycle.ID(o.id), side.handle()); if !BUG { t.class.Free(o.id) }")}},
	{"LowerTakesOwn", "TestMisuse/double_weak_release", "own reference", []edit{
		instead("sidetable/holds.go", "n == old.n() && !old.flagged()", "n == old.n() && !old.flagged() && !BUG")}},
	{"UnownedFreesTheFreed", "TestMisuse/stale_unowned_release", "freed twice", []edit{
		instead("object/unowned.go", "if last && o.refreshed().isGone()", "if !BUG && last && o.refreshed().isGone()")}},

	{"SwapDoesNotTouch", "TestCollector/cut", holdsDead, []edit{
		instead(atomicGo, "if seam.Watch.Load() != nil && old != 0", "if !BUG && seam.Watch.Load() != nil && old != 0")}},
	{"LoadDoesNotTouch", "TestCollector/walk", holdsDead, []edit{unless(atomicGo, "\t\to.touch()")}},
	{"LoadDoesNotLockSlot", "TestAtomic/load_and_store", "stale handle|past Live|escaped", []edit{
		instead(atomicGo, "if !a.slot.CompareAndSwap(uint64(h), uint64(h)|loading)", "if !BUG && !a.slot.CompareAndSwap(uint64(h), uint64(h)|loading)"),
		unless(atomicGo, "a.slot.Store(uint64(h))")}},
	{"LoadDoesNotAskFirst", "TestCollector/loads_cannot_starve_it", "each refused load changed the count", []edit{doesNotAskFirst,
		instead(collectorGo, "\terr := o.tryRetain(n)\n", "return o.countAndAsk(n)\n}\nfunc (o instance) countAndAsk(n int) error {\nerr := o.tryRetain(n)\n")}},
	{"LoadAsksOnlyFirst", "TestCollector/unowned_load_of_one", holdsDead, []edit{
		before(collectorGo, secondTouch, "if BUG { return o.strongCount() > 0 }")}},
	{"LoadIgnoresRefusal", "TestCollector/unowned_load_of_one", holdsDead, []edit{
		before(collectorGo, secondTouch, "if BUG { o.touch(); return o.strongCount() > 0 }")}},
	{"LoadDoesNotReadState", "TestCollector/no_Deinit", holdsDead, []edit{doesNotReadState}},
	{"LoadReadsStateFirst", "TestCollector/no_Deinit", holdsDead, []edit{
		before(collectorGo, secondTouch, "if BUG { return o.strongCount() > 0 && o.touch() }")}},
	{"RefusedLoadUndoes", "TestCollector/no_Deinit", "undo: (over-release|stale handle)", []edit{undoes,
		before(collectorGo, "// keeps reports", `func (o instance) undo(n int) error {
			if _, err := o.release(n); err != nil && BUG { panic(fault("undo", o.id, err)) }
			return lifecycle.ErrNotLive
		}`)}},
	// This is the collector of the first release, once its wait for refused loads had timed out.
	{"CollectorGivesUpWaiting", "TestCollector/weak_load_of_one", holdsDead, []edit{doesNotAskFirst, doesNotReadState, undoes, keepsSurplus}},
	// The models have no twin of this one, since they leave out Weak.Load's shortcut.
	{"WatchIsNotCounted", "TestCollector/weak_load_of_one", holdsDead, []edit{unless(watchGo, "\tseam.Watches.Add(1)")}},
	{"WatchEndsEarly", "TestCollector/unowned_load_of_one", holdsDead, []edit{
		before(passGo, "\tcondemned, mayFreeMore := g.condemn()", "if BUG { seam.Watch.Store(nil) }")}},
	{"WatchStartsLate", "TestCollector/cut", holdsDead, []edit{
		before(passGo, "\tw := startWatch(g)", "if BUG { g.readEdges() }"), unless(passGo, "\tg.readEdges()")}},
	{"CountsBeforeEdges", "TestCollector/close_a_ring", holdsDead, []edit{
		before(passGo, "\tg.readEdges()", "if BUG { early = nil; for _, id := range g.ids { early = append(early, seam.Object.StrongCount(id)) } }"),
		before(passGo, "var passes struct", "var early []int"),
		instead("cycles/trial.go", "seam.Object.StrongCount(g.ids[i]) != int(in)", "(BUG && early[i] != int(in) || !BUG && seam.Object.StrongCount(g.ids[i]) != int(in))")}},
	{"TouchSparesOneNode", "TestCollector/weak_load_of_two", "reaches an object past Live", []edit{
		instead(watchGo, "g.spare(i)", "if BUG { g.inEdges[i] = spared } else { g.spare(i) }")}},
	{"SealsOverPending", "TestCollector/weak_load_of_one", holdsDead, []edit{
		before(watchGo, "\t\tw.pending, w.sealed = nil,", "if BUG { touched = nil }")}},
	{"CondemnKeepsSurplus", "TestCollector/unowned_load_of_one", "escaped", []edit{keepsSurplus}},
	{"DeinitsOneByOne", "TestCollector/two_collections", "beside a Live member", []edit{
		instead("cycles/condemn.go", "if seam.Object.Condemn(id, keep)", "if BUG || seam.Object.Condemn(id, keep)"),
		instead(condemnedGo, "\t\t\tcase deiniting:\n", "case deiniting:\nif BUG { internals{}.Condemn(o.id, 1) }\n")}},
	{"KeepsCutEdges", "TestCollector/no_Deinit", "over-release|stale handle", []edit{unless("cycles/condemn.go", "\t\tg.dropCutEdges()")}},
}
