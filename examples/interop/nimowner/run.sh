#!/bin/sh
. "$(dirname "$0")/../setup.sh"
need go cc nim

build_notes
nim c --mm:arc --hints:off --nimcache:"$out/nimowner.cache" \
	--gcc.exe:cc --gcc.linkerexe:cc --cincludes:"$capi" --cincludes:"$PWD/../notes" \
	--passL:"'$out/libnotes.so'" -o:"$out/nimowner" main.nim
"$out/nimowner"
