/* The least that a search of sys.path costs: one listing of site-packages, for its .pth files. */
#include <dirent.h>
#include <stddef.h>

int main(int argc, char **argv) {
    DIR *dir = argc == 2 ? opendir(argv[1]) : NULL;
    if (!dir)
        return 1;
    while (readdir(dir)) /* NOLINT(concurrency-mt-unsafe) */
        continue;
    return closedir(dir);
}
