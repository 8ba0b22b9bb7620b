// A table of the lines in a text. Like many C libraries, it must be used and closed on
// the thread that opened it, and it aborts otherwise.

#include <stddef.h>

typedef struct lines lines;
typedef void (*lines_callback)(void *context, char *line, size_t length);

// lines_open returns NULL if there is no memory. The text must outlast the table.
lines *lines_open(char *text, size_t length);

// lines_size returns the bytes that the table takes.
size_t lines_size(const lines *table);

// lines_find calls back with each line that contains the query.
void lines_find(const lines *table, const char *query, size_t length, lines_callback found, void *context);

void lines_close(lines *table);
