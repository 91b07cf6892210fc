/* The auditor for 32-bit programs, which have no use for a view. Without one, the loader would
 * print an error at each start. */
__attribute__((visibility("default"))) unsigned la_version(unsigned version) {
    (void)version;
    return 0;
}
