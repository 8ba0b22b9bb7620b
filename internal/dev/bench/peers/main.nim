## Nim's side of the benchmark. It takes WORK OPS SIZE GAUGE and prints one number.
## ../cyclic.go does the same work under the same names.
import std/[monotimes, os, posix, strutils]

const
  ringNodes = 100
  loopTreeNodes = (1 shl 10) - 1

type
  RingNode = ref object
    next, prev: RingNode
  LoopNode = ref object
    left, right, self: LoopNode

proc newRing(): RingNode =
  result = RingNode()
  var last = result
  for _ in 1 ..< ringNodes:
    let n = RingNode()
    last.next = n
    n.prev = move last
    last = n
  last.next = result
  result.prev = move last

proc newLoopTree(nodes: int): LoopNode =
  result = LoopNode()
  result.self = result
  if nodes > 1:
    result.left = newLoopTree(nodes div 2)
    result.right = newLoopTree(nodes div 2)

proc nanoseconds(gauge: string): float =
  if gauge != "cpu":
    return getMonoTime().ticks.float
  var now: Timespec
  doAssert clock_gettime(CLOCK_PROCESS_CPUTIME_ID, now) == 0
  now.tv_sec.float * 1e9 + now.tv_nsec.float

proc peakMebibytes(): float =
  let words = readFile("/proc/self/status").splitWhitespace
  words[words.find("VmHWM:") + 1].parseFloat / 1024

proc dropMany[T](n, nodes: int; build: proc (): T {.nimcall.}) =
  for _ in countup(0, n - 1, nodes):
    discard build()
  GC_fullCollect()

proc timeGarbage[T](ops, size, nodes: int; gauge: string; build: proc (): T {.nimcall.}): float =
  var kept = newSeq[T](size div nodes)
  for slot in kept.mitems:
    slot = build()
  dropMany(ops div 10, nodes, build)
  let (start, occupied) = (nanoseconds(gauge), getOccupiedMem())
  dropMany(ops, nodes, build)
  result = (nanoseconds(gauge) - start) / ops.float
  doAssert getOccupiedMem() <= occupied, "garbage is left"
  if gauge == "peak":
    result = peakMebibytes()
  doAssert kept.len == size div nodes # keeps it until here

let (work, ops, size, gauge) = (paramStr(1), paramStr(2).parseInt, paramStr(3).parseInt, paramStr(4))
case work
of "rings": echo timeGarbage(ops, size, ringNodes, gauge, newRing)
of "loop-trees": echo timeGarbage(ops, size, loopTreeNodes, gauge, proc (): LoopNode = newLoopTree(loopTreeNodes))
else: quit "no work is called " & work
