#!/bin/sh
# Builds and runs the Swift twin of a lesson. It needs swiftc, on Linux with glibc.
#
#	examples/twin.sh references
#
# The build is not optimized, so the compiler keeps each retain and allocation.
set -eu
examples=$(cd "$(dirname "$0")" && pwd)
lesson=$examples/$(basename "${1:-.}")
if [ $# -ne 1 ] || [ ! -f "$lesson/main.swift" ]; then
	echo "usage: $0 LESSON, where examples/LESSON has a main.swift" >&2
	exit 2
fi
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cd "$build"

set -- "$lesson/main.swift" "$examples/probe/probe.swift"
if [ -f "$lesson/Library.swift" ]; then
	swiftc -enable-library-evolution -parse-as-library -module-name Library -emit-module -c "$lesson/Library.swift"
	set -- "$@" -I . Library.o
fi
swiftc -Onone -o twin "$@"
./twin
