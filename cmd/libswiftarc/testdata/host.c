/* A program with no Go of its own. It runs every case, then leaks one object and
 * writes a snapshot to the path that it is given. */
#include <stdio.h>

#include "cases.h"
#include "swiftarc.h"

int main(int argc, char **argv) {
    for (int i = 0; case_at(i).name; i++) {
        const char *failure = case_at(i).run();
        if (failure) {
            fprintf(stderr, "%s: %s\n", case_at(i).name, failure);
            return 1;
        }
    }
    swiftarc_spec spec = {.size = sizeof spec, .name = "Forgotten"};
    swiftarc_token forgotten;
    return argc != 2 || swiftarc_new(&spec, &forgotten) || swiftarc_snapshot(argv[1], SWIFTARC_SNAPSHOT_REFERENCES);
}
