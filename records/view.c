#include "records.h"

void record_view(record_writer *writer, const cupath_view *view) {
    const char *text, *value;
    record_open(writer, NULL, "View");
    record_text(writer, "path", cupath_view_path(view));
    record_known_number(writer, "cuda", cupath_view_cuda(view));
    record_open_map(writer, "variables");
    for (size_t i = 0; (text = cupath_view_variable(view, i, &value)); i++)
        record_text(writer, text, value);
    record_close(writer);
    record_open_list(writer, "notes");
    for (size_t i = 0; (text = cupath_view_note(view, i)); i++)
        record_text(writer, NULL, text);
    record_close(writer);
    record_open_list(writer, "warnings");
    for (size_t i = 0; (text = cupath_view_warning(view, i)); i++)
        record_text(writer, NULL, text);
    record_close(writer);
    record_close(writer);
}
