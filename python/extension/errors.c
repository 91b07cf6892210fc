#include "extension.h"

#include <string.h>

/* The new class derives from Error, once that exists, and from `builtin` unless that is NULL. */
static bool add_error(PyObject *module, enum py_object slot, const char *name, PyObject *builtin,
                      const char *doc) {
    PyObject **state = py_state(module);
    PyObject *first = state[PY_ERROR] ? state[PY_ERROR] : PyExc_RuntimeError;
    PyObject *bases = PyTuple_Pack(builtin ? 2 : 1, first, builtin);
    state[slot] = bases ? PyErr_NewExceptionWithDoc(name, doc, bases, NULL) : NULL;
    Py_XDECREF(bases);
    return state[slot] && PyModule_AddObjectRef(module, strchr(name, '.') + 1, state[slot]) == 0;
}

int py_add_errors(PyObject *module) {
    bool added =
        add_error(module, PY_ERROR, "cupath.Error", NULL, "The base of cupath's exceptions.") &&
        add_error(module, PY_NOT_FOUND_ERROR, "cupath.NotFoundError", PyExc_LookupError,
                  "No usable copy exists. Says what was searched, rejected and to install.") &&
        add_error(module, PY_UNKNOWN_NAME_ERROR, "cupath.UnknownNameError", PyExc_ValueError,
                  "The catalog has no such component. Suggests the nearest name.") &&
        add_error(module, PY_OVERRIDE_ERROR, "cupath.OverrideError", NULL,
                  "A CUPATH_<KIND>_<NAME> variable names an unusable file.") &&
        add_error(module, PY_LOAD_ERROR, "cupath.LoadError", NULL,
                  "The library was found but cannot be loaded into this process.");
    return added ? 0 : -1;
}

static PyObject *class_for(PyObject **state, cupath_status status) {
    switch (status) {
    case CUPATH_NOT_FOUND:
        return state[PY_NOT_FOUND_ERROR];
    case CUPATH_UNKNOWN_NAME:
        return state[PY_UNKNOWN_NAME_ERROR];
    case CUPATH_BAD_OVERRIDE:
        return state[PY_OVERRIDE_ERROR];
    case CUPATH_LOAD_FAILED:
        return state[PY_LOAD_ERROR];
    case CUPATH_BAD_ARGUMENT:
        return PyExc_ValueError;
    case CUPATH_NO_MEMORY:
        return PyExc_MemoryError;
    case CUPATH_IO_ERROR:
        return PyExc_OSError;
    default:
        return state[PY_ERROR];
    }
}

PyObject *py_raise(PyObject *self, cupath_status status, char *error) {
    PyErr_Format(class_for(py_state(self), status), "%s",
                 error ? error : cupath_status_text(status));
    cupath_string_free(error);
    return NULL;
}
