//go:build cgo && (linux || darwin)

#define _GNU_SOURCE // for memmem
#include "lines.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct lines {
	pthread_t owner;
	size_t count;
	char *bounds[]; // where each line starts, and then where the last one ends
};

static void check_thread(const lines *table) {
	if (!pthread_equal(table->owner, pthread_self())) {
		fputs("lines: a table was used on another thread than its own\n", stderr);
		abort();
	}
}

static char *next_line(char *line, char *end) {
	char *newline = memchr(line, '\n', end - line);
	return newline ? newline + 1 : end;
}

static size_t size_for(size_t count) { return sizeof(lines) + (count + 1) * sizeof(char *); }

lines *lines_open(char *text, size_t length) {
	char *end = text + length;
	size_t count = 0;
	for (char *line = text; line < end; line = next_line(line, end)) count++;
	lines *table = malloc(size_for(count));
	if (!table) return NULL;
	table->owner = pthread_self();
	table->count = count;
	table->bounds[0] = text;
	for (size_t i = 0; i < count; i++) table->bounds[i + 1] = next_line(table->bounds[i], end);
	return table;
}

size_t lines_size(const lines *table) { return size_for(table->count); }

void lines_find(const lines *table, const char *query, size_t length, lines_callback found, void *context) {
	check_thread(table);
	for (size_t i = 0; i < table->count; i++) {
		char *line = table->bounds[i];
		size_t size = table->bounds[i + 1] - line;
		if (memmem(line, size, query, length)) found(context, line, size);
	}
}

void lines_close(lines *table) {
	check_thread(table);
	free(table);
}
