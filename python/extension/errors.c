/* The exception classes. They are made on first use, since they are a twentieth of an import. */
#include "extension.h"

#include <string.h>

static const struct {
    cupath_status status;
    const char *name, *doc;
} errors[] = {
    {CUPATH_OK, "cupath.Error", "The base of cupath's exceptions."},
    {CUPATH_NOT_FOUND, "cupath.NotFoundError",
     "No usable copy exists. Says what was searched, rejected and to install."},
    {CUPATH_UNKNOWN_NAME, "cupath.UnknownNameError",
     "The catalog has no such component. Suggests the nearest name."},
    {CUPATH_BAD_OVERRIDE, "cupath.OverrideError",
     "A CUPATH_<KIND>_<NAME> variable names an unusable file."},
    {CUPATH_LOAD_FAILED, "cupath.LoadError",
     "The library was found but cannot be loaded into this process."},
};

enum {
    ERROR_COUNT = sizeof errors / sizeof *errors
};

static const char *name_of(size_t index) {
    return strchr(errors[index].name, '.') + 1;
}

/* Python's own class for a status, or NULL. */
static PyObject *builtin_for(cupath_status status) {
    switch (status) {
    case CUPATH_NOT_FOUND:
        return PyExc_LookupError;
    case CUPATH_UNKNOWN_NAME:
    case CUPATH_BAD_ARGUMENT:
        return PyExc_ValueError;
    case CUPATH_NO_MEMORY:
        return PyExc_MemoryError;
    case CUPATH_IO_ERROR:
        return PyExc_OSError;
    default:
        return NULL;
    }
}

/* Returns a borrowed reference, or NULL with an exception. */
/* NOLINTNEXTLINE(misc-no-recursion): the first class is the base of the others. */
static PyObject *class_at(PyObject *module, size_t index) {
    PyObject *names = PyModule_GetDict(module),
             *class = PyDict_GetItemString(names, name_of(index));
    if (class)
        return class;
    PyObject *base = index ? class_at(module, 0) : PyExc_RuntimeError,
             *builtin = builtin_for(errors[index].status);
    PyObject *bases = base ? PyTuple_Pack(builtin ? 2 : 1, base, builtin) : NULL;
    PyObject *fresh =
        bases ? PyErr_NewExceptionWithDoc(errors[index].name, errors[index].doc, bases, NULL)
              : NULL;
    /* Where threads make one at once, all get the first. */
    class = fresh ? PyObject_CallMethod(names, "setdefault", "sO", name_of(index), fresh) : NULL;
    Py_XDECREF(bases);
    Py_XDECREF(fresh);
    Py_XDECREF(class);
    return class;
}

bool py_add_errors(PyObject *module) {
    for (size_t index = 0; index < ERROR_COUNT; index++) {
        if (!class_at(module, index))
            return false;
    }
    return true;
}

static PyObject *class_for(PyObject *module, cupath_status status) {
    for (size_t index = 0; index < ERROR_COUNT; index++) {
        if (errors[index].status == status)
            return class_at(module, index);
    }
    return builtin_for(status) ? builtin_for(status) : class_at(module, 0);
}

PyObject *py_raise(PyObject *self, cupath_status status, char *error) {
    PyObject *class =
        class_for(PyModule_Check(self) ? self : PyType_GetModule(Py_TYPE(self)), status);
    if (class)
        PyErr_Format(class, "%s", error ? error : cupath_status_text(status));
    cupath_string_free(error);
    return NULL;
}
