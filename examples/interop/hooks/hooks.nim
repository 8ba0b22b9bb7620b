# Nothing calls either hook. Each asks the C compiler to run it before main.
{.pragma: atStartup, cdecl, codegenDecl: "__attribute__((constructor)) $# $#$#".}

{.push header: "swiftarc.h".}
type
  Spec {.importc: "swiftarc_spec".} = object # every field: Nim zeroes only those it knows
    size: uint64
    name: cstring
    context: pointer
    destructor: proc (context: pointer) {.cdecl.}
  Info {.importc: "swiftarc_info".} = object
    size, strong: uint64

proc swiftarc_new(spec: ptr Spec, strong: ptr uint64): int32 {.importc.}
proc swiftarc_inspect(token: uint64, info: ptr Info): int32 {.importc.}
proc swiftarc_release(token: uint64): int32 {.importc.}
{.pop.}

var fromUsed, fromExported: uint64

# This runs before Nim's runtime is set up, so it uses no string, seq or echo.
proc makePlugin(token: var uint64) =
  var spec = Spec(size: sizeof(Spec).uint64, name: "Plugin")
  discard swiftarc_new(addr spec, addr token) # a failure leaves the token 0

proc hook_used() {.atStartup, used.} =
  makePlugin fromUsed

proc hook_exportc() {.atStartup, exportc.} =
  makePlugin fromExported

proc report(hook: string, token: uint64) =
  var info = Info(size: sizeof(Info).uint64)
  if swiftarc_inspect(token, addr info) == 0:
    echo "  ", hook, " made an object with strong count ", info.strong
    doAssert swiftarc_release(token) == 0
  else:
    echo "  ", hook, " never ran"

report "hook_used", fromUsed
report "hook_exportc", fromExported
