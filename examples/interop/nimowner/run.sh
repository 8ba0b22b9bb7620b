#!/bin/sh
. "$(dirname "$0")/../setup.sh"
need go cc nim

build_notes
nim_build nimowner main.nim
"$out/nimowner"
