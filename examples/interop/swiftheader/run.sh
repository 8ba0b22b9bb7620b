#!/bin/sh
. "$(dirname "$0")/../setup.sh"
need go cc swiftc

swiftc -emit-library thing.swift -o "$out/libthing.so"
runtime=$(swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\(.*\)".*/\1/p')/linux
CGO_ENABLED=1 go build -tags swift -o "$out/swiftheader" \
	-ldflags "-linkmode=external -extldflags \"'$out/libthing.so' '-L$runtime' '-Wl,-rpath,$runtime' -lswiftCore\"" .
"$out/swiftheader"
