#ifndef CASES_H
#define CASES_H

/* A case returns NULL, or the check that failed. It leaves no object behind. */
typedef struct {
    const char *name;
    const char *(*run)(void);
} test_case;

/* The cases, numbered from 0. The one after the last has no name. */
test_case case_at(int index);

#endif
