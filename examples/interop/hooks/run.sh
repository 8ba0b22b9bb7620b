#!/bin/sh
# usage: run.sh [c] [go] [nim]    (all three by default)
. "$(dirname "$0")/../setup.sh"

# symbols FILE NAME... says which names are in the file's symbol table.
symbols() {
	table=$(nm "$1")
	shift
	for name; do
		case $table in
		*" $name"*) printf '  %-20s  kept\n' "$name" ;;
		*) printf '  %-20s  gone\n' "$name" ;;
		esac
	done
}

part_c() {
	need cc nm
	echo "C, compiled"
	cc -O2 -ffunction-sections -c hooks.c -o "$out/hooks.o"
	symbols "$out/hooks.o" hook_used hook_retained hook_constructor

	echo "C, linked with --gc-sections"
	cc -Wl,--gc-sections "$out/hooks.o" -o "$out/hooks-c"
	symbols "$out/hooks-c" hook_used hook_retained hook_constructor
	"$out/hooks-c"
}

part_go() {
	need go cc nm
	echo "Go"
	CGO_ENABLED=1 go build -o "$out/hooks-go" .
	symbols "$out/hooks-go" main.HookCapitalized HookExported
}

part_nim() {
	need go cc nm nim
	echo "Nim"
	build_notes
	nim_build hooks-nim hooks.nim
	symbols "$out/hooks-nim" hook_used hook_exportc
	"$out/hooks-nim"
}

[ $# -gt 0 ] || set -- c go nim
for part; do
	case $part in
	c | go | nim) "part_$part" ;;
	*) echo "usage: $0 [c] [go] [nim]" >&2 && exit 2 ;;
	esac
done
