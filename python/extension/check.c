#include "extension.h"

typedef struct check_call {
    const char **paths;
    const char *text;
    Py_ssize_t size;
    cupath_forecast *forecast;
} check_call;

static cupath_status check(cupath_context *context, void *call, char **error) {
    check_call *asked = call;
    return cupath_check(context, asked->paths, NULL, NULL, &asked->forecast, error);
}

static cupath_status check_lists(cupath_context *context, void *call, char **error) {
    check_call *asked = call;
    return cupath_check_requirements(context, asked->paths, asked->text, (size_t)asked->size,
                                     &asked->forecast, error);
}

static PyObject *forecast_of(PyObject *self, PyObject *args, check_call call,
                             cupath_status (*work)(cupath_context *, void *, char **)) {
    Py_ssize_t count = PyTuple_Size(args);
    call.paths = (const char **)PyMem_Calloc((size_t)count + 2, sizeof(char *));
    if (!call.paths)
        return PyErr_NoMemory();
    PyObject *keep = PyList_New(0);
    for (Py_ssize_t i = 0; keep && i < count; i++) {
        PyObject *encoded = NULL;
        if (PyUnicode_FSConverter(PyTuple_GetItem(args, i), (void *)&encoded))
            call.paths[i] = PyBytes_AsString(encoded);
        py_append(&keep, encoded);
    }
    call.paths[count] = call.text ? "-" : NULL;
    record_writer writer = {0};
    if (keep && py_run(self, work, &call))
        record_forecast(&writer, call.forecast);
    cupath_forecast_free(call.forecast);
    PyMem_Free((void *)call.paths);
    Py_XDECREF(keep);
    return py_written(&writer);
}

const char py_check_doc[] =
    "check($self, /, *paths)\n--\n\n"
    "Say whether programs, libraries or package directories will find their CUDA.\n\n"
    "Follows the loader's rules for a new process, and runs and loads nothing.";

PyObject *py_check(PyObject *self, PyObject *args, PyObject *kwargs) {
    PyObject *name;
    if (kwargs && PyDict_Next(kwargs, &(Py_ssize_t){0}, &name, NULL))
        return PyErr_Format(PyExc_TypeError, "check() got an unexpected keyword argument %R", name);
    return forecast_of(self, args, (check_call){0}, check);
}

const char py_check_requirements_doc[] =
    "check_requirements($self, /, *paths, text=None)\n--\n\n"
    "Judge requirement lists, in files or in a string, with nothing installed.\n\n"
    "The verdicts rest on the published builds and on the lists' own pins.";

PyObject *py_check_requirements(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"text", NULL};
    check_call call = {0};
    PyObject *nothing = PyTuple_New(0);
    bool is_parsed =
        nothing && PyArg_ParseTupleAndKeywords(nothing, kwargs, "|$z#:check_requirements", keywords,
                                               &call.text, &call.size);
    Py_XDECREF(nothing);
    return is_parsed ? forecast_of(self, args, call, check_lists) : NULL;
}
