#!/bin/sh
. "$(dirname "$0")/../setup.sh"
need go cc

CGO_ENABLED=1 go run .
