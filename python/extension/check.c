#include "extension.h"

typedef struct check_call {
    const char **paths;
    cupath_forecast *forecast;
} check_call;

static cupath_status check(cupath_context *context, void *call, char **error) {
    check_call *asked = call;
    return cupath_check(context, asked->paths, NULL, NULL, &asked->forecast, error);
}

const char py_check_doc[] =
    "check($self, /, *paths)\n--\n\n"
    "Say whether programs, libraries or package directories will find their CUDA.\n\n"
    "Follows the loader's rules for a new process, and runs and loads nothing.";

PyObject *py_check(PyObject *self, PyObject *args, PyObject *kwargs) {
    if (kwargs && PyDict_Size(kwargs) > 0)
        return PyErr_Format(PyExc_TypeError, "check() takes no keyword arguments");
    Py_ssize_t count = PyTuple_Size(args);
    check_call call = {.paths = (const char **)PyMem_Calloc((size_t)count + 1, sizeof(char *))};
    if (!call.paths)
        return PyErr_NoMemory();
    PyObject *keep = PyList_New(0);
    for (Py_ssize_t i = 0; keep && i < count; i++) {
        PyObject *encoded = NULL;
        if (PyUnicode_FSConverter(PyTuple_GetItem(args, i), (void *)&encoded))
            call.paths[i] = PyBytes_AsString(encoded);
        py_append(&keep, encoded);
    }
    record_writer writer = {0};
    if (keep && py_run(self, check, &call))
        record_forecast(&writer, call.forecast);
    cupath_forecast_free(call.forecast);
    PyMem_Free((void *)call.paths);
    Py_XDECREF(keep);
    return py_written(&writer);
}
