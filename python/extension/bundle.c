#include "extension.h"

typedef struct bundle_call {
    py_paths words; /* The directory, and then the programs. */
    cupath_bundle *bundle;
} bundle_call;

static cupath_status make(cupath_context *context, void *call, char **error) {
    bundle_call *asked = call;
    const char **words = asked->words.items;
    return cupath_bundle_make(context, words[0], words + 1, NULL, NULL, &asked->bundle, error);
}

const char py_bundle_doc[] =
    "bundle($self, directory, /, *paths)\n--\n\n"
    "Copy into a directory the NVIDIA libraries that these programs or libraries need.\n\n"
    "A name such as 'cublas' stands for that library. "
    "The driver is never copied, and only files that cupath made are replaced.";

PyObject *py_bundle(PyObject *self, PyObject *args, PyObject *kwargs) {
    if ((kwargs && PyDict_Size(kwargs) > 0) || PyTuple_Size(args) < 2)
        return PyErr_Format(PyExc_TypeError, "bundle() takes a directory and then programs");
    bundle_call call = {0};
    record_writer writer = {0};
    if (py_read_paths(args, &call.words) && py_run(self, make, &call))
        record_bundle(&writer, call.bundle);
    cupath_bundle_free(call.bundle);
    py_free_paths(&call.words);
    return py_written(&writer);
}
