#include "extension.h"

static cupath_status freeze(cupath_context *context, void *lock, char **error) {
    return cupath_freeze(context, (char **)lock, error);
}

const char py_freeze_doc[] = "freeze($self, /)\n--\n\n"
                             "The text of a lock of the driver and the chosen set, for verify().";

PyObject *py_freeze(PyObject *self, PyObject *args, PyObject *kwargs) {
    char *lock = NULL;
    if (!py_parse_nothing(args, kwargs, ":freeze") || !py_run(self, freeze, (void *)&lock))
        return NULL;
    PyObject *text = py_text(lock);
    cupath_string_free(lock);
    return text;
}

typedef struct verify_call {
    const char *path, *text;
    Py_ssize_t size;
    cupath_comparison *comparison;
} verify_call;

static cupath_status verify(cupath_context *context, void *call, char **error) {
    verify_call *asked = call;
    return asked->path ? cupath_verify(context, asked->path, &asked->comparison, error)
                       : cupath_verify_bytes(context, asked->text, (size_t)asked->size,
                                             &asked->comparison, error);
}

const char py_verify_doc[] =
    "verify($self, /, path=None, *, text=None)\n--\n\n"
    "Compare this machine with the lock in a file, or in a string, and return a Comparison.\n\n"
    "A lock that is absent, damaged or of a newer format raises ValueError.";

PyObject *py_verify(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"path", "text", NULL};
    PyObject *path = Py_None, *encoded = NULL;
    verify_call call = {0};
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|O$z#:verify", keywords, &path, &call.text,
                                     &call.size))
        return NULL;
    if ((path == Py_None) == (call.text == NULL))
        return PyErr_Format(PyExc_TypeError, "verify() takes either a path or text=");
    if (path != Py_None && !PyUnicode_FSConverter(path, (void *)&encoded))
        return NULL;
    call.path = encoded ? PyBytes_AsString(encoded) : NULL;
    record_writer writer = {0};
    if (py_run(self, verify, &call))
        record_comparison(&writer, call.comparison);
    cupath_comparison_free(call.comparison);
    Py_XDECREF(encoded);
    return py_written(&writer);
}
