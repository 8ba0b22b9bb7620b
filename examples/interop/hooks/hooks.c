//go:build ignore

/* Nothing calls these three. */
#include <stdio.h>

__attribute__((used)) static void hook_used(void) {}

__attribute__((used, retain)) static void hook_retained(void) {}

__attribute__((constructor)) static void hook_constructor(void) { puts("  the constructor ran"); }

int main(void) { return 0; }
