/* The library's values as Python objects. */
#include "extension.h"

PyObject *py_text(const char *text) {
    return text ? PyUnicode_DecodeFSDefault(text) : Py_NewRef(Py_None);
}

void py_append(PyObject **list, PyObject *item) {
    if (!item || (*list && PyList_Append(*list, item) < 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *py_tuple(PyObject *list) {
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

bool py_read_paths(PyObject *tuple, py_paths *paths) {
    Py_ssize_t count = PyTuple_Size(tuple);
    paths->items = (const char **)PyMem_Calloc((size_t)count + 1, sizeof(char *));
    if (!paths->items) {
        PyErr_NoMemory();
        return false;
    }
    paths->encoded = PyList_New(0);
    for (Py_ssize_t i = 0; paths->encoded && i < count; i++) {
        PyObject *bytes = NULL;
        if (PyUnicode_FSConverter(PyTuple_GetItem(tuple, i), (void *)&bytes))
            paths->items[i] = PyBytes_AsString(bytes);
        py_append(&paths->encoded, bytes);
    }
    return paths->encoded != NULL;
}

void py_free_paths(py_paths *paths) {
    PyMem_Free((void *)paths->items);
    Py_XDECREF(paths->encoded);
}

PyObject *py_record_class(const char *name) {
    static const char *const modules[] = {"cupath._records", "cupath._doctor", "cupath._check",
                                          "cupath._view"};
    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++) {
        PyObject *module = PyImport_ImportModule(modules[i]);
        PyObject *class = module ? PyObject_GetAttrString(module, name) : NULL;
        Py_XDECREF(module);
        if (class || !PyErr_ExceptionMatches(PyExc_AttributeError))
            return class;
        PyErr_Clear();
    }
    return PyErr_Format(PyExc_AttributeError, "module 'cupath' has no attribute '%s'", name);
}

void *py_owned(PyObject *owner) {
    return PyCapsule_GetPointer(owner, NULL);
}

static void release_owned(PyObject *owner) {
    void (*release)(void *) = (void (*)(void *))PyCapsule_GetContext(owner);
    release(py_owned(owner));
}

PyObject *py_owner(void *result, void (*release)(void *)) {
    PyObject *owner = PyCapsule_New(result, NULL, release_owned);
    if (owner)
        PyCapsule_SetContext(owner, (void *)release);
    else
        release(result);
    return owner;
}
