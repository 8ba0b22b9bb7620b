#!/bin/sh
. "$(dirname "$0")/../setup.sh"
need go cc swiftc

build_notes
swiftc main.swift -import-objc-header ../notes/notes.h -I "$capi" "$out/libnotes.so" -o "$out/swiftowner"
"$out/swiftowner"
