/* The writer of records as Python objects. After a failure it does nothing more. */
#include "extension.h"

const bool record_is_json = false;

static void put(record_writer *writer, const char *key, PyObject *value) {
    Py_ssize_t depth = writer->open ? PyList_Size(writer->open) : 0;
    PyObject *items =
        depth > 0 ? PyTuple_GetItem(PyList_GetItem(writer->open, depth - 1), 0) : NULL;
    PyObject *name = value && items && PyDict_Check(items) ? py_text(key) : NULL;
    if (value && !items)
        writer->result = Py_NewRef(value);
    else if (!value || (PyDict_Check(items) ? !name || PyDict_SetItem(items, name, value) < 0
                                            : PyList_Append(items, value) < 0))
        writer->has_failed = true;
    Py_XDECREF(name);
    Py_XDECREF(value);
}

/* Each level of `open` is a tuple: its items, its key, and its class's name or None. */
static void begin(record_writer *writer, const char *key, const char *type,
                  PyObject *(*make)(void)) {
    if (writer->has_failed)
        return;
    if (!writer->open)
        writer->open = PyList_New(0);
    PyObject *items = writer->open ? make() : NULL;
    py_append(&writer->open, items ? Py_BuildValue("(Nyy)", items, key, type) : NULL);
    writer->has_failed = !writer->open;
}

static PyObject *new_list(void) {
    return PyList_New(0);
}

void record_open(record_writer *writer, const char *key, const char *type) {
    begin(writer, key, type, PyDict_New);
}

void record_open_map(record_writer *writer, const char *key) {
    begin(writer, key, NULL, PyDict_New);
}

void record_open_list(record_writer *writer, const char *key) {
    begin(writer, key, NULL, new_list);
}

static PyObject *instance_of(const char *type, PyObject *fields) {
    PyObject *class = py_record_class(type), *nothing = class ? PyTuple_New(0) : NULL;
    PyObject *record = nothing ? PyObject_Call(class, nothing, fields) : NULL;
    Py_XDECREF(nothing);
    Py_XDECREF(class);
    return record;
}

void record_close(record_writer *writer) {
    PyObject *level = writer->has_failed ? NULL : PyObject_CallMethod(writer->open, "pop", NULL);
    if (!level) {
        writer->has_failed = true;
        return;
    }
    PyObject *items = PyTuple_GetItem(level, 0), *key = PyTuple_GetItem(level, 1),
             *type = PyTuple_GetItem(level, 2);
    put(writer, key == Py_None ? NULL : PyBytes_AsString(key),
        type != Py_None       ? instance_of(PyBytes_AsString(type), items)
        : PyList_Check(items) ? PyList_AsTuple(items)
                              : Py_NewRef(items));
    Py_DECREF(level);
}

void record_text(record_writer *writer, const char *key, const char *text) {
    if (!writer->has_failed)
        put(writer, key, py_text(text));
}

void record_number(record_writer *writer, const char *key, long long number) {
    if (!writer->has_failed)
        put(writer, key, PyLong_FromLongLong(number));
}

void record_flag(record_writer *writer, const char *key, bool value) {
    if (!writer->has_failed)
        put(writer, key, PyBool_FromLong(value));
}

void record_hit(record_writer *writer, const char *key, const cupath_hit *hit) {
    if (!writer->has_failed)
        put(writer, key, hit ? py_hit(writer->self, hit, writer->owner) : Py_NewRef(Py_None));
}

PyObject *py_written(record_writer *writer) {
    Py_XDECREF(writer->open);
    if (writer->has_failed)
        Py_CLEAR(writer->result);
    return writer->result;
}
