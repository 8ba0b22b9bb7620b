# Each run.sh reads this first. It moves to the lesson's directory, and sets $out to
# a directory for what is built: $OUT if that is set, or else a temporary one.
set -eu

if [ -n "${OUT:-}" ]; then
	mkdir -p "$OUT"
	out=$(cd "$OUT" && pwd)
else
	out=$(mktemp -d)
	trap 'rm -rf "$out"' EXIT
fi
cd "$(dirname "$0")"

need() {
	for tool; do
		if ! command -v "$tool" >/dev/null; then
			echo "this lesson needs $tool, which is not on PATH" >&2
			exit 127
		fi
	done
}

# nim_build PROGRAM SOURCE compiles Nim to $out/PROGRAM, linked with libnotes.so.
# Nim's signal handlers would replace Go's, which turn a nil dereference into a panic.
nim_build() {
	nim c --mm:arc -d:noSignalHandler --hints:off --nimcache:"$out/nimcache" \
		--gcc.exe:cc --gcc.linkerexe:cc --cincludes:"$capi" --cincludes:"$PWD/../notes" \
		--passL:"'$out/libnotes.so'" -o:"$out/$1" "$2"
}

# Builds $out/libnotes.so, unless it is up to date, and sets $capi to swiftarc.h's directory.
build_notes() {
	capi=$(go list -f '{{.Dir}}' github.com/swiftarc/swiftarc/capi)
	CGO_ENABLED=1 go build -buildmode=c-shared -o "$out/libnotes.so" ../notes
}
