#include "catalog/system_libraries.h"

#include "base/text.h"

#include "../../generated/system_libraries.h"

const cp_system_library *cp_system_library_named(const char *soname) {
    for (size_t index = 0; index < CP_COUNT(libraries); index++) {
        if (cp_match(libraries[index].name, soname))
            return &libraries[index];
    }
    return NULL;
}
