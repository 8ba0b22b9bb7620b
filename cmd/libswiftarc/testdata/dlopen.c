/* Loads the library at run time, as the foreign-function modules of Python or Node do. */
#include <dlfcn.h>
#include <stdio.h>

#include "swiftarc.h"

int main(int argc, char **argv) {
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    __typeof__(swiftarc_release) *release = dlsym(library, "swiftarc_release");
    __typeof__(swiftarc_last_error) *last_error = dlsym(library, "swiftarc_last_error");
    const char *message;
    swiftarc_status status = release(0);
    last_error(&message);
    printf("%d %s\n", status, message);
    return 0;
}
