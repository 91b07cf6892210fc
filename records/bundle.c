#include "records.h"

void record_bundle(record_writer *writer, const cupath_bundle *bundle) {
    const char *text, *source;
    uint64_t size;
    record_open(writer, NULL, "Bundle");
    record_text(writer, "path", cupath_bundle_path(bundle));
    record_number(writer, "size", (long long)cupath_bundle_size(bundle));
    record_open_list(writer, "libraries");
    for (size_t i = 0; (text = cupath_bundle_library(bundle, i, &source, &size)); i++) {
        record_open(writer, NULL, "BundledLibrary");
        record_text(writer, "name", text);
        record_text(writer, "source", source);
        record_number(writer, "size", (long long)size);
        record_close(writer);
    }
    record_close(writer);
    record_open_list(writer, "removed");
    for (size_t i = 0; (text = cupath_bundle_removed(bundle, i)); i++)
        record_text(writer, NULL, text);
    record_close(writer);
    record_open_list(writer, "notes");
    for (size_t i = 0; (text = cupath_bundle_note(bundle, i)); i++)
        record_text(writer, NULL, text);
    record_close(writer);
    record_close(writer);
}
